"""Finds the files that record this plan's decisions, and leaves other features' alone."""

import os
import re
from typing import NamedTuple

from plangate.core.model import Question
from plangate.diagnostic import Fault, Place, Unreadable
from plangate.project.files import Files

_HOME = ".oh-my-link"
MAX_LENGTH = 500_000  # characters


class Decisions(NamedTuple):
    paths: list[str]
    questions: list[Question]
    ids: set[str] | None  # None where there is no file, or one cannot be read
    unreadable: list[Fault]


def read(files: Files) -> Decisions:
    notes = _named(files, f"{_HOME}/plans", "decisions.md")
    paths = notes + _current_context(files)
    if not paths:
        return Decisions([], [], None, [])
    # Many plans have no such file, and start sooner without these imports.
    from plangate.prose.questions import decision_ids, open_in
    from plangate.syntax.markdown import prose

    questions, unreadable = [], []
    ids: set[str] = set()
    for path in paths:
        try:
            lines = prose(_text(files, path))
        except Unreadable as error:
            unreadable.append(error.fault(path))
            continue
        for line, words in open_in(lines, tables_only=path not in notes):
            questions.append(Question(words, Place(path, span=line.span)))
        ids.update(decision_ids(lines))
    return Decisions(paths, questions, None if unreadable else ids, unreadable)


def _text(files: Files, path: str) -> str:
    text = files.text(path)
    if len(text) > MAX_LENGTH:
        help = "keep this plan's decisions here, and move the rest to another file"
        raise Unreadable(f"is longer than {MAX_LENGTH:,} characters", help)
    return text


def _named(files: Files, folder: str, name: str) -> list[str]:
    return [f"{folder}/{found}" for found in files.names(folder) if found.lower() == name]


def _current_context(files: Files) -> list[str]:
    """The current feature's context.md. If that feature is not known, each live feature's."""
    for folder in ("plans", "context"):
        if found := _named(files, f"{_HOME}/{folder}", "context.md"):
            return found
    # Oh-My-Link archives a finished feature as history/<date>-<slug>/.
    slugs = files.names(f"{_HOME}/history")
    dated = (re.match(r"\d{4}[\d-]{4,}-(.+)", slug) for slug in slugs)
    archived = {found[1] for found in dated if found}
    contexts = {}
    for slug in slugs:
        folder = f"{_HOME}/history/{slug}"
        if not files.exists(f"{folder}/tasks") and os.access(files.absolute(folder), os.R_OK):
            contexts[slug] = _named(files, folder, "context.md")
    found = [slug for slug in contexts if contexts[slug]]
    named, live = _in_the_plan(files, found), [slug for slug in found if slug not in archived]
    # A name that was archived may be in use again, or the plan may only build on that feature.
    current = [slug for slug in named if slug in live] or [*named, *live]
    return [path for slug in current for path in contexts[slug]]


def _in_the_plan(files: Files, slugs: list[str]) -> list[str]:
    """The features that the plan's title names, and those whose folders it points to.

    Further down, a feature may be named only in passing.
    """
    try:
        text = files.text(f"{_HOME}/plans/plan.md").lower() if slugs else ""
    except Unreadable:
        return []
    heading = re.search(r"(?m)^#.*", text)
    title = _words(heading[0] if heading else text.strip().partition("\n")[0])
    linked = set(re.findall(r"history[/\\]([\w-]+)", text))
    in_title = {_words(slug) for slug in slugs if _words(slug) in title}
    longest = {each for each in in_title if sum(each in other for other in in_title) == 1}
    return [slug for slug in slugs if slug.lower() in linked or _words(slug) in longest]


def _words(text: str) -> str:
    """The words, each between spaces, so that `search-filters` is found in "search filters"."""
    return " ".join(["", *re.findall(r"[^\W_]+", text.lower()), ""])
