"""Kiro's tasks.md: files are in the prose, and a block of JSON says which tasks run together."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from plangate.core.model import Node
from plangate.diagnostic import Edit, Span, Unreadable
from plangate.formats.markdown import WAVES_KEY
from plangate.formats.markdown.plan import PlanFile
from plangate.formats.markdown.tasks import Entry
from plangate.formats.speckit.paths import TaskPaths
from plangate.prose import task_fields
from plangate.prose.task_files import TaskFile
from plangate.syntax import json_text, markdown
from plangate.syntax.text import fold, join, quote

# Order form (`web/form.js` + `web/events.js`)
_TITLE_WITH_FILES = r"[^(\n]*+(\((?:`[^`\n]++`[ +,]*+)+\))[ \r]*+(?:\n|$)"
_SHAPE = 'write {"waves": [{"id": 0, "tasks": ["1.1", "1.2"]}]} in a code fence'


class _Wave(NamedTuple):
    span: Span
    number: Span | None
    listing: Span
    items: list[tuple[str, list[str]]]  # each as it is written, and the tasks that it stands for


class KiroFile(PlanFile):
    prefers_boxes = True

    def is_done(self, name: str) -> bool:
        """A task that is a heading is also done once all the boxes right below it are ticked."""
        entry = self.entries[name]
        below = () if entry.box else (line for line in entry.lines[1:] if line.text.strip())
        boxes = [item.box.lower() if item else "" for item in map(markdown.item, below)]
        is_ticked = boxes[:1] == ["[x]"] and set(boxes) <= {"[x]", ""}
        return is_ticked or super().is_done(name)

    def implied(self) -> dict[str, Sequence[str]]:
        """What each task follows: by the waves, or else by its place in the list."""
        self._placed: set[str] = set()
        self._splits: dict[bool, tuple[Edit, dict[str, int]]] = {}
        try:
            self._waves = self._read_waves()
        except Unreadable as error:
            self._waves, span = [], (error.offset, error.offset + 1)
            self.report(
                "invalid-file", f"the waves block {error}", error.help, span, sure=self._has_work
            )
        self._report_numbering()
        steps = [[name for _, ids in wave.items for name in ids] for wave in self._waves]
        rest = [entry for entry in self.entries.values() if entry.id not in self._placed]
        steps += [[entry.id for entry in run] for _, run in groupby(rest, _step_key)]
        self._steps = {name: at for at, step in enumerate(steps) for name in step}
        after = self.in_turn(steps)
        for ids in (ids for wave in self._waves for _, ids in wave.items if len(ids) > 1):
            inner = self.in_turn([[name] for name in ids])  # a group's own tasks take turns
            after |= {name: [*after[name], *inner[name]] for name in ids}
        if self._waves:
            self._report_unplaced(rest)
        return after

    def can_order(self, before: Node, after: Node) -> bool:
        return self._rank(before) < self._rank(after)

    def how_to_order(self, before: Node, after: Node) -> str:
        first, second = sorted((before, after), key=self._rank)
        if second.id in self._placed:
            return f"move {second.id} to a later wave than {first.id}"
        return f"remove (P) from {second.id} so that it runs after {first.id}"

    def order(self, before: Sequence[Node], after: Node) -> list[Edit]:
        """Splitting a wave renumbers the later ones, so one edit splits them all."""
        if after.id not in self._placed:
            mark = self.entries[after.id].task.parallel
            return [self.edit(mark, "")] if mark else []
        with_done = any(node.status == "done" for node in (*before, after))
        if with_done not in self._splits:
            self._splits[with_done] = self._split(with_done)
        edit, numbers = self._splits[with_done]
        is_apart = all(numbers.get(n.id, len(numbers)) < numbers[after.id] for n in before)
        return [edit] if is_apart else []

    def _split(self, with_done: bool) -> tuple[Edit, dict[str, int]]:
        """The new text of the waves, and the position that each task's wave gets."""
        text, added = self.text, 0
        numbers: dict[str, int] = {}
        pieces, end = [], self._waves[0].span[0]
        for at, wave in enumerate(self._waves):
            copies = []
            for offset, part in enumerate(self._parts(wave, with_done), added):
                numbers |= {name: at + offset for _, ids in part for name in ids}
                changes = []
                if len(part) < len(wave.items):
                    changes.append((wave.listing, f"[{', '.join(item for item, _ in part)}]"))
                if wave.number:
                    changes.append((wave.number, str(int(text[slice(*wave.number)]) + offset)))
                copy, start = text[slice(*wave.span)], wave.span[0]
                for (a, b), new in sorted(changes, reverse=True):
                    copy = copy[: a - start] + new + copy[b - start :]
                copies.append(copy)
            added += len(copies) - 1
            lead = text[max(0, wave.span[0] - 80) : wave.span[0]]
            pieces += [text[end : wave.span[0]], f",{lead[len(lead.rstrip()) :]}".join(copies)]
            end = wave.span[1]
        return self.edit((self._waves[0].span[0], end), "".join(pieces)), numbers

    def _parts(self, wave: _Wave, with_done: bool) -> list[list[tuple[str, list[str]]]]:
        """A wave split so that each item comes after the earlier ones that share a file with it."""
        parts: list[list[tuple[str, list[str]]]] = [[]]
        free: dict[str, int] = {}  # by path, the first part that may have it
        for item in sorted(wave.items, key=lambda item: [self.positions[n] for n in item[1]]):
            names = [name for name in item[1] if with_done or not self.is_done(name)]
            paths = [fold(file.text) for name in names for file in self.written(name)]
            at = max([free.get(path, 0) for path in paths], default=0)
            if at == len(parts):
                parts.append([])
            parts[at].append(item)
            free |= dict.fromkeys(paths, at + 1)
        return parts

    def _read_waves(self) -> list[_Wave]:
        """Raises `Unreadable`, with an offset in the file."""
        keys = self._wave_keys()
        if not keys:
            return []
        at = keys[-1].end()
        fences = (block.span for block in self.blocks if block.span[0] <= at < block.span[1])
        first, last = next(fences, (at, at))
        start = self.text.find("{", first, at)
        if start < 0:
            raise Unreadable("cannot be read", _SHAPE, keys[-1].start())
        block = self.text[start:last].rstrip("`~ \t\r\n")
        try:
            data, repeats = json_text.parse(block)
            if repeats:
                raise repeats[0]
        except Unreadable as error:
            raise Unreadable(str(error), error.help, start + error.offset) from None
        spans = {r: (start + m.start, start + m.end) for r, m in json_text.members(block).items()}
        if not isinstance(data.get("waves"), list):
            raise Unreadable("has no list of waves", _SHAPE, start)
        for number, wave in enumerate(data["waves"]):
            if not isinstance(wave.get("tasks") if isinstance(wave, dict) else wave, list):
                raise Unreadable("has a wave with no tasks", _SHAPE, spans["waves", number][0])
        waves = []
        for number, wave in enumerate(data["waves"]):
            keyed = wave if isinstance(wave, dict) else {}
            route = ("waves", number, "tasks") if keyed else ("waves", number)
            labels = (
                spans["waves", number, k] for k in ("id", "wave") if type(keyed.get(k)) is int
            )
            items = [self._item(spans[*route, n]) for n in range(len(keyed.get("tasks", wave)))]
            waves.append(_Wave(spans["waves", number], next(labels, None), spans[route], items))
        return waves

    def _wave_keys(self) -> list[re.Match[str]]:
        """The matches of `WAVES_KEY`, which is slow and so starts near the first likely word."""
        word = re.search(r'[Ww](?i:aves)|"(?i:tasks)"', self.text)
        if not word:
            return []
        return list(re.compile(WAVES_KEY).finditer(self.text, max(0, word.start() - 100)))

    def _report_unplaced(self, entries: list[Entry]) -> None:
        """Warns of tasks that are in no wave, except checkpoints, for which that is normal."""
        work = [entry for entry in entries if not task_fields.may_only_check(entry.title)]
        if work:
            ids = [entry.id for entry in work]
            message = f"no wave holds {join(ids, 8)}, which would run last or not at all"
            self.report("wave-mismatch", message, "add each to a wave", work[0].task.span, *ids)

    def _report_numbering(self) -> None:
        numbers = [(int(self.text[slice(*w.number)]), w.number) for w in self._waves if w.number]
        for (above, _), (number, span) in pairwise(numbers):
            if number <= above:
                message = f"wave {number} is listed after wave {above}, and runs after it here"
                self.report("wave-mismatch", message, "number the waves in their order", span)

    def _item(self, span: Span) -> tuple[str, list[str]]:
        """An item of a wave, and its tasks. It is read as text, since in JSON 1.10 is 1.1."""
        written = self.text[slice(*span)]
        name = written.strip('"*. ')
        named = self.members.get(name.lower().lstrip("0"), [])
        ids = [each for each in named if each not in self._placed]
        self._placed.update(ids)
        if not named:
            message = f"a wave names {quote(name)}, which is no task in this plan"
            help = "correct it, or remove it"
            self.report("unknown-dependency", message, help, span, sure=self._has_work)
        elif not ids and name in self.entries:
            message = f"{name} is in the waves twice, and only the first counts"
            self.report("wave-mismatch", message, "remove one", span, name)
        return written, ids

    def _rank(self, node: Node) -> tuple[int, int]:
        return self._steps[node.id], self.positions[node.id]

    def _written(self, name: str) -> list[TaskFile]:
        task, found = self.entries[name].task, []
        listed = re.match(_TITLE_WITH_FILES, task.text) if "(`" in task.text else None
        if listed and task_fields.may_only_check(self.entries[name].title):
            listed = None
        for path, (start, end), sure in self._paths.of(self.positions[name]):
            is_listed = bool(listed and listed.start(1) < start < listed.end(1) and "/" in path)
            found.append(TaskFile(path, (task.start + start, task.start + end), sure or is_listed))
        return found

    @cached_property
    def _paths(self) -> TaskPaths:
        return TaskPaths(self.files, [entry.task for entry in self.entries.values()])

    @cached_property
    def _has_work(self) -> bool:
        """Whether any required task is left. A finished plan blocks nothing."""
        return not all(self.is_done(e.id) or e.is_optional for e in self.entries.values())


def _step_key(entry: Entry) -> tuple[bool, str]:
    """Equal for neighbours that run together: those with `(P)` and one parent, as in cc-sdd."""
    return (True, entry.id.rpartition(".")[0]) if entry.task.parallel else (False, entry.id)
