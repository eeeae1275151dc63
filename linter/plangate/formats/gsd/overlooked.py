"""Plans, dependencies and front matter that are written where GSD would not read them."""

import re
from collections.abc import Iterator

from plangate.core.model import Node
from plangate.diagnostic import Fault, Place, Span, Unreadable
from plangate.formats.gsd import folders
from plangate.formats.gsd.frontmatter import FrontMatter, bounds
from plangate.formats.gsd.references import References
from plangate.project.files import Files
from plangate.prose.unwritten import MEANS_DEPENDS_ON
from plangate.syntax.text import join, quote

_NUMBERED_PLAN = r"(?i)(?:[\d.]++-)?PLAN-\d.*\.md"  # `01-PLAN-02.md`
_MAY_BE_A_PLAN = r"(?i:.*plan.*\.(?:md|markdown|txt))|[\d.]++-\d[^A-Z]*\.md"
_PLAN_NUMBERS = r"[\d.]++-\d++(?![a-z\d])"  # whatever follows them, as in `01-02-PLNA.md`
_SHELVED = r"""(?xi) ^\. | summary | ~$
    | plan.* (?<![a-z]) (?:outline | bounce | old\b | ba(?:c)?k(?:up)?\b | orig | supersede | tmp)
"""
_NOTE_OR_COPY = r"(?i)plan.*(?:check|review|copy)"
# After a stray `---`, the lines of YAML go on to the one that was meant to close them.
_CUT_SHORT = r"""(?x) \n---.*+ (?>(?:\n\r?(?=\n))*)
    (?>(?: \n (?: [ \t]++\S | -[ ] | [a-z_]++: ) .*+ (?>(?:\n\r?(?=\n))*) )+) \n---"""
_DEPENDENCY = rf"""(?xim)
    ^[^\w\n]*+ (?P<key>{MEANS_DEPENDS_ON}) [*"'\ ]*+ [:=]  # **Depends on:** 03-01
    [\s*\["'`-]*+ (?:plan[ ])? (?P<id> \d[\d.]*+-\d++ | 0\d\b | \d++(?=["']?[,\]]) )
"""


def plan_files(files: Files, path: str) -> dict[str, str]:
    """By id, the files of a phase that look like plans, under another name than `<id>-PLAN.md`."""
    usual = {name for _, name in folders.ids(files.names(path), "PLAN")}
    phase = path.rpartition("/")[2].partition("-")[0]
    found: dict[str, str] = {}
    for name in folders.contents(files, path):
        if name not in usual and _looks_like_a_plan(files, path, name, usual):
            own = name.replace("/", "-") if name.endswith("/PLAN.md") else name.rpartition("/")[2]
            stem = re.sub(r"(?i)^plan(?=-\d)", lambda _: phase, own)
            short = re.sub(r"(?i)[-_ .]?plan|(?:\.md)?\.(?:md|markdown|txt)$", "", stem) or "PLAN"
            found[name if short in found else short] = name
    return found


def misnamed(path: str, names: list[str], what: str) -> Fault:
    """One warning for all the misnamed plans of a phase."""
    help = "name each plan <id>-PLAN.md, directly in its phase's folder"
    place = Place(f"{path}/{names[0]}")
    return Fault(f"{what} {join(names, 4)}", help, place, sure=False)


def _looks_like_a_plan(files: Files, path: str, name: str, usual: set[str]) -> bool:
    """Goes by name and text. A file that is named like a note needs numbers that no plan has."""
    own = name.rpartition("/")[2]
    is_likely = re.fullmatch(_MAY_BE_A_PLAN, own) and not re.search(_NOTE_OR_COPY, own)
    numbers = re.match(_PLAN_NUMBERS, own)
    if not (is_likely or numbers) or re.search(_SHELVED, own):
        return False
    if not is_likely and numbers and any(each.startswith(f"{numbers[0]}-") for each in usual):
        return False
    if is_likely and re.fullmatch(_NUMBERED_PLAN, own):
        return True
    try:
        text = files.text(f"{path}/{name}")
    except Unreadable:
        return False
    if not is_likely:  # a review may quote a plan
        return "\nfiles_modified:" in text[: bounds(text)[1]]
    return "\nfiles_modified:" in text or "<task type=" in text


def dependency(node: Node, front: FrontMatter, references: References) -> Iterator[Fault]:
    """A warning if a task with no `depends_on` names a dependency somewhere else."""
    has_key = "depends_on" in front.keys
    end = front.end if has_key else len(front.text)
    lowered = front.text[:end].lower()
    if lowered.count("dep") + lowered.count("blocked") <= int(has_key):
        return  # nearly every plan, for which the pattern need not be compiled
    for found in re.compile(_DEPENDENCY).finditer(front.text, 0, end):
        kind, name = references.meaning(found["id"], node.id)
        if kind in ("plan", "short") and name != node.id:
            message = f"{node.id}: {quote(found['key'])} here does not make it wait for {name}"
            help = f'write depends_on: ["{name}"] in the front matter, with no indentation'
            place = Place(node.path, span=found.span("key"))
            yield Fault(message, help, place, [node.id], sure=False)
            return


def front_matter(node: Node, front: FrontMatter) -> Fault | None:
    """A fault if GSD would ignore the front matter, and so start the plan in the first wave."""
    if not front.start:
        return None
    opening = front.text.rfind("---", 0, front.start)
    at: Span = opening, opening + 3
    if not front.closed:
        why, help = "is never closed, so GSD", "end it with a line of ---"
    elif opening:
        why, help = "does not start the file, so GSD", "move it to the first line"
    elif _is_cut_short(front):
        message = f"{node.id}: this line ends the front matter, so what follows it is not read"
        place = Place(node.path, span=(front.end + 1, front.end + 4))
        return Fault(message, "delete the line", place, [node.id])
    elif any(node.depends_on) and (spot := front.broken()):
        why, help = "is not valid YAML, so current GSD", "put this whole value in single quotes"
        at = spot
        if front.text[at[0]] == "&":
            why, help = "has a YAML anchor, so current GSD", "write the value out at each use"
    else:
        return None
    message = f"{node.id}: the front matter {why} reads none of it, depends_on included"
    return Fault(message, help, Place(node.path, span=at), [node.id])


def _is_cut_short(front: FrontMatter) -> bool:
    if front.text[front.end + 4 : front.end + 12].lstrip().startswith(("<", "#")):
        return False  # nearly every plan, for which the pattern need not be compiled
    return bool(re.compile(_CUT_SHORT).match(front.text, front.end))
