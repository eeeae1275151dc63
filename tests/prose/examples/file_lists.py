"""What a line says of the files listed below it."""

from plangate.prose import file_lists

PATTERNS = file_lists


def judge(text: str) -> str:
    if file_lists.is_other_field(text):
        return "field"
    if file_lists.rules_out(text):
        return "unwritten"
    if file_lists.is_background(text):
        return "background"
    return "written" if file_lists.may_lead_to_written(text) else "unclear"
