"""What the fuzz targets share."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from tests.support import FIXTURES, Workspace


def fixture_texts(*patterns: str) -> list[str]:
    files = [file for pattern in patterns for file in FIXTURES.rglob(pattern)]
    return sorted({file.read_text("utf-8") for file in files})


@cache
def scratch(name: str) -> Workspace:
    """A folder that one target writes each of its inputs to."""
    folder = tempfile.mkdtemp(prefix=f"plangate-{name}-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Workspace(Path(folder).resolve())
