"""What a validator is told: the protocol's prompt, with its journeys and the upstream results."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from plangate.core.graph import Graph
from plangate.core.model import Node
from plangate.syntax.text import join
from plangate.validation.audit import Result
from plangate.validation.evidence.facts import Comparison, Fact
from plangate.validation.evidence.journeys import TABLE_HEAD, row
from plangate.validation.platform import Journey, as_platform
from plangate.validation.report import summary

_NEAREST = 20  # upstream platforms; a long chain would make each brief as long
_RULES = """\
## Rules

1. Exercise the real system. Use no mocks, no stubs and no canned responses.
2. Keep evidence of every step: a screenshot, a response or a log. An empty file is no evidence.
3. Name each such file step-{NN}-{description}.{ext}.
4. List every file that you create in evidence-inventory.txt.
5. Put what other platforms can confirm in facts.json, such as {"user_count": 3}. State what you
   observed yourself, under the same name as upstream.
6. Write report.md last, with the table below filled in.
7. Write to no other platform's evidence directory."""
_VERDICTS = """\
## Verdict Rules

- PASS means that every criterion is met, with evidence.
- CONDITIONAL means that what is wrong is minor and holds nothing up. Describe it.
- FAIL means that a criterion is not met, evidence is lacking, or the system gave an error.
- SKIPPED means that you left the journey out, and BLOCKED that you could not try it.

Each journey needs a PASS of its own. Where it is earned, write that one word and no note: a note
beside it may be read as a reservation. If anything was left out, faked or wrong, its verdict is not
PASS. Tell what you saw below the table. JUnit XML or CTRF files in your evidence directory count
as results too, and a failed test in one fails the platform."""
_ENDING = """\
End report.md with this line, keeping one of the three words. It can only lower the result.

**Overall verdict:** PASS | CONDITIONAL | FAIL"""
BUNDLE_RULES = """\
Write bundle.json in your evidence directory. `plangate schema bundle` prints its schema, and
`plangate audit` checks it. A bad bundle or issue file fails the platform.

- "screens": the route or name of each screen that you audited.
- "actions": a check for every clickable control, with its "screen", its "name" and its "effect":
  none, save, delete, sync, import or reconfigure. One that passes and has an effect also needs
  "persistence": a check that the change outlived a reload, or is in the data store.
- "keyboard": a check for each of "Tab", "Shift+Tab", "Enter" and "Space".
- "dialogs": for each dialog or drawer, its "screen", its "name" and five checks: "visibility" (it
  appears and stays), "focus_trap" (focus stays inside), "backdrop" (clicks do not reach the page),
  "z_index" (nothing covers it) and "escape_close" (Esc, the close icon and Cancel act alike).
  Write [] if there are none.
- "spec_coverage": notes on which requirements you covered, and what no requirement describes.
- "completeness": complete, complete-with-blockers, partial or invalid-review. Only a bundle with
  nothing missing or blocked is complete, and only a complete one with no failure backs a PASS.

A check looks like {"result": "pass", "evidence": ["step-01-home.png"]}. Its result is one of:
- pass, with "evidence": files in your evidence directory;
- fail, or spec-gap where no requirement says what is right, with "evidence" and "issue";
- blocked or not-applicable, with a "note" that says why.

Give each failure, layering faults too, a Markdown file of its own, issues/<id>.md, and put that
path in the check's "issue". If .plangate/issues/ already has an open issue for it, name that one.
Fill in all eight fields:

- **Screen/route:** the exact URL or route
- **Control type:** button, link, icon, menu item, form field or dialog action
- **Expected intent:** what should happen
- **Actual result:** what happened
- **Repro steps:** the shortest way to see it every time
- **Evidence links:** files in your evidence directory
- **Spec link/ID:** a requirement id that the specs declare, or SPEC_GAP
- **Suggested fix path:** the likely file or module
"""


def render(
    node: Node,
    graph: Graph,
    results: Mapping[str, Result] | None = None,
    comparisons: Sequence[Comparison] = (),
) -> str:
    """The brief for one platform. `results` are those upstream; a dry run has none."""
    platform = as_platform(node)
    vertex = graph.index[platform.id]
    facts: dict[str, list[Fact]] = {}
    for comparison in comparisons:
        for fact in comparison.facts:
            facts.setdefault(fact.platform, []).append(fact)
    warnings = [name for name, result in (results or {}).items() if result.verdict != "PASS"]
    above = _upstream_to_list(vertex, graph, [*facts, *warnings])
    if results:
        states = [f"{name} is {results[name].verdict}" for name in above]
        upstream = [_upstream(results[name], facts.get(name, [])) for name in above]
    else:
        states, upstream = above, [f"{name} has not run." for name in above]
    journeys = platform.journeys
    fields = {
        "Platform": platform.id,
        "Wave": next(number for number, wave in enumerate(graph.waves) if vertex in wave),
        "Role": platform.role,
        "Member": platform.member,
        "Dependency context": join(states, 50) or "none",
        "Journeys": ", ".join(journey.name for journey in journeys),
        "Evidence Directory": f"{platform.evidence_dir}/ (yours alone)",
    }
    blocks = [
        "You validate one platform of a system whose platforms are validated in dependency order.",
        "\n".join(f"**{label}:** {value}" for label, value in fields.items() if value != ""),
        platform.description,
        _RULES,
        "## Upstream Context",
        *(upstream or ["Nothing is upstream."]),
        "## Journeys to Validate",
        *("\n".join(_journey(journey)) for journey in journeys),
        f"## Evidence Bundle\n\n{BUNDLE_RULES.strip()}" if platform.bundle else "",
        _VERDICTS,
        _table(journeys),
        _ENDING,
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _upstream_to_list(vertex: int, graph: Graph, notable: Collection[str]) -> list[str]:
    """The platforms that a brief lists: the nearest upstream, and any `notable` one upstream."""
    near = list(dict.fromkeys(graph.needs[vertex]))
    for each in near:  # grows as it goes
        if len(near) >= _NEAREST:
            break
        near += [need for need in graph.needs[each] if need not in near]
    vertices = (graph.index[name] for name in notable)
    far = [each for each in vertices if graph.upstream[vertex] >> each & 1]
    return graph.ids(sorted({*near, *far} - {vertex}))


def _table(journeys: list[Journey]) -> str:
    if not journeys:
        return ""
    rows = "\n".join(row(journey.name) for journey in journeys)
    return (
        f"Copy this table into report.md, keep the names, and fill it in:\n\n{TABLE_HEAD}\n{rows}"
    )


def _upstream(result: Result, facts: Sequence[Fact]) -> str:
    lines = [f"{result.name} is {result.verdict}, with its evidence in {result.folder.path}/."]
    if result.verdict != "PASS":
        lines.append(f"- Take care: {result.reason}")
    if reported := summary(result):
        lines.append(f"- It reported: {reported}")
    lines += [f"- It observed {fact.name} = {fact.shown}" for fact in facts[:100]]
    return "\n".join(lines)


def _journey(journey: Journey) -> Iterator[str]:
    yield f"### {journey.name}"
    if journey.description:
        yield journey.description
    yield from (f"{number}. {step}" for number, step in enumerate(journey.steps, 1))
    yield "Acceptance criteria:"
    yield from (f"- {criterion}" for criterion in journey.criteria)
