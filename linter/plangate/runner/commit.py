"""`--commit`: an ordinary commit for each task. Nothing else writes to the user's repository."""

import os

from plangate.core.model import Node
from plangate.diagnostic import UserError
from plangate.journal.history import Change, History
from plangate.project import git
from plangate.project.files import folders
from plangate.runner.run_context import RunContext
from plangate.runner.steps import Steps
from plangate.runner.trees.checkout import Checkout
from plangate.syntax.redact import redact

_UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_GIT = ("git", "--literal-pathspecs")


def refuse_unclean(checkout: Checkout, history: History) -> None:
    """Fails if anything is uncommitted, since a task's commit could take it in."""
    if not checkout.selection.is_repository:
        raise UserError("--commit needs a git repository", "run `git init`, or leave --commit out")
    folder = git.git(checkout.top, "rev-parse", "--absolute-git-dir")
    if any(os.path.exists(f"{folder}/{name}") for name in _UNDER_WAY):
        raise UserError("--commit cannot start during a merge or a rebase", "finish or abort it")
    selection, ours = checkout.selection, f"{checkout.selection.prefix}.plangate/"
    changed = _uncommitted(checkout)
    others = [path for path in changed if not (selection.is_plan(path) or path.startswith(ours))]
    if others:
        message = f"--commit needs a clean start, but {checkout.named(others, 4)} changed"
        undone = {path for past in history.pasts.values() if past.was_undone for path in past.kept}
        if undone.issuperset(others):
            raise UserError(message, "`undo` makes no commit; commit what it took out, and go on")
        raise UserError(message, "commit or stash that first, or leave --commit out")


class Committer:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._checkout = context.checkout
        # Each file as it was at the start, or as a task's commit left it.
        self._committed = dict(context.checkout.latest())

    def commit(self, node: Node, steps: Steps, landed: Change) -> None:
        """Commits the task, or warns that it cannot. Needs the checkout's lock."""
        context = self._context
        edited = [path for path in landed if self._has_other_edits(path, *landed[path])]
        if edited:
            trouble = f"{self._checkout.named(edited, 4)} also has edits that are not its own"
        else:
            # No status is written meanwhile, since a hook may stash a file that all tasks share.
            with context.plan_edits.own_write(node.path), context.statuses.writing:
                trouble = self._commit(node, steps, {*landed, *self._plan_files(node)})
        if trouble:
            self._context.warn(f"{node.id} is done but not committed: {trouble}")
        else:
            self._committed |= {path: self._checkout.current(path) for path in landed}

    def _plan_files(self, node: Node) -> list[str]:
        """The files that say that the task is done, except one that a person has edited too."""
        context = self._context
        paths = [context.statuses.result_path(node)]
        if node.path not in context.plan_edits.edited:
            paths.append(node.path)
        elif node.is_recorded:
            context.warn(f"{node.path} was edited during the run, so it is left uncommitted")
        return [self._checkout.selection.prefix + path for path in paths]

    def _has_other_edits(self, path: str, before: str, after: str) -> bool:
        checkout = self._checkout
        is_mixed = checkout.current(path) != after or before != self._committed.get(path, "")
        return is_mixed and not checkout.selection.is_plan(path)

    def _commit(self, node: Node, steps: Steps, paths: set[str]) -> str:
        """Commits the paths, and returns what went wrong, or "".

        The paths and the message go through files, so no text of the plan is on a command line.
        """
        checkout, root = self._checkout, self._context.session.root
        changed = set(_uncommitted(checkout))
        nested = [path for path in sorted(paths) if _is_in_other_repository(checkout.top, path)]
        if nested:
            return f"{self._checkout.named(nested, 4)} is in a submodule or another repository"
        if changed.isdisjoint(paths):  # git ignores them all
            return ""
        # Where a folder has become a file or a link, its own path covers what was in it.
        outermost = [p for p in changed & paths if paths.isdisjoint(f[:-1] for f in folders(p))]
        listed = steps.write("paths", os.fsencode("\0".join(checkout.shown(sorted(outermost)))))
        message = steps.write("message", redact(f"{node.title or node.id}\n\nTask: {node.id}\n"))
        given = f"--pathspec-from-file={root}/{listed}", "--pathspec-file-nul"
        exit = steps.run("add", "committing", [*_GIT, "add", "--all", *given])
        if exit.ok:
            staged = git.git(checkout.top, "diff", "--cached", "--name-only", "--no-renames", "-z")
            # `--only` spares what the user has staged, but fails where a file became a folder.
            only = () if paths.issuperset(staged.split("\0")[:-1]) else ("--only", *given)
            command = [*_GIT, "commit", f"--file={root}/{message}", *only]
            exit = steps.run("commit", "committing", command)
        if not exit.ok:
            git.ask(root, "--literal-pathspecs", "reset", "--quiet", *given)
            return f"git {exit}; see {steps.log}"
        return ""


def _is_in_other_repository(top: str, path: str) -> bool:
    return any(os.path.lexists(f"{top}/{folder}.git") for folder in folders(path))


def _uncommitted(checkout: Checkout) -> list[str]:
    options = "--porcelain", "-z", "--no-renames", "--untracked-files=all"
    listed = git.git(checkout.top, "status", *options).split("\0")[:-1]
    return [row[3:].removesuffix("/") for row in listed]
