"""The repository around a project, read from its files, since `check` does not start git."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from plangate.project.files import bytes_or_nothing, relative, slashed, within
from plangate.project.gitignore import compile_lines

# A line of git's configuration: `[includeIf "gitdir:~/work/"]`, or `path = "a b"  # note`.
_CONFIG_LINE = r"""(?mx)
    ^ [ \t]* (?: \[ (?P<section>[\w.-]+) (?: [ \t]+ "(?P<subsection>.*?)" )? \] [ \t]* )?
    (?: (?P<key>[\w-]+) [ \t]*
        (?: = (?P<value> (?: \\[\s\S] | "(?:\\[\s\S]|[^"\\\n])*" | [^\\"\#;\n] )* ) )?
    )?
"""


class Checkout:
    """A working tree: a clone, a submodule or a linked worktree."""

    def __init__(self, top: str, git_folder: str) -> None:
        self.top = top
        self._git_folder = git_folder
        # What a linked worktree shares with the main one.
        common = _text(f"{git_folder}/commondir").strip()
        self.common = os.path.realpath(os.path.join(git_folder, common))

    @property
    def exclude_files(self) -> list[str]:
        """The ignore files outside the tree, the stronger first."""
        users = self._settings.get("core.excludesfile", _users_file("ignore"))
        return [f"{self.common}/info/exclude", os.path.join(self.top, _expanded(users))]

    @property
    def ignores_case(self) -> bool:
        return self._settings.get("core.ignorecase", "").lower() in ("true", "yes", "on", "1")

    @cached_property
    def submodules(self) -> set[str]:
        entries = _config_entries(f"{self.top}/.gitmodules")
        return {value for key, _, value in entries if key == "submodule.path"}

    @cached_property
    def _settings(self) -> dict[str, str]:
        paths = [_users_file("config"), _expanded("~/.gitconfig")]
        if "GIT_CONFIG_GLOBAL" in os.environ:
            paths = [os.environ["GIT_CONFIG_GLOBAL"]]
        if not os.environ.get("GIT_CONFIG_NOSYSTEM"):
            paths.insert(0, os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig"))
        paths += [f"{self.common}/config", f"{self._git_folder}/config.worktree"]
        return dict(setting for path in paths for setting in self._with_includes(path, set()))

    def _with_includes(self, path: str, seen: set[str]) -> Iterator[tuple[str, str]]:
        if os.path.realpath(path) in seen:
            return
        seen.add(os.path.realpath(path))
        folder = os.path.dirname(path)
        for key, condition, value in _config_entries(path):
            if key in ("include.path", "includeif.path"):
                included = os.path.join(folder, _expanded(value))
                for name, setting in self._with_includes(included, seen):
                    # The condition is slow to test, and few such files set anything of ours.
                    if name.startswith("core.") and self._holds(condition, folder):
                        yield name, setting
            elif not condition:
                yield key, value

    def _holds(self, condition: str, folder: str) -> bool:
        """Whether an include's condition is met. Only `gitdir` conditions are understood."""
        kind, _, pattern = condition.partition(":")
        if kind not in ("gitdir", "gitdir/i"):
            return not condition
        is_beside = pattern.startswith("./")
        pattern = slashed(folder) + pattern[1:] if is_beside else _expanded(pattern)
        if not pattern.startswith("/"):
            pattern = "**/" + pattern
        if pattern.endswith("/"):
            pattern += "**"
        return compile_lines([pattern], kind == "gitdir/i").match_file(slashed(self._git_folder))


def checkout_at(folder: str) -> Checkout | None:
    """The checkout whose top is this folder. Its `.git` is the git folder, or names that."""
    git_folder = f"{folder}/.git"
    if not os.access(git_folder, os.F_OK):  # asked of every folder, and quicker than `exists`
        return None
    if os.path.isfile(git_folder):
        git_folder = os.path.join(folder, _text(git_folder).removeprefix("gitdir:").strip())
    return Checkout(os.path.normpath(folder), os.path.realpath(git_folder))


def enclosing(root: str) -> str | None:
    """The top of the checkout that a project is in."""
    folder = root
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def top(root: str) -> str:
    """The folder from which code hosts name a project's files."""
    # On a runner without git, the checkout action unpacks an archive.
    return enclosing(root) or os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or root)


def prefix(root: str) -> str:
    """The project's folder within its repository, with a closing slash. Empty at the top."""
    inside = relative(root, top(root))
    return "" if not inside or within(inside, "..") else inside + "/"


def _config_entries(path: str) -> Iterator[tuple[str, str, str]]:
    """Each `section.key` in lower case, with its subsection and its value."""
    section = subsection = ""
    for line in re.finditer(_CONFIG_LINE, _text(path)):
        if line["section"]:
            section, subsection = line["section"], line["subsection"] or ""
        if line["key"]:
            written = "true" if line["value"] is None else line["value"].strip()
            value = re.sub(r'\\\n|\\(.)|"', r"\1", written)
            yield f"{section}.{line['key']}".lower(), subsection, value


def _expanded(path: str) -> str:
    """Expands `~`. git goes by HOME on Windows too, where Python does not."""
    if path.startswith("~/") and os.environ.get("HOME"):
        return slashed(os.environ["HOME"]).removesuffix("/") + path[1:]
    return slashed(os.path.expanduser(path))


def _users_file(name: str) -> str:
    return f"{os.environ.get('XDG_CONFIG_HOME') or _expanded('~/.config')}/git/{name}"


def _text(path: str) -> str:
    text = bytes_or_nothing(path).decode("utf-8-sig", "surrogateescape")
    return text.replace("\r\n", "\n").replace("\0", "")  # no path may hold a null
