"""Coverage-guided fuzzing with atheris: python -m tests.fuzz.run TARGET FOLDER [libFuzzer options]

The folder keeps the inputs, and any that crash or take more than two seconds.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["plangate"]):
    from tests.fuzz.targets import TARGETS

    def main() -> None:
        name, folder, *options = sys.argv[1:]
        [target] = [each for each in TARGETS if each.__name__ == name]
        Path(folder).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(TARGETS[target]):
            target(seed)  # plangate imports lazily, and only imports made here are instrumented
            Path(folder, f"seed-{number}").write_text(seed)
        defaults = ["-max_total_time=600", "-timeout=2", f"-artifact_prefix={folder}/"]
        arguments = [sys.argv[0], folder, *defaults, *options]
        atheris.Setup(
            arguments, lambda data: target(data.decode(errors="ignore").replace("\0", ""))
        )
        atheris.Fuzz()

    if __name__ == "__main__":
        main()
