"""The checklist reader, with a dialect that is not Spec Kit's."""

from plangate.formats import checklist

NUMBERED = checklist.Dialect(
    id=r"\d++(?:\.\d++)?", tags="", parallel=r"\(P\)", is_bare_task=lambda name, words: False
)
TEXT = """\
# Plan

- [x] 1. Set up
- [ ] 2. Cart
  - [ ] 2.1 (P) Add totals
    - in `src/cart.py`
  - [ ] 2.2 Add taxes (P)

```
- [ ] 9. Quoted
```
3 is not a task.
"""
TASKS = checklist.read("tasks.md", TEXT, NUMBERED).tasks


def test_tasks_are_found_by_the_dialects_id():
    assert [TEXT[slice(*task.span)] for task in TASKS] == ["1", "2", "2.1", "2.2"]


def test_a_ticked_box_means_done():
    assert [task.id for task in TASKS if task.done] == ["1"]


def test_a_task_has_the_lines_below_it():
    assert TASKS[2].text == "Add totals\n    - in `src/cart.py`"


def test_the_dialects_mark_may_lead_or_trail():
    assert [TEXT[slice(*task.parallel)] for task in TASKS if task.parallel] == [" (P)", " (P)"]


def test_subtasks_have_a_section_of_their_own():
    assert [task.section for task in TASKS] == [1, 1, 2, 2]
