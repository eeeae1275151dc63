"""What every loader produces and every rule reads."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, Self

from plangate.diagnostic import Edit, Fault, Place, Route
from plangate.project.files import Files, slashed, within

Stage = Literal["gate", "running", "replay"]
# What a format may or may not be able to state. A rule that needs what it lacks is not run.
# `tree` means that the format can mark a path as new, so that any other should exist.
# `size` means that its protocol limits the files of a whole plan.
Topic = Literal[
    "scope", "tree", "criteria", "risk", "decisions", "status", "waves", "evidence", "size"
]
Duty = Literal[
    "work",  # a worker changes files
    "check",  # a worker runs, and need not change any file
    "group",  # no worker runs; it is done when its dependencies are
    "person",  # no worker runs; a person does it, and marks it done with `accept`
    "sign-off",  # a worker runs, and then a person marks it done with `accept`
]

_NOTHING: Mapping[Any, Any] = MappingProxyType({})


class SourceMap:
    """Where each field of a node stands in its file, and what the format calls it.

    Places are routes into JSON, YAML or TOML; a format in any other syntax overrides `place` to
    give spans. There are no edits, unless a format overrides `order` and `change`.
    """

    def __init__(self, keys: Mapping[str, str] = _NOTHING, prefix: Route = ()) -> None:
        self._keys = keys
        self._prefix = prefix

    def word(self, field: str) -> str:
        return self._keys.get(field, field)

    def place(self, node: "Node", field: str, index: int | None) -> Place:
        route = (*self._prefix, self.word(field))
        return Place(node.path, route if index is None else (*route, index))

    def to_read(self, node: "Node") -> Sequence[tuple[str, int]]:
        """Passages that only list what the task is to read, each with its offset in the file."""
        return ()

    def summary(self, node: "Node") -> str:
        """The path of the record that the task leaves when it is done."""
        return ""

    def advisory(self, node: "Node") -> Collection[int]:
        return ()

    def can_order(self, before: "Node", after: "Node") -> bool:
        """Whether `after` may be made to wait for `before`. Declared waves may forbid that."""
        return True

    def how_to_order(self, before: "Node", after: "Node") -> str:
        return f'add "{before.id}" to {self.word("depends_on")} of {after.id}'

    def order(self, before: Sequence["Node"], after: "Node") -> list[Edit]:
        """The edits that make a node wait for others."""
        return []

    def notes(self, before: Sequence["Node"], after: "Node") -> list[Edit]:
        """What the author must still change by hand after `order`. Only `fix` calls this."""
        return []

    def change(self, node: "Node", field: str, index: int, value: str | None) -> list[Edit]:
        """The edits that replace one item of a list, or with None remove it."""
        return []


class JsonSourceMap(SourceMap):
    """For a node that is a JSON object, which is edited by its routes."""

    def order(self, before: Sequence["Node"], after: "Node") -> list[Edit]:
        return [Edit("append", after.at("depends_on"), node.id) for node in before]

    def change(self, node: "Node", field: str, index: int, value: str | None) -> list[Edit]:
        place = node.at(field, index)
        return [Edit("remove", place) if value is None else Edit("set", place, value)]


class Node:
    """A task or a platform. Lists keep the file's positions: an unusable item is empty text."""

    # For a run. A format's `StatusStore.prepared` sets them where they differ.
    duty: Duty = "work"
    text = ""  # the whole task, for its brief, where that is more than its description
    documents: Sequence[str] = ()  # the files that its worker should read first
    is_recorded = True  # whether its file can say that it is done; if not, only our journal does

    # Not a dataclass, since importing that module would add a fifth to a small check.
    def __init__(
        self,
        id: str,
        path: str,
        source: SourceMap,
        title: str = "",
        description: str = "",
        criteria: Sequence[str] = (),
        scope: Sequence[str] = (),  # as written
        depends_on: Sequence[str] = (),
        status: str = "pending",  # `done` for every way that a format says finished
        decisions: Sequence[str] = (),
        new_files: Sequence[str] = (),
        risk: str = "",
        kind: str = "",
        verify: str = "",
        estimate: float | None = None,  # seconds
        after: Sequence[str] = (),  # order that the format implies and nobody wrote
        wave: int | None = None,  # as declared
        guessed: Collection[int] = (),  # positions in `scope` that prose only hints at
        details: Mapping[str, Any] = _NOTHING,  # whatever else the fingerprint should cover
    ) -> None:
        self.id = id
        self.path = path
        self.source = source
        self.title = title
        self.description = description
        self.criteria = criteria
        self.scope = scope
        self.depends_on = depends_on
        self.status = status
        self.decisions = decisions
        self.new_files = new_files
        self.risk = risk
        self.kind = kind
        self.verify = verify
        self.estimate = estimate
        self.after = after
        self.wave = wave
        self.guessed = guessed
        self.details = details

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    @property
    def label(self) -> str:
        """The id as it starts a message: a bare number gets "task" before it."""
        return f"task {self.id}" if is_number(self.id) else self.id

    def at(self, field: str, index: int | None = None) -> Place:
        return self.source.place(self, field, index)

    @property
    def advisory(self) -> Collection[int]:
        """Positions in `criteria` that never block, such as one that a person signs off."""
        return self.source.advisory(self)

    def replace(self, **fields: object) -> Self:
        """A copy with some fields changed."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **fields)
        return copy

    def fingerprint(self) -> str:
        """A hash of what the node asks for. Its status and the file's layout do not count."""
        fixed: str = vars(self).get("definition", "")  # a run sets it, with `replace`
        if fixed:
            return fixed
        texts = self.id, self.title, self.description, self.risk, self.kind, self.verify
        lists = self.criteria, self.scope, self.depends_on, self.decisions, self.new_files
        return digest([texts, lists, self.after, dict(self.details)])


