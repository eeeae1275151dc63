"""An acceptance criterion is probably untestable.

It relies on a word that people judge differently, such as "fast", "clean" or "gracefully", or it
says little beyond that something works. It only warns, since a reviewer may still know what is
meant. It is silent where the task, or a subtask's parent, also has a testable criterion, unless
the configuration gives this rule a level.

Replace the word with a number, a command or a visible result.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.rules.criteria import judged


def check(context: Context) -> Iterator[Fault]:
    return (fault._replace(sure=True) for fault in context.once(judged) if not fault.sure)
