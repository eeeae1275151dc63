"""Which summary belongs to which plan, and whether it shows that the plan is finished."""

import re
from collections.abc import Collection
from functools import lru_cache

from plangate.diagnostic import Unreadable
from plangate.formats.gsd import folders
from plangate.formats.gsd.frontmatter import bounds
from plangate.project.files import Files

_STATUS = r"""(?i)\n["']?status["']? *+:\s*+(?:[|>]-?\s++)?["']?([\w -]*+)"""
_STOPPED = (
    *("blocked", "halted", "paused", "partial", "fail", "error", "stopped", "aborted"),
    *("incomplete", "unfinished", "in_progress", "in-progress", "in progress"),
)
# Only as the whole status: a plan that is "pending review" has done its work.
_NOT_BEGUN = r"""(?xi)
    (?: pending | planned | to.?do | wip | not.(?:started|done|completed?|finished)
      | checkpoint(?:.reached)? ) [ ]*+"""
# `**Status:** PAUSED`, above the first section.
_STATUS_LINE = r"(?im)^(?:- )?\**+status\**+:[^\w\n]*+([\w -]*+)"
_HEAD = 100_000  # characters in which the status is looked for
_FEWEST_MARKERS = 3  # fewer empty summaries than this may all have been lost in one crash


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


def read(files: Files, path: str) -> str:
    """A summary's text. Raises `Unreadable`, also for one that an interrupted write left empty."""
    text = files.text(path)
    if (not text or text.isspace()) and not _marks_with_empty_files(files):
        raise Unreadable("is empty", "write what was done in it, or delete it")
    return text


def finishes(files: Files, path: str) -> bool:
    """Whether a summary shows that its plan is finished."""
    try:
        return not stopped(read(files, path))
    except Unreadable:
        return False


@lru_cache(maxsize=1)
def _marks_with_empty_files(files: Files) -> bool:
    """Whether a project marks its finished plans with empty summaries, which is enough for GSD."""
    count = 0
    for phase in folders.phases(files):
        for _, name in folders.ids(files.names(phase), "SUMMARY"):
            try:
                if files.text(f"{phase}/{name}").strip():
                    return False
            except Unreadable:
                return False
            count += 1
    return count >= _FEWEST_MARKERS


def stopped(text: str) -> re.Match[str] | None:
    """The summary's status, if it says that the work stopped or never began."""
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
    """A key that is equal for `03-01-auth`, `01`, `3-SUMMARY-1.md` and `03-search-01`.

    Empty for a name that may mean the whole phase, such as `03-SUMMARY.md`.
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
