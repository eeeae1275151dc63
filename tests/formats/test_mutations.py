"""A slip in one line of a faulty plan never makes the fault vanish in silence.

Each row of `formats.FORMATS` needs a sample here. The slips keep the words that make the fault:
a plan from which a file's name is deleted is simply another plan.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pytest

from plangate import engine, formats
from plangate.engine import discover


class Sample(NamedTuple):
    rule: str  # that its fault breaks
    path: str  # of the file that is damaged
    text: str
    others: dict[str, str]


def oh_my_link(name):
    return f"""\
{{
  "link_id": "{name}",
  "title": "Build {name}",
  "description": "Add the endpoint.",
  "acceptance_criteria": ["GET /health returns 200"],
  "file_scope": [
    "src/{name}.py",
    "src/app.py"
  ],
  "depends_on": [],
  "status": "pending"
}}
"""


def platform(name, other):
    return f"""\
platform: {name}
manual: true
depends_on:
  - {other}
journeys:
  - name: Health
    acceptance_criteria:
      - GET /health returns 200
"""


def gsd(number):
    return f"""\
---
phase: 01-app
plan: {number}
wave: 1
depends_on: []
files_modified:
  - src/part{number}.py
  - src/app.py
autonomous: true
---
<objective>Build part {number}</objective>
"""


SPEC_KIT = """\
# Tasks: Shop

<!-- Made from the plan. -->

## Phase 1

- [ ] T001 Create the package in src/shop.py
- [ ] T002 [P] [US1] Add search to src/app.py
  ```python
  search("milk")
  ```
- [ ] T003 [P] [US1] Add paging
  - File: `src/app.py`
- [ ] T004 [P] [US1] Describe both in docs/api.md

## Notes

<!-- Keep this short. -->
```bash
pytest
```
"""
TASK_MASTER = """\
{
  "master": {
    "tasks": [
      {
        "id": 1,
        "title": "Build the API",
        "status": "pending",
        "dependencies": [2]
      },
      {
        "id": 2,
        "title": "Build the page",
        "status": "pending",
        "dependencies": [
          1
        ]
      }
    ]
  }
}
"""
KIRO = """\
# Implementation Plan

- [ ] 1. Build the shop
  - [ ] 1.1 Add search to `src/app.py`
    - _Requirements: 1.2_
  - [ ] 1.2 Add paging
    - Modify `src/app.py`
- [ ] 2. Checkpoint - Ensure all tests pass

## Task Dependency Graph

```json
{
  "waves": [
    { "id": 0, "tasks": ["1.1", "1.2"] }
  ]
}
```
"""
HEADED = """\
### Task 1: Add search

**Files:**
- Modify: `src/app.py`

```python
search("milk")
```

### Task 2: Add paging

**Depends on:** none

**Files:**
- Create: `src/pages.py`
- Modify: `src/app.py`
"""
COMPOUND = """\
## Implementation Units

- [ ] **Unit 1: Add search**

**Dependencies:** None

**Files:**
- Modify: `src/app.py`

- [ ] **Unit 2: Add paging**

**Dependencies:** None

