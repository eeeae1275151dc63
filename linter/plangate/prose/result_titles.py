"""What a heading or a label of a report says about the lines under it."""

import re
from collections.abc import Collection

from plangate.prose import notes
from plangate.prose.verdict_words import MARK, Stated, parse_verdict
from plangate.syntax.markdown import Line

# An aside: a title over another run, another platform or the rules for verdicts.
_ASIDE = r"""(?ix)
      \b (?:previous|prior|earlier|last|original|yesterday's) (?:\ \w+)?     # the previous run
         \ (?:runs?|attempts?|reports?|results?|verdicts?|validations?)\b (?!\ (?:date|time))
    | ^\W*+ (?:upstream|dependency) (?:\ \S+){0,2}?                          # upstream db verdict
         \ (?:context|results?|platforms?|verdicts?|status|dependenc\w+)\b
    | ^\W*+ (?: upstream (?:\ (?:db|api|design))? | dependencies | legend | example | template
              | verdict\ (?:rules|legend|key) | (?:run\ )?history | before\ the\ fix | previously
              | expected\ (?:results|verdicts|outcomes) ) \W*+$"""
# What may stand around a platform's name: "Upstream db", "API (wave 1) verdict"
_AROUND_PLATFORM = r"\([^()]*+\)|\b(?:upstream|the|platform|overall|verdict|result)\b"
# One criterion or step of a journey.
PART = re.compile(r"(?i)^\W*+(?:(?:acceptance|pass) )?(?:criteri|check(?!out)|step|assert|ac\W?\d)")
# Headings that any report may have.
_GENERAL = r"""(?ix)
    ^\W*+ (?P<words>(?:\w+\W++){0,2}?)                              # Test environment
    (?: summary | overview | notes? | evidence | environment | set-?up | clean-?up | scope
      | conclusion | observations? | recommendations? | steps | method | context | remediation
      | root\ cause | assessment | validation\ report
      | results? | verdicts? | journeys | findings | issues | appendix | inventory | facts
      | screenshots | logs | output | artifacts | consistency | criteria | follow-?ups?
      | totals? | date | time | duration | url | commit | browser | tester | platform
    ) \W*+$"""
# Words that a title may have around its result: "2. Journeys that were skipped in this run (1)"
_AROUND_RESULT = rf"""(?ix)
      \([^()]*+\) | {MARK} | [^\w\s/'’,&-] | ^\W*+\d+[.)] | \d+$
    | \b (?: journeys? | tests | scenarios | flows | checks | items | steps | this\ run
           | the | these | following | still | that | what | i | we | was | were | in ) \b"""
# What follows is a second result, or the reason: "Skipped / blocked", "Deferred to next week"
_MORE = r" ?[,&] ?| / |(?<=ed)/| (?:and|or) |(?<=ed) (?:due|because|to|by|for|until) "
# Titles that are a result, though they are no journey's verdict.
_RESULTS: dict[str, Stated] = {
    r"(?:known )?failures?": "FAIL",
    r"blockers?": "BLOCKED",
    r"not(?: yet)? (?:[a-z]+ed|run|done)|omitted|left out": "SKIPPED",
    r"(?:(?:could|did|can) ?n[o'’]t|unable to)(?: [a-z]+){1,2}": "SKIPPED",
    r"(?:known )?(?:caveat|reservation|limitation|gap)s?|known issues?": "CONDITIONAL",
    r"(?:open |minor )?(?:defect|bug|issue|deviation)s(?: found)?|conditions": "CONDITIONAL",
    r"flaky|mocked|stubbed|partially [a-z]+|passed with [a-z]+": "CONDITIONAL",
    r"to[ -]?do|remaining|outstanding|needs [a-z-]+|(?:out of|not) scope": "CONDITIONAL",
}
# As titles, these words stand over the product's output as often as over results.
_NO_RESULT = r"error|warn|timeout|rejected|ok|ship|success|verified|validated|met|pass$"
_NOTHING = r"(?i)\W*+(?:there \w+ )?(?:none|nothing|n/?a|nil|0|no (?:journey|test|fail)\w*)\b\W*+"
_BETWEEN_NAMES = r"[,;](?![^(]*\))| and | & "
# Where a sentence leaves its subject: "Export, since there is no bucket"
_AFTER_NAME = (
    r"(?i) (?:was|were|is|has|had|did|does|could|needs|because|due|since|as|on|in|[a-z]+ed)\b.*"
)


def is_aside(title: str) -> bool:
    """Whether the title is about something other than this run of this platform."""
    return bool(re.search(_ASIDE, title))


def is_platform(subject: str, platforms: Collection[str]) -> bool:
    return re.sub(_AROUND_PLATFORM, "", subject[:200].lower()).strip(" :✅❌⚠\ufe0f") in platforms


def is_general(title: str) -> bool:
    return bool(re.match(_GENERAL, title))


def is_field(title: str) -> bool:
    """Whether the title is a general one with no other word: `Summary`, not `Order summary`."""
    found = re.match(_GENERAL, title)
    return bool(found and not found["words"])


def result_and_rest(line: Line, text: str) -> tuple[Stated | None, str]:
    """The result that `## Skipped`, `**Skipped**` or `Skipped: Login` gives, and the names."""
    title, *rest = re.split(r":| [—–-] ", text, maxsplit=1)
    is_set_apart = line.level or re.search(r"^\s*+\*\*[^*]++\*\*\s*+$|<summary>", line.text)
    return (result_of(title) if rest or is_set_apart else None), "".join(rest).strip()


def result_of(title: str) -> Stated | None:
    """The result that the whole title states, as "Known failures" states FAIL."""
    if len(title) > 80:
        return None
    words = " ".join(re.sub(_AROUND_RESULT, " ", title).lower().split())
    words = re.split(_MORE, words)[0]
    found = parse_verdict(words, sure=True)
    if found and not found.note.strip() and not re.match(_NO_RESULT, words):
        return "SKIPPED" if found.value == "UNFILLED" else found.value
    return next((value for form, value in _RESULTS.items() if re.fullmatch(form, words)), None)


def is_none(text: str) -> bool:
    """Whether the text says that a list is empty, as "None." does."""
    return bool(re.fullmatch(_NOTHING, text))


def possible_names(entry: str) -> list[str]:
    """The pieces of an entry under a title such as "Skipped" that may start with a journey."""
    is_denial = entry.lower().startswith("no ") and notes.is_harmless(entry)  # "No blockers"
    if is_denial or re.match(_NOTHING, entry):
        return []
    parts = [part.strip(" .") for part in (entry, *re.split(_BETWEEN_NAMES, entry[:2000]))]
    # "Checkout's receipt" and "the refund half of Checkout" are parts of that journey.
    parts += [re.sub(r"['’]s .*|^.* of ", "", part) for part in parts]
    return [*parts, *(re.sub(_AFTER_NAME, "", part) for part in parts)]
