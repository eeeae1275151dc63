"""Reading a verdict from a report, however it is spelt."""

import random

import pytest

from plangate.prose import citations
from plangate.validation.evidence import report


def verdict(text: str) -> str:
    return report.read(report.lines_of(text), ["List users"]).verdict


FORMS = [
    "**Overall verdict:** {}",
    "**Verdict**: {}",
    "**Verdict: {}**",
    "__Verdict:__ _{}_",
    "Verdict: `{}`",
    "- **Overall Result:** {} (3 of 3 journeys looked at)",
    "> **Final Verdict** — {}",
    "Overall - {}",
    "**Status:** {}",
    "Result: {}.",
    "## Overall Verdict: {}",
    "## 4. Overall verdict\n\n**{}**",
    "## Verdict\n\n\n{} — see below",
    "## Final verdict\n\nAll of it was tried twice.\n\n**{}**\n\n## Notes",
    "## Overall\n\nVerdict: {}",
    "## Verdict\n### {}",
    "Verdict\n=======\n\n{}",
    "**Verdict:**\n{}",
    "---\nplatform: api\nverdict: {}\n---\n# Report",
    '---\noverall_verdict: "{}"\n---\n',
    "# API report: {}",
    "### [{}] List users",
    "### J1: List users — {}",
    "API verdict: {}",
    "Verdict (after a retry): {}",
    "Date: Monday | Verdict: {}",
    "=== VERDICT: {} ===",
    "<b>Verdict:</b> {}",
    "| Field | Value |\n|---|---|\n| Verdict | {} |",
    "| Verdict | {} |\n|---|---|\n| Date | Monday |",
    "| Journey | Verdict |\n|---|---|\n| List users | **{}** |",
    "Journey | Result | Notes\n---|---|---\nList users | {} | none",
    "| Journey | How it went |\n|---|---|\n| List users | {} |",
    "- List users: {}",
    "```markdown\n**Verdict:** {}\n```",
    "**Verdict** {}",
    "The overall verdict is **{}**.",
    "### Export\n\n**{}** — see below",
    "### First run wizard\n\nVerdict: {}",
    "### Export\n## Expected\nA file\n\nVerdict: {}",
    "| Journey | Verdict |\n|---|---|\n| Last run date | {} |",
    "| Journey | Verdict |\n|---|---|\n| Expected totals | {} |",
    "Verdict: {}\r\nDate: Monday\r\n",
]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_every_verdict(form):
    for word in ("PASS", "CONDITIONAL", "FAIL"):
        assert verdict(form.format(word)) == word


@pytest.mark.parametrize("form", FORMS)
def test_a_failure_in_any_form_beats_an_overall_pass(form):
    assert verdict(form.format("FAIL") + "\n\n# End\n\nOverall verdict: PASS\n") == "FAIL"


@pytest.mark.parametrize(
    ("expected", "values"),
    [
        ("PASS", "pass; Passed; ✅ PASS; ✅; SHIP; [PASS]; 4/4 PASS; all journeys passed"),
        ("PASS", "PASS (0 failed); PASS with no issues; ~~FAIL~~ PASS; FAIL → PASS"),
        ("PASS", "PASS | Failed: 0; PASS (3 failed logins were refused)"),
        ("PASS", "PASS - criteria met; 3 passed, 0 failed; SHIP (the FAIL was fixed)"),
        ("CONDITIONAL", "PARTIAL; Conditional Ship; CONDITIONAL PASS; PASS with warnings"),
        ("CONDITIONAL", "⚠️ partial pass; PASS (conditional); CONDITIONAL_PASS; PASS (PARTIAL)"),
        ("FAIL", "failed; ❌; NO SHIP; DO NOT SHIP; NOT PASSED; 3/4 PASS; BLOCKED"),
        ("FAIL", "PASS (2 failed); PASS → FAIL; 0/0 PASS; PASS -> FAIL"),
        ("INCOMPLETE", "PASS | FAIL; PASS/FAIL; [PASS / CONDITIONAL / FAIL]; PASS or FAIL"),
        ("INCOMPLETE", "{PASS|FAIL}; <verdict>; TBD; PASS?; PASS if the server starts"),
        ("INCOMPLETE", "passable; looks fine; INCOMPLETE; PASS, CONDITIONAL, FAIL; SKIPPED; "),
    ],
)
def test_spellings(expected, values):
    for value in values.split("; "):
        assert (value, verdict(f"**Overall verdict:** {value}\n")) == (value, expected)


