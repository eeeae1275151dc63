"""The last look at a run: the plan as it is now, and every check once more on the final tree."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from plangate.core.model import Node, Plan, SourceMap
from plangate.journal.history import combined
from plangate.project.files import Files
from plangate.runner.process import Command
from plangate.runner.run_context import RunContext
from plangate.runner.steps import Steps, Stopped
from plangate.syntax.text import join

_PROJECT = Node("(project)", "", SourceMap())


def plan_now(context: RunContext, is_isolated: bool) -> Plan:
    """Reads the plan again, and warns of tasks that it calls done with no proof."""
    before, history = context.plan, context.history
    plan = context.statuses.load(Files(context.session.root, {})) or before._replace(nodes=[])
    if plan.unread or not plan.nodes:
        context.session.halt.request("the plan cannot be read any more; see `plangate check`")
        return before
    was_done = {node.fingerprint() for node in before.nodes if node.status == "done"}
    for node in plan.nodes:
        is_proved = history.of(node).state == "done" and history.is_current(node)
        if node.status != "done" or is_proved or node.fingerprint() in was_done:
            continue
        context.warn(f"{node.id} was edited or marked done during the run, with no proof")
        if not is_isolated and history.of(node).state != "done":  # so a worker may have done it
            context.set_status(node, "pending")
            node.status = "pending"
    return plan


def failures(context: RunContext, plan: Plan) -> list[str]:
    """The lines that say which checks fail now, and whose work is gone."""
    done = [node for node in plan.nodes if context.history.status(node) == "done"]
    # Only commands that were shown at Gate 3 are run.
    agreed = {node.verify for node in context.plan.nodes}
    by_command: dict[str, list[Node]] = {}
    for node in done:
        if node.verify and node.verify in agreed:
            by_command.setdefault(node.verify, []).append(node)
    found: list[str] = []
    with context.checkout.locked(), suppress(Stopped):
        for name in _gone(context, done):
            undo, run = context.hints.command("undo", name), context.hints.command("run")
            found.append(f"The change of {name} is no longer in the checkout.")
            found.append(f"    next: `{undo}`, and then `{run}`")
        if context.session.halt.now or context.session.halt.error:
            return found
        context.warn(Steps(context, _PROJECT, "final").set_up_checkout())
        for command, nodes in by_command.items():
            found += _check(context, command, nodes)
        if context.commands.verify and done:
            found += _check(context, context.commands.verify, [])
    return found


def _check(context: RunContext, command: Command, nodes: Sequence[Node]) -> list[str]:
    """Runs the check of these tasks, or with none the project's. Gives the lines of a failure."""
    names, hints = [node.id for node in nodes], context.hints
    steps = Steps(context, nodes[0] if nodes else _PROJECT, "final")
    proof = steps.check("verify", "last check", command)
    whose = f"the verify of {join(names)}" if nodes else "the project's verify"
    was_relied_on = not nodes or any(context.history.of(node).verified for node in nodes)
    if proof.result == "nothing" and was_relied_on:
        context.warn(f"at the end, {whose} {proof.reason}")
    if proof.result != "failed":
        return []
    undo = hints.command("undo", names[0] if names else "ID")
    return [
        f"At the end, {whose} {proof.reason}.",
        *(f"    | {line[:200]}" for line in steps.tail(3)),
        f"    log: {steps.log}",
        f"    next: `{hints.command('diff')}`; mend it and `{hints.command('run')}`, or `{undo}`",
    ]


def _gone(context: RunContext, done: Sequence[Node]) -> Iterator[str]:
    """Tasks whose every file is back as it was before them, and not by a later task's work."""
    landings = context.history.landings()
    built_on = {
        (path, before): at for at in sorted(landings) for path, (before, _) in landings[at].items()
    }
    for node in done:
        past = context.history.of(node)
        steps = combined(past.landed.values()).items()
        is_built_on = any(built_on.get((p, after), 0) > past.landed_at for p, (_, after) in steps)
        if not is_built_on and context.is_gone(node):
            yield node.id
