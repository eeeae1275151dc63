"""Where GSD keeps its phases, and what the names of a phase's files say."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from plangate.project.files import Files
from plangate.syntax.text import natural

ROOT = ".planning"
_NUMBER = r"\d++[A-Za-z]?(?>(?:\.\d++)*)"  # `03`, `2b` or `03.1`
_NOT_A_PROJECT = r"(?i)^\.|\.(?:md|json)$|^(?:phases|milestones|workstreams|quick)$|archive|backup"
_FOLDER_OF_PLANS = r"(?i)[\d.]++(?:$|-\d++(?![a-z]))|(?:plans?|wave)(?:$|[-_ ]?\d)"
_SUMMARY = r"""(?xi) (?:[^/]++/)?
    (?: (?!\.) .*\d-\d.* | [\d.]++ (?-i:[a-z\d-]*) (?:-plan)? | )  # `03-01-auth`, `03` or nothing
    [-_ ]? summary (?:-\d.*)? \.md
"""


def loose_plans(files: Files) -> Iterator[str]:
    """Unfinished plans that were saved beside the phases' folders, and not in one."""
    for base in _bases(files):
        for holder in (base, f"{base}/phases"):
            names = files.names(holder)
            for id, name in ids(names, "PLAN"):
                if len(numbers(id)) == 2 and f"{id}-SUMMARY.md" not in names:
                    phase, plan = numbers(id)
                    if plan not in index(files).plans(phase):
                        yield f"{holder}/{name}"


def phases(files: Files) -> Iterator[str]:
    """Every folder that may be a phase: current or archived, of any project or workstream."""
    for base in _bases(files):
        holders = [f"{base}/phases"]
        for name in sorted(files.names(f"{base}/milestones"), key=natural):
            holders += [f"{base}/milestones/{name}", f"{base}/milestones/{name}/phases"]
        for holder in holders:
            names = [name for name in files.names(holder) if not name.endswith(".md")]
            yield from (f"{holder}/{name}" for name in sorted(names, key=natural))


def _bases(files: Files) -> Iterator[str]:
    """The folders that may hold `phases/`: the root, and each project and workstream in it."""
    names = [name for name in files.names(ROOT) if not re.search(_NOT_A_PROJECT, name)]
    for project in (ROOT, *(f"{ROOT}/{name}" for name in names)):
        yield project
        streams = f"{project}/workstreams"
        yield from (f"{streams}/{name}" for name in files.names(streams))


def contents(files: Files, path: str) -> list[str]:
    """The names in a phase's folder, and those in its `plans/` or a folder such as `03-02/`."""
    names = files.names(path)
    inner = [
        name for name in names if not name.endswith(".md") and re.match(_FOLDER_OF_PLANS, name)
    ]
    return [*names, *(f"{each}/{name}" for each in inner for name in files.names(f"{path}/{each}"))]


def is_summary(name: str) -> bool:
    """Whether a file is a summary, even a misnamed one. `03-RESEARCH-SUMMARY.md` is a note."""
    return "summary" in name.lower() and bool(re.fullmatch(_SUMMARY, name))


def ids(names: list[str], kind: str) -> Iterator[tuple[str, str]]:
    """The id and file name of each PLAN or SUMMARY. A bare `PLAN.md` has the id `PLAN`."""
    ending = f"-{kind}.md"
    cut = -len(ending)
    for name in names:
        if name.endswith(ending) and name[0] != ".":
            yield name[:cut] or "PLAN", name
        elif name == ending[1:]:
            yield "PLAN", name
        # `test-plan.md` is a note, while `03-01-plan.md` is a plan saved in another case.
        elif name.lower().endswith(ending.lower()) and re.fullmatch(r"[\d.-]++", name[:cut]):
            yield name[:cut], name


def canonical(name: str) -> str:
    """The numbers of a plan's id, `03-01` for `03-01-auth`, which GSD also accepts."""
    found = re.search(rf"(?<![^-]){_NUMBER}-{_NUMBER}(?![^-])", name)
    return found[0] if found else name


def numbers(name: str) -> tuple[str, ...]:
    """The numbers that place a plan, without leading zeros: `3.1`, `2b` for `03.1-auth-02b`."""
    found: list[str] = []
    for part in re.split(r"[-_:\s]", name.lower()):
        if re.fullmatch(f"p?{_NUMBER}", part):
            found.append(re.sub(r"(?<!\d)0+(?=\d)", "", part.removeprefix("p")))
        elif len(found) > 1:
            break
    return tuple(found)


def phase_number(path: str) -> str:
    return "".join(numbers(path.rpartition("/")[2])[:1])


class PhaseIndex:
    """The project's phases, for dependencies that lead from one to another."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._plans: dict[str, set[str]] = {}
        self.phases: dict[str, list[str]] = {}  # by number, which each milestone may use again
        for path in phases(files):
            self.phases.setdefault(phase_number(path), []).append(path)

    def plans(self, phase: str) -> set[str]:
        """The numbers of a phase's plans, such as `1` for `03-01`."""
        if phase not in self._plans:
            names = [name for path in self.phases.get(phase, ()) for name in self._ids(path)]
            self._plans[phase] = {number for name in names for number in numbers(name)[-1:]}
        return self._plans[phase]

    def has_name(self, name: str) -> bool:
        """Whether a phase's folder or a plan is called this, in lower case."""
        return name in self._names

    @cached_property
    def _names(self) -> set[str]:
        paths = [path for paths in self.phases.values() for path in paths]
        return {name.lower() for p in paths for name in (p.rpartition("/")[2], *self._ids(p))}

    def _ids(self, path: str) -> list[str]:
        names = self._files.names(path)
        return [name for kind in ("PLAN", "SUMMARY") for name, _ in ids(names, kind)]


# A check has one `Files`, so all of its phases share one index.
index = lru_cache(maxsize=1)(PhaseIndex)
