"""Whether a task's words say that it needs a file, or what another task leaves behind."""

import re

from plangate.diagnostic import Span

_REACH = 200  # characters
_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)[.;!?]\s|\n"
_USES = r"""(?xi)\b(?:
    import(?:s|ed|ing)? | read(?:s|ing)? | load(?:s|ing)? | (?:re)?us(?:e|es|ing) | call(?:s|ing)?
    | consum(?:e|es|ing) | requires? | run | see | from
    | (?:defined|declared)\ in  # the type defined in FILE
    | (?:based|builds?|relies|depends)\ on
    )\b"""
# The author knows that the file may not be there yet, or only mentions it.
_CAN_DO_WITHOUT = r"""(?xi)\b(?:
    (?:do|does|must|should|may|might)\ not | don't | never | avoid | instead\ of
    | not\ yet | will | later | optional | parallel | concurrently | stubs? | mocks?
    | if\ (?:\w+\ ){0,3}(?:exists?|present|available|done|landed|merged)  # if it exists
    | independent\w*\ of | regardless\ of | (?:not|no|without)\ (?:need|us|depend|rel[yi])\w*
    | link\ (?:to|from) | mention | document
    )\b"""
# In "Import it from FILE and do not copy it", the ban is about something else.
_NEXT_ORDER = r"(?i)(?:,|\b(?:and|so)) (?:do not|don't|never|avoid)\b|\binstead of\b"
# "the output of task-02", "T004's result"
_OUTPUT = r"""(?xi)
    \b(?:output|result|summary)s?\ (?:of|from)\ (?:task\ |plan\ )?`?(\w[\w.-]*(?<![.-]))
    | (?<![\w.-])(\w[\w.-]*+)`?['’]s\ (?:output|result|summary)"""


def needs_file(text: str, start: int, end: int, *, is_reading_list: bool = False) -> bool:
    """Whether the file named at a span is needed. In a reading list, no verb has to say so."""
    before, after = _sentence(text, start, end)
    if re.search(_CAN_DO_WITHOUT, f"{before} {after}"):
        return False
    if is_reading_list and _leads_item(text, start):
        return True
    if not re.search(_USES, before):
        return False
    # Imported here to save start-up time: most plans never get this far.
    from plangate.prose.intent import intent

    return intent(text, start, end) in ("cited", "named")


def cited_outputs(text: str) -> list[Span]:
    """Each word, perhaps a task's id, whose output, result or summary the text relies on."""
    lower = text.lower()
    if "output" not in lower and "result" not in lower and "summary" not in lower:
        return []
    spans = []
    for found in re.finditer(_OUTPUT, text):
        before, after = _sentence(text, *found.span())
        if not re.search(_CAN_DO_WITHOUT, f"{before} {after}"):
            spans.append(found.span(1) if found[1] else found.span(2))
    return spans


def credited(text: str, end: int) -> list[str]:
    """The words in brackets after a file, which may be task ids. "(plan 01)" also gives `-01`."""
    note = re.match(r"`? ?\(([^\n)]*)", text[end : end + _REACH])
    if not note:
        return []
    endings = re.findall(r"(?i)\b(?:plan|task) (\d+)(?![\w-])", note[1])
    return re.findall(r"\w[\w.-]*(?<![.-])", note[1]) + [f"-{number}" for number in endings]


def _sentence(text: str, start: int, end: int) -> tuple[str, str]:
    before = re.split(_SENTENCE_END, text[max(0, start - _REACH) : start])[-1]
    after = re.split(_SENTENCE_END, text[end : end + _REACH])[0]
    after = re.split(_NEXT_ORDER, after)[0]
    # A word of another path, such as src/mocks/a.ts, says nothing.
    return re.sub(r"\S*/\S*", "", before), re.sub(r"\S*/\S*", "", after)


def _leads_item(text: str, start: int) -> bool:
    """Whether a name follows only a list marker or a comma, or has the `@` that loads a file."""
    line = text[max(0, start - _REACH) : start].rpartition("\n")[2]
    return text[start] == "@" or bool(re.fullmatch(r"[\W\d]*|.*,[ `]*", line))
