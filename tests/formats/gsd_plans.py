"""Writes GSD plans for tests, and runs GSD's own tool on them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.support import Workspace

PHASE = ".planning/phases/03-search"
TOOLS = {
    "get-shit-done-cc": "get-shit-done-cc/get-shit-done/bin/gsd-tools.cjs",
    "@opengsd/gsd-core": "@opengsd/gsd-core/gsd-core/bin/gsd-tools.cjs",
}


def plan(project: Workspace, name: str, wave=1, needs="[]", files=None, more="", body="", at=PHASE):
    """`needs` is the text after `depends_on:`. None leaves it, or the wave, out."""
    lines = [f"wave: {wave}"] * (wave is not None)
    if needs is not None:
        lines.append("depends_on:" + " " * (needs[:1] not in ("", "\n")) + needs)
    lines += ["files_modified:", *(f"  - {path}" for path in files or [f"src/{name}.py"])]
    text = "\n".join(["---", *lines, *more.splitlines(), "---", "", body])
    return project.write(f"{at}/{name}-PLAN.md", text + "<objective>Search.</objective>\n")


def task(name: str, files: str, kind: str = "auto") -> str:
    return f'<task type="{kind}">\n  <name>{name}</name>\n  <files>{files}</files>\n</task>\n'


def marked(project: Workspace, finding) -> str:
    """The text that a finding points at, on its first line."""
    at = finding.location
    return project.read(at.path).splitlines()[at.line - 1][at.column - 1 : at.end_column - 1]


def installed(path: str) -> list[str] | None:
    """The command for a script in the folder that PLANGATE_NODE_MODULES names."""
    script = Path(os.environ.get("PLANGATE_NODE_MODULES", "node_modules"), path).absolute()
    return ["node", str(script)] if script.exists() and shutil.which("node") else None


def index(command: list[str], project: Workspace) -> dict:
    arguments = [*command, "phase-plan-index", "03"]
    return json.loads(subprocess.check_output(arguments, cwd=project.root, timeout=120))
