"""A validator that does what its arguments say, in order.

It is started hundreds of times, so it imports a module only where it needs it.
"""

import os
import sys
import time

name, folder = os.environ["PLANGATE_ID"], os.environ["PLANGATE_EVIDENCE_DIR"]


def write(path, text):
    os.makedirs(os.path.dirname(os.path.join(folder, path)), exist_ok=True)
    with open(os.path.join(folder, path), "w") as file:
        file.write(text)


with open("../started", "a") as log:
    log.write(name + "\n")
for act in sys.argv[1:]:
    word, _, value = act.partition("=")
    if word.isupper():
        write("step-01-brief.txt", sys.stdin.read())
        write("evidence-inventory.txt", "step-01-brief.txt\n")
        summary = f"All of {name} was looked at."
        result = f"List users: {word} (step-01-brief.txt)"
        write("report.md", f"{summary}\n\n{result}\n\nVerdict: {word}\n")
    elif word == "users":
        write("facts.json", f'{{"user_count": {value}}}')
    elif word == "write":
        write(value, "written by " + name)
    elif word == "remove":
        os.remove(os.path.join(folder, value))
    elif word == "restore":
        import shutil

        shutil.copytree(value, folder, dirs_exist_ok=True)
    elif word == "echo":
        write("report.md", sys.stdin.read())
    elif word == "meet":  # ends only if the other one runs at the same time
        while value not in open("../started").read().split():  # noqa: SIM115
            time.sleep(0.02)
    elif word == "hang":
        time.sleep(600)
    elif word == "crash":
        import signal

        print("about to crash", flush=True)
        os.kill(os.getpid(), signal.SIGKILL)
    elif word == "exit":
        sys.exit(int(value))
