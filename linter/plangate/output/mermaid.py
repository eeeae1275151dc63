"""A plan as a Mermaid flowchart. Ids are ours, and users' text appears only as coded labels."""

import re
from collections.abc import Collection

from plangate.core.graph import Graph
from plangate.syntax.text import printable

# Mermaid's own defaults: it draws nothing past them.
MAX_EDGES = 500
MAX_CHARACTERS = 50_000
_TITLE = 40


def render(graph: Graph, marked: Collection[str] = ()) -> str:
    """Arrows follow the running order. `marked` nodes get a red border."""
    chart = ["flowchart LR"]
    for vertex, node in enumerate(graph.nodes):
        title = node.title if len(node.title) <= _TITLE else node.title[: _TITLE - 1] + "…"
        text = (
            f"{label(node.id)}<br/>{label(title)}" if title and title != node.id else label(node.id)
        )
        chart.append(f'  n{vertex}["{text}"]' + ":::blocked" * (node.id in marked))
    chart += [
        f"  n{need} --> n{vertex}"
        for vertex in range(len(graph.nodes))
        for need in graph.direct(vertex)
    ]
    if marked:
        chart.append("  classDef blocked stroke:#d33,stroke-width:3px")
    return "\n".join(chart) + "\n"


def fenced(graph: Graph, marked: Collection[str] = ()) -> list[str]:
    """For Markdown: the chart, or a note where Mermaid would refuse it."""
    chart = render(graph, marked) if len(graph.nodes) <= MAX_EDGES else ""
    if not chart or len(chart) > MAX_CHARACTERS or chart.count(" --> ") > MAX_EDGES:
        return ["The graph is too large for Mermaid to draw."]
    return ["```mermaid", chart.rstrip(), "```"]


def label(text: str) -> str:
    # Once decoded, these would still be a line break, a formula, an icon or one of Mermaid's own
    # placeholders. A space of no width parts them.
    text = re.sub(r"\\(?=n)|\$(?=\$)|:(?=fa-)|ﬂ(?=°)|¶(?=ß)", "\\g<0>\u200b", printable(text))
    # Mermaid reads `direction LR` even inside quotes, so that word's space is coded too.
    return re.sub(r"[^\w ,./-]|_|(?<=direction) ", lambda c: f"#{ord(c[0])};", text)
