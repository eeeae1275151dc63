"""The inventory is missing or leaves files out, or files are not named as steps.

The protocol asks for `evidence-inventory.txt`, listing every file, and for names of the form
`step-NN-description.ext`. Good evidence often departs from both, so this only warns.

List each file on a line of the inventory, and number the files in the order of the steps.
"""

import re
from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.prose.citations import is_step
from plangate.syntax.text import fold, join
from plangate.validation.evidence.file_names import EVIDENCE, INVENTORY
from plangate.validation.evidence.folder import Folder, folders


def check(context: Context) -> Iterator[Fault]:
    for folder in context.once(folders).values():
        # The top report has no inventory: each folder below it keeps its own.
        if folder.reports and not folder.by_exit_code and folder.path != EVIDENCE:
            yield from _faults(folder)


def _faults(folder: Folder) -> Iterator[Fault]:
    inventories = folder.called(INVENTORY)
    place = folder.at(next(iter(inventories or folder.reports)))
    files = [each for each in folder.captures if not fold(each).startswith("issues/")]
    help = f"list every file in {INVENTORY}"
    if files and not inventories:
        yield folder.fault(f"there is no {INVENTORY}", help, place)
    elif files and (unlisted := _unlisted(files, fold(folder.text(inventories[0])))):
        yield folder.fault(f"the inventory leaves out {join(unlisted, 5)}", help, place)
    if odd := [each for each in files if not is_step(each)]:
        message = f"not named as steps: {join(odd, 5)}"
        yield folder.fault(message, "name evidence step-NN-description.ext", place)


def _unlisted(files: list[str], inventory: str) -> list[str]:
    words = set(re.findall(r"[\w.-]+", inventory))
    bare = {name: fold(name.rpartition("/")[2]) for name in files}
    return [name for name in files if bare[name] not in words and bare[name] not in inventory]
