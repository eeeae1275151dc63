"""Whether text is a `command` that should pass, one that `fails` on purpose, or `none`.

A `phrase` is a command only if it is marked as code, and `absent` says that there is no check.
The name of its task may come first, before ` :: `.
After `&& ` or `|| ` comes a message of a check, which says that it `failed`, or is `harmless`.
"""

import re

from plangate.prose import commands
from tests.prose import corpus

PATTERNS = WORD_LISTS = commands


def real(shared):
    for document in corpus.documents(shared):
        yield from re.findall(r"(?s)<automated>\s*(.*?)\s*</automated>", document)


def judge(text: str) -> str:
    if text.startswith(("&& ", "|| ")):
        return "failed" if commands.says_it_failed(text[3:], text[0] == "|") else "harmless"
    task, _, command = text.rpartition(" :: ")
    if not commands.is_command(command):
        return "absent" if commands.says_there_is_none(command) else "none"
    if commands.is_phrase(command):
        return "phrase"
    return "fails" if commands.expects_failure(command, task) else "command"
