import pytest

TABLE = (
    "| ID | Question | Decision | Rationale |\n|---|---|---|---|\n| D1 | Which store? | {} | x |\n"
)


@pytest.mark.parametrize(
    ("notes", "lines"),
    [
        ("- [ ] Pick a store\n- [x] Pick a port\n  * [ ] And a host\n", [1, 3]),
        (
            "## Open Questions\n\n1. Which store?\n   - SQLite\n   - Postgres\n2. Which port\n",
            [3, 6],
        ),
        ("Open questions\n==============\nWhich store?\n", [3]),
        ("**Unresolved questions:**\n- Which store\n\n## Decided\n- Which port? 80\n", [2]),
        (
            "## Open questions\n### Q1: Which store?\nSome background.\n## Notes\n- Why? Speed.\n",
            [2],
        ),
        ("## Open questions\n| # | Question |\n|---|---|\n| 1 | Which store? |\n", [4]),
        ("## Câu hỏi mở\n- Dùng cơ sở dữ liệu nào?\n", [2]),
        ("Q1: Which store?\nA: TBD\n\nQ2: Which port?\nA: 80\n", [1]),
        ("### Which store?\n\n**Answer:**\n\n### Which port?\n\n**Answer:**\n80\n", [1]),
        ("- Store: TBD\n- Port — to be decided\n- D3:\n", [1, 2, 3]),
        (TABLE.format(""), [3]),
        (TABLE.format("**TBD** (ask ops)"), [3]),
        ("\ufeff- [ ] Pick a store\r\n", [1]),
        ("Why SQLite? It needs no server.\n", []),
        ("## Open questions\n\nThese came up in review.\n\n- None\n", []),
        (
            "## Open questions\n- [x] Store?\n- ~~Port?~~\n- Host? Answer: localhost\n",
            [],
        ),
        ("## Open questions\n- Which store?\n  - **Decision:** SQLite\n", []),
        ("## Open questions (all resolved)\n- Which store? SQLite\n", []),
        ("## No open questions\n- Store is SQLite\n", []),
        ("```\n- [ ] example\n```\n<!--\n- [ ] template\n-->\n", []),
        ("- Unpriced items show the label TBD in the cart\n", []),
        (TABLE.format("Open source SQLite"), []),
        (TABLE.format("Pending orders expire after a day"), []),
        (TABLE.format("None"), []),
    ],
)
def test_open_questions_in_the_notes(project, notes, lines):
    project.task("a")
    project.write(".oh-my-link/plans/decisions.md", notes)
    assert [finding.location.line for finding in project.check().findings] == lines


OPEN = "## Open questions\n"


@pytest.mark.parametrize(
    "notes",
    [
        "## Open design questions (to be resolved)\n- Which store",
        "## 3. Unresolved\n- Which store",
        "## Decisions needed\n- Which store",
        "## Vấn đề chưa giải quyết\n- Chọn kho nào",
        "## Open questions (2 resolved, 1 left)\n- Which store?",
        "## Decisions and open questions\n- Use REST\n- Which store?",
        "**Open question:** which store",
        "- Open questions:\n  - Which store",
        "- OPEN: which store?",
        "- D2: TBD - ops will say",
        "- D2: the store is TBD",
        "- ☐ Pick a store",
        "### Q2: Which store?\n**Status:** Open",
        "### Q2: Which store?\n**Answer:**\n**Rationale:**",
        "| ID | Question | Status |\n|-|-|-|\n| Q1 | Store? | Open |",
        "| ID | Decision | Value |\n|-|-|-|\n| D1 | Store | TBD |",
        TABLE.format("Pending user confirmation"),
        TABLE.format("Chưa xác định"),
        OPEN + "We still need to pick a store.",
        OPEN + "- Closed accounts: do they keep their data?",
        OPEN + "- Nothing is known about the rate limit",
        OPEN + "- Which store?\n  - A: Redis\n  - B: SQLite",
        OPEN + "- Should the ✓ be green?",
        OPEN + "### Release notes\n- Who writes them?",
        OPEN + "### Store\nRedis or SQLite?\n\nOptions:\n- Redis\n- SQLite",
    ],
)
def test_one_question_is_open(project, notes):
    project.task("a")
    project.write(".oh-my-link/plans/decisions.md", notes + "\n")
    assert project.rules() == ["open-question"]


