"""How a task's `Files` list goes on after a sub-label or a paragraph."""

import pytest

from tests.formats.test_markdown_plans import findings, nodes


def scope(project, text):
    """The task's scope, with `?` after each guess."""
    node = nodes(project, f"## Task 1: Form\n{text}\n")["1"]
    return [f"{path}?" if at in node.guessed else path for at, path in enumerate(node.scope)]


@pytest.mark.parametrize(
    "rest",
    [
        "\n**Frontend:**\n- b.py",
        "**Frontend:**\n- b.py",
        "\n**Admin pages** (new):\n\n- b.py",
        "\nDatabase:\n- b.py",
        "\nAlso:\n1. b.py",
        "\n### Frontend\n- b.py",
        "Frontend files\n- b.py",
        "Do not change the API.\n- b.py",
        "- **Frontend:**\n  - b.py",
        "- **Frontend:** `b.py`",
        "\nFrontend: b.py",
        "\nAlso:\n- `b.py:10-20`",
        "\nAlso:\n- b.py: the form",
        "\nAlso:\n- Update `b.py` (the form)",
        "\nAlso:\n- [b.py](b.py)",
        "\nAlso:\n- .python-version\n- the router\n- b.py",
        "\nReference:\n- c.py\n\n**Frontend:**\n- b.py",
        "\nDo not touch:\n- c.py\nAlso modify:\n- b.py",
        "- **Reference:**\n  - c.py\n- b.py",
    ],
)
def test_a_file_under_a_sub_label_is_a_guess(project, rest):
    assert scope(project, f"Files:\n- a.py\n{rest}") == ["a.py", "b.py?"]


@pytest.mark.parametrize("path", ["src/*.py", ".gitignore", "web/", "src/web", "app/[id]/page.tsx"])
def test_any_kind_of_path_is_read_and_the_list_goes_on(project, path):
    text = f"Files: a.py\n\nAlso:\n- `{path}`\n- b.py"
    assert scope(project, text) == ["a.py", f"{path}?", "b.py?"]


@pytest.mark.parametrize(
    "lead", ["This task modifies these files:", "All the work is in these two places:", "**API:**"]
)
def test_a_list_may_stand_apart_from_an_empty_label(project, lead):
    assert scope(project, f"**Files:**\n\n{lead}\n\n- b.py") == ["b.py?"]


@pytest.mark.parametrize(
    "lead", ["Reference files", "Read only, for context", "Read-only:", "**Do not touch:**"]
)
@pytest.mark.parametrize(
    "form",
    [
        "Files:\n- a.py\n{}\n- b.py",
        "Files:\n- a.py\n\n{}\n\n- b.py",
        "Files:\n- a.py\n- {}\n  - b.py",
        "- Files:\n  - a.py\n  {}\n  - b.py",
        "Files:\n{}\n- b.py\n\nModify:\n- a.py",
        "Files: a.py\n{}\n- b.py",
    ],
)
def test_a_list_that_is_not_to_be_written_stays_out(project, form, lead):
    assert scope(project, form.format(lead)) == ["a.py"]


@pytest.mark.parametrize(
    "rest",
    [
        "\nDo not delete or change the settings.\n\n- b.py",
        "Do not touch any of\nthe files below:\n- b.py",
        "- Do not touch:\n- b.py",
        "- Do not delete or change `b.py`",
        "- Read-only: b.py",
        "Do not change these files.\n- b.py",
        "Notes:\n- b.py",
        "\n**Do not touch:**\n- Backend:\n  - b.py",
        "\nBranch: fix/form",
        "\nEndpoints:\n- `/api/users`",
        "- For reference: `b.py`",
        "- `b.py` (do not modify)",
        "- b.py (read only)",
        "\nFiles to read:\n- b.py",
        "\n**Files to avoid:** b.py",
        "\n**Related:** `b.py`",
        "\nRelated:\n- c.py\n\n- b.py",
        "\n**Approach:**\n- b.py\n\n**Frontend:**\n- c.py",
        "\n**Why:** it is slow\n- b.py",
        "\n- [ ] **Step 1: Test**\n- b.py",
        "\nThe parser is imported by these modules:\n- b.py",
        "\n---\n- b.py",
    ],
)
def test_other_files_stay_out_with_no_warning(project, rest):
    text = f"Files:\n- a.py\n{rest}"
    assert scope(project, text) == ["a.py"]
    assert findings(project, f"## Task 1: Form\n{text}\n") == []


@pytest.mark.parametrize(
    "rest",
    [
        "- Read:\n  - c.py\n- b.py",
        "  Do not change the API.\n- b.py",
        "Do not change its name.\n- b.py",
        "- `b.py` (do not change the API)",
        "- Do not touch `c.py`; modify `b.py`",
        "- Do not change the API, only edit `b.py`",
        "- b.py (no changes to the API)",
        "- Without changing the API, update `b.py`",
        "\nFiles to read or modify:\n- b.py",
    ],
)
def test_a_warning_about_something_else_leaves_a_file_stated(project, rest):
    assert scope(project, f"Files:\n- a.py\n{rest}") == ["a.py", "b.py"]


@pytest.mark.parametrize(
    "text",
    [
        "- Existing:\n  - `b.py`",
        "Existing files:\n- `b.py` (add the route)",
        "- Modify (no change of behaviour):\n  - `b.py`",
        "- Fix references: `b.py`",
        "- API reference: `b.py`",
        "- Context: `b.py` (add the provider)",
        "- `b.py` — for context propagation",
        "See the design for details.\n- `b.py`",
        "Paths start at the root; do not edit generated files.\n- `b.py`",
        "- Do not modify `a.py`. Edit `b.py` instead.",
    ],
)
def test_only_plain_words_take_a_listed_file_out(project, text):
    assert scope(project, f"**Files:**\n{text}") == ["b.py"]


@pytest.mark.parametrize(
    "text", ["- New:\n  - b.py", "- Do not modify `a.py`. Edit `b.py` instead."]
)
def test_a_label_or_a_ban_in_the_list_is_no_unread_entry(project, text):
    assert findings(project, f"## Task 1: Form\nFiles:\n{text}\n") == []


@pytest.mark.parametrize(
    "new, existing", [("New files:", "Existing files:"), ("**New:**", "**Existing:**")]
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_existing_files_are_written_if_they_follow_new_ones(project, new, existing, gap):
    found = scope(project, f"**Files:**{gap}{new}\n- `a.py`\n\n{existing}\n- `b.py`")
    assert [path.rstrip("?") for path in found] == ["a.py", "b.py"]
