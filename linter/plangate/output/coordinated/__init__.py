"""The coordinated report: for the terminal, as Markdown and as JSON."""

import os

from plangate.engine.audit import Audit
from plangate.evidence.layout import COORDINATED, EVIDENCE
from plangate.output.coordinated import json, markdown
from plangate.project import files


def write(audit: Audit) -> None:
    project = audit.context.project.files
    os.makedirs(project.absolute(EVIDENCE), exist_ok=True)
    texts = {".md": markdown.render(audit), ".json": json.render(audit)}
    files.write_all(
        {
            project.absolute(COORDINATED + suffix): text.encode("utf-8", "backslashreplace")
            for suffix, text in texts.items()
        }
    )
