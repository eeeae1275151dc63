"""Running a GSD phase. A plan is done once it has a summary, so that is written last of all."""

import os
import re
from datetime import date

from plangate.core.model import Node, Plan, digest
from plangate.formats.gsd import folders, steps, summaries
from plangate.formats.gsd.frontmatter import FrontMatter
from plangate.formats.gsd.source import PlanFile
from plangate.formats.status_store import StatusStore
from plangate.project.files import Files, bytes_or_nothing, write

_SET_ASIDE = ".plangate/runs/summaries"
# GSD's own workflow has workers edit these.
_TRACKING = ("STATE.md", "ROADMAP.md", "REQUIREMENTS.md")
_PHASE_NOTES = r"(?i)(?:.*-)?(?:context|research|patterns|ui-spec)\.md"


class Store(StatusStore):
    result_is_status = True

    def prepared(self, files: Files, plan: Plan) -> Plan:
        base = re.split(r"/(?:phases|milestones)/", plan.path)[0]
        tracking = [f"{base}/{name}" for name in _TRACKING]
        notes = [name for name in files.names(plan.path) if re.fullmatch(_PHASE_NOTES, name)]
        wanted = [f"{base}/PROJECT.md", *tracking, *(f"{plan.path}/{name}" for name in notes)]
        documents = list(filter(files.exists, wanted))
        nodes = [self._for_run(node, documents) for node in plan.nodes]
        return plan._replace(nodes=nodes, side_files=tracking)

    def write_status(self, node: Node, status: str, report: str = "", summary: str = "") -> bool:
        """Writes or removes the summary. An existing one is copied first: it may be a person's."""
        files = Files(self.root, {})
        if _definition(node, PlanFile(files.text(node.path))) != node.fingerprint():
            return False
        path = self.result_path(node)
        finishing = self._finishing_summary(files, node)
        replaced = files.absolute(f"{_SET_ASIDE}/{path}")  # one that said the work had stopped
        if status == "done" and not finishing:
            if files.exists(path):
                self._copy_aside(path)
                write(replaced, bytes_or_nothing(files.absolute(path)))
            write(files.absolute(path), _summary(files, node, report, summary).encode())
        elif status != "done" and finishing:
            self._copy_aside(finishing)
            if finishing == path and os.path.exists(replaced):
                write(files.absolute(path), bytes_or_nothing(replaced))
                os.unlink(replaced)
            else:
                os.unlink(files.absolute(finishing))
        return True

    def result_path(self, node: Node) -> str:
        return node.source.summary(node)

    def result_help(self, node: Node) -> str:
        return (
            f"Write your summary to {self.result_path(node)}.\n"
            "If you cannot finish, put `status: blocked` in its front matter, and say why below it."
        )

    def result(self, root: str, node: Node) -> tuple[str, str]:
        text = Files(root, {}).text(self.result_path(node))
        stopped = summaries.stopped(text)
        words = text[FrontMatter(text).end :].lstrip("-\r\n")
        return stopped[1].strip().lower() if stopped else "done", words.strip()

    def masked_result(self, masked: str, status: str, summary: str) -> str:
        return masked.replace("\0", "")

    def _for_run(self, node: Node, documents: list[str]) -> Node:
        file = node.source
        assert isinstance(file, PlanFile)
        has_files = any(path not in ("", self.result_path(node)) for path in node.scope)
        return node.replace(
            definition=_definition(node, file),
            description=steps.for_a_worker(file),
            verify=steps.verify(file),
            duty=steps.duty(file, has_files),
            documents=documents,
        )

    def _finishing_summary(self, files: Files, node: Node) -> str:
        """The path of the summary by which the task is done, if it has one."""
        phase = self.plan.path
        names = folders.contents(files, phase)
        plans = dict(folders.ids(names, "PLAN")) or [each.id for each in self.plan.nodes]
        name = summaries.matched(phase, names, plans).get(node.id)
        path = f"{phase}/{name}"
        return path if name and summaries.finishes(files, path) else ""

    def _copy_aside(self, path: str) -> None:
        data = bytes_or_nothing(f"{self.root}/{path}")
        copy = f"{self.root}/{_SET_ASIDE}/{path}.{digest(data.hex())[:8]}"
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        write(copy, data)


def _definition(node: Node, file: PlanFile) -> str:
    return digest([node.id, file.text.split()])


def _summary(files: Files, node: Node, report: str, own: str) -> str:
    """The worker's summary, or else a short one in the shape of GSD's template."""
    if own.strip():
        return own
    front = FrontMatter(files.text(node.path))
    keys = [f"{key}: {front.scalar(key)}" for key in ("phase", "plan") if front.scalar(key)]
    head = ["---", *keys, "status: complete", f"completed: {date.today()}", "---"]
    ending = f"Recorded by plangate: {report or 'done'}."
    return "\n".join([*head, "", f"# {node.id} Summary", "", f"**{node.title}**", "", ending, ""])
