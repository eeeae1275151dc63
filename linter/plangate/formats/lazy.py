"""Most of a project's tasks are finished, and only a replay asks what those say."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, cast

from plangate.plan.model import Layout, Node


class Said(NamedTuple):
    """The fields of a node that are slow to read."""

    scope: Sequence[str]
    guessed: Collection[int]
    criteria: Sequence[str] = ()


class LazyLayout(Layout):
    def said(self, name: str) -> Said:
        raise NotImplementedError


class LazyNode(Node):
    """Asks its layout for those fields on first use."""

    _said: Said | None = None

    @property
    def scope(self) -> Sequence[str]:
        return self._read().scope

    @property
    def guessed(self) -> Collection[int]:
        return self._read().guessed

    @property
    def criteria(self) -> Sequence[str]:
        return self._read().criteria

    def _replace(self, **changes: Any) -> Node:  # type: ignore[override]
        """A plain node, since the properties here would hide a new value."""
        return Node(**{**self._asdict(), **self._read()._asdict(), **changes})

    def _read(self) -> Said:
        self._said = self._said or cast(LazyLayout, self.layout).said(self.id)
        return self._said
