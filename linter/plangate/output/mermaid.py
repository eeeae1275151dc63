"""A plan as a Mermaid flowchart. Users' text appears only in labels, and is escaped there."""

import re
from collections.abc import Collection

from plangate.core.graph import Graph
from plangate.syntax.text import printable, shortened

# Mermaid's own defaults: it draws nothing past them.
MAX_EDGES = 500
MAX_CHARACTERS = 50_000
_TITLE = 40


def render(graph: Graph, marked: Collection[str] = ()) -> str:
    """The chart, with arrows in running order. `marked` nodes get a red border."""
    chart = ["flowchart LR"]
    for vertex, node in enumerate(graph.nodes):
        title = shortened(node.title, _TITLE)
        text = label(node.id)
        if title and title != node.id:
            text += f"<br/>{label(title)}"
        style = ":::blocked" if node.id in marked else ""
        chart.append(f'  n{vertex}["{text}"]{style}')
    for sides in graph.arrows():
        needs, waiting = (" & ".join(f"n{vertex}" for vertex in side) for side in sides)
        chart.append(f"  {needs} --> {waiting}")
    if marked:
        chart.append("  classDef blocked stroke:#d33,stroke-width:3px")
    return "\n".join(chart) + "\n"


def fenced(graph: Graph, marked: Collection[str] = ()) -> list[str]:
    """For Markdown: the chart, or a note where Mermaid would refuse it."""
    edges = sum(len(needs) * len(waiting) for needs, waiting in graph.arrows())
    chart = render(graph, marked) if max(len(graph.nodes), edges) <= MAX_EDGES else ""
    if not chart or len(chart) > MAX_CHARACTERS:
        return ["The graph is too large for Mermaid to draw."]
    return ["```mermaid", chart.rstrip(), "```"]


def label(text: str) -> str:
    # Once decoded, these would still be a line break, a formula, an icon or one of Mermaid's own
    # placeholders. A zero-width space breaks them up.
    text = re.sub(r"\\(?=n)|\$(?=\$)|:(?=fa-)|ﬂ(?=°)|¶(?=ß)", "\\g<0>\u200b", printable(text))
    # Mermaid reads `direction LR` even inside quotes, so that word's space is coded too.
    return re.sub(r"[^\w ,./-]|_|(?<=direction) ", lambda c: f"#{ord(c[0])};", text)
