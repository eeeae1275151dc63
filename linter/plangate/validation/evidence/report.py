"""Reads a validator's report files: their lines, their results and their summary."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from plangate.diagnostic import Unreadable
from plangate.prose import results
from plangate.prose.journey_names import Journeys
from plangate.prose.notes import Topic
from plangate.syntax.markdown import Line, item, prose
from plangate.syntax.redact import MASK, redact_values
from plangate.validation.evidence.journeys import Said
from plangate.validation.platform import Journey

_LONGEST_SUMMARY = 600
_MOST_LINES, _MOST_CHARACTERS = 20_000, 1_000_000


class Statements:
    """All that is said of a platform, gathered from its files."""

    def __init__(self, journeys: Iterable[Journey], others: Collection[str] = ()) -> None:
        self._others = others  # platforms whose verdicts a report may repeat
        topics = {j.name: Topic([j.name, j.description, *j.steps, *j.criteria]) for j in journeys}
        self.names = Journeys(topics)
        self.journeys: dict[str, list[Said]] = {name: [] for name in topics}
        self.overall: list[Said] = []

    def read(self, reports: Mapping[str, Sequence[Line]]) -> None:
        for source, lines in reports.items():
            found = results.read(lines, self.names, self._others)
            self.overall += [Said(each.value, source, each.line) for each in found.overall]
            for name, own in found.journeys.items():
                shown = name if name in self.names.topics else redact_values(name)
                self.add(shown, *(Said(each.value, source, each.line) for each in own))

    def add(self, journey: str, *said: Said) -> None:
        self.journeys.setdefault(journey, []).extend(said)


def check_size(text: str) -> None:
    """Raises `Unreadable` for a report that is too long."""
    if len(text) > _MOST_CHARACTERS or len(text.splitlines()) > _MOST_LINES:
        message = f"has more than {_MOST_LINES:,} lines or {_MOST_CHARACTERS:,} characters"
        raise Unreadable(message, "move logs into files of their own")


def lines_of(text: str) -> list[Line]:
    """The prose of a report, also inside a ```markdown fence or after one that is left open."""
    if fence := re.match(r"\s*+`{3,}(?:markdown|md)\b", text):
        text = " " * fence.end() + text[fence.end() :]
    fences = list(re.finditer(r"(?m)^[ \t]*+```(?=`*[^`\n]*$)", text))
    if len(fences) % 2:
        text = text[: fences[-1].end() - 3] + "   " + text[fences[-1].end() :]
    return prose(re.sub(r"(?is)<tr\b(?:(?!<tr\b).){0,4000}?</tr>\s*+", _as_row, text))


def _as_row(row: re.Match[str]) -> str:
    """An HTML table's row as a Markdown one of the same length, so that offsets hold."""
    cells = re.findall(r"(?is)<t[dh]\b[^<>]*+>(.*?)</t[dh]>", row[0])
    text = "\n|" + "|".join(" ".join(cell.split()) for cell in cells) + "|"
    return text.ljust(len(row[0]))


def summary(lines: Sequence[Line]) -> str:
    """The first paragraph of prose under a heading such as "Summary", or else anywhere."""
    heading = r"(?i)\b(?:summary|overview|conclusion|overall)\b"
    starts = [at for at, line in enumerate(lines) if line.level and re.search(heading, line.text)]
    text = next(filter(None, (_paragraph(lines[at:]) for at in (*starts[:1], 0))), "")
    return text if len(text) <= _LONGEST_SUMMARY else text[: _LONGEST_SUMMARY - 1] + "…"


def _paragraph(lines: Sequence[Line]) -> str:
    taken: list[str] = []
    for line in lines:
        text = redact_values(line.text).replace(MASK, "…")
        text = text.replace("*", "").replace("`", "").strip()
        is_marked = line.level or item(Line(text, 0)) or re.match(r"[\w ]{1,30}:", text)
        is_prose = text[:1].isalnum() and not is_marked
        if is_prose and (taken or len(text.split()) > 3):
            taken.append(text)
        elif taken:
            break
    return " ".join(taken)
