"""Recognises package manifests, and proposes the `setup` command that installs from them."""

import os
import re
from collections.abc import Iterable

from plangate.core.resources import PACKAGE_FILES
from plangate.project import config

_OTHER_MANIFESTS = re.compile(r"requirements[\w.-]*\.(?:txt|in)|setup\.(?:py|cfg)")
# By lock file. Cargo and Go fetch what they need by themselves.
_INSTALLERS = {
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "yarn.lock": "yarn install",
    "bun.lock": "bun install",
    "bun.lockb": "bun install",
    "package-lock.json": "npm install",
    "uv.lock": "uv sync --inexact",
    "poetry.lock": "poetry install",
    "pdm.lock": "pdm install",
    "Pipfile.lock": "pipenv install --dev",
    "Gemfile.lock": "bundle install",
    "composer.lock": "composer install",
    "mix.lock": "mix deps.get",
    "pubspec.lock": "dart pub get",
}


def manifests(paths: Iterable[str]) -> list[str]:
    """The paths that are a package manager's manifest or lock file."""
    return [path for path in paths if _is_manifest(path.rpartition("/")[2].lower())]


def _is_manifest(name: str) -> bool:
    return name in PACKAGE_FILES or bool(_OTHER_MANIFESTS.fullmatch(name))


def proposal(*folders: str) -> str:
    """The command for the first lock file in these folders, if there is one."""
    for folder in folders:
        for name, command in _INSTALLERS.items():
            if os.path.isfile(f"{folder}/{name}"):
                return command
    return ""


def advice(command: str) -> str:
    return f'add setup = "{command or "<your install command>"}" under [run] in {config.PATH}'
