"""Oh-My-Link: one JSON file for each task, and decisions in Markdown beside them."""

from plangate import formats
from plangate.core.model import Plan
from plangate.diagnostic import Fault, Place
from plangate.formats.ohmylink import decisions
from plangate.formats.ohmylink.tasks import Reader
from plangate.project.files import Files
from plangate.syntax.text import in_natural_order

TASKS = formats.OH_MY_LINK.markers[0]


def find(files: Files) -> list[str]:
    """Oh-My-Link keeps an empty folder between plans, and that is no plan."""
    return [TASKS] if any(map(_is_task, files.names(TASKS))) else []


def load(files: Files, path: str) -> list[Plan]:
    names = in_natural_order(filter(_is_task, files.names(path)))
    formats.limit(path, len(names))
    reader = Reader(files)
    for name in names:
        reader.read(f"{path}/{name}", name[:-5])
    record = decisions.read(files)
    faults = reader.faults()
    faults["invalid-file"] += record.unreadable
    faults["host-incompatible"] += _passed_over(files, path)
    plan = Plan(
        format=formats.OH_MY_LINK,
        path=path,
        nodes=reader.nodes,
        faults=faults,
        unread=reader.unread,
        questions=record.questions,
        decisions=record.ids,
        side_files=record.paths,
    )
    return [plan]


def _passed_over(files: Files, path: str) -> list[Fault]:
    return [
        Fault(
            f"{name} was not checked, and will not run",
            "save it as plain .json",
            Place(f"{path}/{name}"),
        )
        for name in files.names(path)
        if name.lower().endswith((".jsonc", ".json5", ".json.txt", ".yaml", ".yml"))
    ]


def _is_task(name: str) -> bool:
    """Not a worker's result, a temporary file, a lock, or an editor's hidden file."""
    name = name.lower()
    return name.endswith(".json") and not name.endswith(".result.json") and name[0] != "."
