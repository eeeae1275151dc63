"""The coordinated report: for the terminal, as Markdown and as JSON."""

import os

from plangate.project import files
from plangate.validation.audit import Audit
from plangate.validation.evidence.file_names import COORDINATED, EVIDENCE
from plangate.validation.report import json, markdown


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
