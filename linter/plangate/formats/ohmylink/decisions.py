"""Finds the files that record this plan's decisions, and leaves other features' alone."""

import os
import re
from typing import NamedTuple

from plangate.core.model import Question
from plangate.diagnostic import Fault, Unreadable
from plangate.project.files import Files

_HOME = ".oh-my-link"
MAX_LENGTH = 500_000  # characters


class Record(NamedTuple):
    paths: list[str]
    questions: list[Question]
    ids: set[str] | None
    unreadable: list[Fault]


def read(files: Files) -> Record:
    notes = _named(files, f"{_HOME}/plans", "decisions.md")
    paths = notes + _current_context(files)
    record = Record(paths, [], set() if paths else None, [])
    for path in paths:
        from plangate.formats.ohmylink import questions
        from plangate.syntax.markdown import prose

        try:
            lines = prose(_text(files, path))
        except Unreadable as unreadable:
            record.unreadable.append(unreadable.fault(path))
            record = record._replace(ids=None)
            continue
        record.questions.extend(questions.open_in(path, lines, tables_only=path not in notes))
        if record.ids is not None:
            record.ids.update(questions.decision_ids(lines))
    return record


def _text(files: Files, path: str) -> str:
    text = files.text(path)
    if len(text) > MAX_LENGTH:
        help = "keep this plan's decisions here, and move the rest to another file"
        raise Unreadable(f"is longer than {MAX_LENGTH:,} characters", help)
    return text


def _named(files: Files, folder: str, name: str) -> list[str]:
    return [f"{folder}/{found}" for found in files.names(folder) if found.lower() == name]


def _current_context(files: Files) -> list[str]:
    for folder in ("plans", "context"):
        if found := _named(files, f"{_HOME}/{folder}", "context.md"):
            return found
    # Oh-My-Link archives a finished feature as history/<date>-<slug>/.
    slugs = files.names(f"{_HOME}/history")
    archived = {dated[1] for slug in slugs if (dated := re.match(r"\d{4}[\d-]{4,}-(.+)", slug))}
    live = {
        slug: paths
        for slug in slugs
        if slug not in archived and not files.exists(f"{_HOME}/history/{slug}/tasks")
        if os.access(files.absolute(f"{_HOME}/history/{slug}"), os.R_OK)
        if (paths := _named(files, f"{_HOME}/history/{slug}", "context.md"))
    }
    if len(live) > 1:
        words = _plan_words(files)
        live = {slug: paths for slug, paths in live.items() if slug.lower() in words}
    return next(iter(live.values())) if len(live) == 1 else []


def _plan_words(files: Files) -> set[str]:
    try:
        return set(re.findall(r"[\w-]+", files.text(f"{_HOME}/plans/plan.md").lower()))
    except Unreadable:
        return set()
