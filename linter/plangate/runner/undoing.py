"""Works out how to take tasks' changes out of the checkout, and leave every other task's whole."""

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
        met, merged = landed.get(path, (after, after))
        common = store.merge(merged, after, met)  # its own version, less what the landing added
        if common is not None and common != before:
            found[path] = before, common
    return found


class Undoing:
    """It writes nothing. Raises `apply.Conflict` if the changes do not come out cleanly."""

    def __init__(self, checkout: Checkout, history: History, nodes: Sequence[Node]) -> None:
        self._store = checkout.store
        going = {node.id: history.of(node) for node in nodes}
        reversals = {
            place: rewrites.reversal(change, history.rewrites_since(place, change), self._store)
            for past in going.values()
            for place, change in past.landed.items()
        }
        self.reformatted = {
            path
            for past in going.values()
            for place, change in past.landed.items()
            for path in rewrites.removed(change, reversals[place])
        }
        latest_first = [reversals[place] for place in sorted(reversals, reverse=True)]
        self.steps = apply.merge(checkout.top, latest_first, self._store)  # what must be written
        # By the task's id: the change that `accept` would put back.
        self.kept = {name: self._own_change(past, reversals) for name, past in going.items()}
        # By the id of a task that stays: the edits that it made too, which are now its alone.
        self.passed_on: dict[str, Change] = {}
        for name, past in history.pasts.items():
            if past.shared and name not in going:
                self._spare(name, past.shared)

    def _own_change(self, past: Past, reversals: dict[int, Change]) -> Change:
        """As the checks left it, and with the edits that another task had landed first."""
        change = combined(apply.reverse(reversals[place]) for place in past.landed)
        for path, (before, common) in past.shared.items():
            met, merged = change.get(path, (common, common))
            own = self._store.merge(met, common, merged)
            if own is not None:
                change[path] = before, own
        return combined([change, past.kept])

    def _spare(self, name: str, shared: Change) -> None:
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
