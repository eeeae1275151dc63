"""Whether a task's `name:`, a path's `note:` or a list's `entry:` shows that nothing is written."""

from plangate.prose import unwritten


def judge(text: str) -> str:
    kind, _, words = text.partition(": ")
    if kind == "name" and unwritten.only_looks(words):
        return "unwritten"
    if kind == "name":
        return "unsure" if unwritten.may_only_look(words) else "written"
    is_unwritten = unwritten.is_read_note if kind == "note" else unwritten.is_no_file
    return "unwritten" if is_unwritten(words) else "written"
