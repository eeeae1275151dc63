"""Where each field stands in a PLAN.md, and how to splice its `depends_on`."""

import os
import re
from collections.abc import Callable, Sequence
from functools import cached_property

from plangate.core.model import LazyFields, Node, SourceMap
from plangate.diagnostic import Edit, Place, Span
from plangate.formats.gsd import body
from plangate.formats.gsd.frontmatter import SCOPE_KEYS, FrontMatter, span
from plangate.prose import unwritten

_WORDS = {"scope": "files_modified", "criteria": "must_haves.truths"}
# `/home/kim` or `C:\Users\kim`, unless a hidden folder follows.
_HOME = r"(?:/home|/workspaces|(?:/|/mnt/\w/|\w:[/\\])Users)[/\\][^/\\]++(?=[/\\][^.])"
# The path of `path: a.py`, or of `{why: new, file: a.py}`.
_PATH_FIELD = r"""(?:^|[{\s])(?:path|file): ++["']?([^"'\s,}]++)"""


class PlanFile(SourceMap):
    """One plan's text. Positions are worked out only for what is reported."""

    def __init__(self, text: str, may_parse: Callable[[int], bool] = lambda size: True) -> None:
        super().__init__(_WORDS)
        self._saved = text
        # Lines that end in a lone CR are read through a copy that has the same offsets.
        self.text = text if "\n" in text else text.replace("\r", "\n")
        self.front = FrontMatter(self.text, may_parse)
        self._found: dict[str, list[Span]] = {}

    def title(self) -> str:
        return body.objective(self.text, self.front.end)[0]

    def lazy_fields(self, name: str) -> LazyFields:
        front = self.front
        tasks = [text for text, _ in body.criteria(self.text, front.end)]
        scope = self._declared()
        guessed = _on_another_machine(scope)
        for piece in self._undeclared(scope):
            # Plans from before waves were run one at a time.
            if "wave" not in front.keys or not body.is_written(self.text, piece):
                guessed.append(len(scope))
            scope.append(piece[0])
        return LazyFields(scope, set(guessed) if guessed else (), front.values("truths") + tasks)

    def place(self, node: Node, field: str, index: int | None) -> Place:
        spans = self._spans(field)
        first_line = 0, len(self.text[:200].partition("\n")[0].rstrip())
        return Place(node.path, span=spans[index or 0] if spans else first_line)

    def to_read(self, node: Node) -> list[body.Piece]:
        names = "context", "read_first"
        spans = [span for name in names for span in body.tagged(self.text, name, self.front.end)]
        return [(self.text[begin:end], begin) for begin, end in spans]

    def summary(self, node: Node) -> str:
        return re.sub(r"(?i)plan(?=[^/]*+$)(?!.*plan)", "SUMMARY", node.path)

    def advisory(self, node: Node) -> set[int]:
        return self._advisory

    @cached_property
    def _advisory(self) -> set[int]:
        truths = len(self.front.values("truths"))
        return {truths + position for position in body.advisory(self.text, self.front.end)}

    def can_order(self, before: Node, after: Node) -> bool:
        if before.wave is None or after.wave is None or before.kind != after.kind:
            return True
        return before.wave <= after.wave

    def order(self, before: Sequence[Node], after: Node) -> list[Edit]:
        first = self.front.first("depends_on")
        # One bare value is put in brackets, where a comma or a bracket would break it up.
        would_break = first and re.match(r"""[^-\["'#][^#]*[,\[\]{}]""", first["item"])
        if would_break or not self.front.is_editable:
            return []
        return [_splice(after, *self._adding([node.id for node in before]))]

    def change(self, node: Node, field: str, index: int, value: str | None) -> list[Edit]:
        if field not in ("depends_on", "wave") or not self.front.is_editable:
            return []
        spans = self._spans(field)
        if field == "wave":
            return [_splice(node, spans[0], value)] if spans and value else []
        if value is None:
            return [_splice(node, *edit) for edit in self._removing(spans, index)]
        return [_splice(node, spans[index], self._written(value, spans[index]))]

    def _spans(self, field: str) -> list[Span]:
        if field not in self._found:
            self._found[field] = self._find(field)
        return self._found[field]

    def _declared(self) -> list[str]:
        front = self.front
        paths = [path for key in SCOPE_KEYS if key in front.keys for path in front.values(key)]
        return [_path(path) for path in paths]

    def _undeclared(self, declared: list[str]) -> list[body.Piece]:
        """The files that the plan names outside the keys that GSD reads."""
        text, front = self.text, self.front
        found = body.files(text, front.end, declared)
        keys = " ".join(front.keys).lower()
        # Nearly every plan has this one key for its files.
        if declared and "files_modified" in front.keys and keys.count("file") == 1:
            return found
        end = front.end if declared or "</files>" in text else len(text)
        return found + body.labelled_files(text, end, [*declared, *(path for path, _ in found)])

    def _find(self, field: str) -> list[Span]:
        keys: Sequence[str] = [field]
        pieces: list[body.Piece] = []
        if field == "scope":
            keys, pieces = SCOPE_KEYS, self._undeclared(self._declared())
        elif field == "criteria":
            keys, pieces = ["truths"], body.criteria(self.text, self.front.end)
        elif field == "title":
            keys, pieces = [], [body.objective(self.text, self.front.end)]
        elif field == "wave" and (waves := self.front.spans(field)):
            # The digits alone, so that a new wave keeps its quotes.
            digits = re.compile("[0-9]++").search(self.text, *waves[0])
            return [digits.span()] if digits else []
        spans = [each for key in keys for each in self.front.spans(key)]
        return spans + [(at, at + len(text)) for text, at in pieces]

    def _adding(self, names: list[str]) -> tuple[Span, str]:
        """The splice that adds names to `depends_on`, in the style of its last item."""
        items = self.front.items("depends_on")
        last = span(items[-1]) if items else None
        written = [self._written(name, last) for name in names]
        listed = ", ".join(written)
        first = self.front.first("depends_on")
        if not first:
            return self._new_line(f"depends_on: [{listed}]")
        start, style = first.start("item"), first["item"][:1]
        if not last:
            if style == "[":
                return (start + 1, start + 1), listed
            return (first.pos, span(first)[1] if style else first.pos), f" [{listed}]"
        if len(items) == 1 and self.front.scalar("depends_on").lower() in ("none", "n/a"):
            if style == "-":
                lead = self._newline + self.text[items[0].start() + 1 : last[0]]
                return last, lead.join(written)
            return last, listed if style == "[" else f"[{listed}]"
        if style == "-":
            end = items[-1].start("item") + len(items[-1]["item"].removesuffix("\r"))
            lead = self._newline + self.text[items[-1].start() + 1 : last[0]]
            return (end, end), "".join(lead + each for each in written)
        if style == "[":
            return (last[1], last[1]), f", {listed}"
        return last, f"[{self.text[slice(*last)]}, {listed}]"

    def _removing(self, spans: list[Span], index: int) -> list[tuple[Span, str]]:
        first = self.front.first("depends_on")
        start, end = spans[index]
        if first and first["item"].startswith("-"):
            line = self.text.rfind("\n", 0, start) + 1, self.text.find("\n", end) + 1 or end
            if len(spans) == 1:
                return [(line, ""), ((first.pos, first.pos), " []")]
            return [(line, "")]
        if len(spans) > 1:
            return [((spans[index - 1][1], end) if index else (start, spans[1][0]), "")]
        return [((start, end), "" if first and first["item"].startswith("[") else "[]")]

    def _new_line(self, line: str) -> tuple[Span, str]:
        """The splice that adds a line after `wave`, as in GSD's template, or else at the top."""
        front, newline = self.front, self._newline
        if not front.start:
            return (0, 0), f"---{newline}{line}{newline}---{newline}"
        at = front.regions["wave"][1] if "wave" in front.regions else front.start
        if self.text[at - 1] == "\r":
            at -= 1
        return (at, at), newline + line

    def _written(self, name: str, like: Span | None) -> str:
        """An id in YAML, quoted as the item at `like` is."""
        mark = self.text[like[0]] if like else '"'
        if mark not in "\"'" and re.fullmatch(r"\d[\w.]*+-[\w.-]++", name):
            return name
        if mark == "'":
            return "'" + name.replace("'", "''") + "'"
        return '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'

    @property
    def _newline(self) -> str:
        first = re.search(r"\r\n?|\n", self._saved)
        return first[0] if first else "\n"


def _path(entry: str) -> str:
    """An entry's path, as in `src/a.py` or `path: src/a.py`. Empty if it says there is none."""
    if "." in entry and " " not in entry and entry[0] not in "@“‘":  # nearly every entry
        return entry
    if field := re.search(_PATH_FIELD, entry):
        return field[1]
    # GSD's prompts mark a file with `@`, which starts few real names.
    entry = re.sub(r"^@(?!types/)(?=[\w.])", "", entry.strip("“”‘’"))
    return "" if unwritten.is_no_file(entry) else entry


def _on_another_machine(paths: list[str]) -> list[int]:
    """The positions of paths in a home folder that this machine lacks: the author's checkout."""
    found = []
    for index, path in enumerate(paths):
        if path.startswith("/") or ":" in path:
            home = re.match(_HOME, path)
            if home and not os.path.exists(home[0]):
                found.append(index)
    return found


def _splice(node: Node, at: Span, text: str) -> Edit:
    return Edit("set", Place(node.path, span=at), text)
