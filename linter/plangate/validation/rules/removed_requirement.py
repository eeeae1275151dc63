"""A requirement id was removed or renumbered since the commit that `audit --base` names.

Issues, tests and commits refer to requirements by id, so ids are append-only. A requirement may be
reworded, or moved to another spec file. It counts as renumbered when all the words that say what it
is about now stand under another id. It only warns if just some do, or if its id keeps none.

Put the id back. To retire a requirement, keep its id and say beside it that it is withdrawn.
"""

import re
from collections import Counter
from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault, Place
from plangate.project import config
from plangate.prose.requirement_ids import Requirement, subject
from plangate.syntax.text import join
from plangate.validation import requirements
from plangate.validation.requirements import GitHistory, Requirements

_WITHDRAWN = r"(?:withdrawn|removed|retired|deprecated|superseded|replaced|obsolete)\b"


def check(context: Context) -> Iterator[Fault]:
    if context.base is None:
        return
    history = context.once(GitHistory)
    before, now = history.requirements(history.base), context.once(requirements.load)
    if not before and not now:
        message = (
            f"no requirement id was compared: none is in {join(requirements.patterns(context))}"
        )
        place, named = Place(config.PATH, ("audit", "specs")), context.project.config.audit
        yield Fault(message, requirements.SET_SPECS, place, sure="specs" in named)
    yield from _changes(before, now, context.base)


def _changes(before: Requirements, now: Requirements, base: str) -> Iterator[Fault]:
    arrived = {
        new.wording: new for name, new in now.items() if _wording(before, name) != new.wording
    }
    gained: dict[str, list[str]] = {}  # by word, the ids that did not have it before
    for each in arrived.values():
        for word in subject(each.wording) - subject(_wording(before, each.id) or ""):
            gained.setdefault(word, []).append(each.id)
    for name, old in before.items():
        if _wording(now, name) == old.wording:
            continue
        copy = arrived.get(old.wording) if old.wording else None
        if not copy and re.match(_WITHDRAWN, _wording(now, name) or ""):
            continue
        if new := copy or _reworded(old, now, gained):
            # A reworded requirement and a new one on the same subject also share some words.
            sure = bool(copy) or name not in now or _has_whole_subject(new, old)
            was = "was" if sure else "may have been"
            message = f"{name} {was} renumbered to {new.id} since {base}"
            help = f"give it back the id {name}, and add new requirements under new ids"
            yield Fault(message, help, new.place, sure=sure)
        elif name not in now:
            help = "put it back; to retire it, keep the id and say that it is withdrawn"
            place = Place(old.place.path, span=(0, 0))
            yield Fault(f"{name} was removed from {place.path} since {base}", help, place)
        elif _is_replaced(old, now[name]):
            help = "if it is another requirement, put the old one back and give this one a new id"
            message = f"{name} keeps none of the words that it had at {base}"
            yield Fault(message, help, now[name].place, sure=False)


def _reworded(
    old: Requirement, now: Requirements, gained: dict[str, list[str]]
) -> Requirement | None:
    """The requirement that took over the old one's subject, while its id got another."""
    words, own = subject(old.wording), subject(_wording(now, old.id) or "")
    # If the id keeps much of its subject, it was reworded or split, unless another has all of it.
    is_kept = own and 2 * len(own & words) >= len(own)
    needed = len(words) if is_kept else len(words) / 2
    takers = Counter(name for word in sorted(words - own) for name in gained.get(word, ()))
    for name, _ in takers.most_common(1):
        shared = words & subject(now[name].wording)
        if len(shared) > len(words & own) and len(shared) >= needed:
            return now[name]
    return None


def _has_whole_subject(new: Requirement, old: Requirement) -> bool:
    """A subject of a word or two may well recur, as "Login" does in "Login history"."""
    words = subject(old.wording)
    return len(words) > 2 and words <= subject(new.wording)


def _is_replaced(old: Requirement, new: Requirement) -> bool:
    """A title of a word or two may well change whole, as "Login" does to "Sign in"."""
    words = subject(old.wording)
    return len(words) > 2 and words.isdisjoint(subject(new.wording))


def _wording(declared: Requirements, name: str) -> str | None:
    return declared[name].wording if name in declared else None