def is_number(id: str) -> bool:
    """Whether an id is a bare number, such as 3 or 3.1."""
    return id.replace(".", "").isdigit()


class LazyFields(NamedTuple):
    """The fields of a node that are slow to read."""

    scope: Sequence[str]
    guessed: Collection[int]
    criteria: Sequence[str] = ()


class LazyNode(Node):
    """Reads its slow fields on first use. Most tasks are done, and never need them."""

    def __init__(
        self, id: str, path: str, source: SourceMap, read: Callable[[str], LazyFields], **rest: Any
    ) -> None:
        super().__init__(id, path, source, **rest)
        del self.scope, self.guessed, self.criteria
        self._read = read

    def __getattr__(self, name: str) -> object:
        if name not in LazyFields._fields:
            raise AttributeError(name)
        for field, value in self._read(self.id)._asdict().items():
            vars(self).setdefault(field, value)  # one that was set meanwhile stays
        return getattr(self, name)


class Format(NamedTuple):
    """All that the rest of plangate knows of a format. Its modules load only when asked for."""

    kind: str  # its name in JSON reports
    title: str
    module: str  # has `find` and `load`; or `module:name`, for an object that has them
    markers: tuple[str, ...]  # from the project root; a plan is at one, or below it
    endings: tuple[str, ...]  # of the files that it reads, in lower case
    states: tuple[Topic, ...]
    noun: str = "task"
    schema: str = ""  # the JSON Schema that names its required fields
    home: str = ""  # the tool's own folder, which marks a project even while it has no plan
    reports: str = ""  # the folder where its tool expects the validation report
    empty_help: str = ""  # what to write in a marker that holds no task
    can_order: bool = False  # whether its source maps override `order`
    scope_is_prose: bool = False  # the scope is taken from the text, so the two cannot differ
    criteria_can_block: bool = True
    conflicts_can_block: bool = True  # False if its tool keeps such tasks apart by itself
    can_say_no_dependency: bool = False  # a task follows the one before it, unless it says "none"
    keeps_progress: bool = True  # if not, a plan that is committed and unchanged is only counted
    status_module: str = ""  # has `Store`, which is a `StatusStore`

    def find(self, files: Files) -> Iterable[str]:
        """The paths of the project's plans in this format. It does not load them."""
        if not any(map(files.exists, self.markers)):
            return ()
        paths: Iterable[str] = self._reader().find(files)
        return paths

    def load(self, files: Files, path: str) -> Iterable["Plan"]:
        """The plans at one of those paths. What is wrong with them is a fault, not an error."""
        plans: Iterable[Plan] = self._reader().load(files, path)
        return plans

    def _reader(self) -> Any:
        module, _, name = self.module.partition(":")
        return getattr(import_module(module), name) if name else import_module(module)


class Question(NamedTuple):
    text: str
    place: Place


class Plan(NamedTuple):
    format: Format
    path: str
    nodes: Sequence[Node]  # in the order that reports use
    faults: Mapping[str, Sequence[Fault]] = _NOTHING  # found while loading, by rule
    unread: Collection[str] = ()  # ids whose files did not parse
    questions: Sequence[Question] = ()
    decisions: Collection[str] | None = None  # the ids on record; None with no record
    side_files: Collection[str] = ()  # read for this plan, outside `path`
    name: str = ""  # tells apart the plans of one file

    @property
    def kind(self) -> str:
        return self.format.kind

    @property
    def states(self) -> Collection[Topic]:
        return self.format.states

    @property
    def noun(self) -> str:
        return self.format.noun

    @property
    def label(self) -> str:
        return f"{self.path} ({self.name})" if self.name else self.path

    def argument(self, root: str) -> str:
        """How a command line names the plan, from the working folder."""
        path = f"{root}/{self.path}"
        with suppress(ValueError):  # it is on another drive
            path = os.path.relpath(path)
        return slashed(path) + (f"#{self.name}" if self.name else "")

    def own_files(self) -> set[str]:
        """The files that the plan is read from, without the notes and results beside them."""
        faulty = (fault.place.path for each in self.faults.values() for fault in each)
        return {self.path, *self.side_files, *(node.path for node in self.nodes), *faulty}

    def holds(self, path: str) -> bool:
        return within(path, self.path) or path in self.side_files

    def fingerprint(self) -> str:
        return digest([node.fingerprint() for node in self.nodes])


def digest(value: object) -> str:
    """A short hash of a JSON value. Journals store these, so the recipe must not change."""
    import json
    from hashlib import sha256

    return sha256(json.dumps(value).encode()).hexdigest()[:16]
