"""Whether a note leaves a PASS unqualified, in a journey about a ledger and a wrong PIN."""

from plangate.prose.notes import Topic, is_harmless

TOPIC = Topic(["Export the ledger", "A wrong PIN is refused", "It logs 0 console errors"])


def judge(text: str) -> str:
    return "harmless" if is_harmless(text, TOPIC) else "reserved"
