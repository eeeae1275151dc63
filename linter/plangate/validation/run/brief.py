"""What a validator is told: the protocol's prompt, with its journeys and the upstream results."""

from collections.abc import Iterator

from plangate.core.graph import Graph, bits
from plangate.core.model import Node
from plangate.syntax.text import join
from plangate.validation.audit import Audit, Result
from plangate.validation.evidence.bundle_demand import DEMAND
from plangate.validation.platform import Journey, as_platform
from plangate.validation.report import words

_RULES = """\
## Rules

1. Exercise the real system. Use no mocks, no stubs and no canned responses.
2. Keep evidence of every step: a screenshot, a response or a log. An empty file is no evidence.
3. Name each such file step-{NN}-{description}.{ext}.
4. List every file that you create in evidence-inventory.txt.
5. Put what other platforms can confirm in facts.json, such as {"user_count": 3}. State what you
   observed yourself, under the same name as upstream.
6. Write report.md last. Give each journey a verdict, and cite the files that show it.
7. Write to no other platform's evidence directory."""
_VERDICTS = """\
## Verdict Rules

- PASS means that every criterion is met, with evidence.
- CONDITIONAL means that what is wrong is minor and holds nothing up. Describe it.
- FAIL means that a criterion is not met, evidence is lacking, or the system gave an error.

End report.md with this line, keeping one of the three words:

**Overall verdict:** PASS | CONDITIONAL | FAIL"""


def render(node: Node, graph: Graph, before: Audit | None) -> str:
    """`before` has the results of the platform's dependencies. A dry run has none yet."""
    platform = as_platform(node)
    vertex = graph.index[platform.id]
    above = [name for name in graph.ids(bits(graph.upstream[vertex])) if name != platform.id]
    states = [f"{name} is {before.results[name].verdict}" if before else name for name in above]
    upstream = [
        _upstream(before.results[n], before) if before else f"{n} has not run." for n in above
    ]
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
        f"## Evidence Bundle\n\n{DEMAND.strip()}" if platform.bundle else "",
        _VERDICTS,
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _upstream(result: Result, audit: Audit) -> str:
    facts = [f for each in audit.comparisons for f in each.facts if f.platform == result.name]
    lines = [
        f"{result.name} is {result.verdict}, with its evidence in {result.folder.path}/.",
        *[f"- Take care: {result.reason}"] * (result.verdict != "PASS"),
        *(f"- It reported: {summary}" for summary in filter(None, [words.summary(result)])),
        *(f"- It observed {fact.name} = {fact.shown}" for fact in facts[:100]),
    ]
    return "\n".join(lines)


def _journey(journey: Journey) -> Iterator[str]:
    yield f"### {journey.name}"
    yield from filter(None, [journey.description])
    yield from (f"{number}. {step}" for number, step in enumerate(journey.steps, 1))
    yield "Acceptance criteria:"
    yield from (f"- {criterion}" for criterion in journey.criteria)
