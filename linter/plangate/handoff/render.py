"""An outcome for the terminal, and for an issue."""

import re
from urllib.parse import quote

from plangate.handoff.checkout import Commit
from plangate.handoff.outcome import Note, Outcome
from plangate.output.markdown import escape
from plangate.output.terminal import Paint, lines
from plangate.syntax.text import printable


def text(outcome: Outcome, repo: str, commit: Commit, paint: Paint) -> str:
    head = paint(f"HANDOFF: {outcome.verdict}", "red" if outcome.exit_status else "green")
    parts = [head, paint(f"Commit {commit.sha}{_branch(commit)} in {repo}"), ""]
    for note in outcome.notes:
        parts.append(f"- {paint(note.text)}")
        parts += [f"  {paint(note.url, 'cyan')}"] if note.url else []
        parts += [f"  | {paint(line)}" for line in note.log]
    return lines(parts)


def markdown(outcome: Outcome, commit: Commit) -> str:
    parts = [
        f"### Handoff: {outcome.verdict}",
        "",
        f"Commit {commit.sha} {escape(_branch(commit))}",
    ]
    for note in outcome.notes:
        parts += ["", *_note(note)]
    return lines([part.rstrip() for part in parts])


def _branch(commit: Commit) -> str:
    return f" on {commit.branch}" if commit.branch else ""


def _note(note: Note) -> list[str]:
    link = f" <{quote(note.url, safe=':/?#=&%')}>" if note.url else ""
    log = [printable(line) for line in note.log]
    fence = "`" + max(["``", *re.findall("`+", "\n".join(log))], key=len)
    return [escape(note.text) + link, *(["", f"{fence}text", *log, fence] if log else [])]
