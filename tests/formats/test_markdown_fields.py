"""What a Markdown task states is read whole or reported, and nothing is done by a guess."""

import pytest

import plangate
from tests.formats.test_markdown_plans import PLAN, SPEC, findings, fixed, kiro, nodes, waves

UNREAD = [("invalid-file", "warning")]


def task(project, text):
    return nodes(project, f"## Task 1: {text}\n")["1"]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Parse\nPrerequisites:\n- [x] Design agreed", "pending"),
        ("Parse\n- [x] Design agreed\n\nWrite it.", "pending"),
        ("Parse\n- [x] **Step 1: Test**\n\n**Step 2: Write**", "pending"),
        ("Parse\n- [x] **Step 1: Test**\n- [ ] Write", "pending"),
        ("Show ✅ in the status column", "pending"),
        ("Replace the tick with ✅", "pending"),
        ("Parse\n- [x] **Step 1: Test**\n- [x] **Step 2: Write**", "done"),
        ("Parse ✅ DONE", "done"),
    ],
)
def test_done_needs_a_mark_of_the_task_s_own(project, text, status):
    assert task(project, text).status == status


def test_a_kiro_heading_is_done_with_its_boxes(project):
    text = "## Task 1: A\n- [x] Write\n## Task 2: B\nFirst:\n- [x] Agree\n"
    assert [n.status for n in nodes(project, text, SPEC).values()] == ["done", "pending"]


@pytest.mark.parametrize(
    ("text", "duty"),
    [
        ("Check passwords\nFiles: src/c.py", "work"),
        ("Check passwords", "work"),
        ("Final verification\nFiles: docs/qa.md", "work"),
        ("Final verification\nFiles: TBD", "work"),
        ("Add the lexer\nFiles: the new module under lib", "work"),
        ("Add the lexer\nFiles: none yet", "work"),
        ("Add the lexer\nFiles: No new files", "work"),
        ("Final verification", "check"),
        ("Look it over\nFiles: none (checks only)", "check"),
        ("Manual smoke test on a real phone\nFiles: docs/qa.md", "person"),
        ("Rotate the key\nThis must be done by a human.", "person"),
        ("Manual test runner page\nFiles: src/a.py", "work"),
    ],
)
def test_duty(project, text, duty):
    assert task(project, text).duty == duty


@pytest.mark.parametrize(
    "value",
    [
        " `t a`, then `t b`",
        " `t a` and `t b` passes",
        " `t a`, `t b`\n\n```python\nx = 1\n```",
        "\n- `t a`\n\n- `t b`\n\nWrite it.",
        "\n1. `t a`\n   Expected: 3 passed\n2. `t b`",
        " `t a`\nVerify: `t b`\n\n`c.py` is the model.",
        "\n```bash\nt a\n```\nThen:\n```bash\nt b\n```",
        " `t a`, `t b`\n\nCommit:\n```bash\ngit commit -m a\n```",
        " `t a`, `t b`\n\nTests:\n- `tests/test_a.py`",
        " `t a`, `t b`\n\nThe test to write:\n```\nassert a\n```",
    ],
)
def test_every_command_of_a_verify_is_run(project, value):
    assert task(project, f"A\nVerify:{value}").verify == "(t a) &&\n(t b)"
    assert plangate.check(project.root / PLAN).findings == []


@pytest.mark.parametrize(
    "value",
    [
        " `pytest z` (should fail before, pass after)",
        " pytest tests/test_a.py",
        "\n```console\n$ pytest c\n```",
        "\n- `true`\n- `false` should print 3 passed",
        "\n- `true`\n- open the page",
        " `true`\n```console\n$ false\n```",
        " `true`\n```\n3 passed\n```",
        " `true`, `README.md`",
        ' `parse("x") == 3`',
        "\n- `true`\n\nTests:\n- `pytest -q`",
        "\n```sh\ntrue\n```\nThen check the types:\n```sh\nmypy .\n```",
        " `grep -c old a.py`\nExpected: 0, no matches, exit 1",
    ],
)
def test_a_verify_that_cannot_be_read_whole_warns_and_is_not_run(project, value):
    assert findings(project, f"## Task 1: A\nVerify:{value}\n") == UNREAD
    assert task(project, f"A\nVerify:{value}").verify == ""