@pytest.mark.parametrize(
    "notes",
    [
        "## Store\n\n**Decision:**\n\n- SQLite\n- in WAL mode",
        "### D1: Schema\n**Decision:**\n```sql\ncreate table t\n```",
        "### D1: Roles\n**Decision:**\n\n| role | may |\n|-|-|\n| admin | all |",
        "# Decisions and open questions\n## Decisions\n- Use REST",
        "**Open questions:**\nNone\n\n**Decisions:**\n- Use REST",
        "**Open questions:** none",
        "## Pending items in the cart\n- Kept for 7 days",
        "## Answers to open questions\n- Which store? SQLite",
        '- Unpriced items show: "TBD"',
        TABLE.format("`/`"),
        TABLE.format("`pending`"),
        TABLE.format("Open: anyone may register"),
        TABLE.format("SQLite") + "| **Front end** | | | |",
        OPEN + "- All questions are resolved.",
        OPEN + "- Không còn câu hỏi nào.",
        OPEN + "- Kho nào? → Đã chốt: SQLite",
        OPEN + "- Which store? **RESOLVED** - SQLite",
        OPEN + "- Which store?\n  - **Status:** Resolved",
        OPEN + "- Q1: ~~Which store?~~ SQLite",
        OPEN + "### Resolved\n- Which store? SQLite",
        OPEN + "### Q1: Which store?\n#### Answer\nSQLite",
        OPEN + "### Store\nRedis or SQLite?\n\nOptions:\n- Redis\n- SQLite\n\nDecision: Redis",
        OPEN + "| # | Question | Status |\n|-|-|-|\n| 1 | Store? | Resolved |",
        OPEN + "| # | Question | Answer |\n|-|-|-|\n| — | — | — |",
    ],
)
def test_no_question_is_open(project, notes):
    project.task("a")
    project.write(".oh-my-link/plans/decisions.md", notes + "\n")
    assert project.rules() == []


def test_notes_past_the_limit_are_refused(project):
    project.task("a")
    project.write(".oh-my-link/plans/decisions.md", "- Use REST\n" * 50_000)
    assert project.rules() == ["invalid-file"]


def test_a_rule_that_is_off_is_said_to_be_not_checked(project):
    project.task("a")
    project.config('[rules]\nopen-question = "off"\n')
    assert "Readiness: PASS (not checked: open-question)" in project.run().stdout


def test_the_help_offers_no_spike_that_would_close_a_cycle(project):
    project.task("a", risk="high")
    project.task("later", kind="spike", depends_on=["a"])
    [finding] = project.check().findings
    assert "later" not in finding.help


@pytest.mark.parametrize(
    ("files", "blocked"),
    [
        ({"plans/CONTEXT.md": "TBD"}, True),
        ({"context/context.md": "TBD"}, True),
        ({"history/login/CONTEXT.md": "TBD"}, True),
        ({"history/old/CONTEXT.md": "TBD", "plans/CONTEXT.md": "SQLite"}, False),
        ({"history/old/CONTEXT.md": "TBD", "history/login/CONTEXT.md": "SQLite"}, False),
        ({"history/old/CONTEXT.md": "SQLite", "history/login/CONTEXT.md": "TBD"}, True),
        (
            {"history/old/CONTEXT.md": "TBD", "history/2026-03-01-10-15--old/plans/plan.md": ""},
            False,
        ),
    ],
)
def test_only_the_current_context_counts(project, files, blocked):
    project.task("a")
    project.write(".oh-my-link/plans/plan.md", "# Plan: login\n")
    for path, decision in files.items():
        project.write(f".oh-my-link/{path}", TABLE.format(decision) + "\n- [ ] Only a checklist\n")
    assert project.rules() == ["open-question"] * blocked


@pytest.mark.parametrize(
    ("fields", "blocked"),
    [
        ({"risk": "High"}, True),
        ({"title": "[HIGH RISK] Swap the store"}, True),
        ({"description": "Swap the store.\n**Risk:** HIGH"}, True),
        ({"title": "Fix prototype pollution", "risk": "high"}, True),
        ({"description": "Flag high-risk payments for review."}, False),
        ({"description": "Risk: high-traffic pages may be slow."}, False),
        ({"title": "Spike: try the new store", "risk": "high"}, False),
        ({"risk": "medium"}, False),
        ({"title": "HIGH RISK: swap the store"}, True),
        ({"title": "Swap the store (HIGH RISK)"}, True),
        ({"description": "Swap the store. Risk: 🔴 High"}, True),
        ({"title": "Replace the prototype with the real store", "risk": "high"}, True),
        ({"title": "Apply the spike findings", "risk": "high"}, True),
        ({"title": "Flag HIGH risk payments"}, False),
        ({"description": 'Show the badge "Risk: High" on such orders.'}, False),
        ({"description": "Risk: high cardinality may bloat the index."}, False),
    ],
)
def test_high_risk_is_only_ever_explicit(project, fields, blocked):
    project.task("a", **fields)
    assert project.rules() == ["risk-without-spike"] * blocked


def test_a_spike_that_is_done_still_counts(project):
    project.task("store-spike", status="done")
    project.task("b", status="done", depends_on=["store-spike"])
    project.task("c", risk="high", depends_on=["b"])
    assert project.rules(stage="running") == []


def test_a_finding_points_at_the_words(project):
    file = project.task("a", acceptance_criteria=["GET / returns 200 and the page feels snappy"])
    [finding] = project.check().findings
    _, line, column, _, end = finding.location
    assert "snappy" in file.read_text().splitlines()[line - 1][column - 1 : end - 1]
    assert end - column < 20