@pytest.mark.parametrize(
    "text",
    [
        "No journey ended in FAIL.",
        "| Result | Count |\n|---|---|\n| PASS | 4 |\n| FAIL | 0 |",
        "| Journeys | PASS | FAIL |\n|---|---|---|\n| 4 | 4 | 0 |",
        "## Failed journeys\n\nNone.",
        "## Results\n\n### FAILED Journeys\n\nNone.",
        "- FAIL: 0\n- Failed: none\n- PASS: 4",
        "Totals: PASS: 4, FAIL: 0",
        "## Journey verdicts — PASS/FAIL",
        "Result: Failed logins are refused with 401",
        "Status: 500 for a broken payload\nStatus: rejected",
        "Expected: FAIL",
        "Previous run: FAIL",
        "## Previous attempt\n\nVerdict: FAIL\n\n## Now",
        "```\nVerdict: FAIL\n```",
        "<!-- Verdict: FAIL -->",
        "### Payment failure — PASS",
        "### Login: fails with a wrong password",
        "| Case | Expected | Actual | Verdict |\n|-|-|-|-|\n| Bad card | FAIL | FAIL | PASS |",
        "| Order | Status | Verdict |\n|-|-|-|\n| Bad card | failed | PASS |",
        "| Rule | Status |\n|-|-|\n| Any FAIL blocks | None seen |",
        "- Log level: ERROR",
        "- Order state: PENDING",
        "- Payment status: failed",
        "- Result: ERROR 1045, as it should be",
        "- ❌ No mocks\n- ❌ Failed: 0\n- ❌ Bad card refused, as expected",
        "4 passed, 0 failed\nScore: 4/4 journeys PASS\nPassed: 4 Failed: 0\nPASS: 4 FAIL: 0",
        "Passed 4 Failed 0",
        "VERDICT SUMMARY",
        "The queue held 3 jobs, 1 failed",
        "One unmet criterion would be a FAIL",
        "| Queue | Failed |\n|-|-|\n| Mail | 2 |",
        "| Role | Can delete |\n|-|-|\n| Guest | ❌ |",
    ],
)
def test_a_passing_report_may_speak_of_failure(text):
    assert verdict(f"Overall verdict: PASS\n\n{text}\n") == "PASS"
    assert verdict(f"Verdict: PASS\n\n{text}\n") == "PASS"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## A\nVerdict: PASS\n## B\nVerdict: FAIL", "FAIL"),
        ("## A\nVerdict: PASS\n## B\nVerdict: PARTIAL", "CONDITIONAL"),
        ("## A\nVerdict: PASS\n## Overall verdict: FAIL", "FAIL"),
        ("Overall: PARTIAL\n## B\nVerdict: FAIL", "CONDITIONAL"),
        ("Overall: PASS\n## B\nVerdict: SKIPPED", "CONDITIONAL"),
        ("Overall: PASS\n## B\nVerdict: BLOCKED", "FAIL"),
        ("Overall: PASS\n- Export ❌ FAILED", "FAIL"),
        ("Overall: PASS\n- Export (FAIL)", "FAIL"),
        ("Overall: PASS\n- FAIL: Export", "FAIL"),
        ("Overall: PASS\n- Export: FAIL because of a 500", "FAIL"),
        ("Overall: PASS\n- Export: FAIL - no file came", "FAIL"),
        ("Overall: PASS\n### ❌ Export", "FAIL"),
        ("Overall: PASS\n- ❌ Export does not give a file", "FAIL"),
        ("Overall: PASS\n**Export**: ✗", "FAIL"),
        ("Overall: PASS\n### Journey 2 FAILED", "FAIL"),
        ("Overall: PASS\nExport ... FAIL", "FAIL"),
        ("Overall: PASS\n- **FAIL** Export", "FAIL"),
        ("Overall: PASS\nUpstream sync: FAIL", "FAIL"),
        ("Overall: PASS\n3 passed, 1 failed", "FAIL"),
        ("Overall: PASS\n- Failed: 2", "FAIL"),
        ("Overall: PASS\nScore: 6/7 journeys PASS", "FAIL"),
        ("Overall: PASS\n\n| What | Count |\n|-|-|\n| Failed | 1 (25%) |", "FAIL"),
        ("Overall: PASS\n\n| Passed | Failed |\n|-|-|\n| 3 | 1 |", "FAIL"),
        ("Overall: PASS\n\n| Journey | Passed? |\n|-|-|\n| Export | No |", "FAIL"),
        ("Overall: PASS\n\n| Journey | Status |\n|-|-|\n| Export | ❌ no file |", "FAIL"),
        ("Overall: PASS\n\n| Journey | Status |\n| Export | FAIL |", "FAIL"),
        ("Write it as `Verdict: PASS | FAIL`.\n\nOverall: PASS", "PASS"),
        ("Overall: PASS\n\nFinal verdict: FAIL", "FAIL"),
        ("Verdict: PASS\n## Upstream\ndb passed\n\nOverall verdict: FAIL\nSorry.", "FAIL"),
        ("## A\nVerdict: PASS\n## B\nVerdict: PASS | FAIL", "INCOMPLETE"),
        ("## A\nVerdict: PASS\n## B\nVerdict:", "INCOMPLETE"),
        ("## A\nVerdict: PASS\n## Overall verdict\n", "INCOMPLETE"),
        ("## A\nVerdict: PASS\n## Overall verdict: TBD", "INCOMPLETE"),
        ("## A\nVerdict: PASS\n## Overall verdict\nThe server is down.", "INCOMPLETE"),
        ("## A\nVerdict: PASS\n\nOverall: the server is down", "INCOMPLETE"),
        ("| Journey | Verdict |\n|-|-|\n| A | PASS | FAIL |", "INCOMPLETE"),
        ("| Journey | Verdict |\n|-|-|\n| A | PASS |\n| B | Broken |", "INCOMPLETE"),
        ("| Journey | Verdict |\n|-|-|\n| A | PASS |\n| B | N/A |", "PASS"),
        ("## Overall verdict\n| Journey | Verdict |\n|-|-|\n| A | PASS |", "PASS"),
        ("## A\nVerdict: PASS\n## Overall assessment\nIt all held up.", "PASS"),
        ("Verdict: PASS\n## Notes\nOverall: quick and tidy", "PASS"),
        ("## Final results\nA verdict: PARTIAL\nB verdict: FAIL", "FAIL"),
        ("## Verdict\n- [ ] PASS\n- [ ] CONDITIONAL\n- [x] FAIL", "FAIL"),
        ("## Verdict\n- [x] PASS\n- [ ] FAIL", "PASS"),
        ("## Verdict\n- [ ] PASS\n- [ ] FAIL", "INCOMPLETE"),
        ("Verdict: ☐ PASS ☑ FAIL", "FAIL"),
        ("Verdict: PASS on desktop, FAIL on mobile", "FAIL"),
        ("Verdict: PASS (2/3 journeys)", "FAIL"),
        ("Verdict: PASS (4 PASS, 0 FAIL; was FAIL yesterday)", "PASS"),
        ("Verdict: PASS, except for export", "CONDITIONAL"),
        ("## A\nVerdict: PASS\n```\na log\n\n## B\nVerdict: FAIL", "FAIL"),
        ("- db: PASS", "INCOMPLETE"),
        ("## Upstream context\n\nVerdict: PASS", "INCOMPLETE"),
        ("## PASS criteria\n\nThe tests should pass.", "INCOMPLETE"),
        ("", "INCOMPLETE"),
    ],
)
def test_several_statements(text, expected):
    assert verdict(text) == expected


def test_summary_is_the_prose_under_its_heading():
    text = "# Report\n\nDate: Monday\n\nSome other words come first.\n\n## Summary\n\nAll **three**"
    assert report.summary(report.lines_of(text + " users are\nlisted.\n\nMore.")) == (
        "All three users are listed."
    )


def test_with_no_prose_the_summary_is_the_journeys():
    text = "## Add\nVerdict: PASS\n## List — FAIL\n\n"
    text += "| # | Journey | Result |\n|-|-|-|\n| 3 | Drop | PASS |"
    assert report.summary(report.lines_of(text)) == "Add: PASS; List — FAIL; Drop: PASS"


def test_any_text_is_read_without_an_error():
    pieces = [
        *"|-:#*`>[]()\n\n\n →❌\\/.",
        "Verdict",
        "Overall",
        "PASS",
        "FAIL",
        "step-1.png",
        "|-|",
    ]
    chance = random.Random(5)
    for _ in range(1500):
        text = "".join(chance.choices(pieces, k=30))
        lines = report.lines_of(text)
        assert "PASS" in text or report.read(lines).verdict != "PASS"
        assert all(text[slice(*each.span)] for each in citations.in_report(text, lines, []))
