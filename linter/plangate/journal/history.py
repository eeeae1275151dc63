"""What the journal says of each task, and which status that gives it."""

from typing import NamedTuple

from plangate.core.model import Node, Plan
from plangate.journal import Journal, Record


class Past(NamedTuple):
    """One task, as it is defined now, over all runs since it last began afresh."""

    state: str = ""  # how its last attempt ended
    reason: str = ""
    log: str = ""
    summary: str = ""
    changed: str = ""  # the files, in words
    verified: bool = False
    before: str = ""  # the digest of its scope before any worker changed it
    after: str = ""  # and as the last worker left it; empty if that is not known
    verify_failed: bool = False  # before some worker started


class History:
    def __init__(self, journal: Journal) -> None:
        self._pasts: dict[tuple[str, str], Past] = {}
        self._open: dict[str, bool] = {}  # by id: whether its last attempt has no end
        for record in journal.records("start", "baseline", "end"):
            self.add(record)

    def add(self, record: Record) -> None:
        key = str(record.get("id")), str(record.get("definition"))
        past = self._pasts.get(key, Past())
        if record["event"] == "start" and past.state == "done":
            past = Past()
        elif record["event"] == "baseline":
            past = past._replace(after="")
        if record.get("state") == "not started":  # this must not hide the failure before it
            record = {**record, "state": past.state, "reason": past.reason, "log": past.log}
        self._pasts[key] = past._replace(**_known(record))
        self._open[key[0]] = record["event"] != "end"

    def of(self, node: Node) -> Past:
        known = node.id in self._open
        return self._pasts.get((node.id, node.fingerprint()), Past()) if known else Past()

    def knows(self, node: Node) -> bool:
        return node.id in self._open

    def cut_off(self, node: Node) -> bool:
        """Whether the runner died during the last attempt under this id."""
        return self._open.get(node.id, False)

    def status(self, node: Node) -> str:
        """Workers mark their own files done, and hosts mark them failed. Neither is proof."""
        if self.cut_off(node) or node.status == "pending":
            return "pending"
        return "done" if self.of(node).state == "done" else node.status

    def applied(self, plan: Plan) -> Plan:
        return plan._replace(nodes=[n.replace(status=self.status(n)) for n in plan.nodes])


def _known(record: Record) -> Record:
    """The fields of a record that `Past` has, where they are of the right type."""
    return {
        name: record[name]
        for name, default in Past._field_defaults.items()
        if isinstance(record.get(name), type(default))
    }
