"""A file that is open in the editor, and the project and plans that it belongs to."""

import os
from contextlib import suppress
from pathlib import Path

from plangate.diagnostic import Unreadable, UserError
from plangate.engine import discover
from plangate.lsp.text import BOM
from plangate.project import config
from plangate.project.files import Files, relative, within


class Buffer:
    def __init__(self, uri: str, file: str, source: str, version: int) -> None:
        self.uri = uri
        self.file = file
        self.source = source
        self.version = version
        self.parsed: str | None = None  # the last text in which tasks were found
        self.saved()

    @property
    def text(self) -> str:
        return self.source.removeprefix(BOM)

    def changed(self, source: str, version: int) -> None:
        self.source, self.version = source, version
        self._edited = True
        self._existed = os.path.lexists(self.file)

    def saved(self) -> None:
        self._edited = False
        self._existed = os.path.lexists(self.file)
        self.root = _root(self.file)
        # The root as the editor spells it, which may be through a link.
        folders = Path(self.file).parents
        self.base = next((f for f in folders if os.path.realpath(f) == self.root), Path(self.root))
        self.path = relative(self.file, str(self.base))
        self._owning_plans: set[str] | None = None

    def is_checked(self, disk: Files) -> bool:
        """Whether to check this text. A deleted or undecodable file is checked once edited."""
        try:
            disk.text(self.path)
        except Unreadable:
            return self._edited if os.path.lexists(self.file) else not self._existed
        return True

    def affected_plans(self, plans: list[str]) -> set[str]:
        """The paths in `plans` of the plans whose findings can depend on this file."""
        if self.path == config.PATH:
            return set(plans)
        around = {plan for plan in plans if within(self.path, plan)}
        if around:
            return around
        if self._owning_plans is None:
            self._owning_plans = self._find_owning_plans()
        return self._owning_plans.intersection(plans)

    def _find_owning_plans(self) -> set[str]:
        """The plans that have this as a side file. Loading them is slow, so callers cache it."""
        with suppress(UserError, OSError):
            found = discover.plans(self.file, {self.file: self.text})
            return {plan.path for plan in found.plans if plan.holds(self.path)}
        return set()


def _root(file: str) -> str:
    try:
        return discover.root(file)
    except OSError:  # a folder above that cannot be listed is no reason to trouble the user
        return os.path.realpath(os.path.dirname(file))
