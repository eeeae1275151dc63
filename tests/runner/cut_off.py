"""plangate, cut off just before one of its writes: `cut_off.py kill|full NUMBER ARGUMENT...`.

Writes are the journal's records, and renames and removals in the checkout. They count once
`$OUT/armed` exists. With `full`, that write and every later one fails as on a full disk.
"""

import errno
import os
import signal
import sys

from plangate.cli import main

fault, number, *arguments = sys.argv[1:]
writes_left = int(number)
checkout = os.getcwd()


def is_write(event: str, details: tuple) -> bool:
    if event == "open":
        return str(details[0]).endswith("journal.jsonl") and bool(details[2] & os.O_APPEND)
    if event not in ("os.rename", "os.remove"):
        return False
    path = str(details[1] if event == "os.rename" else details[0])
    return path.startswith(f"{checkout}/") and "/.plangate/" not in path


def cut_off(event: str, details: tuple) -> None:
    global writes_left
    if not is_write(event, details) or not os.path.exists(f"{os.environ['OUT']}/armed"):
        return
    writes_left -= 1
    if writes_left < 0:
        os.close(os.open(f"{os.environ['OUT']}/cut", os.O_CREAT))
        if fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if event != "os.remove":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


sys.addaudithook(cut_off)
sys.exit(main(arguments))
