"""Where GSD keeps its phases, and what the names of a phase's files say."""

import re
from collections.abc import Iterator

from plangate.project.files import Files
from plangate.syntax.text import natural

ROOT = ".planning"


def phases(files: Files) -> Iterator[str]:
    """Every folder that may be a phase: current, archived, or in a workstream."""
    streams = [f"{ROOT}/workstreams/{name}" for name in files.names(f"{ROOT}/workstreams")]
    for base in (ROOT, *streams):
        holders = [f"{base}/phases"]
        for name in sorted(files.names(f"{base}/milestones"), key=natural):
            holders += [f"{base}/milestones/{name}", f"{base}/milestones/{name}/phases"]
        for holder in holders:
            names = [name for name in files.names(holder) if not name.endswith(".md")]
            yield from (f"{holder}/{name}" for name in sorted(names, key=natural))


def ids(names: list[str], kind: str) -> dict[str, str]:
    """The file name of each PLAN or SUMMARY, by id. A bare `PLAN.md` has the id `PLAN`."""
    ending = f"-{kind}.md".lower()
    return {
        name[: -len(ending)] or "PLAN": name
        for name in names
        if f"-{name}".lower().endswith(ending)
        and name[0] != "."
        # `test-plan.md` is a note, while `03-01-plan.md` is a plan saved in another case.
        and (name.endswith(f"{kind}.md") or re.fullmatch(r"[\d.-]++", name[: -len(ending)]))
    }


def canonical(name: str) -> str:
    """`03-01` for `03-01-auth`. GSD accepts it for the plan, and in its summary's name."""
    found = re.search(r"(?<![^-])\d++[A-Za-z]?(?:\.\d++)*+-\d++[A-Za-z]?(?:\.\d++)*+(?![^-])", name)
    return found[0] if found else name


def numbers(name: str) -> tuple[str, ...]:
    """The numbers in a name, without leading zeros: `3.1` and `2b` for `03.1-auth-02b`."""
    parts = re.split(r"[-_/\s]", name.lower())
    numeric = (part for part in parts if re.fullmatch(r"\d++[a-z]?(?:\.\d++)*+", part))
    return tuple(re.sub(r"(?<!\d)0+(?=\d)", "", part) for part in numeric)


def phase_number(path: str) -> str:
    return "".join(numbers(path.rpartition("/")[2])[:1])
