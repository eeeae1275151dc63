"""Packages the extension as a .vsix. It needs Python and npm, but no installed plangate."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
sys.path.insert(0, str(ROOT / "linter"))

from plangate import __version__, formats  # noqa: E402
from plangate.project import config  # noqa: E402

# The `node_modules/@scope/name` of a file's path. Of nested ones, the innermost.
PACKAGE = r"(?:.*/)?node_modules/(?:@[^/]+/)?[^/]+"
NOTICE = r"(?i)licen[cs]e|copying|notice|thirdpartynotices"


def stage(folder: Path) -> None:
    """The extension's own files, and all that it takes from plangate."""
    for name in ("extension.js", "plans.js", "program.js", "README.md", ".vscodeignore"):
        shutil.copy(HERE / name, folder)
    shutil.copytree(ROOT / "schemas", folder / "schemas")
    manifest = json.loads((HERE / "package.json").read_text(encoding="utf-8"))
    (folder / "package.json").write_text(json.dumps(manifest | {"version": __version__}))
    kinds = [{"markers": each.markers, "endings": each.endings} for each in formats.FORMATS]
    kinds.append({"markers": [config.PATH], "endings": [Path(config.PATH).suffix]})
    (folder / "formats.json").write_text(json.dumps(kinds))


def notices(folder: Path) -> str:
    """The licence of each package that esbuild put in the bundle."""
    inputs = json.loads((folder / "meta.json").read_text(encoding="utf-8"))["inputs"]
    matches = (re.match(PACKAGE, path) for path in inputs)
    sections = []
    for package in sorted({folder / match[0] for match in matches if match}):
        manifest = json.loads((package / "package.json").read_text(encoding="utf-8"))
        files = [file for file in sorted(package.iterdir()) if re.match(NOTICE, file.name)]
        if not files:
            sys.exit(f"error: {manifest['name']} is in the bundle, but has no licence file")
        texts = [file.read_text(encoding="utf-8").strip() for file in files]
        sections.append("\n\n".join([f"== {manifest['name']} {manifest['version']} ==", *texts]))
    return "\n\n".join(["bundle.js contains these packages.", *sections]) + "\n"


def build(output: Path, modules: Path | None) -> None:
    npm = shutil.which("npm") or sys.exit("error: npm is not on PATH; it comes with Node.js")
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        stage(Path(folder))
        if modules:
            Path(folder, "node_modules").symlink_to(modules.resolve())
        else:
            install = [npm, "install", "--include=dev", "--ignore-scripts", "--no-audit"]
            subprocess.run(install, cwd=folder, check=True)
        subprocess.run([npm, "run", "--silent", "bundle"], cwd=folder, check=True)
        Path(folder, "ThirdPartyNotices.txt").write_text(notices(Path(folder)), encoding="utf-8")
        subprocess.run([npm, "run", "--silent", "package"], cwd=folder, check=True)
        shutil.copy(Path(folder, "plangate.vsix"), output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=ROOT / "dist/plangate.vsix")
    parser.add_argument("--modules", type=Path, help="a node_modules to use, with no download")
    options = parser.parse_args()
    try:
        build(options.output, options.modules)
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: npm {error.cmd[1]} failed")
    print(f"Wrote {options.output}")
