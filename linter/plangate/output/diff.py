"""What `plangate fix` prints."""

import re
from collections.abc import Iterator
from difflib import Match, SequenceMatcher

from plangate.engine.fix import FixResult
from plangate.engine.report import Report
from plangate.engine.stage import arguments
from plangate.output import text as text_report
from plangate.output.terminal import Colour, Paint
from plangate.syntax.text import count, printable

_COLOURS: dict[str, Colour] = {"+": "green", "-": "red", "@": "cyan"}
_LONG = 1000  # lines
_NEAR = 100  # the most lines that are taken as added or removed at one spot


class _Matcher(SequenceMatcher[str]):
    """Compares a long file in one pass, since difflib is quadratic where many lines change."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
        super().__init__(None, self.old, self.new)

    def get_matching_blocks(self) -> list[Match]:
        if len(self.old) < _LONG:
            return super().get_matching_blocks()
        blocks = []
        a = b = 0
        while a < len(self.old) and b < len(self.new):
            size = 0
            while self._is_same(a + size, b + size):
                size += 1
            if size:
                blocks.append(Match(a, b, size))
            a, b = self._next_match(a + size, b + size)
        return [*blocks, Match(len(self.old), len(self.new), 0)]

    def _is_same(self, a: int, b: int) -> bool:
        return a < len(self.old) and b < len(self.new) and self.old[a] == self.new[b]

    def _next_match(self, a: int, b: int) -> tuple[int, int]:
        """Where to compare next: past added or removed lines, or else past one replaced line."""
        surplus = (len(self.new) - b) - (len(self.old) - a)
        for skipped in range(1, min(abs(surplus), _NEAR) + 1):
            found = (a, b + skipped) if surplus > 0 else (a + skipped, b)
            if self._is_same(*found) and not self._is_same(a + 1, b + 1):
                return found
        return a + 1, b + 1


def render(mended: FixResult, paint: Paint) -> str:
    """A unified diff. Tabs and line ends are kept, so that `git apply` takes it."""
    project = mended.before.project.files
    return "".join(
        _line(line, paint)
        for path, text in mended.texts.items()
        for line in _diff(path, project.text(path), text, project.encodings.get(path))
    )


def painted(patch: str, paint: Paint) -> str:
    return "".join(_line(line, paint) for line in re.findall(r"[^\n]*\n", patch))


def summary(mended: FixResult, written: bool) -> list[str]:
    remarks = [f"Not made: {each.fix.title}; {each.reason}." for each in mended.refused]
    remarks += [f"note: {at}: {note}" for at, note in mended.notes]
    unchecked = text_report.resting(mended.before).strip()
    if unchecked and not mended.before.plans:
        return [unchecked]
    if unchecked:
        remarks.append(unchecked)
    return [*map(printable, remarks), *_outcome(mended, written)]


def _outcome(mended: FixResult, written: bool) -> list[str]:
    after = mended.after
    blocked = [each.context for each in after.plans if each.verdict == "BLOCKED"]
    option = printable(arguments(blocked[0])) if blocked else ""
    left = f"{count(len(after.issues), 'issue')} to mend by hand; see `plangate check{option}`"
    if not after.issues:
        left = "READY"
    if not mended.texts:
        return [f"Nothing {'was fixed' if mended.refused else 'to fix'}: {left}."]
    old_text = mended.before.project.files.text
    changes = sum(_count_changes(old_text(path), text) for path, text in mended.texts.items())
    fixes = f"{count(changes, 'change')} in {count(len(mended.texts), 'file')}"
    lines = [f"Made {fixes}." if written else f"Would make {fixes}; `--write` applies this diff."]
    old, new = _waves(mended.before), _waves(after)
    if old and new:
        lines.append(f"Waves: {old} -> {new}." if old != new else f"Waves: still {new}.")
    return [*lines, f"{'Now' if written else 'Then'}: {left}."]


def _count_changes(old: str, new: str) -> int:
    """Counts one for each line replaced, and each block of lines added or removed."""
    blocks = _Matcher(old, new).get_opcodes()
    return sum(
        max(1, min(old_end - old_start, new_end - new_start))
        for kind, old_start, old_end, new_start, new_end in blocks
        if kind != "equal"
    )


def _waves(report: Report) -> int:
    """How many waves the plans have. 0 if any has a cycle."""
    graphs = [plan.context.graph for plan in report.plans]
    return 0 if any(graph.components for graph in graphs) else sum(len(g.waves) for g in graphs)


def _diff(path: str, old: str, new: str, encoding: str | None) -> Iterator[str]:
    mark = "\ufeff" if encoding == "utf-8-sig" else ""
    for line in _unified(printable(path), _Matcher(mark + old, mark + new)):
        yield line
        if not line.endswith("\n"):
            yield "\\ No newline at end of file\n"


def _unified(path: str, matcher: _Matcher) -> Iterator[str]:
    yield from (f"--- a/{path}\n", f"+++ b/{path}\n")
    for hunk in matcher.get_grouped_opcodes():
        first, last = hunk[0], hunk[-1]
        yield f"@@ -{_range(first[1], last[2])} +{_range(first[3], last[4])} @@\n"
        for kind, old_start, old_end, new_start, new_end in hunk:
            sign = " " if kind == "equal" else "-"
            yield from (sign + line for line in matcher.old[old_start:old_end])
            if kind != "equal":
                yield from ("+" + line for line in matcher.new[new_start:new_end])


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{min(start + 1, end)},{end - start}"


def _line(line: str, paint: Paint) -> str:
    colour = _COLOURS.get(line[0])
    parts = re.split(r"([\t\xa0\ufeff]|\r?\n\Z)", line if line.endswith("\n") else line + "\n")
    # Painting would escape the blanks that the line was split at, which are at the odd positions.
    parts[::2] = [paint(part, colour) if part else "" for part in parts[::2]]
    return "".join(parts)
