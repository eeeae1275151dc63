"""Reading a verdict from a report, however it is spelt."""

import random

import pytest

from plangate.prose import citations
from plangate.validation.evidence import report
from tests.validation.support import verdict_of


def verdict(text: str) -> str:
    return verdict_of(text, [])


FORMS = [
    "**Overall verdict:** {}",
    "**Verdict**: {}",
    "**Verdict: {}**",
    "__Verdict:__ _{}_",
    "Verdict: `{}`",
    "- **Overall Result:** {} (3 of 3 journeys checked)",
    "> **Final Verdict** — {}",
    "Overall - {}",
    "**Status:** {}",
    "Result: {}.",
    "## Overall Verdict: {}",
    "## 4. Overall verdict\n\n**{}**",
    "## Verdict\n\n\n{} — see step-01.png",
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
    "Verdict (Monday): {}",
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
    "### Export\n\n**{}** — see step-01.png",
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


def test_an_empty_report_is_incomplete():
    assert verdict("") == "INCOMPLETE"


def test_summary_is_the_prose_under_its_heading():
    text = "# Report\n\nDate: Monday\n\nSome other words come first.\n\n## Summary\n\nAll **three**"
    assert report.summary(report.lines_of(text + " users are\nlisted.\n\nMore.")) == (
        "All three users are listed."
    )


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
        assert "PASS" in text or verdict(text) != "PASS"
        assert all(text[slice(*each.span)] for each in citations.in_report(text, lines, []))
