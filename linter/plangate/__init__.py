"""Checks a plan for coding agents before they run it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plangate.core.model import Stage
    from plangate.engine.report import Report

__version__ = "0.1.0"
__all__ = ["UserError", "check"]

from plangate.diagnostic import UserError


def check(
    path: str | os.PathLike[str] | None = None, *, stage: Stage | None = None, strict: bool = False
) -> Report:
    """The report that `plangate check PATH` prints.

    Raises `UserError` where the command would exit 2: no plan, or a bad configuration.
    """
    from plangate import engine

    return engine.check(None if path is None else os.fspath(path), stage=stage, strict=strict)
