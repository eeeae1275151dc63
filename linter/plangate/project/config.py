"""`.plangate/config.toml`, checked against its schema."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from plangate.diagnostic import Location, Place, Unreadable, UserError
from plangate.project.files import Files
from plangate.syntax import schema
from plangate.syntax.values import texts_of

PATH = ".plangate/config.toml"
# A configuration may still name these, to no effect.
_REMOVED_RULES = ("unreported-journey",)


class ConfigError(UserError):
    """A mistake in the configuration. `problem` is the message without its location."""

    def __init__(self, location: Location, problem: str, help: str) -> None:
        super().__init__(f"{location}: {problem}", help)
        self.location = location
        self.problem = problem


class Waiver(NamedTuple):
    number: int  # its position in the file
    rule: str
    reason: str
    tasks: frozenset[str]
    paths: Sequence[str]
    plan: str


class Config(NamedTuple):
    rules: Mapping[str, str]
    max_files: int
    waivers: Sequence[Waiver]
    resources: Mapping[str, Sequence[str]]
    # Tables that one command reads, already valid by the schema.
    run: Mapping[str, Any]
    audit: Mapping[str, Any]


def load(files: Files) -> Config:
    data = _read(files) if files.exists(PATH) else {}
    levels = data.get("rules", {})
    waivers = [_waiver(*numbered) for numbered in enumerate(data.get("waive", ()))]
    return Config(
        rules={name: level for name, level in levels.items() if name not in _REMOVED_RULES},
        max_files=int(data.get("scope", {}).get("max_files", 30)),
        waivers=[waiver for waiver in waivers if waiver.rule not in _REMOVED_RULES],
        resources=data.get("resources", {}),
        run=data.get("run", {}),
        audit=data.get("audit", {}),
    )


def error(files: Files, place: Place, message: str, help: str) -> ConfigError:
    return ConfigError(files.locate(place), message, help)


def _read(files: Files) -> dict[str, Any]:
    from plangate.syntax import toml_text

    try:
        data = toml_text.parse(files.text(PATH))
    except Unreadable as unreadable:
        fault = unreadable.fault(PATH)
        raise error(files, fault.place, fault.message, fault.help) from None
    # A misspelt key explains the missing one, so it is reported first.
    for problem in sorted(schema.problems("config", data), key=lambda found: not found.on_key):
        raise error(files, problem.place(PATH), problem.message, problem.help)
    return data


def _waiver(number: int, table: dict[str, Any]) -> Waiver:
    tasks = frozenset(texts_of(table.get("task")))
    paths = [path.replace("\\", "/") for path in texts_of(table.get("path"))]
    plan = table.get("plan", "").replace("\\", "/").strip("/")
    return Waiver(number, table["rule"], table["reason"], tasks, paths, plan)
