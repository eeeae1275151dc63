"""Spec Kit: one Markdown checklist for each feature."""

import re

from plangate.plan.model import Layout, Node, Plan
from plangate.project.files import Files


def find(files: Files) -> list[str]:
    paths = (f"specs/{name}/tasks.md" for name in files.names("specs"))
    return [path for path in paths if files.exists(path)]


def load(files: Files, path: str) -> list[Plan]:
    ids = list(dict.fromkeys(re.findall(r"(?m)^- \[.\] (T\d+)", files.document(path).text)))
    nodes = [Node(name, path, Layout({}), after=ids[i - 1 : i]) for i, name in enumerate(ids)]
    return [Plan("spec-kit", path, nodes, ())] if nodes else []
