"""`undo` and `accept`: a person's word on a task's change."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from plangate.core.graph import Graph
from plangate.core.model import Node, Plan
from plangate.diagnostic import UserError
from plangate.journal.history import Change, History
from plangate.output.terminal import emit, lines, paint_for
from plangate.project.project import Project
from plangate.runner import commit, lock, recovery, session, settings
from plangate.runner.context import RunContext, Steps
from plangate.runner.landing import restore
from plangate.runner.states import States
from plangate.runner.trees import apply
from plangate.syntax.text import count, join


def undo(project: Project, plan: Plan, node: Node) -> int:
    with _opened(project, plan, node) as (context, view):
        history, graph = context.history, Graph(plan.nodes)
        if not history.of(node).change and history.of(node).state != "done":
            help = f"to run it again, mark it as not done in {plan.label}"
            raise UserError(f"plangate has no change of {node.id} on record", help)
        members = [
            each.id
            for each in plan.nodes
            if node.duty == "group" and each.id.startswith(f"{node.id}.")
        ]
        starts = [graph.index[name] for name in [node.id, *members]]
        behind = [graph.nodes[vertex] for vertex in sorted(graph.downstream(starts))]
        nodes = [
            each for each in behind if history.of(each).change or history.status(each) == "done"
        ]
        done = [n for n in nodes if n.duty == "work" and history.status(n) == "done"]
        unknown = [each.id for each in done if not history.of(each).landed]
        changes = _undoing(history, nodes)
        help = "undo the later task that changed it, or take out your own edit; nothing was changed"
        written = _apply(context, node, changes, "cannot be undone", help)
        context.record("undo", None, id=node.id, tasks=[each.id for each in nodes])
        for each in nodes:
            context.warn(context.write_status(each, "pending"))
            context.record("end", each, state="undone")
        if unknown:
            context.warn(f"no change of {join(unknown)} is on record, so none was taken out")
        names = join([each.id for each in nodes], 50)
        _say(f"Undid {names}, in {count(len(written), 'file')}. Now pending.")
        diff, accept = view.command("diff", node.id), view.command("accept", node.id)
        _say(f"`{diff}` still shows the change, and `{accept}` puts it back.")
    return 0


def accept(project: Project, plan: Plan, node: Node) -> int:
    with _opened(project, plan, node) as (context, view):
        past = context.history.of(node)
        if context.history.status(node) == "done" and (past.was_undone or not past.kept):
            outside = join(context.checkout.shown(past.outside), 50)
            context.record("accept", node)
            _say(
                f"Accepted the changes of {node.id} to {outside}."
                if outside
                else f"{node.id} is done already."
            )
            return 0
        if not past.state and node.duty != "person":
            raise UserError(
                f"{node.id} has not run, so there is nothing to accept",
                f"start it with `{view.command('run', node.id)}`",
            )
        graph = Graph(plan.nodes)
        needs = [graph.nodes[v] for v in graph.neighbours(graph.edges, graph.index[node.id])]
        waiting = [each.id for each in needs if context.history.status(each) != "done"]
        if waiting:
            message = f"{node.id} depends on {join(waiting)}, which must be done first"
            raise UserError(message, f"run or accept {waiting[0]}; see `{view.command('status')}`")
        committer = None
        if project.config.run.get("commit"):
            commit.refuse_unclean(context.checkout)
            context.checkout.scan()
            committer = commit.Committer(context)
        help = f"`{view.command('run', node.id)}` does it again on the files as they are now"
        landed = _apply(context, node, [past.kept], "does not merge", help)
        changed = join(context.checkout.shown(past.change), 20)
        reason = "signed off by hand" if node.duty in ("person", "sign-off") else "accepted by hand"
        facts = {"changed": changed, "summary": past.summary, "landed": landed, "marking": True}
        context.record("end", node, state="done", reason=reason, **facts)
        context.mark_done(node, f"done, {reason}")
        if committer:
            committer.commit(node, Steps(context, node, "review"), landed)
        _say(
            f"{node.id} is done"
            + (f", with its change to {changed}." if changed else ", with no change.")
        )
        _say(f"`{view.command('run')}` goes on with the plan, and runs every check at the end.")
    return 0


def _undoing(history: History, nodes: list[Node]) -> list[Change]:
    """What takes these tasks' work out, less what a task that stays has made too."""
    going = [history.of(node) for node in nodes]
    staying = [past for past in history.pasts.values() if past not in going]
    needed = {step for past in staying for step in past.shared.items()}
    owned = _starts(change for past in staying for change in past.landed.values())
    landings = {at: change for past in going for at, change in past.landed.items()}
    changes = [landings[at] for at in sorted(landings, reverse=True)]
    changes += [{p: s for p, s in past.shared.items() if (p, s[0]) not in owned} for past in going]
    changes = [dict(step for step in change.items() if step not in needed) for change in changes]
    taken = _starts(changes)  # a larger edit may go that holds one which is needed
    put_back = [{path: step} for path, step in sorted(needed) if (path, step[0]) in taken]
    return [*map(apply.reverse, changes), *put_back]


def _starts(changes: Iterable[Change]) -> set[tuple[str, str]]:
    return {(path, before) for change in changes for path, (before, _) in change.items()}


@contextmanager
def _opened(project: Project, plan: Plan, node: Node) -> Iterator[tuple[RunContext, States]]:
    lock.refuse_nesting()
    options = settings.Options()
    with session.opened(project.root, plan, settings.limits(project, options).grace) as opened:
        context = RunContext(opened, project, plan, options)
        with context.checkout.locked():
            recovery.recover(context)
            yield context, States(project.root, context.checkout.top, plan, context.history)
            context.warn(Steps(context, node, "review").set_up_checkout())
    for warning in context.warnings:
        _say(f"Warning: {warning}")


def _apply(
    context: RunContext, node: Node, changes: Iterable[Change], trouble: str, help: str
) -> Change:
    """All of them, or none."""
    try:
        return context.apply(node.id, changes)
    except (apply.Conflict, OSError) as error:
        restore(context, node.id)
        context.record("end", node, state="not started")
        if isinstance(error, OSError):
            raise
        names = context.named(error.paths)
        if isinstance(error, apply.Denied):
            help = "make it readable and its folder writable, and try again; nothing was changed"
            raise UserError(f"permission denied for {names}", help) from None
        raise UserError(f"the change of {node.id} {trouble}: {names} changed since", help) from None


def _say(text: str) -> None:
    emit(lines([paint_for()(text)]))
