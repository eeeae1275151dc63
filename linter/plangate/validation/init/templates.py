"""The text of the starter files."""

import json

from plangate.syntax.text import join, printable
from plangate.validation.init.detect import Platform

CONFIG = """\
# plangate's settings. Each is optional, and `plangate schema config` lists them all.

[rules]
# large-scope = "off"            # off, warning or error; `plangate explain` lists the rules

# [[waive]]
# rule = "vague-criterion"
# task = "design"
# reason = "Judged by eye in the design review"

[run]
# worker = ["my-agent", "--headless"]   # runs each task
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
# The exit status is the verdict. For an agent that writes report.md, remove verdict_from.
command: {}
verdict_from: exit-code
timeout: 10m
"""
_BY_HAND = """\
# A person gets the brief. For an agent or a script, write `command: [...]` in place of this.
manual: true
"""


def manifest(platform: Platform) -> str:
    """JSON's quoting is also YAML's."""
    text = f"# Seen: {printable(join(platform.signs, 4))}\n" * bool(platform.signs)
    text += f"platform: {platform.name}\n"
    if platform.depends_on is not None:
        text += f"depends_on: [{', '.join(platform.depends_on)}]\n"
    name, criterion = _JOURNEYS[platform.kind]
    if platform.command:
        text += _BY_COMMAND.format(json.dumps(platform.command, ensure_ascii=False))
        name, criterion = "Run the tests", "The test command exits with status 0"
    else:
        text += _BY_HAND
    return text + f"journeys:\n  - name: {name}\n    acceptance_criteria:\n      - {criterion}\n"
