"""A platform's evidence is from another commit, another manifest or another run.

The runner stamps each evidence folder. The evidence is stale once the code has a new commit, the
platform's journeys or command have changed, or a platform that it depends on has run again. A
commit that changes only `e2e-evidence/` or `.plangate/issues/` does not count. With no stamp, the
age is not checked.

Run the platform again.
"""

from collections.abc import Iterator, Mapping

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
        if folder.stamp and (why := next(_reasons(folder, folder.stamp, context), None)):
            help = f"validate it again with `plangate run platforms {name}`"
            yield Fault(f"{name}: the evidence is stale: {why}", help, folder.at(STAMP), [name])


def _reasons(folder: Folder, stamp: Stamp, context: Context) -> Iterator[str]:
    if stamp.reused:
        yield "the validator brought back the folder of another run"
    if stamp.commit and (why := context.once(_outdated).get(stamp.commit)):
        yield why
    # A platform that only its folder stands for has no manifest to compare.
    if has_manifests(context.plan) and fold(stamp.platform) != fold(folder.platform.id):
        yield f"it was made for {stamp.platform}"
    if has_manifests(context.plan) and stamp.definition != folder.platform.definition():
        yield "the manifest has changed since"
    yield from _rerun(stamp, context.once(folders))


def _outdated(context: Context) -> dict[str, str]:
    """The reason, by commit. Platforms share commits, so git is asked once for each."""
    root, new = context.project.root, context.once(stamps.current)
    commits = {each.stamp.commit for each in context.once(folders).values() if each.stamp}
    return {
        old: f"it is from commit {old[:10]}, and this is {new[:10]}"
        for old in commits
        if old and new and old != new and not stamps.only_records_differ(root, old, new)
    }


def _rerun(stamp: Stamp, others: Mapping[str, Folder]) -> Iterator[str]:
    for name, run in stamp.upstream.items():
        if name in others and (now := others[name].stamp) and now.run != run:
            yield f"it was made against another run of {name}"
