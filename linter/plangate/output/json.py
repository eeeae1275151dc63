"""The versioned JSON report."""

import json

from plangate.engine.report import Report
from plangate.output.terminal import inert_json


def render(report: Report) -> str:
    return dumps(report.to_dict())


def dumps(document: dict[str, object]) -> str:
    """JSON with one line for each item of a list, which reads well and is quick to encode."""
    members = []
    for key, value in document.items():
        if isinstance(value, list) and value:
            items = ",\n".join(f"    {json.dumps(item)}" for item in value)
            members.append(f"  {json.dumps(key)}: [\n{items}\n  ]")
        else:
            members.append(f"  {json.dumps(key)}: {json.dumps(value)}")
    return inert_json("{\n" + ",\n".join(members) + "\n}\n")
