"""A platform's evidence is from another commit, another manifest or another run.

The runner stamps each evidence folder. The evidence is stale once the code has a new commit, the
platform's journeys or command have changed, or a platform that it depends on has run again. A
commit that changes only `e2e-evidence/` or `.plangate/issues/` does not count. With no stamp, the
age is not checked.

Run the platform again.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import fold
from plangate.validation.evidence import stamp as stamps
from plangate.validation.evidence.file_names import STAMP
from plangate.validation.evidence.folder import Folder, folders
from plangate.validation.evidence.stamp import Stamp
from plangate.validation.manifests import has_manifests


def check(context: Context) -> Iterator[Fault]:
    for name, folder in context.once(folders).items():
        why = _reason(folder, folder.stamp, context) if folder.stamp else ""
        if why:
            help = f"validate it again with `plangate run platforms {name}`"
            yield folder.fault(f"the evidence is stale: {why}", help, folder.at(STAMP))


def _reason(folder: Folder, stamp: Stamp, context: Context) -> str:
    """Why the evidence is stale. Empty if it is not."""
    if stamp.reused:
        return "the validator brought back the folder of another run"
    if stamp.commit and stamp.commit in context.once(_outdated):
        return context.once(_outdated)[stamp.commit]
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


def _outdated(context: Context) -> dict[str, str]:
    """The reason, by commit. Platforms share commits, so git is asked once for each."""
    root, new = context.project.root, context.once(stamps.current)
    commits = {each.stamp.commit for each in context.once(folders).values() if each.stamp}
    return {
        old: f"it is from commit {old[:10]}, and this is {new[:10]}"
        for old in commits
        if old and new and old != new and not stamps.only_records_differ(root, old, new)
    }
