"""The text that a worker or a validator is given, from our template or the user's."""

import re
from collections.abc import Iterable, Mapping

from plangate.diagnostic import Place, Unreadable, UserError
from plangate.project import config
from plangate.project.project import Project
from plangate.syntax.spelling import nearest

WORKER = """\
# Task {{id}}: {{title}}

{{description}}

## Acceptance criteria
{{criteria}}

## Scope
Create, change or delete only these paths. Any other change is reported, and can stop the run.
{{scope}}

## Locked decisions
These are settled. Follow them.
{{decisions}}

## Upstream results
{{upstream}}

## Verification
When you finish, this command is run from the project root and must pass:
{{verify}}

## The last attempt did not succeed
Whatever it changed is still in the files.
{{last_failure}}

## Other workers share this tree
{{git_rule}}

## When you finish
Do this one task, and start no other. Leave the task files alone: the runner keeps their status.
Write {"status": "done", "summary": "what you did"} to {{result_file}}.
If you cannot finish, write "failed" as the status, and say why in the summary.
"""

VALIDATOR = """\
# Validate task {{id}}: {{title}}

Someone else has worked on this task. Find out for yourself whether it is done: run what you can,
and take nothing on trust. Change no file and mend nothing.

## The task
{{description}}

## Acceptance criteria
{{criteria}}

## Scope
{{scope}}

## Locked decisions
{{decisions}}

## What the last attempt changed
{{changed}}

## Other workers share this tree
{{git_rule}}

## Your answer
Give your evidence for each criterion. If one does not hold, or you could not check it, say why and
end with the line `VERDICT: FAIL`. Only if every one holds, end with the line `VERDICT: PASS`.
"""

GIT_RULE = """\
Run no git command that writes: no add, commit, stash, checkout, switch, restore, reset, clean,
merge, rebase or pull. Each can take or destroy another worker's unfinished changes. Reading, as
with status, diff and log, is fine."""

_FIELD = re.compile(r"\{\{ ?(\w+) ?\}\}")
FIELDS = sorted(set(_FIELD.findall(WORKER + VALIDATOR)))


def template(project: Project, key: str, default: str) -> str:
    """The file that a key of `[run]` names, if it names one."""
    if key not in project.config.run:
        return default
    path, files = project.config.run[key].replace("\\", "/"), project.files
    try:
        text = files.text(path).replace("\r\n", "\n")
    except Unreadable as unreadable:
        help = "name a text file, relative to the project root"
        place = Place(config.PATH, ("run", key))
        raise config.error(files, place, f"{path} {unreadable}", help) from None
    for name in _FIELD.findall(text):
        if name not in FIELDS:
            help = f"did you mean {nearest(name, FIELDS)}? The fields are {', '.join(FIELDS)}"
            raise UserError(f"{path}: {{{{{name}}}}} is not a field of a brief", help)
    return text


def render(template: str, fields: Mapping[str, str]) -> str:
    """A paragraph whose fields are all empty is left out. Values are never expanded again."""
    kept = [
        paragraph
        for paragraph in template.split("\n\n")
        if any([fields[name] for name in _FIELD.findall(paragraph)] or [True])
    ]
    return _FIELD.sub(lambda field: fields[field[1]], "\n\n".join(kept))


def bullets(items: Iterable[str]) -> str:
    return "\n".join("- " + item.strip().replace("\n", "\n  ") for item in items)
