"""Starter files for a project: a manifest for each platform that it has, and a configuration."""

import json
import os

from plangate import formats
from plangate.engine import discover
from plangate.project import config, repository
from plangate.project.files import write_all
from plangate.project.project import Project
from plangate.runner import setup
from plangate.syntax.text import fold, join, printable
from plangate.validation.init.detect import Detected, detect
from plangate.validation.manifests import MANIFESTS

_CONFIG = """\
# plangate's settings. Each is optional, and `plangate schema config` lists them all.

[rules]
# large-scope = "off"            # off, warning or error; `plangate explain` lists the rules

# [[waive]]
# rule = "vague-criterion"
# task = "design"
# reason = "Judged by eye in the design review"

[run]
# worker = ["my-agent", "--headless"]   # runs each task
# setup = "{}"   # installs dependencies in each workspace
# jobs = 4
# timeout = "30m"
"""
_JOURNEYS = {
    "db": ("Apply the schema", "Applying every migration to an empty database exits with status 0"),
    "api": ("Answer a request", "GET /health returns 200"),
    "web": ("Open the home page", "The page / returns 200 and logs 0 console errors"),
    "ios": ("Launch the app", "The first screen appears within 5 seconds of launch"),
    "android": ("Launch the app", "The first screen appears within 5 seconds of launch"),
    "cli": ("Print the help", "Running it with --help prints the usage and exits with status 0"),
    "design": ("Read the text", "Body text has a contrast ratio of at least 4.5 to 1"),
    "app": ("Start the program", "The program starts and writes 0 errors to its log"),
}
_BY_COMMAND = """\
# The exit status and the test results are the verdict.
# For an agent that writes report.md, remove verdict_from.
command: {}
verdict_from: exit-code
timeout: 10m
"""
_BY_HAND = """\
# A person gets the brief. For an agent or a script, write `command: [...]` in place of this.
manual: true
"""


def start(project: Project) -> tuple[list[Detected], dict[str, bool]]:
    """Writes the starter files. Returns what was detected, and whether each file is new."""
    files, found = project.files, detect(project)
    has_plan = any(formats.find(files))
    taken, texts = _manifests(project), {}
    fallback = [] if has_plan else [Detected("app", "app", [])]
    for platform in found or fallback:
        path = taken.get(platform.name, f"{MANIFESTS}/{platform.name}.yaml")
        texts[path] = _manifest_text(platform)
    texts[config.PATH] = _CONFIG.format(proposed_setup(project) or "make install")
    new = {path: text for path, text in texts.items() if not files.exists(path)}
    for path in new:
        os.makedirs(os.path.dirname(files.absolute(path)), exist_ok=True)
    write_all(
        {files.absolute(p): text.encode(errors="backslashreplace") for p, text in new.items()}
    )
    return found, {path: path in new for path in texts}


def proposed_setup(project: Project) -> str:
    """An install command to suggest. It is never turned on, since it can remove packages."""
    return setup.proposal(project.root, repository.enclosing(project.root) or project.root)


def _manifests(project: Project) -> dict[str, str]:
    """The existing manifests' paths by file stem and by platform, to avoid writing a second."""
    names = project.files.names(MANIFESTS)
    taken = {
        fold(n).rpartition(".")[0]: f"{MANIFESTS}/{n}" for n in names if fold(n).endswith("ml")
    }
    plans = discover.load(project, [MANIFESTS])
    return taken | {fold(node.id): node.path for plan in plans for node in plan.nodes}


def _manifest_text(platform: Detected) -> str:
    text = f"# Seen: {printable(join(platform.signs, 4))}\n" if platform.signs else ""
    text += f"platform: {platform.name}\n"
    if platform.depends_on is not None:
        text += f"depends_on: [{', '.join(platform.depends_on)}]\n"
    name, criterion = _JOURNEYS[platform.kind]
    if platform.command:
        quoted = json.dumps(platform.command, ensure_ascii=False)  # JSON's quoting is also YAML's
        text += _BY_COMMAND.format(quoted)
        name, criterion = "Run the tests", "The test command exits with status 0"
    else:
        text += _BY_HAND
    return text + f"journeys:\n  - name: {name}\n    acceptance_criteria:\n      - {criterion}\n"
