import pytest

TABLE = (
    "| ID | Question | Decision | Rationale |\n|---|---|---|---|\n| D1 | Which store? | {} | x |\n"
)


@pytest.mark.parametrize(
    ("notes", "lines"),
    [
        ("- [ ] Pick a store\n- [x] Pick a port\n  * [ ] And a host\n", [1, 3]),
        (TABLE.format(""), [3]),
        (TABLE.format("**TBD** (ask ops)"), [3]),
        ("\ufeff- [ ] Pick a store\r\n", [1]),
        ("Why SQLite? It needs no server.\n", []),
    ],
)
def test_open_questions_in_the_notes(project, notes, lines):
    """tests/prose/examples/questions.tsv has the many ways to word them."""
    project.task("a")
    project.write(".oh-my-link/plans/decisions.md", notes)
    assert [finding.location.line for finding in project.check().findings] == lines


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
    assert project.rules() == (["open-question"] if blocked else [])


@pytest.mark.parametrize(
    ("plan", "other"),
    [
        ("# Plan: Search Filters", "search"),
        ("# Search filters\nAs in history/login/CONTEXT.md", "login"),
        ("---\nlike: login\n---\n# Plan: search-filters", "login"),
        ("# Plan: search-filters", "2026-01-05-search-filters"),
    ],
)
def test_the_feature_in_the_title_counts_whatever_else_is_named(project, plan, other):
    project.task("a")
    project.write(".oh-my-link/plans/plan.md", plan)
    project.write(".oh-my-link/history/search-filters/CONTEXT.md", TABLE.format("TBD"))
    project.write(f".oh-my-link/history/{other}/CONTEXT.md", TABLE.format("SQLite"))
    assert project.rules() == ["open-question"]


@pytest.mark.parametrize(
    ("title", "question", "rules"),
    [
        ("Add filters to search", "search-filters", ["open-question"]),
        ("search-filters", "search", []),
    ],
)
def test_an_archived_feature_never_stands_in_for_a_live_one(project, title, question, rules):
    project.task("a")
    project.write(".oh-my-link/plans/plan.md", f"# {title}\n")
    project.touch(".oh-my-link/history/2026-01-05-search/tasks/old.json")
    for slug in ("search", "search-filters"):
        decision = "TBD" if slug == question else "SQLite"
        project.write(f".oh-my-link/history/{slug}/CONTEXT.md", TABLE.format(decision))
    assert project.rules() == rules


@pytest.mark.parametrize(
    ("line", "rules"),
    [("Like search, but with a form.", ["open-question"]), ("See history/search/CONTEXT.md", [])],
)
def test_a_feature_that_is_named_in_passing_is_not_the_current_one(project, line, rules):
    project.task("a")
    project.write(".oh-my-link/plans/plan.md", f"# Plan\n\n{line}\n")
    project.write(".oh-my-link/history/login/CONTEXT.md", TABLE.format("TBD"))
    project.write(".oh-my-link/history/search/CONTEXT.md", TABLE.format("SQLite"))
    assert project.rules() == rules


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
    assert project.rules() == (["risk-without-spike"] if blocked else [])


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
