"""Findings as SARIF 2.1.0, within what GitHub code scanning demands and accepts."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any
from urllib.parse import quote

from plangate import __version__
from plangate.core.model import digest
from plangate.diagnostic import Location
from plangate.engine.report import Finding
from plangate.output.terminal import inert_json
from plangate.project import repository
from plangate.project.project import Project
from plangate.rules import Rule
from plangate.syntax.text import printable

MAX_RESULTS = 25_000
_RELATED = 20
_DESCRIPTION = 1024


def log(findings: Sequence[Finding], project: Project, verdict: str) -> str:
    """The SARIF log. Pass no waived findings: GitHub would show them as alerts."""
    marked = zip(findings, _fingerprints(findings, project), strict=True)
    # GitHub shows only 5,000 results. Under `strict` all block, and errors still come first.
    kept = sorted(marked, key=lambda pair: (not pair[0].blocks, pair[0].severity != "error"))
    del kept[MAX_RESULTS:]
    rules = list(dict.fromkeys(finding.definition for finding, _ in kept))
    prefix = repository.prefix(project.root)
    driver = {"name": "plangate", "version": __version__, "rules": list(map(_rule, rules))}
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_result(f, mark, rules.index(f.definition), prefix) for f, mark in kept],
        "properties": {"verdict": verdict, "omittedResults": len(findings) - len(kept)},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return inert_json(json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}) + "\n")


def _rule(rule: Rule) -> dict[str, Any]:
    opening = " ".join(" ".join(rule.page.split("\n\n")[:2]).split())
    return {
        "id": rule.name,
        "shortDescription": {"text": _literal(rule.summary)},
        "fullDescription": {"text": _literal(opening)[:_DESCRIPTION]},
        "help": {"text": _literal(rule.page), "markdown": _literal(rule.page)},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": [rule.pass_]},
    }


def _result(finding: Finding, fingerprint: str, rule_index: int, prefix: str) -> dict[str, Any]:
    related = list(enumerate(finding.related(_RELATED), 1))
    # GitHub shows a related location only where the message links to it.
    links = [f"see [{_unlinked(f'{prefix}{at}')}]({number})" for number, (at, _) in related]
    text = "\n".join([_plain(finding.message), f"help: {_plain(finding.help)}", *links])
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": "error" if finding.blocks else "warning",
        "message": {"text": _literal(text)},
        "locations": [_location(finding.location, prefix)],
        "relatedLocations": [
            {"id": number, **_location(at, prefix), "message": {"text": _literal(_plain(note))}}
            for number, (at, note) in related
        ],
        # The only name that GitHub reads.
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "properties": {"tasks": finding.tasks},
    }


def _location(at: Location, prefix: str) -> dict[str, Any]:
    artifact = {"uri": quote(os.fsencode(prefix + at.path)), "uriBaseId": "%SRCROOT%"}
    region = {
        "startLine": at.line,
        "startColumn": at.column,
        "endLine": at.end_line,
        "endColumn": at.end_column,
    }
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _fingerprints(findings: Sequence[Finding], project: Project) -> Iterator[str]:
    """An id for each finding that stays the same when lines move or messages are reworded."""
    lines = cache(lambda path: re.split(r"\r\n?|\n", project.files.document(path).text))
    seen: Counter[str] = Counter()
    for finding in findings:
        at, plan = finding.location, finding.context and finding.context.plan.label
        about = finding.fault.subject or _excerpt(lines(at.path), at)
        mark = digest([finding.rule, plan, at.path, sorted(finding.tasks), about])
        seen[mark] += 1
        yield f"{mark}:{seen[mark]}"


def _excerpt(lines: Sequence[str], at: Location) -> str:
    """The text at a location, however it is spaced or wrapped."""
    spanned = list(lines[at.line - 1 : at.end_line])
    spanned[-1] = spanned[-1][: at.end_column - 1]
    return "".join("".join(spanned)[at.column - 1 :].split())


def _plain(text: str) -> str:
    """Text that makes no link. Other brackets, as in `app/[id]/page.tsx`, are left alone."""
    return _unlinked(text) if "](" in text else printable(text)


def _unlinked(text: str) -> str:
    return printable(text).replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")


def _literal(text: str) -> str:
    """Doubles the braces, since a single one would start a placeholder."""
    return text.replace("{", "{{").replace("}", "}}")
