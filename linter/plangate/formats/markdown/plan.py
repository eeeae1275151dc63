"""A Markdown plan's tasks as nodes: their order, where their parts stand, and how to edit them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial

from plangate import formats
from plangate.core.model import LazyFields, LazyNode, Node, Plan, SourceMap, digest
from plangate.diagnostic import Edit, Fault, Place, Span, Unreadable
from plangate.formats.markdown import Profile, tasks
from plangate.formats.markdown.tasks import Entry, further_files
from plangate.project.files import Files
from plangate.prose import task_fields
from plangate.prose.task_files import TaskFile
from plangate.syntax.markdown import BOX, Line
from plangate.syntax.text import quote

MAX_DEPENDENCIES = 500_000  # with each range and "all" counted in full
_FILES = r"[\s*-]*+Files\**:"
_CLOSED = r"""(?xi) ---\s*?\n (?:(?!---).*\n){0,50}?  # front matter
    status:\W*(?:completed?|done|shipped|superseded|abandoned|cancell?ed)(?![\w-])"""


class MarkdownNode(LazyNode):
    def fingerprint(self) -> str:
        """Covers only the text, since `after` changes with progress and `scope` with the tree."""
        return digest([self.id, re.sub(BOX, "", self.details["text"]).split()])


class PlanFile(SourceMap):
    """One Markdown plan. A task that has subtasks only groups them, and gets no node."""

    prefers_boxes = False

    def __init__(self, files: Files, path: str, profile: Profile) -> None:
        self.files, self.path, self.profile = files, path, profile
        self.text = files.text(path)
        outline = tasks.read(path, self.text, self.prefers_boxes)
        entries, self.faults, self._lines, self.blocks = outline
        formats.limit(path, len(entries))
        self.parents = _parents(entries)
        # Where every subtask is optional, the work itself is the parent's.
        groups = {
            self.parents[e.id].id for e in entries if e.id in self.parents and not e.is_optional
        }
        self.entries = {entry.id: entry for entry in entries if entry.id not in groups}
        self._ids = list(self.entries)
        self.positions = {name: at for at, name in enumerate(self.entries)}
        self.members: dict[str, list[str]] = {}  # the tasks that each number stands for
        for entry in self.entries.values():
            numbers = [e.id for e in self.lineage(entry) if e is entry or e.id in groups]
            for number in numbers:
                self.members.setdefault(_number(number), []).append(entry.id)
        self._is_closed = self.text.startswith("---") and bool(re.match(_CLOSED, self.text))
        self._dependencies_left = MAX_DEPENDENCIES
        self._needs = {entry.id: self._read_needs(entry) for entry in self.entries.values()}
        self.written = cache(self._written)
        self._listed = cache(partial(task_fields.written, exists=files.exists))
        labels = (f.label.text for e in entries for f in e.fields if f.name == "needs")
        label = "Dependencies" if "ependencies" in next(labels, "") else "Depends on"
        super().__init__({"scope": "Files", "depends_on": label})

    def plan(self) -> Plan:
        if not self.entries:
            message = f"{self.path} has no task that can be read, so it was not checked"
            self.report("invalid-file", message, formats.TASK_FORM, (0, 1))
        if self.profile.is_strict:
            self._report_stray_files()
            for entry in self.entries.values():
                self._report_unread_files(entry)
        for entry in self.entries.values():
            self._report_unread_verify(entry)
        after = self.implied()
        nodes = [self._node(entry, after.get(entry.id, ())) for entry in self.entries.values()]
        return Plan(self.profile.format, self.path, nodes, self.faults)

    def report(
        self, rule: str, message: str, help: str, span: Span, *ids: str, sure: bool = False
    ) -> None:
        fault = Fault(message, help, Place(self.path, span=span), ids, sure=sure)
        self.faults.setdefault(rule, []).append(fault)

    def lineage(self, entry: Entry) -> Iterator[Entry]:
        """The task, and then each one above it."""
        yield entry
        while entry.id in self.parents:
            entry = self.parents[entry.id]
            yield entry

    def is_done(self, name: str) -> bool:
        return self._is_closed or self.entries[name].task.done

    def implied(self) -> dict[str, Sequence[str]]:
        """What each task follows: the task before it, unless it states its own dependencies."""
        after = self.in_turn([[name] for name in self.entries])
        return {name: after[name] for name in after if self._needs[name] is None}

    def in_turn(self, steps: Sequence[list[str]]) -> dict[str, Sequence[str]]:
        """What each task follows: the step before, and the last unfinished one if that is done."""
        after: dict[str, Sequence[str]] = {}
        previous: list[str] = []
        unfinished: list[str] = []
        for step in filter(None, steps):
            after |= dict.fromkeys(step, tuple(dict.fromkeys(previous + unfinished)))
            previous, unfinished = step, [n for n in step if not self.is_done(n)] or unfinished
        return after

    def place(self, node: Node, field: str, index: int | None) -> Place:
        entry = self.entries[node.id]
        task, span = entry.task, entry.task.span
        if field in ("title", "description"):
            span = task.start, entry.end
        elif index is not None and field == "depends_on":
            span = list((self._needs[node.id] or {}).values())[index]
        elif index is not None and field == "criteria":
            span = entry.values(*self.profile.criteria)[index].span
        elif index is not None:
            path = getattr(node, field)[index]
            span = next((file.span for file in self.written(node.id) if file.text == path), span)
        return Place(self.path, span=span)

    def how_to_order(self, before: Node, after: Node) -> str:
        first, second = self._spelt(before.id), self._spelt(after.id)
        return f'add {first} to "{self.word("depends_on")}" of {second}'

    def order(self, before: Sequence[Node], after: Node) -> list[Edit]:
        entry, names = self.entries[after.id], [node.id for node in before]
        if self._needs[after.id] is None:  # a stated dependency replaces the implied order
            names = list(dict.fromkeys([*after.after, *names]))
        ids = ", ".join(names if self._lists_bare_numbers(entry) else map(self._spelt, names))
        field = next((field for field in entry.fields if field.name == "needs"), None)
        if not field:
            return [self._new_field(entry, ids)]
        if not field.values:
            return [self.edit((field.label.span[1],) * 2, f" {ids}")]
        start, said = field.values[0].start, task_fields.needs(field.values[0].text)
        if said.none:
            return [self.edit((start + said.none[0], start + said.none[1]), ids)]
        if said.is_bare and said.named:
            return [self.edit((start + said.named[-1].span[1],) * 2, f", {ids}")]
        return [self.edit((start, start), f"{ids}, ")]

    def edit(self, span: Span, text: str) -> Edit:
        return Edit("set", Place(self.path, span=span), text)

    def _new_field(self, entry: Entry, ids: str) -> Edit:
        """Adds a field of dependencies above the task's first field, in the same style."""
        newline = "\r\n" if "\r\n" in self.text else "\n"
        label = entry.fields[0].label if entry.fields else Line("", 0)
        lead = re.match(r"\s*(?:[-*+] )?", label.text)
        field = f"{lead[0] if lead else ''}**{self.word('depends_on')}:** {ids}"
        if entry.fields:
            return self.edit((label.start, label.start), field + newline)
        return self.edit((entry.lines[0].span[1],) * 2, f"{newline}{field}{newline}")

    def _lists_bare_numbers(self, entry: Entry) -> bool:
        """Whether a task writes "2" and not "Task 2". With no list, the other tasks decide."""
        own = _first_need([entry])
        return (own or self._first_in_plan)[:1].isdigit()

    @cached_property
    def _first_in_plan(self) -> str:
        return _first_need(self.entries.values())

    def _spelt(self, name: str) -> str:
        return f"{self.entries[name].word} {name}".strip()

    def _node(self, entry: Entry, after: Sequence[str]) -> Node:
        # Files and dependencies are read from their fields, so the rules on prose skip those.
        ends = {f.label.start: f.end for f in entry.fields if f.name in ("files", "needs")}
        words, end = [], 0
        for line in entry.lines[1:]:
            end = ends.get(line.start, end)
            if line.start >= end:
                words.append(line)
        is_started = entry.box and self.text[slice(*entry.box)] in ("-", "~", "/")
        status = "in_progress" if is_started else "pending"
        node = MarkdownNode(
            entry.id,
            self.path,
            self,
            self._lazy_fields,
            title=entry.title,
            description="\n".join(line.text for line in words if line.text.strip()),
            depends_on=list(self._needs[entry.id] or ()),
            status="done" if self.is_done(entry.id) else status,
            after=after,
            details={"text": self.text[entry.task.start : entry.end]},
        )
        node.is_recorded = bool(entry.box)
        return node

    def _lazy_fields(self, name: str) -> LazyFields:
        files = self.written(name)
        guessed = {at for at, file in enumerate(files) if not file.sure}
        criteria = [
            " ".join(v.text.split()) for v in self.entries[name].values(*self.profile.criteria)
        ]
        return LazyFields([file.text for file in files], guessed, criteria)

    def _written(self, name: str) -> list[TaskFile]:
        found: dict[str, TaskFile] = {}
        entry = self.entries[name]
        lines = [(line, True) for line in entry.values("files")]
        lines += [(line, False) for line in further_files(entry)]
        for line, is_in_field in lines:
            for written, (start, end), sure in self._listed(line.text):
                path = written if self.profile.is_strict else self._in_project(written)
                span = line.start + start, line.start + end
                file = TaskFile(path, span, sure and is_in_field)
                found.setdefault(path, file)
        return [file for file in found.values() if file.text]

    def _in_project(self, path: str) -> str:
        """The path from the root. Empty for a scratch file, another repository or a placeholder."""
        if path.startswith("/") and not path.startswith("/tmp/"):
            parts = path.split("/")[1:]
            cuts = (at for at, part in enumerate(parts[:64]) if part and self.files.exists(part))
            path = "/".join(parts[next(cuts, len(parts)) :])
        return "" if re.match(r"[/~$]|\.\./|\w:|\.git/|.*<", path) else path

    def _report_stray_files(self) -> None:
        """Warns of a missed heading, shown by a task's second list of files or one in no task."""
        lists = {line for line in self._lines if "Files" in line.text}
        lists = {line for line in lists if re.match(_FILES, line.text)}
        for entry in self.entries.values():
            lists.discard(next((line for line in entry.lines if line in lists), entry.lines[0]))
        for line in sorted(lists, key=lambda line: line.start):
            message = "these files seem to belong to no task of their own"
            self.report("invalid-file", message, 'put "## Task N: Title" above', line.span)

    def _report_unread_files(self, entry: Entry) -> None:
        for line in entry.values("files"):
            if words := task_fields.unread(line.text, self._listed):
                message = f"{entry.id}: {quote(words)} names no file, so it was not checked"
                self.report(
                    "invalid-file", message, "write a path in backticks", line.span, entry.id
                )

    def _report_unread_verify(self, entry: Entry) -> None:
        """Warns of a `Verify` that cannot be run. In other tools' plans it may be a sentence."""
        if all(field.name != "verify" for field in entry.fields):
            return
        from plangate.formats.markdown import verify  # most plans have no such field

        commands, unread = verify.stated(self.text, entry)
        if unread and (commands or self.profile.is_strict) and not self.is_done(entry.id):
            message = (
                f"{entry.id}: Verify is not only commands that must pass, so none of it is run"
            )
            help = "put each command in backticks or a sh fence, with no other words"
            self.report("invalid-file", message, help, unread.span, entry.id)

    def _read_needs(self, entry: Entry) -> dict[str, Span] | None:
        """The dependencies of a task and its parents, with their spans. None if it states none."""
        found: dict[str, Span] = {}
        is_stated = False
        for owner in self.lineage(entry):
            for field in (field for field in owner.fields if field.name == "needs"):
                for line in field.values:
                    said = task_fields.needs(line.text)
                    for name, span in self._resolved(entry, line, said):
                        found.setdefault(name, span)
                        self._dependencies_left -= 1
                        if self._dependencies_left < 0:
                            message = f"has more than {MAX_DEPENDENCIES:,} dependencies"
                            raise Unreadable(message, "name only the nearest of each task")
                    is_stated |= owner is entry and bool(said.none or said.is_all or found)
                    is_stated |= owner is entry and any(need.is_listed for need in said.named)
                    if said.none:
                        break
                if owner is entry and field.values and not is_stated:
                    words = quote(field.values[0].text.strip())
                    message = f"{entry.id}: {words} names no task, so it follows the one before"
                    help = 'write the numbers of the tasks, or "none"'
                    self.report("unknown-dependency", message, help, field.values[0].span, entry.id)
        if found and not is_stated:  # a subtask, which still follows the one before
            at = self.positions[entry.id]
            before = self._ids[at - 1 : at]
            return found | {name: entry.task.span for name in before if name not in found}
        return found if is_stated else None

    def _resolved(
        self, entry: Entry, line: Line, said: task_fields.Needs
    ) -> Iterator[tuple[str, Span]]:
        """The tasks that a value names. An id inside a sentence can only name an earlier task."""
        own = self.positions[entry.id]
        if said.is_all:
            yield from ((name, line.span) for name in self._ids[:own])
        for first, last, (start, end), is_listed in said.named:
            span = line.start + start, line.start + end
            names = self.named(first)
            ends = self.named(last) if last else names
            if last and names and ends:
                between = self._ids[self.positions[names[0]] : self.positions[ends[-1]] + 1]
                names = [name for name in between or names + ends if name != entry.id]
            if names and ends:
                # A task that names its own group means the earlier tasks of that group.
                is_literal = is_listed and (
                    entry.id not in names or (said.is_bare and len(names) == 1)
                )
                yield from ((n, span) for n in names if is_literal or self.positions[n] < own)
            elif said.is_bare:
                yield (last if names else line.text[start:end]), span
            elif is_listed:
                message = f"{entry.id} depends on {line.text[start:end]}, which this plan lacks"
                help = "correct it, or say in brackets which plan has it"
                self.report("unknown-dependency", message, help, span, entry.id)

    def named(self, number: str) -> list[str]:
        """The tasks that a number stands for. With no task 3, that may be 3a, 3b and so on."""
        key = _number(number)
        if key in self.members:
            return self.members[key]
        parts = (key + letter for letter in "abcdefghijklmnopqrstuvwxyz")
        return [name for part in parts for name in self.members.get(part, ())]


def _first_need(entries: Iterable[Entry]) -> str:
    """The first dependency that these tasks name, as it is written."""
    for entry in entries:
        for value in entry.values("needs"):
            for need in task_fields.needs(value.text).named:
                return value.text[slice(*need.span)]
    return ""


def _number(name: str) -> str:
    return name.lower().lstrip("u0")


def _parents(entries: Sequence[Entry]) -> dict[str, Entry]:
    """Each subtask's parent, such as 8 for 8.1. Among headings of one level, 8.1 has none."""
    parents = {}
    above: dict[str, Entry] = {}
    for entry in entries:
        parent = above.get(re.sub(r"\.\d+$|(?<=\d)[a-z]$", "", entry.id))
        if parent:
            is_deeper = _depth(entry.lines[0]) > _depth(parent.lines[0])
            if is_deeper or (entry.box and "." in entry.id):
                parents[entry.id] = parent
        above[entry.id] = entry
    return parents


def _depth(line: Line) -> tuple[int, int]:
    return line.level or 7, line.indent  # any other line is deeper than a heading of level 6
