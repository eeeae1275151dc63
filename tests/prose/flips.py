"""Shows which results the working tree flips against a revision, and exits with 1 if any.

It judges the tables of examples and, where PLANGATE_SHARED is set, the real data.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.prose.judgements import NAMES, examples, judgement

ROOT = Path(__file__).parents[2]


def unpack(revision: str, folder: Path) -> None:
    """The revision's source and judgements. A judgement that it lacks is today's."""
    archive = subprocess.run(
        ["git", "archive", revision, "linter", "tests"], cwd=ROOT, stdout=subprocess.PIPE
    )
    if archive.returncode:
        sys.exit(2)
    shutil.copytree(ROOT / "tests/prose", folder / "tests/prose")
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)


def texts_of(name: str) -> list[str]:
    texts = [example.text for example in examples(name)]
    module = judgement(name)
    if os.environ.get("PLANGATE_SHARED") and hasattr(module, "real"):
        texts += module.real(Path(os.environ["PLANGATE_SHARED"]))
    return list(dict.fromkeys(texts))


def show_flips(name: str, old_tree: Path) -> bool:
    """Whether the two trees agree."""
    texts = texts_of(name)
    old = subprocess.run(
        [sys.executable, "-m", "tests.prose.judgements", name],
        cwd=old_tree,
        env=os.environ | {"PYTHONPATH": str(old_tree / "linter")},
        input=json.dumps(texts),
        capture_output=True,
        text=True,
    )
    if old.returncode:
        print(f"{name}: not compared, since the revision fails: {old.stderr.splitlines()[-1]}")
        return False
    judge = judgement(name).judge
    results = zip(texts, json.loads(old.stdout), map(judge, texts), strict=True)
    flips = [(text, before, after) for text, before, after in results if before != after]
    print(f"{name}: {len(flips)} of {len(texts)} flipped")
    for text, before, after in flips:
        print(f"  {before!r} -> {after!r}: {text!r}")
    return not flips


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.prose.flips", description=__doc__)
    parser.add_argument("revision", nargs="?", default="HEAD")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES, help="these judgements")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        unpack(arguments.revision, Path(folder))
        agreed = [show_flips(name, Path(folder)) for name in arguments.only]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
