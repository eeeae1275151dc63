"""Two platforms state different values for one fact, or a `facts.json` cannot be read.

Each may pass alone while the system is wrong: the API has 3 users and the page shows 2. The
platform that differs from the one furthest upstream is at best CONDITIONAL. Set this rule to
"error" to make it FAIL.

Find the layer where the value changes. If the two measure different things, name them differently.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import join
from plangate.validation.evidence.facts import Comparison, stated


def check(context: Context) -> Iterator[Fault]:
    comparisons, unreadable = context.once(stated)
    for fault in unreadable:
        yield fault._replace(message=f"{fault.tasks[0]}: {fault.message}")
    yield from (_fault(comparison) for comparison in comparisons if comparison.differing)


def _fault(comparison: Comparison) -> Fault:
    values = join([f"{fact.shown} on {fact.platform}" for fact in comparison.facts])
    odd, first = comparison.differing, comparison.facts[0]
    related = [first.place._replace(note=f"{first.platform} states {first.shown}")]
    help = "find the layer where the value changes, or give different things different names"
    names = list(dict.fromkeys(fact.platform for fact in odd))
    return Fault(f"{comparison.name} is {values}", help, odd[0].place, names, related)
