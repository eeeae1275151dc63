from typing import Annotated

from plangate import rules
from plangate.output.terminal import emit, lines, paint_for


def command(rule: Annotated[str | None, "A rule's name. Default: list them all."] = None) -> int:
    """Say what a rule checks, why, and how to mend it."""
    paint = paint_for()
    if rule is None:
        width = max(map(len, rules.RULES))
        listed = rules.RULES.values()
        emit(lines([f"{r.name:{width}}  {r.severity:7}  {r.summary}" for r in listed]))
    else:
        found = rules.named(rule.lower().replace("_", "-"))
        emit(f"{paint(found.name, 'bold')} ({found.pass_} {found.severity})\n\n{found.page}\n")
    return 0
