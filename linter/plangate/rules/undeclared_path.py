"""A task's text tells it to change a file outside its scope, which a concurrent task also wants.

The scopes look separate, but the worker follows the text. The other task may have the file in its
scope, or name it in its own text. A file that is only cited, as an example to follow or as
something to import, run or read, does not count. Only common English wordings are known, so a case
can be missed.

Add the file to the task's scope, so that the conflict can be ordered, or reword the task.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.rules.mentions import KnownPaths, Mention, in_prose
from plangate.syntax.text import join


def check(context: Context) -> Iterator[Fault]:
    if context.plan.format.scope_is_prose:
        return
    for path, found in context.once(in_prose).items():
        yield from _collision(context, path, found, context.once(KnownPaths).owners(path))


def _collision(
    context: Context, path: str, found: list[Mention], holders: dict[str, None]
) -> Iterator[Fault]:
    graph = context.graph

    def meets(name: str, others: int) -> int:
        return graph.concurrent(graph.index[name], others)

    # Judging a sentence is slow, so it is done only where there is a task to collide with.
    everyone = graph.mask([*holders, *(each.node.id for each in found)])
    concurrent = [each for each in found if meets(each.node.id, everyone)]
    if not concurrent:
        return
    writers, maybe_writers = _read(concurrent)
    wanting = graph.mask([*holders, *writers, *maybe_writers])
    exposed = {name: each for name, each in writers.items() if meets(name, wanting)}
    if exposed:
        mask = graph.mask(exposed)
        others = [
            name for name in holders | maybe_writers if name not in exposed and meets(name, mask)
        ]
        yield _fault(path, list(exposed.values()), others)


def _read(found: list[Mention]) -> tuple[dict[str, Mention], dict[str, None]]:
    """The tasks that are told to change the file, and those that may be."""
    # Most plans never get here, and start sooner without it.
    from plangate.prose.intent import intent

    writers: dict[str, Mention] = {}
    maybe_writers: dict[str, None] = {}
    for mention in found:
        wanted = intent(mention.text, mention.start, mention.end)
        if wanted == "changed":
            writers.setdefault(mention.node.id, mention)
        elif wanted != "cited":
            maybe_writers[mention.node.id] = None
    return writers, maybe_writers


def _fault(path: str, told: list[Mention], others: list[str]) -> Fault:
    writers = [each.node.id for each in told]
    place, *related = [each.place._replace(note=f"named by {each.node.id}") for each in told]
    are, scope = ("is", "its scope") if len(writers) == 1 else ("are", "their scopes")
    message = f"{join(writers)} {are} told to change {path}, outside {scope}"
    if others:
        message += f", while {join(others, 4)} may be changing it"
    node = told[0].node
    help = f"add {path} to {node.source.word('scope')} of {node.id}, or reword the task"
    tasks = writers + others
    return Fault(message, help, place, tasks, related, subject=path, sides=(writers, tasks))
