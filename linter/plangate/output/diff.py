"""What `plangate fix` prints."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher, unified_diff

from plangate.engine.fix import FixResult
from plangate.engine.report import Report
from plangate.engine.stage import stage_option
from plangate.output.terminal import Colour, Paint
from plangate.syntax.text import count, printable

_COLOURS: dict[str, Colour] = {"+": "green", "-": "red", "@": "cyan"}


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
    return [*map(printable, remarks), *_outcome(mended, written)]


def _outcome(mended: FixResult, written: bool) -> list[str]:
    after = mended.after
    option = max((stage_option(each.context) for each in mended.before.plans), default="")
    left = f"{count(len(after.issues), 'issue')} to mend by hand; see `plangate check{option}`"
    if not after.issues:
        left = "READY"
    if not mended.texts:
        return [f"Nothing {'was fixed' if mended.refused else 'to fix'}: {left}."]
    old_text = mended.before.project.files.text
    changes = sum(_changes(old_text(path), text) for path, text in mended.texts.items())
    fixes = f"{count(changes, 'change')} in {count(len(mended.texts), 'file')}"
    lines = [f"Made {fixes}." if written else f"Would make {fixes}; `--write` applies this diff."]
    old, new = _waves(mended.before), _waves(after)
    if old and new:
        lines.append(f"Waves: {old} -> {new}." if old != new else f"Waves: still {new}.")
    return [*lines, f"{'Now' if written else 'Then'}: {left}."]


def _changes(old: str, new: str) -> int:
    """As the diff shows them: one for each line replaced, or block of lines added or removed."""
    blocks = SequenceMatcher(None, old.splitlines(), new.splitlines()).get_opcodes()
    return sum(
        max(1, min(old_end - old_start, new_end - new_start))
        for kind, old_start, old_end, new_start, new_end in blocks
        if kind != "equal"
    )


def _waves(report: Report) -> int:
    graphs = [plan.context.graph for plan in report.plans]
    return 0 if any(graph.components for graph in graphs) else sum(len(g.waves) for g in graphs)


def _diff(path: str, old: str, new: str, encoding: str | None) -> Iterator[str]:
    mark = "\ufeff" if encoding == "utf-8-sig" else ""
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", mark + text) for text in (old, new))
    for line in unified_diff(before, after, f"a/{printable(path)}", f"b/{printable(path)}"):
        yield line
        if not line.endswith("\n"):
            yield "\\ No newline at end of file\n"


def _line(line: str, paint: Paint) -> str:
    colour = _COLOURS.get(line[0])
    parts = re.split(r"([\t\xa0\ufeff]|\r?\n\Z)", line if line.endswith("\n") else line + "\n")
    # Painting would escape the blanks that the line was split at, which are at the odd positions.
    parts[::2] = [paint(part, colour) if part else "" for part in parts[::2]]
    return "".join(parts)
