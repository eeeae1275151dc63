"""Cleans up after a killed run: saves its workers' changes, and reverts unfinished landings."""

import os
import re
import subprocess
from contextlib import suppress

from plangate.core.model import Node, SourceMap, digest
from plangate.diagnostic import UserError
from plangate.journal.history import Change, Past, combined
from plangate.project.files import Files
from plangate.runner.run_context import RunContext
from plangate.runner.trees.snapshot import state_folder
from plangate.runner.trees.store import difference
from plangate.runner.trees.workspace import Workspace, delete


def recover(context: RunContext) -> None:
    """Closes unfinished attempts, and corrects the plan's statuses. Needs the checkout's lock."""
    _remove_half_written(context)
    history = context.history
    nodes = {node.id: node for node in context.plan.nodes}
    for node in nodes.values():
        status = history.status(node)
        if status == node.status or not node.is_recorded:
            continue
        if status == "done":
            context.mark_done(node, "")
        else:
            context.set_status(node, status)
    for name, past in list(history.pasts.items()):
        if past.is_open or past.applying:
            _close(context, nodes.get(name) or Node(name, "", SourceMap()), past)
    remove_workspaces(context)


def new_workspaces(context: RunContext) -> str:
    """Makes the folder for workspaces. It is recorded first, so a later run can remove it."""
    name = os.urandom(4).hex()
    try:
        os.makedirs(state_folder(), mode=0o700, exist_ok=True)
        context.record("workspaces", None, name=name)
        os.mkdir(_folder(context, name), mode=0o700)
    except PermissionError:
        message = f"workspaces cannot be made in {state_folder()}: permission denied"
        raise UserError(message, "set XDG_STATE_HOME to a folder that you can write to") from None
    return _folder(context, name)


def remove_workspaces(context: RunContext) -> None:
    """Removes every run's workspaces, unless one holds a change that is not kept yet."""
    if any("workspace" in past.baseline for past in context.history.pasts.values()):
        return
    for record in context.session.journal.records("workspaces"):
        with suppress(OSError):
            _remove(_folder(context, str(record.get("name"))))


def _remove(folder: str) -> None:
    """Removes a run's workspaces in parallel, since a large one takes seconds."""
    commands = [["rm", "-rf", f"{folder}/{name}"] for name in os.listdir(folder)]
    for removal in [subprocess.Popen(each, stderr=subprocess.DEVNULL) for each in commands]:
        removal.wait()
    delete(folder)  # removes the read-only files that `rm` left


def _remove_half_written(context: RunContext) -> None:
    """Removes the temporary files of status writes. Their names end in a runner's process id."""
    endings = tuple(f".tmp.{run.get('pid')}" for run in context.session.journal.records("run"))
    files = Files(context.session.root, {})
    for folder in {os.path.dirname(node.path) for node in context.plan.nodes}:
        for name in files.names(folder):
            if name.endswith(endings):
                os.unlink(files.absolute(f"{folder}/{name}"))


def _folder(context: RunContext, name: str) -> str:
    """A run's folder of workspaces. A copy of the project gets another, and cannot remove ours."""
    return f"{state_folder()}/{digest(context.session.root)[:8]}-{re.sub('[^0-9a-f]', '', name)}"


def _close(context: RunContext, node: Node, past: Past) -> None:
    """Ends an attempt, `undo` or `accept` that was cut off."""
    about = {"id": node.id, "definition": past.definition}
    landed = _keep(context, node, past) if "snapshot" in past.baseline else {}
    left = context.restore(node.id) if past.applying else {}
    if left:
        names = context.checkout.named(left)
        context.warn(f"a landing of {node.id} was cut off, and may have left edits in {names}")
    state, reason = "interrupted", "the run was cut off"
    if not past.is_open:  # an `accept` or `undo` that was cut off has changed nothing now
        state = "not started"
    elif past.state == "undone":
        state, reason = "undone", ""
    landed = combined([landed, left])
    context.record("end", None, **about, state=state, reason=reason, landed=landed)


def _keep(context: RunContext, node: Node, past: Past) -> Change:
    """Saves a killed worker's change. Returns the change only if it was made in the checkout."""
    checkout, baseline = context.checkout, past.baseline
    base = checkout.store.read_tree(str(baseline["snapshot"]))
    checkout.selection.add(base)
    if "workspace" not in baseline:
        return context.claims.in_checkout(node, difference(base, checkout.scan()))
    folder = os.path.realpath(str(baseline["workspace"]))
    workspace = Workspace(folder, checkout)
    workspace.resume(base, baseline)
    if folder.startswith(state_folder() + "/") and os.path.isdir(workspace.top):
        change = context.claims.without_plan(node, workspace.change())
        saved = context.session.file(node, "git")
        if workspace.save_repository(f"{context.session.root}/{saved}"):
            context.warn(f"the worker of {node.id} left a stash or a branch, which is in {saved}")
        context.record("kept", None, id=node.id, definition=past.definition, files=change)
    return {}
