"""Makes a plan's absolute paths relative, since a worker has its own copy of the project."""

import os
import posixpath
import re
from collections import Counter
from contextlib import suppress

from plangate.core.model import Node, Plan
from plangate.diagnostic import Unreadable
from plangate.project.files import Files, folders, within

_START = r"(?<![\w.~/\\$})*-])"
_REST = r"(?P<rest>(?>(?:[/\\]++[\w.@+-]++)*)[/\\]?)"
_ABSOLUTE = rf"""(?x) (?P<cd> \bcd[ ]++["']? )? {_START}
    (?P<home> (?>  # a folder that holds checkouts, such as /home/kim
        (?: /mnt/\w | /\w | [A-Za-z]: )? [/\\]++ (?:Users|home|Volumes) [/\\]++ [\w.-]++
      | /mnt/\w\b | [A-Za-z]:(?=[/\\]\w++[/\\]) | /(?:root|workspaces|opt|srv|var/www)\b
      | (?=/workspace\b)
    ) )
    (?=[/\\]++[^.])  # not into a hidden folder, as `~/.claude` is
    {_REST}
"""
# Names that a project's root usually has, or will have once its first tasks are done.
_USUAL = frozenset("src tests test docs lib package.json pyproject.toml README.md".split())


def portable(files: Files, plan: Plan) -> Plan:
    """The plan with the absolute paths into its checkout made relative to the root.

    Store the tasks' fingerprints before this: the guessed root may change in a later run.
    """
    roots = _checkouts(files, plan)
    if not roots:
        return plan
    spellings = (r"[/\\]++".join(map(re.escape, root.split("/"))) for root in roots)
    pattern = rf"(?:file://|{_START})(?:{'|'.join(spellings)})(?![\w-]|\.\w){_REST}"
    return plan._replace(nodes=[_rewritten(node, pattern) for node in plan.nodes])


def _rewritten(node: Node, pattern: str) -> Node:
    def relative(text: str) -> str:
        return re.sub(pattern, _from_root, text)

    return node.replace(
        title=relative(node.title),
        description=relative(node.description),
        text=relative(node.text),
        criteria=list(map(relative, node.criteria)),
        scope=list(map(relative, node.scope)),
        new_files=list(map(relative, node.new_files)),
        verify=_command(node.verify, pattern),
    )


def _from_root(found: re.Match[str]) -> str:
    return _slashed(found["rest"]).lstrip("/") or "."


def _command(command: str, pattern: str) -> str:
    """Rewrites a command's paths. After a `cd` they are relative to that folder."""
    here = ["."]  # the working folder of each open subshell, the innermost last

    def relative(found: re.Match[str]) -> str:
        if found[0] == "(":
            here.append(here[-1])
        elif found[0] == ")":
            if len(here) > 1:
                here.pop()
        elif found["folder"]:
            here[-1] = posixpath.join(here[-1], found["folder"])
        else:
            path = _from_root(found)
            written = path if here[-1] == "." else posixpath.relpath(path, here[-1])
            if found["cd"]:
                here[-1] = path
            elif "/" not in written and written != ".":
                written = f"./{written}"  # or a program would be looked for in PATH
            return (found["cd"] or "") + written
        return found[0]

    steps = rf"""(?P<cd>\bcd ++["']?)?{pattern}|\bcd ++["']?(?P<folder>[\w.][\w./-]*+)(?!:)|[()]"""
    return re.sub(r"(?m)^(\(?)cd \. && ", r"\1", re.sub(steps, relative, command))


def _checkouts(files: Files, plan: Plan) -> list[str]:
    """Each spelling of the plan's root: this project's own, or else the likeliest other."""
    texts = [text for node in plan.nodes for text in _texts(node)]
    with suppress(Unreadable):  # a plan that is one file may name its checkout outside its tasks
        texts.append(files.text(plan.path))
    whole, own = "\n".join(texts), _slashed(files.root)
    scope = {_slashed(path) for node in plan.nodes for path in node.scope}
    planned = scope | {folder[:-1] for path in scope for folder in folders(path)}
    votes: Counter[str] = Counter()
    for home, rest, cd in {m.group("home", "rest", "cd") for m in re.finditer(_ABSOLUTE, whole)}:
        parts = _slashed(rest).strip("/").rstrip(".").split("/")[:32]
        is_worked_in = bool(cd) or _slashed(home + rest) in scope
        for cut in range(1, len(parts) + 1):
            root = "/".join([_slashed(home), *parts[:cut]])
            votes[root] += _likeness(files, planned, parts[cut:], is_worked_in)
    for root in votes:
        if os.path.isdir(root) and not os.path.exists(f"{root}/{plan.path}"):
            votes[root] = 0  # another project on this machine
        elif votes[root] and posixpath.basename(root) == posixpath.basename(own):
            votes[root] *= 3
    ranked = sorted(+votes, key=lambda root: (-votes[root], -len(root), root))
    roots = [own] if own in whole else []
    name = posixpath.basename(next(iter(roots + ranked), ""))
    for root in ranked:
        is_nested = any(within(root, other) or within(other, root) for other in roots)
        if posixpath.basename(root) == name and not is_nested:
            roots.append(root)
    return roots


def _likeness(files: Files, planned: set[str], rest: list[str], is_worked_in: bool) -> int:
    """A score for how well `rest`, the path below a possible root, fits this project.

    A path that is in no task's scope, and follows no `cd`, must fit closely to score at all.
    """
    if not rest:
        return int(is_worked_in)
    depth = 0
    while depth < len(rest):
        path = "/".join(rest[: depth + 1])
        if path not in planned and not files.exists(path):
            break
        depth += 1
    if is_worked_in:
        return 2 if depth == 0 and rest[0] in _USUAL else 2 * depth
    return 2 * depth if depth == len(rest) or depth > 1 else 0


def _texts(node: Node) -> list[str]:
    return [node.title, node.text, node.verify, *node.criteria, *node.scope]


def _slashed(path: str) -> str:
    return re.sub(r"[/\\]+", "/", path)