@pytest.mark.parametrize(
    "field",
    [
        "Files:\n- Read and modify: `src/a.py`",
        "Files:\n- `src/b.py` (also update `src/a.py`)",
        "Files:\n```\nsrc/b.py\nsrc/a.py\n```",
        "**Files:**\n\n```text\nsrc/a.py\n```",
        "Files:\n\n`src/a.py`",
        "Files:\n\n| Path | Change |\n| --- | --- |\n| src/a.py | add the parser |",
        "Files:\n- Modifies: `src/b.py`\n- Test: `src/a.py`",
        "Affected files: src/a.py",
        "Modifies: src/a.py",
        "Files: src",
        "Files: src\nWrite the parser, and test it.",
        "Files: [a](src/a.py)",
        "Files: [src/a.py](../../src/a.py)",
    ],
)
def test_each_way_to_list_a_file_shows_its_conflict(project, field):
    project.write("src/a.py", "")
    project.write("src/b.py", "")
    text = f"## Task 1: A\nFiles: src/a.py\n## Task 2: B\nDepends on: none\n{field}\n"
    assert findings(project, text) == [("file-conflict", "error")]


def test_a_remark_that_forbids_a_change_claims_nothing(project):
    assert task(project, "A\nFiles: `a.py` (do not modify `b.py`)").scope == ["a.py"]


@pytest.mark.parametrize("value", [" TBD", " a.py, the new module", "\n```\n└── a.py\n```"])
def test_files_that_cannot_be_read_whole_warn(project, value):
    assert findings(project, f"## Task 1: A\nFiles:{value}\n") == UNREAD


@pytest.mark.parametrize("value", ["none except Task 1", "None (other than 1)", "nothing but 1"])
def test_an_exception_to_none_is_a_dependency(project, value):
    text = f"## Task 1\nFiles: a.py\n## Task 2\nDepends on: none\n## Task 3\nDepends on: {value}\n"
    assert nodes(project, text)["3"].depends_on == ["1"]


@pytest.mark.parametrize("value", ["none except Task 1", "None (other than 1)"])
def test_fix_adds_to_an_exception(project, value):
    text = "## Task 1\n## Task 2\nDepends on: none\nFiles: a.py\n## Task 3\nFiles: a.py\n"
    mended = fixed(project, f"{text}Depends on: {value}\n")
    assert sorted(nodes(project, mended)["3"].depends_on) == ["1", "2"]


def test_a_cycle_names_the_edge_that_silence_gave(project):
    report = plangate.check(project.write(PLAN, "## Task 1\nDepends on: 2\n## Task 2\n"))
    assert '"Depends on: none" under 2' in report.issues[0].help


def test_waves_that_are_numbered_out_of_order_warn(project):
    text = kiro('{"id": 1, "tasks": [1.1, 1.10]}', '{"id": 0, "tasks": [1.2, 1.3]}')
    assert findings(project, text, SPEC) == [("wave-mismatch", "warning")]


def test_steps_with_fields_are_tasks(project):
    text = "## Step 1: A\nFiles: a.py\n## Step 2: B\nDepends on: none\n"
    assert waves(project, text + "## Step 3: C\nDepends on: Step 1\n") == [["1", "2"], ["3"]]


@pytest.mark.parametrize(
    ("rest", "severities"),
    [
        ("This holds the model.\n- b.py", ["error"]),
        ("Do not rename it.\n- Modify: `b.py` (the form)", ["error"]),
        ("Keep the old name, since\nOther code imports it.\n- b.py", ["warning"]),
        ("\nKeep the old name.\n\n- b.py", ["warning"]),
        ("\nFrontend:\n- c.py\n\nAlso modify:\n- b.py", ["warning"]),
        ("\nExisting files to modify:\n- b.py", ["warning"]),
        ("\nOut of scope:\n- b.py", []),
        ("\nNo change needed in:\n- b.py", []),
        ("Look at these first:\n- b.py", []),
        ("Do not touch these files.\n- b.py", []),
        ("Follow these steps.\n1. Copy the pattern in `b.py`", []),
        ("\n**Patterns to follow:**\n- b.py", []),
    ],
)
def test_a_remark_between_two_files_does_not_end_their_list(project, rest, severities):
    first = f"## Task 1: Model\nFiles:\n- a.py\n{rest}\n"
    project.write("PLAN.md", first + "## Task 2: Form\nFiles: b.py\nDepends on: none\n")
    assert [finding.severity for finding in project.check().findings] == severities
