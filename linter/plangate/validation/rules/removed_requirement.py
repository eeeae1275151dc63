"""A requirement id was removed or renumbered since the commit that `audit --base` names.

Issues, tests and commits refer to requirements by id, so ids are append-only. A requirement may be
reworded, or moved to another spec file. It counts as renumbered when its words now stand under
another id. One that is renumbered and reworded at once is reported as removed, unless another
requirement takes its number, which passes as a rewording.

Put the id back. To retire a requirement, keep its id and say beside it that it is withdrawn.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault, Place
from plangate.project import config
from plangate.syntax.text import join
from plangate.validation import requirements
from plangate.validation.requirements import GitHistory, Requirements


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
    for name, old in before.items():
        new = arrived.get(old.wording)
        if new and old.wording and _wording(now, name) != old.wording:
            help = f"give it back the id {name}, and add new requirements under new ids"
            yield Fault(f"{name} was renumbered to {new.id} since {base}", help, new.place)
        elif name not in now:
            help = "put it back; to retire it, keep the id and say that it is withdrawn"
            place = Place(old.place.path, span=(0, 0))
            yield Fault(f"{name} was removed from {place.path} since {base}", help, place)


def _wording(declared: Requirements, name: str) -> str | None:
    return declared[name].wording if name in declared else None
