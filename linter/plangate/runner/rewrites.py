"""Handles checks that rewrite a task's files, as a formatter does, so that it can still be undone.

A "rewrite" is a change to a file while a check ran. The user may have made it, and nothing says who
did. So the check is run again in a workspace, where nobody else writes, and only what it does there
too is the check's. The rest is the user's edit, and is never reverted.
"""

import os
from collections.abc import Iterable
from contextlib import suppress

from plangate.journal.history import Change
from plangate.runner.trees import apply
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.store import Snapshot, Store

REMOVED = "were rewritten by a check, and that was taken out too"
_CLOCK_LAG = 2  # seconds by which a file's time may be behind the clock


def found(checkout: Checkout, expected: Snapshot, since: float = 0) -> Change:
    """How files differ from their expected entries. A file older than `since` is not read."""
    rewrite: Change = {}
    for path, before in expected.items():
        with suppress(OSError):
            if before and os.lstat(f"{checkout.top}/{path}").st_ctime > since - _CLOCK_LAG:
                after = checkout.current(path)
                if after not in (before, "", apply.UNREADABLE):
                    rewrite[path] = before, after
    return rewrite


def repeated(seen: Change, folder: str, store: Store) -> Change:
    """The part of a rewrite of the checkout that the same check has also made in `folder`."""
    rewrite: Change = {}
    for path, (before, in_checkout) in seen.items():
        after = apply.current(folder, path, store)
        # Merging it in adds nothing, so the checkout has this very edit.
        if after != before and store.merge(before, in_checkout, after) == in_checkout:
            rewrite[path] = before, after
    return rewrite


def reversal(change: Change, rewrites: Iterable[Change], store: Store) -> Change:
    """The steps that revert a change after these rewrites. Their edits to other lines stay."""
    steps = apply.reverse(change)
    for rewrite in rewrites:
        for path in rewrite.keys() & steps.keys():
            (before, after), (with_change, without) = rewrite[path], steps[path]
            if store.merge(with_change, after, without) is not None:
                continue  # the rewrite is not in the way
            restored = store.merge(with_change, before, without)
            if restored:
                restored = store.merge(before, after, restored, theirs_wins=True)
            if restored is not None:
                steps[path] = after, restored
    return steps


def removed(change: Change, steps: Change) -> list[str]:
    """The files in which the change's reversal takes out a rewrite as well."""
    return [path for path, (_, after) in change.items() if steps[path][0] != after]
