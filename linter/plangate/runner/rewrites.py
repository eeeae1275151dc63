"""A check may rewrite a task's lines, as a formatter does. The task must still come out again.

The user may also edit a file while a check runs, and nothing says who wrote it. So a rewrite is
put down to a check only if it adds no word or, in the files of the task that is landing, if the
checks pass or one of them is plainly a fixer.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from plangate.journal.history import Change
from plangate.runner.trees import apply
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.store import Snapshot, Store

_FIXER = r"""(?x)  # eslint --fix, npm run lint:fix, cargo fix, biome check --write
    [\s:-] fix (?![\w./]) | --(?: write | apply | auto-?correct ) \b | \b pre-commit \ run \b
"""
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


def is_fixer(command: str) -> bool:
    """Whether a check says that it mends what it finds."""
    return bool(re.search(_FIXER, command))


def only_formatting(rewrite: Change, store: Store) -> Change:
    """The part that adds no word, such as new spacing, other quotes or sorted imports."""

    def words(entry: str) -> set[str]:
        return set(re.findall(r"\w+", store.read(entry).decode(errors="replace").lower()))

    return {path: step for path, step in rewrite.items() if words(step[1]) <= words(step[0])}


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
