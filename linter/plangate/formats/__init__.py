"""The table of formats. Discovery, the hooks, the editor, `fix` and `run` all read it."""

from collections.abc import Iterator

from plangate.core.model import Format
from plangate.diagnostic import UserError
from plangate.project.files import Files

MAX_NODES = 20_000

OH_MY_LINK = Format(
    kind="oh-my-link",
    title="Oh-My-Link",
    module="plangate.formats.ohmylink",
    markers=(".oh-my-link/tasks",),
    endings=(".json", ".md"),
    states=("scope", "tree", "criteria", "risk", "decisions", "status", "size"),
    schema="task",
    home=".oh-my-link",
    reports=".oh-my-link/plans",
    empty_help="write each as <link_id>.json, directly in it",
    can_order=True,
    status_module="plangate.formats.ohmylink.status",
)
PLATFORMS = Format(
    kind="platforms",
    title="platform manifests",
    module="plangate.validation.manifests",
    markers=(".plangate/platforms",),
    endings=(".yaml", ".yml"),
    states=("criteria", "evidence"),
    noun="platform",
    schema="platform",
    home=".plangate",
)
GSD = Format(
    kind="gsd",
    title="GSD",
    module="plangate.formats.gsd",
    markers=(".planning",),
    endings=(".md",),
    states=("scope", "criteria", "waves"),
    can_order=True,
    status_module="plangate.formats.gsd.status",
)
SPEC_KIT = Format(
    kind="spec-kit",
    title="Spec Kit",
    module="plangate.formats.speckit",
    markers=("specs", ".specify"),
    endings=(".md",),
    states=("scope",),
    can_order=True,
    scope_is_prose=True,
    status_module="plangate.formats.speckit.status",
)
TASK_MASTER = Format(
    kind="task-master",
    title="Task Master",
    module="plangate.formats.taskmaster",
    markers=(".taskmaster/tasks", "tasks/tasks.json"),
    endings=(".json",),
    states=("criteria",),
    criteria_can_block=False,  # `testStrategy` is a paragraph of advice, not a list of checks
    status_module="plangate.formats.taskmaster.status",
)
FORMATS = (OH_MY_LINK, PLATFORMS, GSD, SPEC_KIT, TASK_MASTER)


def find(files: Files) -> Iterator[tuple[str, Format]]:
    """The path of each plan in a project, with its format."""
    for format in FORMATS:
        for path in format.find(files):
            yield path, format


def markers() -> list[str]:
    return [marker for format in FORMATS for marker in format.markers]


def may_read(path: str) -> bool:
    """Whether a file could belong to a plan, going by its absolute path alone."""
    path = path.lower().replace("\\", "/")
    if path.endswith("/tasks.md"):  # a Spec Kit feature may be in any folder
        return True
    return any(
        f"/{marker.lower().partition('/')[0]}/" in f"{path}/"
        for format in FORMATS
        if path.endswith(format.endings)
        for marker in format.markers
    )


def limit(path: str, nodes: int) -> None:
    """Loaders call this before they read that many."""
    if nodes > MAX_NODES:
        raise UserError(f"{path} has more than {MAX_NODES:,} tasks", "split the plan")
