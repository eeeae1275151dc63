"""A check may lay a task's lines out anew, as a formatter does. The task must still come out again.

The user may also edit a file while a check runs, and nothing says who wrote it. So only a change
of layout is put down to the check. Anything more is the user's edit, and is never taken out.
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
    """How these files differ from what is expected. One not written since then is not read."""
    rewrite: Change = {}
    for path, before in expected.items():
        with suppress(OSError):
            if before and os.lstat(f"{checkout.top}/{path}").st_ctime > since - _CLOCK_LAG:
                after = checkout.current(path)
                if after not in (before, "", apply.UNREADABLE):
                    rewrite[path] = before, after
    return rewrite


def only_formatting(rewrite: Change, store: Store) -> Change:
    """The files that still have the same words and signs, in the same order."""

    def tokens(entry: str) -> list[bytes]:
        return re.findall(_TOKEN, store.read(entry))

    return {path: step for path, step in rewrite.items() if tokens(step[0]) == tokens(step[1])}


def reversal(change: Change, rewrites: Iterable[Change], store: Store) -> Change:
    """What takes a change out after these rewrites. Their edits to other lines stay."""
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
