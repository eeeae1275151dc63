"""Works out how to revert tasks' changes in the checkout without damaging other tasks' work."""

from collections.abc import Sequence

from plangate.core.model import Node
from plangate.journal.history import Change, History, Past, combined
from plangate.runner import rewrites
from plangate.runner.trees import apply
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.store import Store


def shared_part(change: Change, landed: Change, store: Store) -> Change:
    """The part of a change that was there before it landed, since another task had made it too."""
    found: Change = {}
    for path, (before, after) in change.items():
        on_disk, merged = landed.get(path, (after, after))
        common = store.merge(merged, after, on_disk)  # its own version, less what the landing added
        if common is not None and common != before:
            found[path] = before, common
    return found


class Undoing:
    """Plans an undo and writes nothing. Raises `apply.Conflict` if it cannot be done cleanly."""

    def __init__(self, checkout: Checkout, history: History, nodes: Sequence[Node]) -> None:
        self._store = checkout.store
        undone_tasks = {node.id: history.of(node) for node in nodes}
        reversals = {
            place: rewrites.reversal(change, history.rewrites_since(place, change), self._store)
            for past in undone_tasks.values()
            for place, change in past.landed.items()
        }
        self.rewritten = {
            path
            for past in undone_tasks.values()
            for place, change in past.landed.items()
            for path in rewrites.removed(change, reversals[place])
        }
        latest_first = [reversals[place] for place in sorted(reversals, reverse=True)]
        self.steps = apply.merge(checkout.top, latest_first, self._store)  # what must be written
        # By the task's id: the change that `accept` would put back.
        self.kept = {name: self._own_change(past, reversals) for name, past in undone_tasks.items()}
        # By the id of a task that stays: the edits that it made too, which are now its alone.
        self.passed_on: dict[str, Change] = {}
        for name, past in history.pasts.items():
            if past.shared and name not in undone_tasks:
                self._keep_shared(name, past.shared)

    def _own_change(self, past: Past, reversals: dict[int, Change]) -> Change:
        """The task's change as the checks left it, with the edits that another landed first."""
        change = combined(apply.reverse(reversals[place]) for place in past.landed)
        for path, (before, common) in past.shared.items():
            on_disk, merged = change.get(path, (common, common))
            own = self._store.merge(on_disk, common, merged)
            if own is not None:
                change[path] = before, own
        return combined([change, past.kept])

    def _keep_shared(self, name: str, shared: Change) -> None:
        """Leaves in the checkout the edits that the task `name`, which stays, had made too."""
        for path in shared.keys() & self.steps.keys():
            (before, after), (now, undone) = shared[path], self.steps[path]
            if self._store.merge(before, now, after) != now:
                continue  # a later edit has replaced it
            restored = self._store.merge(before, undone, after)
            if restored is None:
                raise apply.Conflict([path])
            if restored != undone:
                self.steps[path] = now, restored
                self.passed_on.setdefault(name, {})[path] = undone, restored