**Files:** `src/pages.py`, `src/app.py`
"""
SAMPLES = {
    "kiro": Sample("file-conflict", ".kiro/specs/shop/tasks.md", KIRO, {}),
    "compound-engineering": Sample("file-conflict", "docs/plans/shop.md", COMPOUND, {}),
    "superpowers": Sample("file-conflict", "docs/superpowers/plans/shop.md", HEADED, {}),
    "markdown": Sample("file-conflict", "docs/plans/shop.md", HEADED, {}),
    "oh-my-link": Sample(
        "file-conflict",
        ".oh-my-link/tasks/two.json",
        oh_my_link("two"),
        {".oh-my-link/tasks/one.json": oh_my_link("one"), "src/one.py": "", "src/two.py": ""},
    ),
    "platforms": Sample(
        "dependency-cycle",
        ".plangate/platforms/two.yaml",
        platform("two", "one"),
        {".plangate/platforms/one.yaml": platform("one", "two")},
    ),
    "gsd": Sample(
        "file-conflict",
        ".planning/phases/01-app/01-02-PLAN.md",
        gsd("02"),
        {".planning/phases/01-app/01-01-PLAN.md": gsd("01")},
    ),
    "spec-kit": Sample("file-conflict", "specs/001-shop/tasks.md", SPEC_KIT, {}),
    "task-master": Sample("dependency-cycle", ".taskmaster/tasks/tasks.json", TASK_MASTER, {}),
}

KEY = r"""^(\s*(?:- )?"?)([a-z_]+)(?="?:)"""
# A pattern, and what is put in the place of its first match in the line.
SLIPS = {
    "one more space": (r"^", " "),
    "two more spaces": (r"^", "  "),
    "four more spaces": (r"^", "    "),
    "a tab": (r"^ *", "\t"),
    "no indent": (r"^ +", ""),
    "one space fewer": (r"^ ", ""),
    "trailing spaces": (r"$", "  "),
    "a carriage return": (r"$", "\r"),
    "a no-break space": (r"(?<=\S) ", "\u00a0"),
    "a byte-order mark": (r"^", "\ufeff"),
    "a zero-width space": (r"(?=\w)", "\u200b"),
    "a lost space": (r"(?<=\S) ", ""),
    "a doubled space": (r"(?<=\S) ", "  "),
    "a lost line end": (r"\n", " "),
    "a blank line": (r"\n", "\n\n"),
    "a wrapped line": (r" (?=\S+$)", "\n    "),
    "a doubled line": (r"(?s).+", r"\g<0>\g<0>"),
    "quoted as in mail": (r"^", "> "),
    "a trailing remark": (r"$", " # check this"),
    "merge markers": (r"(?s).+", r"<<<<<<< HEAD\n\g<0>=======\n>>>>>>> theirs\n"),
    "a stray fence": (r"^", "```\n"),
    "a stray comment": (r"^", "<!-- "),
    "a lost closer": (r"^\s*(?:```|---|[\]}],?)$| -->", ""),
    "a lost bracket": (r"[\]}]", ""),
    "a lost opening bracket": (r"[\[{]", ""),
    "a lost quote": (r'["`]', ""),
    "curly quotes": (r'"([^"]*)"', r"“\1”"),
    "single quotes": (r'"([^"]*)"', r"'\1'"),
    "a lost comma": (r",$", ""),
    "a spare comma": (r"$", ","),
    "a lost colon": (r":", ""),
    "an equals sign": (r":", " ="),
    "a lost bullet": (r"^(\s*)- ", r"\1"),
    "a star for a bullet": (r"^(\s*)- ", r"\1* "),
    "a dash for a bullet": (r"^(\s*)- ", r"\1– "),
    "a number for a bullet": (r"^(\s*)- ", r"\g<1>1. "),
    "a doubled bullet": (r"^(\s*)- ", r"\1- - "),
    "escaped marks": (r"- \[ \]", r"\\- \\[ \\]"),
    "a lost box": (r"\[ \] ", ""),
    "a lost bullet and box": (r"- \[ \] ", ""),
    "a shut box": (r"\[ \]", "[]"),
    "a wide box": (r"\[ \]", "[   ]"),
    "a round box": (r"\[ \]", "( )"),
    "a lost id": (r"T\d+ ", ""),
    "a letter for a digit": (r"T0", "TO"),
    "a split id": (r"T0", "T 0"),
    "another kind of id": (r"T0", "TASK-0"),
    "a placeholder id": (r"T\d+", "TXXX"),
    "a repeated id": (r"T\d+", "T001"),
    "a bold id": (r"T\d+", r"**\g<0>**"),
    "a spaced mark": (r"\[P\]", "[ P ]"),
    "a round mark": (r"\[P\]", "(P)"),
    "a mark with a lost bracket": (r"\[P\]", "[P"),
    "lower case": (r".+", lambda found: found[0].lower()),
    "a capital in a key": (KEY, lambda found: found[1] + found[2].capitalize()),
    "a hyphen in a key": (KEY, lambda found: found[1] + found[2].replace("_", "-")),
    "a key in camel case": (r"_([a-z])(?=\w*\"?:)", lambda found: found[1].upper()),
    "a letter lost from a key": (KEY, lambda found: found[1] + found[2][:-2] + found[2][-1]),
    "a quoted key": (r"^(\s*)([a-z_]+):", r'\1"\2":'),
    "an emptied key repeated": (r'^(\s*"?[a-z_]+"?:).*\n', r"\g<0>\1 []\n"),
    "a value without its list": (r"\[(\w+)\]", r"\1"),
    "a quoted value": (r"(?<=[ \[])([\w/.]+)(?=\]?,?$)", r'"\1"'),
    "backslashes": (r"src/", r"src\\"),
    "a leading dot": (r"src/", "./src/"),
    "a leading slash": (r"src/", "/src/"),
    "a capital in a path": (r"app\.py", "App.py"),
    "a path in backticks": (r"(?<!`)src/app\.py", r"`\g<0>`"),
    "a path with a remark": (r"src/app\.py", r"\g<0> (routes)"),
    "a path with a line number": (r"src/app\.py", r"\g<0>:12"),
}


def damaged(text: str) -> Iterator[tuple[str, range, str]]:
    """What was done, the numbers of the lines that it left, and the new text."""
    lines = text.splitlines(keepends=True)
    for at, line in enumerate(lines):
        for name, (pattern, replacement) in SLIPS.items():
            changed = re.sub(pattern, replacement, line, count=1)
            if changed != line:
                numbers = range(at + 1, at + 1 + max(1, changed.count("\n")))
                yield (
                    f"{name}: {changed!r}",
                    numbers,
                    "".join([*lines[:at], changed, *lines[at + 1 :]]),
                )


def findings(project, sample, text):
    found = discover.plans(str(project.root), {str(project.root / sample.path): text})
    return engine.check_plans(found.project, found.plans).findings


def is_about(finding, sample, numbers) -> bool:
    """A parser may notice a slip some lines on, so a file that is refused whole counts too."""
    if finding.rule == "unknown-dependency":  # either end of the edge may be the damaged one
        return finding.blocks
    if finding.location.path != sample.path:
        return False
    return finding.location.line in numbers or (
        finding.blocks and finding.rule in ("invalid-file", "schema")
    )


@pytest.fixture(params=formats.FORMATS, ids=lambda format: format.kind)
def sample(request, project) -> Sample:
    assert request.param.kind in SAMPLES, f"add a sample of {request.param.title} to SAMPLES"
    sample = SAMPLES[request.param.kind]
    for path, text in {"src/app.py": "", sample.path: sample.text, **sample.others}.items():
        project.write(path, text)
    return sample


def test_the_sample_has_its_fault_and_no_other(project, sample):
    assert [finding.rule for finding in findings(project, sample, sample.text)] == [sample.rule]


def test_a_slip_keeps_the_fault_or_is_a_finding(project, sample):
    silent = [
        slip
        for slip, numbers, text in damaged(sample.text)
        if not any(
            finding.rule == sample.rule or is_about(finding, sample, numbers)
            for finding in findings(project, sample, text)
        )
    ]
    assert not silent, "\n".join(silent)
