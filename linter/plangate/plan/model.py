"""What every loader produces and every rule reads."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from plangate.diagnostic import Edit, Fault, Place, Route
from plangate.project.files import within

Stage = Literal["gate", "running", "replay"]
# What a format may or may not be able to state. A rule that needs what it lacks is not run.
# `tree` means that the format can mark a path as new, so that any other should exist.
Topic = Literal["scope", "tree", "criteria", "risk", "decisions", "status", "waves", "evidence"]

_NOTHING: Mapping[Any, Any] = MappingProxyType({})


class Layout:
    """How a format writes a node: where each field of `Node` stands, and what it is called.

    This one serves JSON and YAML. A format with no routes overrides the methods.
    """

    criteria_can_block = True
    scope_is_prose = False  # so that the text can name no file which the scope lacks
    can_order = True  # whether `order` has edits to give

    def __init__(self, keys: Mapping[str, str], prefix: Route = ()) -> None:
        self._keys = keys
        self._prefix = prefix

    def word(self, field: str) -> str:
        return self._keys.get(field, field)

    def place(self, node: "Node", field: str, index: int | None) -> Place:
        route = (*self._prefix, self.word(field))
        return Place(node.path, route if index is None else (*route, index))

    def how_to_order(self, before: "Node", after: "Node") -> str:
        return f'add "{before.id}" to {self.word("depends_on")} of {after.id}'

    def order(self, before: Sequence["Node"], after: "Node") -> list[Edit]:
        """The edits that make a node wait for others."""
        return [Edit("append", after.at("depends_on"), node.id) for node in before]

    def change(self, node: "Node", field: str, index: int, value: str | None) -> list[Edit]:
        """The edits that replace one item of a list, or with None remove it."""
        place = node.at(field, index)
        return [Edit("remove", place) if value is None else Edit("set", place, value)]


class Node(NamedTuple):
    """A task or a platform. Lists keep the file's positions: an unusable item is empty text."""

    id: str
    path: str
    layout: Layout
    title: str = ""
    description: str = ""
    criteria: Sequence[str] = ()
    scope: Sequence[str] = ()  # as written
    depends_on: Sequence[str] = ()
    status: str = "pending"  # `done` for every way that a format says finished
    decisions: Sequence[str] = ()
    new_files: Sequence[str] = ()
    risk: str = ""
    kind: str = ""
    verify: str = ""
    estimate: float | None = None  # seconds
    after: Sequence[str] = ()  # order that the format implies and nobody wrote
    wave: int | None = None  # as declared
    guessed: Collection[int] = ()  # positions in `scope` that prose only hints at
    details: Mapping[str, Any] = _NOTHING  # for those who know the format

    def at(self, field: str, index: int | None = None) -> Place:
        return self.layout.place(self, field, index)

    def fingerprint(self) -> str:
        """Changes with what the node asks for, never with its progress or its spacing."""
        texts = self.id, self.title, self.description, self.risk, self.kind, self.verify
        lists = self.criteria, self.scope, self.depends_on, self.decisions, self.new_files
        return digest([texts, lists, self.after, dict(self.details)])


class Question(NamedTuple):
    text: str
    place: Place


class Plan(NamedTuple):
    kind: str
    path: str
    nodes: Sequence[Node]  # in the order that reports use
    states: Collection[Topic]
    faults: Mapping[str, Sequence[Fault]] = _NOTHING  # found while loading, by rule
    unread: Collection[str] = ()  # ids whose files did not parse
    questions: Sequence[Question] = ()
    decisions: Collection[str] | None = None  # the ids on record; None with no record
    side_files: Collection[str] = ()  # read for this plan, outside `path`
    name: str = ""  # tells apart the plans of one file
    noun: str = "task"
    runnable: bool = False  # by `plangate run`

    @property
    def label(self) -> str:
        return f"{self.path} ({self.name})" if self.name else self.path

    def holds(self, path: str) -> bool:
        return within(path, self.path) or path in self.side_files

    def fingerprint(self) -> str:
        return digest([node.fingerprint() for node in self.nodes])


def digest(value: object) -> str:
    """Journals store these, so the recipe must not change."""
    import json
    from hashlib import sha256

    return sha256(json.dumps(value).encode()).hexdigest()[:16]
