"""A heading or a label that is itself a result, such as `## Skipped`, and what stands under it."""

import re
from typing import NamedTuple

from plangate.prose import notes
from plangate.prose.verdicts import MARK, Stated, spelling
from plangate.syntax.markdown import Line, cells, is_break, is_rule, item

# Words that a title may have around its result: "2. Journeys that were skipped in this run (1)"
_AROUND = re.compile(
    rf"""\([^()]*+\) | {MARK} | [^\w\s/'’,&-] | ^\W*+\d+[.)] | \d+$
       | \b (?: journeys? | tests | scenarios | flows | checks | items | steps | this\ run
              | the | these | following | still | that | what | i | we | was | were | in ) \b""",
    re.IGNORECASE | re.VERBOSE,
)
# What follows is a second result, or the reason: "Skipped / blocked", "Deferred to next week"
_MORE = re.compile(r" ?[,&] ?| / |(?<=ed)/| (?:and|or) |(?<=ed) (?:due|because|to|by|for|until) ")
# Titles that are a result, though they are no journey's verdict.
_TITLES: dict[str, Stated] = {
    r"(?:known )?failures?": "FAIL",
    r"blockers?": "BLOCKED",
    r"not(?: yet)? (?:[a-z]+ed|run|done)|omitted|left out": "SKIPPED",
    r"(?:(?:could|did|can) ?n[o'’]t|unable to)(?: [a-z]+){1,2}": "SKIPPED",
    r"(?:known )?(?:caveat|reservation|limitation|gap)s?|known issues?": "CONDITIONAL",
    r"flaky|mocked|stubbed|partially [a-z]+|passed with [a-z]+": "CONDITIONAL",
    r"to[ -]?do|remaining|outstanding|needs [a-z-]+|(?:out of|not) scope": "CONDITIONAL",
}
# These head what the system printed or did at least as often.
_NO_TITLE = re.compile(r"error|warn|timeout|rejected|ok|ship|success|verified|validated|met|pass$")
_NOTHING = re.compile(
    r"(?i)\W*+(?:there \w+ )?(?:none|nothing|n/?a|nil|0|no (?:journey|test|fail)\w*)\b\W*+"
)
_BETWEEN_NAMES = re.compile(r"[,;](?![^(]*\))| and | & ")
# Where a sentence leaves its subject: "Export, since there is no bucket"
_AFTER_NAME = re.compile(
    r"(?i) (?:was|were|is|has|had|did|does|could|needs|because|due|since|as|on|in|[a-z]+ed)\b.*"
)


class Group(NamedTuple):
    value: Stated
    line: Line

    def holds(self, line: Line, text: str) -> bool:
        """A heading's group is its section, and a label's is the list or the table below it."""
        if is_break(line) or _NOTHING.fullmatch(text):
            return False
        if self.line.level:
            return not line.level or line.level > self.line.level
        if item(self.line):
            return line.indent > self.line.indent
        return not line.level and (bool(item(line)) or text.startswith("|"))


def title_and_rest(line: Line, text: str) -> tuple[str, str]:
    """Of a heading, a bold line, `Skipped: Login` or `Skipped — Login`. Others have no title."""
    if text.startswith("|"):
        return "", ""
    title, *rest = re.split(r":| [—–-] ", text, maxsplit=1)
    is_set_apart = re.search(r"^\s*+\*\*[^*]++\*\*\s*+$|<summary>", line.text)
    return (title, "".join(rest).strip()) if line.level or rest or is_set_apart else ("", "")


def titled(title: str) -> Stated | None:
    """The result that a whole title is."""
    if len(title) > 80:
        return None
    words = " ".join(_AROUND.sub(" ", title).lower().split())
    words = _MORE.split(words)[0]
    found = spelling(words, sure=True)
    if found and not found.note.strip() and not _NO_TITLE.match(words):
        return "SKIPPED" if found.value == "UNFILLED" else found.value
    return next((value for form, value in _TITLES.items() if re.fullmatch(form, words)), None)


def entries(text: str) -> list[str]:
    """Each way in which a line, a list of names or a row may start with a journey's name."""
    is_denial = text.lower().startswith("no ") and notes.is_harmless(text)  # "No blockers"
    if is_denial or _NOTHING.match(text) or is_rule(cells(text)):
        return []
    parts = cells(text)[:2] if text.startswith("|") else _BETWEEN_NAMES.split(text[:2000])
    parts = [part.strip(" .") for part in (text, *parts)]
    return [*parts, *(_AFTER_NAME.sub("", part) for part in parts)]
