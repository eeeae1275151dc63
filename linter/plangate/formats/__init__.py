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
KIRO = Format(
    kind="kiro",
    title="Kiro",
    module="plangate.formats.markdown:KIRO",
    markers=(".kiro/specs",),
    endings=(".md",),
    states=("scope",),
    can_order=True,
    scope_is_prose=True,
    status_module="plangate.formats.markdown.store",
)
MARKDOWN = Format(
    kind="markdown",
    title="Markdown",
    module="plangate.formats.markdown:PLAIN",
    markers=("docs/plans",),
    endings=(".md",),
    states=("scope", "criteria"),
    can_order=True,
    can_say_no_dependency=True,
    keeps_progress=False,
    status_module="plangate.formats.markdown.store",
)
COMPOUND = MARKDOWN._replace(
    kind="compound-engineering",
    title="compound-engineering",
    module="plangate.formats.markdown:COMPOUND",
    criteria_can_block=False,
    conflicts_can_block=False,
)
SUPERPOWERS = MARKDOWN._replace(
    kind="superpowers",
    title="superpowers",
    module="plangate.formats.markdown:SUPERPOWERS",
    markers=("docs/superpowers/plans", "docs/plans"),
    states=("scope",),
    conflicts_can_block=False,
)
FORMATS = (OH_MY_LINK, PLATFORMS, GSD, SPEC_KIT, TASK_MASTER, KIRO, COMPOUND, SUPERPOWERS, MARKDOWN)
TASK_FORM = (
    'start each task with a heading such as "## Task 1: Add the form". Below it you may write '
    '"Files: src/form.py", "Depends on: 2, 3", "Acceptance criteria: ..." and "Verify: `pytest`"'
)


def find(files: Files) -> Iterator[tuple[str, Format]]:
    """The path of each plan in a project, with its format."""
    for format in FORMATS:
        for path in format.find(files):
            yield path, format


def of_named(files: Files, path: str) -> Format | None:
    """The format of a file that `find` does not look at. None unless it is Markdown with tasks."""
    if not path.lower().endswith(MARKDOWN.endings) or not files.exists(path):
        return None
    from plangate.formats import markdown

    return markdown.format_of_named(files, path)


def markers() -> list[str]:
    return list(dict.fromkeys(marker for format in FORMATS for marker in format.markers))


def is_in_folder_of(format: Format, path: str) -> bool:
    """Whether a path is in one of a format's marker folders, or in the hidden folder above one."""
    homes = (m.partition("/")[0] if m.startswith(".") else m for m in format.markers)
    return any(f"/{home.lower()}/" in f"/{path.lower()}/" for home in homes)


def is_called_a_plan(path: str) -> bool:
    """Whether a file has a name such as PLAN.md or login-plan.md."""
    return path.lower().endswith("plan.md")


def may_read(path: str) -> bool:
    """Whether a file could belong to a plan, going by its absolute path alone."""
    path = path.lower().replace("\\", "/")
    if path.endswith("/tasks.md") or is_called_a_plan(path):  # these may be in any folder
        return True
    return any(path.endswith(each.endings) and is_in_folder_of(each, path) for each in FORMATS)


def limit(path: str, nodes: int) -> None:
    """Refuses a plan with too many tasks. Loaders call it before they read them."""
    if nodes > MAX_NODES:
        raise UserError(f"{path} has more than {MAX_NODES:,} tasks", "split the plan")
