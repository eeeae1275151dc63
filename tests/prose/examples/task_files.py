"""The files that a task writes, in an empty project: `?` follows a guess, and `-` means none."""

from plangate.formats.speckit.paths import REFERENCES
from plangate.prose import task_files
from tests.prose import corpus

real = corpus.passages


def judge(text: str) -> str:
    files = [
        file if "/" in file.text else task_files.placed(text, file, is_at_root=False)
        for file in task_files.written(text, REFERENCES)
    ]
    names = [file.text if file.sure else f"{file.text}?" for file in files if file]
    return ", ".join(names) or ("same" if task_files.same_file(text) else "-")
