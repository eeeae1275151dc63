"""The requirement ids in a spec, or `-`. One that it only mentions is in brackets."""

from plangate.prose import requirement_ids


def judge(text: str) -> str:
    declared = [each.id for each in requirement_ids.declared("spec.md", text)]
    named = [name if name in declared else f"({name})" for name in requirement_ids.mentioned(text)]
    return " ".join(named) or "-"
