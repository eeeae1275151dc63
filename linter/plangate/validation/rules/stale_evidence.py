"""A platform's evidence is from other code, another manifest or another run.

The runner stamps each evidence folder. The evidence is stale once a file of the repository differs
from what was validated, committed or not, the platform's journeys or command have changed, or a
platform that it depends on has run again. Evidence, `.plangate/issues/` and line endings do not
count. An untracked file that came later only warns. With no stamp, the age is not checked.

A newly tracked file, a lost execute permission (except on Windows) and a changed `verdict_from` or
`bundle` make it stale too. So does an untracked file that was validated and is missing in a clone.

Run the platform again.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import fold, join
from plangate.validation.evidence.content import Comparison
from plangate.validation.evidence.file_names import STAMP
from plangate.validation.evidence.folder import Folder, folders
from plangate.validation.evidence.stamp import Stamp
from plangate.validation.manifests import has_manifests


def check(context: Context) -> Iterator[Fault]:
    comparison = context.once(Comparison)
    warned = False  # once is enough, since the files are the same for every platform
    for name, folder in context.once(folders).items():
        if not folder.stamp:
            continue
        help = f"validate it again with `plangate run platforms {name}`"
        if why := _reason(folder, folder.stamp, context):
            if comparison.difference(folder.stamp).stale:
                help += "; a file that validation itself rewrites must be untracked and ignored"
            yield folder.fault(f"the evidence is stale: {why}", help, folder.at(STAMP))
        elif not warned and (uncovered := comparison.uncovered(folder.stamp)):
            warned = True
            message = f"the evidence does not cover {join(uncovered, 4)}"
            help = f"if it is generated, add it to .gitignore; otherwise {help}"
            yield folder.fault(message, help, folder.at(STAMP))._replace(sure=False)


def _reason(folder: Folder, stamp: Stamp, context: Context) -> str:
    """Why the evidence is stale. Empty if it is not."""
    if stamp.reused:
        return "the validator brought back the folder of another run"
    if why := context.once(Comparison).difference(stamp).stale:
        return why
    if has_manifests(context.plan):
        if fold(stamp.platform) != fold(folder.platform.id):
            return f"it was made for {stamp.platform}"
        if stamp.definition != folder.platform.definition():
            return "the manifest has changed since"
    for name, run in stamp.upstream.items():
        upstream = context.once(folders).get(name)
        if upstream and upstream.stamp and upstream.stamp.run != run:
            return f"it was made against another run of {name}"
    return ""
