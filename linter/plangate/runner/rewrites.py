"""Handles checks that reformat a task's files, so that the task can still be undone.

A "rewrite" is a change to a file while a check ran. The user may have made it, and nothing says who
did. So only a change of layout is attributed to the check. Anything more is the user's edit, and is
never reverted.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from plangate.journal.history import Change
from plangate.runner.trees import apply
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.store import Snapshot, Store

# A word or a sign. Formatters add and drop the rest: spaces, quotes, commas, semicolons, ( and ).
_TOKEN = rb"""\w+|[^\s'",;()]"""
REMOVED = "were reformatted while a check ran, and that was taken out too"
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


def formatting(checkout: Checkout, expected: Snapshot, since: float = 0) -> Change:
    """The part of `found` whose files keep the same words and signs, in the same order."""

    def tokens(entry: str) -> list[bytes]:
        return re.findall(_TOKEN, checkout.store.read(entry))

    rewrite = found(checkout, expected, since)
    return {path: step for path, step in rewrite.items() if tokens(step[0]) == tokens(step[1])}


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
