"""Reading Spec Kit's tasks.md: its tasks, their order and their files."""

import pytest

import plangate
from plangate.engine.discover import NoPlan
from tests.support import FIXTURES

PLAN = "specs/001-demo/tasks.md"


def check(project, *lines: str, stage: str = "gate"):
    """A line that starts with an id gets its checkbox."""
    project.write(PLAN, "".join(f"{'- [ ] ' * line.startswith('T0')}{line}\n" for line in lines))
    return project.check(stage=stage)


def summary(report) -> list[tuple[str, str, list[str]]]:
    return [(each.rule, each.severity, each.tasks) for each in report.findings]


def waves(report) -> str:
    return " ".join("+".join(wave) for wave in report.plans[0].waves)


def pointed(project, at) -> str:
    return project.read(at.path).splitlines()[at.line - 1][at.column - 1 : at.end_column - 1]


def test_a_conflict_is_told_in_spec_kit_s_words(project):
    project.copy(FIXTURES / "speckit/conflict")
    report = project.check()
    assert summary(report) == [("file-conflict", "error", ["T004", "T005"])]
    (finding,) = report.findings
    assert (finding.location.line, pointed(project, finding.location)) == (12, "src/api/recipes.py")
    assert finding.help.startswith("remove [P] from T005")
    assert report.plans[0].not_checked == ["criteria"]


def test_a_sound_plan_has_waves(project):
    project.copy(FIXTURES / "speckit/ready")
    assert waves(project.check()) == "T002+T003 T004 T005 T006"


@pytest.mark.parametrize(
    "text",
    [
        "# Tasks\n\n- [ ] 1. Build it\n  - [ ] 1.1 Model\n    - _Requirements: 1.1_\n",
        "## 1. Work\n- [ ] 1.1 Test the API\n",
        "- [ ] Tidy up\n- [x] Tell Tom\n",
    ],
)
def test_other_files_are_no_plan(project, text):
    project.write(PLAN, text)
    with pytest.raises(NoPlan):
        project.check()


def test_an_unreadable_plan_is_said_to_be(project):
    project.write(PLAN, b"- [ ] T001 caf\xe9\n")
    project.touch("specs/001-demo/spec.md", "specs/notes.md")
    assert project.rules() == ["invalid-file"]


@pytest.mark.parametrize(
    "form",
    [
        "- [ ] T00{n} [P] [US1] Edit src/a.py",
        "* [ ] **T00{n}** [P] Edit `src/a.py`",
        "{n}. [ ] **T1.{n} [P]**: Edit src/a.py",
        "- [ ] T02{n}a [US1] [P] Edit src/a.py",
        "- [ ] T03{n}-MIN Edit src/a.py [P]",
        "- [ ] [P] T00{n} Edit src/a.py",
        "- [ ] [T00{n}] [P] Edit src/a.py",
        "- [ ] [US1] T00{n} [P] Edit src/a.py",
        "- [ ] T00{n} Edit src/a.py [P] (about an hour)",
        "- [ ] T00{n} [P] Unit test for case {n} in\n      src/a.py",
        "- [ ] T00{n} [P] Part {n}\n  - File: src/a.py\n",
        "- [ ] T00{n} [P] Part {n}\n  src/a.py",
        "### T00{n} [P]: Part {n}\n**File**: `src/a.py`\n\n#### Steps\nWork.\n\n---",
        "- [ ] ### T00{n} [P] Part {n}\n**Owner**: web\n**File**: `src/a.py`\n",
        "- **T00{n}** [P] Edit src/a.py",
        "| T00{n} | [P] | Edit src/a.py |",
    ],
)
def test_the_ways_to_write_a_task(project, form):
    project.write(PLAN, f"## Phase 1\n\n{form.format(n=1)}\n{form.format(n=2)}\n")
    (finding,) = project.check().findings
    assert (finding.rule, finding.severity) == ("file-conflict", "error")
    assert pointed(project, finding.location) == "src/a.py"
    assert project.run("fix", "--write").returncode == 0
    assert project.read(PLAN).count("[P]") == 1


