"""Which plan each journal is for. A plan may be any Markdown file, which no search would find."""

import os

from plangate import journal
from plangate.core.model import Plan
from plangate.project.files import Files, bytes_or_nothing, write

_NAME = "plan-path"


def remember(root: str, plan: Plan) -> None:
    if not plan.format.home:
        write(f"{root}/{journal.folder(plan)}/{_NAME}", os.fsencode(plan.path))


def remembered(files: Files) -> dict[str, str]:
    """The path of each plan that has been run, by its journal's folder. The file may be gone."""
    found = {}
    for name in files.names(journal.RUNS):
        folder = f"{journal.RUNS}/{name}"
        path = os.fsdecode(bytes_or_nothing(files.absolute(f"{folder}/{_NAME}")))
        # The folder may come with a clone, so the path may not lead out of the project.
        if "\0" not in path and {"", ".."}.isdisjoint(path.split("/")):
            found[folder] = path
    return found


def renaming_note(files: Files, plan: Plan) -> str:
    """Advice for a plan that was renamed after a run, if only the old journal has its progress."""
    is_new = not journal.Journal(files.root, plan).last_written()
    if not is_new or all(node.is_recorded for node in plan.nodes):
        return ""
    for folder, path in remembered(files).items():
        if not files.exists(path) and journal.has_started(files.root, plan, at=folder):
            return (
                f"These tasks were run as {path}, which is gone. "
                f"To keep that progress, rename {folder} to {journal.folder(plan)}."
            )
    return ""
