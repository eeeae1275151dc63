"""Whether text is a `command` that should pass, one that `fails` on purpose, or `none`.

The name of its task may come first, before ` :: `.
"""

import re

from plangate.prose import commands
from tests.prose import corpus

PATTERNS = commands


def real(shared):
    for document in corpus.documents(shared):
        yield from re.findall(r"(?s)<automated>\s*(.*?)\s*</automated>", document)


def judge(text: str) -> str:
    task, _, command = text.rpartition(" :: ")
    if not commands.is_command(command):
        return "none"
    return "fails" if commands.expects_failure(command, task) else "command"
