"""Which summary belongs to which plan, and whether it says that the work stopped."""

import re
from collections.abc import Collection

from plangate.formats.gsd import folders
from plangate.formats.gsd.frontmatter import bounds

_STATUS = r"""(?i)\n["']?status["']? *+:\s*+(?:[|>]-?\s++)?["']?([\w -]*+)"""
_STOPPED = (
    *("blocked", "halted", "paused", "partial", "failed", "stopped", "aborted", "incomplete"),
    *("in_progress", "in-progress", "in progress"),
)
# Only as the whole status: a plan that is "pending review" has done its work.
_NOT_BEGUN = r"(?i)(?:pending|planned|to.?do|not.started|checkpoint(?:.reached)?) *+"
# `**Status:** PAUSED`, above the first section.
_STATUS_LINE = r"(?im)^(?:- )?\**+status\**+:[^\w\n]*+([\w -]*+)"
_HEAD = 100_000  # characters in which the status is looked for


def matched(path: str, names: list[str], plans: Collection[str]) -> dict[str, str]:
    """The file name of each plan's summary. `names` are the files of the phase at `path`."""
    if len(names) == len(plans):
        return {}
    summaries = dict(folders.ids(names, "SUMMARY"))
    found = {plan: summaries[plan] for plan in plans if plan in summaries}
    if len(found) == len(plans):
        return found
    # As GSD allows: the plan's whole file name, and then `-SUMMARY.md`.
    found |= {plan: summaries[f"{plan}-PLAN"] for plan in plans if f"{plan}-PLAN" in summaries}
    phase = folders.phase_number(path)
    taken = set(found.values())
    spare = [name for name in names if name not in taken and folders.is_summary(name)]
    if not spare:
        return found
    by_key = {_key(name, path, phase): name for name in spare}
    # A name such as `03-PLAN-SUMMARY.md` or `03-research-SUMMARY.md` may be that of a note.
    whole = by_key.get((), "").removeprefix(path.rpartition("/")[2])
    if not re.fullmatch(r"(?i)[\d._-]*+summary\.md", whole):
        by_key.pop((), None)
    for plan in plans:
        key = _key(plan, path, phase)
        if key:
            keys = [key, ()] if len(plans) == 1 else [key]
        elif len(plans) == 1:
            keys = [(), (phase, "1")]
        else:  # in phase 03, `03-PLAN.md` beside other plans is the third
            keys = [(phase, *folders.numbers(plan)), ()]
        for each in keys:
            if each in by_key:
                found.setdefault(plan, by_key[each])
    return found


def stopped(text: str) -> re.Match[str] | None:
    """The status by which a summary records an attempt, and not a result."""
    head = text[:_HEAD].replace("\r", "\n")
    start, end, _ = bounds(head)
    status = re.search(_STATUS, head[:end]) if start else None
    if not status:
        section = head.find("\n## ", end)
        stop = section if section >= 0 else len(head)
        if "status" in head[end:stop].lower():
            status = re.compile(_STATUS_LINE).search(head, end, stop)
    if not status or status[1].lower().startswith("complete"):
        return None
    is_stopped = status[1].lower().startswith(_STOPPED) or re.fullmatch(_NOT_BEGUN, status[1])
    return status if is_stopped else None


def _key(name: str, path: str, phase: str) -> tuple[str, ...]:
    """The same for `03-01-auth`, `01`, `3-SUMMARY-1.md` and `03-search-01`.

    Empty for a name that may stand for the whole phase, such as `03-SUMMARY.md`.
    """
    name = name.rpartition("/")[2].removesuffix(".md")
    folder = path.rpartition("/")[2]
    if name.startswith(f"{folder}-"):
        name = phase + name.removeprefix(folder)
    elif re.match(r"(?i)summary-\d", name):
        name = f"{phase}-{name}"
    numbers = folders.numbers(name)
    if numbers == (phase,):
        return ()
    return (phase, *numbers) if len(numbers) == 1 else numbers
