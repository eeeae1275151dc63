"""The commands that messages tell a person to type next."""

import shlex

from plangate.core.model import Plan
from plangate.engine import discover


class Hints:
    def __init__(self, root: str, plan: Plan) -> None:
        self._options: list[str] = []  # needed to find this plan from the working folder
        if discover.root(None) != root or not plan.format.home:
            self._options = ["--plan", plan.argument(root)]

    def command(self, name: str, task: str = "") -> str:
        words = ["plangate", name, *self._options]
        if name == "run" and task in ("tasks", "platforms"):  # or the id is read as that keyword
            words.append("tasks")
        if task.startswith("-"):
            words.append("--")
        return shlex.join([*words, task] if task else words)
