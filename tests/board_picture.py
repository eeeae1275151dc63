"""Draws the README's picture of the live board, from a real run with a scripted worker.

python -m tests.board_picture > docs/images/board.svg
"""

import os
import pty
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from io import StringIO
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

COLUMNS = 92
COMMAND = ["plangate", "run", "--plan", "PLAN.md", "--mode", "parallel"]

PLAN = """\
# Login

## Task 1: Add the user table
Files: db.py
Verify: `grep -q users db.py`

## Task 2: Add the form
Files: form.py
Depends on: none

## Task 3: Limit login attempts
Files: limits.py
Depends on: none
Verify: `grep -q attempts limits.py`

## Task 4: Check passwords
Files: passwords.py
Depends on: 1

## Task 5: Show the time left to wait
Files: form.py
Depends on: 2, 3

## Task 6: Keep a session
Files: session.py
Depends on: 2, 4
"""

# Task 3 does not do what its check asks, so the picture has a failure.
WORKER = """\
case $PLANGATE_ID in
1) sleep 2; echo users >db.py; echo "Added the users table" ;;
2) sleep 3; echo "Writing form.py"; sleep 5; echo form >form.py ;;
3) sleep 3; echo unfinished >limits.py; echo "All done" ;;
4) sleep 3; echo "Reading db.py"; sleep 3; echo check >passwords.py ;;
6) echo session >session.py ;;
esac
"""
MOMENT = re.compile(r"Check passwords .* 0:04 ")

# Rich's own template fetches a font from the web.
SVG = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
text {{ font: {char_height}px Menlo, Consolas, "DejaVu Sans Mono", monospace }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}{matrix}</g>
</svg>
"""


def terminal_output(folder: Path) -> str:
    project = folder / "login"
    (project / ".plangate").mkdir(parents=True)
    (project / ".plangate/config.toml").write_text('[run]\nworker = ["sh", "worker.sh"]\n')
    (project / "PLAN.md").write_text(PLAN)
    (project / "worker.sh").write_text(WORKER)
    environment = {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "XDG_STATE_HOME": str(folder / "state"),
        "TERM": "xterm-256color",
        "COLUMNS": str(COLUMNS),
        "LINES": "24",
    }
    screen, terminal = pty.openpty()
    output = b""
    with subprocess.Popen(COMMAND, cwd=project, env=environment, stdin=terminal, stdout=terminal):
        os.close(terminal)
        with suppress(OSError):  # Linux raises an error where macOS gives the end of the file.
            while chunk := os.read(screen, 65536):
                output += chunk
    os.close(screen)
    return output.decode()


def picture(output: str) -> str:
    # The board erases its lines before it draws them again.
    frames = [Text.from_ansi(part.replace("\r", "")) for part in output.split("\x1b[2K")]
    frame = next(frame for frame in frames if MOMENT.search(frame.plain))
    console = Console(record=True, width=COLUMNS, file=StringIO())
    console.print(frame)
    return console.export_svg(title=" ".join(COMMAND), theme=MONOKAI, code_format=SVG)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.stdout.write(picture(terminal_output(Path(folder))))