@pytest.mark.parametrize(
    "between",
    ["## Phase 2", "\n**Tests**\n", "\n**Checkpoint**: it builds\n", "T009 Build", "- [ ] Build"],
)
def test_what_ends_a_parallel_run(project, between):
    assert check(project, "T001 [P] Edit a/b.py", between, "T002 [P] Edit a/b.py").findings == []


def test_a_priority_or_a_remark_is_no_parallel_mark(project):
    report = check(project, "T001 [P1] Edit a/b.py", "T002 Edit a/b.py, not [P] as it is shared")
    assert waves(report) == "T001 T002"


def test_a_mark_that_shares_its_brackets_is_dropped_alone(project):
    assert check(project, *(f"T00{n} [P, US1] Edit a/b.py" for n in (1, 2))).verdict == "BLOCKED"
    assert project.run("fix", "--write").returncode == 0
    assert project.read(PLAN).endswith("T002 [US1] Edit a/b.py\n")


def test_a_denied_mark_is_none(project):
    report = check(project, "T001 [P] Edit a/b.py", "T002 Edit a/b.py, NOT [P] (same file)")
    assert waves(report) == "T001 T002"


@pytest.mark.parametrize(
    ("words", "verdict"),
    [("~~Edit a/b.py~~ (dropped)", "READY"), ("~~Wait~~ Edit a/b.py", "BLOCKED")],
)
def test_a_struck_task_is_finished(project, words, verdict):
    assert check(project, "T001 [P] Edit a/b.py", f"T002 [P] {words}").verdict == verdict


@pytest.mark.parametrize("root", ["/Users/kim/shop/", "C:\\work\\shop\\", "/"])
def test_one_absolute_path_in_two_tasks_blocks(project, root):
    project.touch("src/other.py")
    (finding,) = check(project, *(f"T00{n} [P] Edit {root}src/a.py" for n in (1, 2))).findings
    assert (finding.severity, finding.message.split()[1]) == ("error", "src/a.py")


def test_features_may_lie_under_specify(project):
    path = f".specify/{PLAN}"
    project.write(path, "- [ ] T001 [P] Edit a/b.py\n- [ ] T002 [P] Edit a/b.py\n")
    (finding,) = plangate.check(project.root / path).findings
    assert finding.location.path == path


def test_a_node_that_is_read_late_can_be_changed(project):
    (node,) = check(project, "T001 Edit a/b.py").plans[0].plan.nodes
    assert node.replace(status="done").scope == ["a/b.py"]
    assert node.replace(scope=["c.py"]).scope == ["c.py"]


def test_done_tasks_keep_the_others_apart(project):
    lines = ["T001 [P] Edit a/b.py", "- [X] T002 Build", "- [x] T003 Ship", "T004 [P] Edit a/b.py"]
    assert waves(check(project, *lines)) == "T001 T004"
    assert waves(check(project, *lines, stage="replay")) == "T001 T002 T003 T004"


def test_a_finished_plan_is_quiet_until_replayed(project):
    lines = ["- [x] T001 [P] Edit a/b.py", "- ✅ T002 [P] Edit a/b.py (depends on T099)"]
    assert check(project, *lines).findings == []
    assert check(project, *lines, stage="replay").verdict == "BLOCKED"


def test_progress_leaves_the_fingerprint(project):
    reports = [check(project, "T001 A", f"- [{box}] T002 B", "T003 C") for box in " x"]
    assert len({report.plans[0].plan.fingerprint() for report in reports}) == 1


@pytest.mark.parametrize(
    "words",
    [
        "Build part {n} per data-model.md and contracts/api.yaml",
        "Create src/p{n}.py following the pattern in src/base.py",
        "Render the versions from `conf/versions.yaml` in src/p{n}.py",
        "Add case {n} in tests/unit/",
        "Implement GET /api/v{n}/openapi.json and /health/ready.json",
        "Upgrade to Node.js 22.{n} and Next.js",
        "Run ./scripts/check.sh and `pytest tests/test_all.py`",
        "Verify dependency {n} in package.json",
        "Add .env to p{n}/.gitignore",
        "Copy conf/base.yaml to p{n}/conf.yaml",
        "Create __init__.py in src/p{n}/",
        "Create `NOTES.md` at `~/agents/p{n}/NOTES.md`",
        "Create config.json in p{n}/config.json",
        "Part {n}\n  - File: src/p{n}.py\n  - References:\n    - src/base.py",
        "Store the token in ~/.tool/state.json",
    ],
)
def test_what_is_not_written_is_no_conflict(project, words):
    assert summary(check(project, *(f"T00{n} [P] {words.format(n=n)}" for n in (1, 2)))) == []


