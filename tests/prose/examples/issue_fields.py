"""The fields of an issue that are filled in, then `done` and `is-gap` where they hold."""

from plangate.prose import issue_fields


def judge(text: str) -> str:
    values = {name: field.text for name, field in issue_fields.read(text).items() if name}
    found = [name for name, value in values.items() if issue_fields.is_filled(value)]
    if issue_fields.is_done(values.get("status", "")):
        found.append("done")
    if issue_fields.is_gap(values.get("spec", "")):
        found.append("is-gap")
    return " ".join(found) or "-"
