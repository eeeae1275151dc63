"""A task that needs what a concurrent task will make."""

import pytest

from plangate.engine import fix

PHASE = ".planning/phases/02-pay"
FEATURE = "specs/001-pay/tasks.md"


def missing(project, **options):
    return [f for f in project.check(**options).findings if f.rule == "missing-dependency"]


def two_tasks(project, description, **fields):
    project.task("rates", file_scope=["src/rates.py (new)"])
    project.task("bill", description=description, **fields)


def plan(project, number, file, body="", wave=1):
    front = f"---\nwave: {wave}\ndepends_on: []\nfiles_modified: [{file}]\n---\n"
    project.write(f"{PHASE}/02-{number}-PLAN.md", front + body)


def two_plans(project, body):
    plan(project, "01", "src/rates.py")
    plan(project, "02", "src/bill.py", body)


@pytest.mark.parametrize(
    "description",
    [
        "Import convert from src/rates.py.",
        "Import convert from `rates.py`.",
        "Read SRC\\Rates.py first.",
        "Format the output of rates.",
        "Read .oh-my-link/tasks/rates.result.json first.",
    ],
)
def test_fix_makes_the_reader_wait(project, description):
    two_tasks(project, description)
    assert [(f.tasks, f.severity) for f in missing(project)] == [(["bill", "rates"], "warning")]
    assert fix.mend(project.check()).after.plans[0].waves == [["rates"], ["bill"]]


def test_a_file_that_exists_is_no_need(project):
    project.touch("src/rates.py")
    two_tasks(project, "Import convert from src/rates.py.")
    assert missing(project) == []


def test_order_through_a_third_task_is_enough(project):
    project.task("between", depends_on=["rates"])
    project.task("aside")
    two_tasks(project, "Import convert from src/rates.py.", depends_on=["between"])
    assert missing(project) == []


@pytest.mark.parametrize("claim", ["src/rates.py", "src/"])
def test_an_earlier_task_may_create_the_file(project, claim):
    project.task("scaffold", file_scope=[claim])
    two_tasks(project, "Import convert from src/rates.py.", depends_on=["scaffold"])
    assert missing(project) == []


def test_a_task_that_is_told_to_keep_off_the_file_needs_nothing(project):
    two_tasks(project, "Do not import src/rates.py.")
    assert missing(project) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "line",
    [
        "<context>@src/rates.py</context>",
        f"<context>@{PHASE}/02-01-SUMMARY.md</context>",
        "<context>@.planning/archive/02-pay/02-01-SUMMARY.md</context>",
        "<task><read_first>- `src/rates.py` (the signature)</read_first></task>",
    ],
)
def test_a_gsd_reading_list_is_followed(project, line, newline):
    two_plans(project, f"{newline}{line}{newline}")
    assert [finding.location.line for finding in missing(project)] == [7]
    assert fix.mend(project.check()).after.findings == []


@pytest.mark.parametrize(
    "body",
    [
        "<task><action>Import convert from src/rates.py</action></task>",
        "<context>@.planning/phases/01-other/02-01-SUMMARY.md</context>",
        f"<context>@{PHASE}/02-02-SUMMARY.md</context>",
        "<context>Plan 01 will add src/rates.py</context>",
    ],
)
def test_other_gsd_mentions_are_silent(project, body):
    two_plans(project, body)
    assert missing(project) == []


def test_all_that_one_task_needs_of_another_is_one_finding(project):
    two_plans(project, "<context>\n@02-01-SUMMARY.md\n@src/rates.py\n@src/rates.py\n</context>")
    assert [finding.message for finding in missing(project)] == [
        "02-02 needs the summary and src/rates.py from 02-01, but does not wait for it"
    ]


@pytest.mark.parametrize(
    ("note", "count"),
    [("(from Plan 01)", 1), ("(after 02-01)", 1), ("(from plan 01-01)", 0), ("", 0)],
)
def test_a_file_that_exists_counts_if_it_is_credited_to_the_other_task(project, note, count):
    project.touch("src/rates.py")
    two_plans(project, f"<context>@src/rates.py {note}</context>")
    assert len(missing(project)) == count


def test_a_finished_task_s_file_that_is_gone_is_not_awaited(project):
    two_plans(project, "<context>@src/rates.py</context>")
    project.write(f"{PHASE}/02-01-SUMMARY.md", "Done.\n")
    assert missing(project, stage="replay") == []


def test_no_fix_goes_against_the_declared_waves(project):
    plan(project, "01", "src/rates.py", wave=2)
    plan(project, "02", "src/bill.py", "<context>@src/rates.py</context>")
    assert [finding.fixable for finding in missing(project)] == [False]


MAKER = "[P] Create the rates in src/rates.py"
READER = "[P] Create the bill in src/bill.py, importing convert from src/rates.py"


def test_a_spec_kit_reader_loses_its_mark(project):
    project.write(FEATURE, f"- [ ] T001 {MAKER}\n- [ ] T002 {READER}\n")
    assert [finding.tasks for finding in missing(project)] == [["T002", "T001"]]
    assert fix.mend(project.check()).after.plans[0].waves == [["T001"], ["T002"]]


def test_a_spec_kit_reader_above_the_maker_must_be_moved(project):
    project.write(FEATURE, f"- [ ] T001 {READER}\n- [ ] T002 {MAKER}\n")
    assert [finding.help for finding in missing(project)] == ["move T001 after T002, or reword it"]