@pytest.mark.parametrize(
    "words",
    [
        "Add part {n} to /Users/kim/shop/p{n}/src/a.py",
        "Write the pages docs/*.md",
        "Add migration db/XXXX_change.sql",
        "Create index.ts for part {n}",
        "Create the p{n} Dockerfile",
        "Create .env.example for the p{n} service",
        "Ensure that badge {n} shows in src/a.py",
        "Part {n}\n  - Notes: src/a.py",
    ],
)
def test_an_unclear_path_only_warns(project, words):
    project.touch("src/other.py")
    report = check(project, *(f"T00{n} [P] {words.format(n=n)}" for n in (1, 2)))
    assert summary(report) == [("file-conflict", "warning", ["T001", "T002"])]


@pytest.mark.parametrize(
    "words",
    [
        "Add a case to cart.py",
        "Add another case in the same file",
        "Add another case in the same\n  file",
        "Add totals (same file as T001)",
        "Add totals\n  - **Files**: Same as T001",
        "Edit src//shop/cart.py",
        "Create cart.py in src/shop/",
        "Edit src\\shop\\Cart.py",
        "Add totals per data-model.md in ./src/shop/cart.py",
        "Add totals (src/shop/cart.py)",
        "`src/shop/cart.py`: totals",
    ],
)
def test_other_ways_to_name_the_same_file(project, words):
    report = check(project, "T001 [P] Create src/shop/cart.py", f"T002 [P] {words}")
    assert summary(report) == [("file-conflict", "error", ["T001", "T002"])]


@pytest.mark.parametrize(
    "words",
    [
        "(depends on T001, T002)",
        "[depends on T1-T2]",
        "after T001 and T002",
        "\n  Deps: T001..T002",
        "(depends on: `T001`, `T002`)",
        "[depends_on: T001 (the model), T002]",
        "\n  - **Dependencies**: [T001, T002]",
        "\n  - Dependencies:\n    - T002\n    - T001",
        "once T001 is merged",
        "（依赖于T001和其他）",
        "(T001に依存)",
        "(зависит от T001)",
    ],
)
def test_a_written_dependency_orders_parallel_tasks(project, words):
    lines = ["T001 [P] Edit a/b.py", "T002 [P] Edit a/c.py", f"T003 [P] Edit a/b.py {words}"]
    assert waves(check(project, *lines)) == "T001+T002 T003"


@pytest.mark.parametrize(
    ("first", "last", "found"),
    [
        ("(depends on T099)", "", [("unknown-dependency", "error", ["T001"])]),
        ("(depends on T001)", "", [("self-dependency", "error", ["T001"])]),
        ("(depends on T003)", "", [("dependency-cycle", "warning", ["T001"])]),
        (
            "(depends on T003)",
            "(depends on T001)",
            [("dependency-cycle", "error", ["T001", "T003"])],
        ),
        ("(depends on T099 of the login feature)", "", []),
        ("so that the clean-up after T001 is short", "", []),
        ("and check again after T003", "", []),
        ("", "(depends on T002)", []),
        ("", "(depends on T050)\n\nT050 was dropped.", []),
    ],
)
def test_only_a_plain_dependency_can_be_a_fault(project, first, last, found):
    report = check(project, f"T001 Start {first}", "T002a Go on", f"T003 End {last}")
    assert summary(report) == found


@pytest.mark.parametrize(
    "note",
    [
        "- T002 depends on T001",
        "- **T002 (totals)** requires T001",
        "T001 blocks T002, T003",
        "- T003 depends on T002; T002 depends on T001.",
        "1. T001 must complete before T002-T003",
    ],
)
def test_a_note_below_the_tasks_orders_them(project, note):
    lines = ["T001 [P] Edit a/b.py", "T002 [P] Edit a/b.py", "T003 Ship", "## Dependencies"]
    project.write(PLAN, "".join(f"- [ ] {line}\n" for line in lines[:3]) + f"{lines[3]}\n{note}\n")
    assert waves(project.check()) == "T001 T002 T003"


