import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import ROOT


@pytest.fixture(scope="session")
def node_modules() -> Path:
    folder = Path(os.environ.get("PLANGATE_NODE_MODULES", ""))
    for name in ("@vscode/vsce", "esbuild", "vscode-languageclient"):
        if not (folder / name).is_dir():
            pytest.skip(f"PLANGATE_NODE_MODULES has no {name}")
    return folder.resolve()


@pytest.fixture(scope="session")
def vsix(node_modules, tmp_path_factory) -> Path:
    """The manual's command, by a Python that has no packages."""
    if not shutil.which("npm"):
        pytest.skip("npm is not on PATH")
    file = tmp_path_factory.mktemp("vsix") / "plangate.vsix"
    build = [sys.executable, "-S", ROOT / "editors/vscode/build.py"]
    offline = os.environ | {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    subprocess.run([*build, file, "--modules", node_modules], env=offline, check=True)
    return file


@pytest.fixture(scope="session")
def unpacked(vsix) -> Path:
    with zipfile.ZipFile(vsix) as archive:
        archive.extractall(vsix.parent)
    return vsix.parent / "extension"
