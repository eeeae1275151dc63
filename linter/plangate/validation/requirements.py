"""The requirements of the project's specs: as they are now, and in git for `audit --base`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from json import detect_encoding

from plangate.core.context import Context
from plangate.diagnostic import Unreadable, UserError
from plangate.project import config
from plangate.project.git import GitError, ask, git, output
from plangate.project.gitignore import Matcher, matcher
from plangate.prose.requirement_ids import Requirement, declared
from plangate.syntax.text import fold, natural, quote
from plangate.syntax.values import texts_of
from plangate.validation.evidence.file_names import EVIDENCE

USUAL = ("**/specs/**/*.md", "**/spec/**/*.md", "requirements.md", "spec.md")
SET_SPECS = f"list the spec files as `specs` under [audit] in {config.PATH}"
Requirements = dict[str, Requirement]


def selector(patterns: Iterable[str]) -> Matcher:
    matches = matcher(fold(each).replace("\\", "/").removeprefix("./") for each in patterns)
    # An issue that cites an id must not be what declares it.
    return lambda path: not path.startswith((f"{EVIDENCE}/", ".plangate/")) and matches(fold(path))


def patterns(context: Context) -> list[str]:
    return list(context.project.config.audit.get("specs", USUAL))


def load(context: Context) -> Requirements:
    """The requirements that the specs in the working tree declare."""
    project, is_spec = context.project, selector(patterns(context))
    paths = (
        folder.prefix + name
        for folder in project.tree.walk()
        for name, kind in folder.entries.items()
        if kind != "folder" and is_spec(folder.prefix + name)
    )
    return collect((path, _text(context, path)) for path in sorted(paths, key=natural))


def collect(specs: Iterable[tuple[str, str]]) -> Requirements:
    """The requirements by id, from pairs of path and text. If an id repeats, the first counts."""
    found: Requirements = {}
    for path, text in specs:
        for requirement in declared(path, text):
            found.setdefault(requirement.id, requirement)
    return found


def _text(context: Context, path: str) -> str:
    try:
        return context.project.files.text(path)
    except Unreadable as unreadable:
        if not path.lower().endswith(".md"):  # a folder of specs has its pictures too
            return ""
        raise UserError(f"the spec {path} {unreadable}", unreadable.help) from None


class GitHistory:
    """What git remembers of the specs and the issues."""

    def __init__(self, context: Context) -> None:
        self._root = context.project.root
        self._patterns = patterns(context)
        self._declared: dict[str, Requirements] = {}
        self._contents: dict[str, str] = {}
        self.base = self._fork_point(context.base or "")

    def requirements(self, commit: str) -> Requirements:
        """The requirements at a commit. Its specs are those configured then or now."""
        if commit not in self._declared:
            now = selector(self._patterns)
            then = selector(self._patterns_at(commit))
            blobs = [blob for blob in self._blobs(commit) if now(blob[0]) or then(blob[0])]
            self._declared[commit] = collect(self._texts(blobs))
        return self._declared[commit]

    def added_by(self, commit: str) -> set[str]:
        return self.requirements(commit).keys() - self.requirements(self.parent(commit)).keys()

    def text(self, commit: str, path: str) -> str:
        """A file's text at a commit. Empty if the commit has no such file."""
        return "".join(text for _, text in self._texts(list(self._blobs(commit, path))))

    def parent(self, commit: str) -> str:
        """The commit's parent, or the commit itself if it is the first."""
        return ask(self._root, "rev-parse", "--verify", "--quiet", f"{commit}^") or commit

    def changes(self, path: str, until: str = "HEAD") -> list[str]:
        """The commits that changed a file, newest first."""
        return git(self._root, "rev-list", until, "--", f":(literal){path}").split()

    def naming(self, names: Sequence[str], since: str) -> list[str]:
        """The later commits whose message has one of the names. WEB-1 is not in WEB-12."""
        greps = [f"--grep={name}" for name in names]
        log = git(self._root, "log", "-z", "--format=%H %B", "-i", "-F", *greps, f"{since}..")
        named = rf"(?i)(?<![\w-])(?:{'|'.join(map(re.escape, names))})(?![\w-]|\.[0-9])"
        entries = (entry.partition(" ") for entry in log.split("\0"))
        return [commit for commit, _, message in entries if re.search(named, message)]

    def _fork_point(self, ref: str) -> str:
        """Where this branch left REF. What REF gained later must not count as removed here."""
        root = self._root
        if git(root, "rev-parse", "--is-shallow-repository") == "true":
            help = "run `git fetch --unshallow`; in GitHub Actions, check out with fetch-depth: 0"
            raise UserError("--base needs the whole history, and this clone is shallow", help)
        commit = ask(root, "rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")
        if not commit:
            help = "name a branch, tag or commit; a remote branch is written origin/main"
            raise UserError(f"git knows no commit {quote(ref)}", help)
        fork = ask(root, "merge-base", commit, "HEAD")
        if not fork:
            help = "name a commit that this branch grew from"
            raise UserError(f"{quote(ref)} shares no history with HEAD", help)
        return fork

    def _patterns_at(self, commit: str) -> Sequence[str]:
        import tomllib  # slow to import, and only --base needs it

        try:
            return texts_of(tomllib.loads(self.text(commit, config.PATH))["audit"]["specs"])
        except (ValueError, KeyError, TypeError):
            return ()

    def _blobs(self, commit: str, *paths: str) -> Iterator[tuple[str, str]]:
        """The path and object name of each file."""
        listing = git(self._root, "ls-tree", "-rz", commit, "--", *paths)
        for name, path in re.findall(r"100\d+ blob (\w+)\t([^\0]+)", listing):
            yield path, name

    def _texts(self, blobs: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        for path, name in blobs:
            if name not in self._contents:
                try:
                    data = output(self._root, "cat-file", "blob", name)
                except GitError:
                    message = f"--base needs an earlier version of {path}, which this clone lacks"
                    help = "plangate never fetches; clone without --filter"
                    raise UserError(message, help) from None
                self._contents[name] = data.decode(detect_encoding(data), "replace")
            yield path, self._contents[name]
