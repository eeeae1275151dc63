"""Starts real plangate processes cheaply, by forking one that has imported plangate already.

Most of a short run's time goes into starting Python and importing, and the tests make thousands
of runs. The server only imports, so each process begins with no state of another's. It gets
the test's environment, but too late for the variables that Python reads as it starts.
"""

import atexit
import gc
import json
import os
import pkgutil
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import plangate

MAIN = Path(plangate.__file__).with_name("__main__.py")
_TIMEOUT = 120  # seconds
# Their libraries are large, and would make every fork slower.
_NOT_IMPORTED = ("plangate.__main__", "plangate.lsp", "plangate.handoff")


def run(script: Path, *arguments: str, cwd: Path) -> subprocess.CompletedProcess:
    """As `python script arguments` would, with no input. At the timeout, SIGALRM ends it."""
    server = _server(threading.get_ident())
    argv = [str(each) for each in (script, *arguments)]
    with _output_file() as out, _output_file() as err:
        request = [argv, str(cwd), dict(os.environ), out.name, err.name]
        print(json.dumps(request), file=server.stdin, flush=True)
        status = int(server.stdout.readline())
        if status == -signal.SIGALRM:
            raise subprocess.TimeoutExpired(argv, _TIMEOUT, out.read(), err.read())
        return subprocess.CompletedProcess(argv, status, out.read(), err.read())


def _output_file():
    """A diff holds a file's own bytes, which need not be UTF-8."""
    return tempfile.NamedTemporaryFile("r", encoding="utf-8", errors="replace")


@cache
def _server(thread: int) -> subprocess.Popen:
    """Each thread has its own, since a server runs one process at a time."""
    # With -P, the modules beside this file cannot hide others of the same name.
    command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
    server = subprocess.Popen(command, cwd=os.sep, stdin=pipe, stdout=pipe, text=True)
    atexit.register(server.communicate)
    return server


def _serve() -> None:
    for module in pkgutil.walk_packages(plangate.__path__, "plangate."):
        if not module.name.startswith(_NOT_IMPORTED):
            import_module(module.name)
    gc.freeze()  # or each child's collector would touch, and so copy, all of our memory
    for line in sys.stdin:
        child = os.fork()
        if not child:
            _become(*json.loads(line))
            _run_script()
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _become(argv, cwd, environment, out, err) -> None:
    for number, path in enumerate((os.devnull, out, err)):
        with open(path, "ab" if number else "rb") as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    signal.alarm(_TIMEOUT)
    sys.argv = argv


def _run_script() -> NoReturn:
    """Ends as Python would, but frees no module: that would copy the memory too."""
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
        sys.exit(0)
    except SystemExit as ending:
        for thread in threading.enumerate():
            if not thread.daemon and thread is not threading.current_thread():
                thread.join()
        sys.stdout.flush()
        os._exit(ending.code)


if __name__ == "__main__":
    _serve()
