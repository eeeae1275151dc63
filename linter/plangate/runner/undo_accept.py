"""`undo` and `accept`: a person takes a task's change out, or lets it in."""

from collections.abc import Iterator
from contextlib import contextmanager

from plangate.core.graph import Graph
from plangate.core.model import Node, Plan
from plangate.diagnostic import UserError
from plangate.output.terminal import emit, lines, paint_for
from plangate.project.project import Project
from plangate.runner import commit, lock, recovery, rewrites, session, settings
from plangate.runner.run_context import RunContext
from plangate.runner.steps import Steps
from plangate.runner.trees import apply
from plangate.runner.undoing import Undoing, shared_part
from plangate.syntax.text import count, join


def undo(project: Project, plan: Plan, node: Node) -> int:
    with _opened(project, plan, node) as context:
        history, hints = context.history, context.hints
        if not history.of(node).change and history.of(node).state != "done":
            help = _nothing_to_undo(context, node)
            raise UserError(f"plangate has no change of {node.id} on record", help)
        affected = _with_dependants(plan, node)
        nodes = [n for n in affected if history.of(n).change or history.status(n) == "done"]
        names = [each.id for each in nodes]
        done = [n for n in nodes if n.duty == "work" and history.status(n) == "done"]
        unknown = [each.id for each in done if not history.of(each).landed]
        diff, accept = hints.command("diff", node.id), hints.command("accept", node.id)
        help = (
            "undo the later task that changed it, or set your own edit aside;"
            f" or take out by hand what `{diff}` shows"
        )
        with _all_or_nothing(context, node, "cannot be undone", help):
            undoing = Undoing(context.checkout, history, nodes)
            written = context.apply(node.id, [undoing.steps])
        facts = {"tasks": names, "kept": undoing.kept, "passed_on": undoing.passed_on}
        context.record("undo", None, id=node.id, **facts)
        for each in nodes:
            context.set_status(each, "pending")
            context.record("end", each, state="undone")
        if unknown:
            context.warn(f"no change of {join(unknown)} is on record, so none was taken out")
        _say(f"Undid {join(names, 50)}, in {count(len(written), 'file')}. Now pending.")
        if undoing.rewritten:
            files = context.checkout.named(sorted(undoing.rewritten))
            _say(f"The lines in {files} {rewrites.REMOVED}.")
        _say(f"`{diff}` still shows the change, and `{accept}` puts it back.")
    return 0


def accept(project: Project, plan: Plan, node: Node) -> int:
    with _opened(project, plan, node) as context:
        past = context.history.of(node)
        if context.history.status(node) == "done" and (past.was_undone or not past.kept):
            _accept_doubts(context, node)
        else:
            _refuse_too_early(context, node)
            _accept_as_done(context, node)
    return 0


def _nothing_to_undo(context: RunContext, node: Node) -> str:
    """Advice for a task that has no change on record."""
    if title := context.history.earlier_title(node):
        return f"to undo the earlier task with this id, first give it its title back: {title}"
    if context.history.status(node) == "done":
        return f"to run it again, mark it as not done in {context.plan.label}"
    return f"it is not done; `{context.hints.command('run', node.id)}` runs it"


def _accept_doubts(context: RunContext, node: Node) -> None:
    """Clears what keeps a done task from a PASS. Changes outside its scope come first."""
    past = context.history.of(node)
    if past.outside:
        outside = context.checkout.named(past.outside, 50)
        context.record("accept", node)
        _say(f"Accepted the changes of {node.id} to {outside}.")
    elif node.verify:
        context.record("accept", node, needs_no_test=True)
        _say(f"{node.id} is done already. From now on, its verify need not run a test.")
    else:
        _say(f"{node.id} is done already.")


def _refuse_too_early(context: RunContext, node: Node) -> None:
    history, hints = context.history, context.hints
    if not history.of(node).state and node.duty != "person":
        help = f"start it with `{hints.command('run', node.id)}`"
        raise UserError(f"{node.id} has not run, so there is nothing to accept", help)
    graph = Graph(context.plan.nodes)
    needs = [graph.nodes[v] for v in graph.neighbours(graph.edges, graph.index[node.id])]
    waiting = [each.id for each in needs if history.status(each) != "done"]
    if waiting:
        message = f"{node.id} depends on {join(waiting)}, which must be done first"
        raise UserError(message, f"run or accept {waiting[0]}; see `{hints.command('status')}`")


def _accept_as_done(context: RunContext, node: Node) -> None:
    past, hints = context.history.of(node), context.hints
    committer = None
    if context.commits:
        commit.refuse_unclean(context.checkout, context.history)
        context.checkout.scan()
        committer = commit.Committer(context)
    help = f"`{hints.command('run', node.id)}` does it again on the files as they are now"
    with _all_or_nothing(context, node, "does not merge", help):
        landed = context.apply(node.id, [context.kept(node)])
    changed = context.checkout.named(past.change, 20)
    reason = "signed off by hand" if node.duty in ("person", "sign-off") else "accepted by hand"
    facts = {"changed": changed, "summary": past.summary, "landed": landed, "marking": True}
    shared = shared_part(past.kept, landed, context.checkout.store)
    context.record("end", node, state="done", reason=reason, shared=shared, **facts)
    context.mark_done(node, f"done, {reason}")
    if committer:
        committer.commit(node, Steps(context, node, "review"), landed)
    change = f"its change to {changed}" if changed else "no change"
    _say(f"{node.id} is done, with {change}.")
    _say(f"`{hints.command('run')}` goes on with the plan, and runs every check at the end.")


def _with_dependants(plan: Plan, node: Node) -> list[Node]:
    """The task, its subtasks if it only groups them, and all that depends on any of those."""
    graph, names = Graph(plan.nodes), [node.id]
    if node.duty == "group":
        names += [each.id for each in plan.nodes if each.id.startswith(f"{node.id}.")]
    vertices = graph.downstream([graph.index[name] for name in names])
    return [graph.nodes[vertex] for vertex in sorted(vertices)]


@contextmanager
def _opened(project: Project, plan: Plan, node: Node) -> Iterator[RunContext]:
    """Locks and recovers the checkout. At the end, runs `setup` if due and prints warnings."""
    lock.refuse_nesting()
    options = settings.Options()
    with session.opened(project.root, plan, settings.limits(project, options).grace) as opened:
        context = RunContext(opened, project, plan, options)
        with context.checkout.locked():
            if cut_off := [name for name, past in context.history.pasts.items() if past.applying]:
                _say(f"Taking back what a command that was cut off wrote for {join(cut_off)}.")
            try:
                recovery.recover(context)
                yield context
                context.warn(Steps(context, node, "review").set_up_checkout())
            finally:  # also after a refusal, since a recovery reports only once
                for warning in context.warnings:
                    _say(f"Warning: {warning}")


@contextmanager
def _all_or_nothing(context: RunContext, node: Node, trouble: str, help: str) -> Iterator[None]:
    """Restores the checkout if a change in the block does not merge or cannot be written."""
    try:
        yield
    except (apply.Conflict, OSError) as error:
        context.restore(node.id)
        context.record("end", node, state="not started")
        if isinstance(error, OSError):
            raise
        names = context.checkout.named(error.paths)
        if isinstance(error, apply.Denied):
            help = "make it readable and its folder writable, and try again; nothing was changed"
            raise UserError(f"permission denied for {names}", help) from None
        raise UserError(f"the change of {node.id} {trouble}: {names} changed since", help) from None


def _say(text: str) -> None:
    emit(lines([paint_for()(text)]))
