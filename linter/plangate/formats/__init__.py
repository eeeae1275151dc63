"""One loader for each plan format. A loader is imported only where one of its markers exists."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Protocol

from plangate.diagnostic import UserError
from plangate.plan.model import Plan
from plangate.project.files import Files

MAX_NODES = 50_000
MARKERS = {
    "ohmylink": (".oh-my-link/tasks",),
    "platforms": (".plangate/platforms",),
    "gsd": (".planning",),
    "speckit": ("specs", ".specify/specs"),
    "taskmaster": (".taskmaster", "tasks/tasks.json"),
}


class Loader(Protocol):
    def find(self, files: Files) -> Iterable[str]:
        """The paths of the project's plans. Cheap, and blind to other tools' files."""

    def load(self, files: Files, path: str) -> Iterable[Plan]:
        """The plans at one of those paths. What is wrong with them is a fault, not an error."""


def find(files: Files) -> Iterator[tuple[str, Loader]]:
    for name, markers in MARKERS.items():
        if any(map(files.exists, markers)):
            loader: Loader = import_module(f"plangate.formats.{name}")
            yield from ((path, loader) for path in loader.find(files))


def limit(path: str, nodes: int) -> None:
    """Loaders call this before they read that many."""
    if nodes > MAX_NODES:
        raise UserError(f"{path} has more than {MAX_NODES:,} tasks", "split the plan")
