"""All that a rule may look at. Each part is worked out once, when first asked for."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from plangate.core import conflicts
from plangate.core.graph import Graph
from plangate.core.lone_files import lone_files
from plangate.core.missing import Missing, missing
from plangate.core.model import Node, Plan, Stage
from plangate.core.resources import Resource, resources
from plangate.core.scopes import Scopes, owners
from plangate.project.project import Project

T = TypeVar("T")


class Context:
    def __init__(self, plan: Plan, project: Project, stage: Stage, base: str | None = None) -> None:
        self.plan = plan
        self.project = project
        self.base = base  # the git revision that an audit compares with
        # The gate stage demands pending tasks, which only some formats promise.
        self.stage = "running" if stage == "gate" and "status" not in plan.states else stage
        self.nodes = plan.nodes
        self.done: set[str] = set()
        if self.stage == "running":
            self.nodes = [node for node in plan.nodes if not self.is_done(node)]
            self.done = {node.id for node in plan.nodes} - {node.id for node in self.nodes}
        self._results: dict[object, Any] = {}

    def is_done(self, node: Node) -> bool:
        """Whether a task counts as done. It then gets no findings, and no task waits for it."""
        return node.status == "done" and self.stage == "running"

    def once(self, work: Callable[["Context"], T]) -> T:
        """The result of `work`, computed once for all the rules that share it."""
        if work not in self._results:
            self._results[work] = work(self)
        result: T = self._results[work]
        return result

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.nodes, self.plan.unread)

    @cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.nodes, self.project, lone_files(self.nodes, self.project.tree))

    @cached_property
    def missing(self) -> list[Missing]:
        return missing(self.scopes, self.project.tree)

    @cached_property
    def resources(self) -> list[Resource]:
        return resources(self.scopes, self.project)

    @cached_property
    def overlapping(self) -> list[int]:
        """For each vertex, the bit set of tasks whose scopes overlap its own, ordered or not."""
        sides = [(owners(each.area.claims), owners(each.claims)) for each in self.scopes.overlaps]
        return conflicts.rivals(self.graph, sides)

    @cached_property
    def exclusions(self) -> list[int]:
        """For each vertex, the bit set of tasks that must never run beside it, even if waived."""
        sides = [(owners(each.claims), owners(each.users)) for each in self.resources]
        sharing = conflicts.rivals(self.graph, sides)
        return [a | b for a, b in zip(self.overlapping, sharing, strict=True)]
