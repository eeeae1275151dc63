"""A report or an inventory cites a file that is missing or empty, or a pass has no evidence.

A pass needs evidence, so the platform fails whatever its report says. Evidence counts only inside
`e2e-evidence/`: a link that leads out of the platform's folder does not.
Reports, inventories, facts, bundles and issues are not evidence themselves.

A citation is a link, an image, a step file's name or a path into `e2e-evidence/`. So is a name such
as `home.png` in the inventory, under an evidence heading or column, or after `Evidence:`, `see`,
`saved to` or a PASS. That may also be a project file which git does not ignore. A file in a
subfolder needs only its name, and another platform's needs its folder. A name may have spaces. It
needs backticks only inside a sentence, or if it reads as one: `page shows logo.png`.

Capture the file, or cite the one that was captured. Where the finding is that nothing happened,
such as an empty console, write that into the file.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault, Place
from plangate.prose.citations import Citation
from plangate.syntax.text import join
from plangate.validation.citations import Lookup, cited
from plangate.validation.evidence import listing
from plangate.validation.evidence.folder import Folder, folders
from plangate.validation.evidence.verdicts import proceeds


def check(context: Context) -> Iterator[Fault]:
    for folder in context.once(folders).values():
        if folder.by_exit_code:
            continue
        faults = list(_broken(folder, Lookup(folder, context)))
        yield from faults
        if not faults and proceeds(folder.claim.verdict) and not _has_evidence(folder):
            message = f"the report says {folder.claim.verdict}, with no evidence beside it"
            help = f"save what each step showed in {folder.path}/, and cite it in the report"
            yield folder.fault(message, help, folder.claim.place)


def _broken(folder: Folder, lookup: Lookup) -> Iterator[Fault]:
    """One fault for all that is missing, and one for all that is empty."""
    first: dict[tuple[str, str], tuple[Citation, Place]] = {}
    for citation, place in cited(folder):
        first.setdefault((citation.name, citation.last_word), (citation, place))
    problems: dict[str, dict[str, Place]] = {}
    for citation, place in first.values():
        if problem := lookup.problem(citation):
            short = citation.name.removeprefix(folder.path + "/")
            problems.setdefault(problem, {}).setdefault(short, place._replace(note=short))
    help = f"capture it in {folder.path}/, or cite the file that was captured"
    for flaw, places in problems.items():
        place, *related = places.values()
        message = f"cited evidence is {flaw}: {join(list(places), 5)}"
        yield folder.fault(message, help, place)._replace(related=related[:50])


def _has_evidence(folder: Folder) -> bool:
    return any(not listing.is_empty(f"{folder.absolute}/{name}") for name in folder.captures)
