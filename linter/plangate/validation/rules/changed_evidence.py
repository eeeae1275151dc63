"""A platform's evidence changed after its validator had finished.

Each validator owns its folder. The runner records a checksum of every file when the validator ends,
so a file that is added, changed or removed later, by another validator or by hand, fails the
platform. Line endings do not count. Once the run is over, issue files may be added and edited, but
not removed.

Keep each validator to its own folder, and run the platform again.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import join
from plangate.validation.evidence import listing
from plangate.validation.evidence.file_names import STAMP
from plangate.validation.evidence.folder import Folder, folders, is_issue


def check(context: Context) -> Iterator[Fault]:
    for name, folder in context.once(folders).items():
        if changes := _changes(folder):
            message = f"its evidence changed after it finished: {join(changes, 5)}"
            help = f"keep other writers out of {folder.path}/, then `plangate run platforms {name}`"
            yield folder.fault(message, help, folder.at(STAMP))


def _changes(folder: Folder) -> list[str]:
    stamp = folder.stamp
    if not stamp or stamp.files is None:
        return []
    if stamp.changes:
        return list(stamp.changes)
    found = []
    for name, how in listing.changes(stamp.files, listing.checksums(folder.absolute)).items():
        path = f"{folder.absolute}/{name}"
        if how == "changed" and listing.has_checksum(path, stamp.files[name]):
            continue
        if how == "removed" or not is_issue(name):
            found.append(f"{name} was {how}")
    return found
