"""What `run tasks` prints before it starts, and when it has ended."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from plangate.core.model import Node
from plangate.output.terminal import Colour, Paint, lines
from plangate.runner import logs
from plangate.runner.audit import Stray
from plangate.runner.crew import Crew
from plangate.runner.halt import Halt
from plangate.runner.process import shown
from plangate.runner.progress import colour_of
from plangate.runner.scheduler import Outcome
from plangate.syntax.text import count, join

_COLOURS: dict[str, Colour] = {"PASS": "green", "CONDITIONAL": "yellow"}
_LISTED = 50


def commands(crew: Crew, nodes: Sequence[Node], paint: Paint) -> str:
    """In full, since this is what the person at Gate 3 agrees to."""
    listed = [f"worker, for each task: {shown(crew.worker) or '(not set)'}"]
    listed += [f"verify {node.id}: {node.verify}" for node in nodes if node.verify]
    listed += [f"validator, for each task: {shown(crew.validator)}"] * bool(crew.validator)
    return lines(["", paint("Commands:", "bold"), *(f"  {paint(line)}" for line in listed), ""])


def verdict(outcomes: Mapping[str, Outcome], strays: Sequence[Stray], warned: bool) -> str:
    results = {outcome.passed for outcome in outcomes.values()}
    if False in results or any(stray.fatal for stray in strays):
        return "FAIL"
    if None in results:
        return "INCOMPLETE"
    return "CONDITIONAL" if strays or warned else "PASS"


def tasks(root: str, outcomes: Mapping[str, Outcome], paint: Paint) -> list[str]:
    """Tasks by state, and then failures one by one."""
    groups: dict[tuple[str, Colour], list[str]] = {}
    failures = []
    for name, outcome in outcomes.items():
        if outcome.state == "failed":
            failures += _failure(root, name, outcome, paint)
        else:
            groups.setdefault((_label(outcome), colour_of(outcome)), []).append(name)
    rest = [f"  {paint(*key)}: {paint(join(names, _LISTED))}" for key, names in groups.items()]
    return rest + failures


def audit(strays: Iterable[Stray], paint: Paint) -> list[str]:
    groups: dict[tuple[bool, str], list[Stray]] = {}
    for stray in strays:
        claimed = f", though claimed by {join(stray.claimants)}" if stray.claimants else ""
        late = " in a run that was killed, or by hand since" * stray.late
        title = f"{stray.change} by {join(stray.suspects, _LISTED, 'or')}{late}{claimed}:"
        groups.setdefault((stray.fatal, title), []).append(stray)
    printed = [paint("Outside the scope of the running tasks (nothing was reverted):", "bold")]
    for (fatal, title), group in sorted(groups.items(), key=lambda item: not item[0][0]):
        printed.append(f"  {paint(title, 'red' if fatal else 'yellow')}")
        printed += [f"    {paint(stray.path)}" for stray in group[:_LISTED]]
        if len(group) > _LISTED:
            printed.append(f"    and {count(len(group) - _LISTED, 'more file')}, in the journal")
    return printed if groups else []


def closing(halt: Halt, warnings: Sequence[str], unfinished: bool, paint: Paint) -> list[str]:
    printed = [paint(f"Warning: {warning}", "yellow") for warning in warnings]
    if halt.reason and not halt.error:
        printed.append(paint(f"Stopped: {halt.reason}."))
    if unfinished:
        printed.append("Run again to resume: what is done is skipped.")
    return printed


def headline(word: str, outcomes: Mapping[str, Outcome], paint: Paint) -> str:
    states = Counter(outcome.state for outcome in outcomes.values())
    tally = ", ".join(f"{number} {state}" for state, number in states.items())
    return f"{paint(f'RUN: {word}', _COLOURS.get(word, 'red'))} ({tally})"


def _failure(root: str, name: str, outcome: Outcome, paint: Paint) -> list[str]:
    return [
        f"  {paint('failed', 'red')} {paint(f'{name}: {outcome.reason}')}",
        *(paint(f"    | {line[:200]}", "dim") for line in logs.tail(f"{root}/{outcome.log}", 3)),
        *[f"    log: {paint(outcome.log, 'cyan')}"] * bool(outcome.log),
    ]


def _label(outcome: Outcome) -> str:
    if outcome.blocked_by:
        return f"BLOCKED by {join(outcome.blocked_by)}"
    if outcome.passed and outcome.reason:
        return f"done {'but ' * (outcome.reason == 'unverified')}{outcome.reason}"
    return outcome.state