@pytest.mark.parametrize(
    ("note", "found"),
    [
        ("- T002, T003 depend on T099", [("unknown-dependency", "warning", ["T002"])]),
        ("- T003 blocks T001, T002", [("dependency-cycle", "warning", ["T001"])]),
        ("- T099 depends on T001", []),
        ("- T001-T003 depend on T002", []),
        ("- T001 does not depend on T003", []),
    ],
)
def test_a_slip_in_a_note_is_one_warning(project, note, found):
    assert summary(check(project, "T001 A", "T002 B", "T003 C", "## Order", note)) == found


@pytest.mark.parametrize(
    ("purpose", "severity"),
    [("for shorter builds", "error"), ("for the worker", "warning"), ("for admin", "warning")],
)
def test_a_purpose_after_a_settings_file_names_no_package(project, purpose, severity):
    lines = [f"T001 [P] Add caching in jest.config.js {purpose}", "T002 [P] Edit jest.config.js"]
    assert summary(check(project, *lines)) == [("file-conflict", severity, ["T001", "T002"])]


def test_the_same_file_as_a_named_task_is_not_that_of_the_one_above(project):
    lines = [
        "T001 [P] Edit a/b.py",
        "T002 [P] Edit a/c.py",
        "T003 [P] Log in the same file as T001",
    ]
    assert summary(check(project, *lines)) == [("file-conflict", "error", ["T001", "T003"])]


def test_repeated_ids_are_one_task(project):
    report = check(
        project,
        "T001 [P] Create the cart in src/cart.py",
        "T002 [P] Create the till in src/till.py",
        "## Order",
        "- T001, T002 can run together",
        "```\n- [ ] T002 [P] Edit src/cart.py\n```",
        "## Progress",
        "- [x] T001 Cart",
        "T002 [P] Create the till in src/till.py",
    )
    assert (summary(report), waves(report)) == ([], "T002")


def test_two_tasks_with_one_id_are_both_checked(project):
    report = check(
        project, "T001 [P] Add totals to a/b.py", "T001 [P] Write the tax rules in a/b.py"
    )
    assert [found[:2] for found in summary(report)] == [
        ("duplicate-id", "warning"),
        ("file-conflict", "error"),
    ]


def test_wide_steps_in_a_row_keep_their_order_with_few_edges(project):
    lines = [f"T0{n:03} [P] Edit src/f{n % 400}.py" for n in range(800)]
    lines.insert(400, "## Phase 2")
    project.config("[scope]\nmax_files = 1000\n")
    report = check(project, *lines)
    assert report.findings == []
    assert [len(wave) for wave in report.plans[0].waves] == [400, 400]
    assert sum(map(len, report.plans[0].context.graph.edges)) == 800


@pytest.mark.parametrize(
    ("note", "found"),
    [
        ("T001, T002 can run in parallel", [("file-conflict", "warning", ["T001", "T002"])]),
        ("- Run T001-T003 together", [("file-conflict", "warning", ["T001", "T002"])]),
        ("T001 and T003 can run in parallel", []),
        ("T001 and T002 cannot run in parallel", []),
        ("T001 and T002 can run in parallel with the docs", []),
        ("T001, then T002 and T003 in parallel", []),
        ("**Parallel**: T001 (totals), T002", [("file-conflict", "warning", ["T001", "T002"])]),
        ("T001 and T002 can't run in parallel", []),
        ("Never run T001 and T002 together", []),
        ("T001 and T002 together are the MVP", []),
        ("T002 and T003 can run in parallel once T001 is done", []),
        ("T002 and T003 can run in parallel (both need T001)", []),
        ("T001 can run in parallel. T002-T003 can run in parallel.", []),
        ("Run in parallel: (T001), (T002, T003)", []),
    ],
)
def test_a_note_that_starts_tasks_of_separate_sections_together(project, note, found):
    first = "## Cart", "T001 [P] Add totals to src/a.py"
    second = "## Tax", "T002 [P] Add rates to src/a.py", "T003 [P] Create src/b.py"
    assert summary(check(project, *first, *second, "## Notes\n" + note)) == found
