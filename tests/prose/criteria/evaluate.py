"""Score the judge on labelled criteria, and time it.

Usage: python tests/prose/criteria/evaluate.py FOLDER

FOLDER holds labelled.jsonl and unlabelled.jsonl. Only totals are printed, so that running this
never shows a held-out row to whoever is changing the word lists.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from plangate.prose.criteria import judge

# The second and fourth of every five repositories, ranked by their count of vague rows and then by
# name. Never read these repositories' rows, or tune on them.
HELD_OUT = frozenset(
    {
        "48Nauts-Operator/opencode-nanobanana",
        "48Nauts-Operator/ralph-ultra",
        "AgapovOne/swift-html-renderer",
        "AlphaBravoCompany/hauler-ui",
        "Avacaato/loop-orchestration",
        "Avyukth/gastown_ui",
        "Brainwires/thalora-web-browser",
        "Hermann0382/kr-wiggum-stateless-engine",
        "NomadCrew/nomad-crew-backend",
        "Nsidorenco/loomkin",
        "g5becks/dox",
        "luccahuguet/yazelix",
    }
)


class Score(NamedTuple):
    """Counts for one tier. Borderline rows are not scored."""

    caught: int
    vague: int
    false_alarms: int
    random_alarms: int
    random_testable: int

    @property
    def precision(self) -> float:
        return self.caught / max(self.caught + self.false_alarms, 1)

    @property
    def recall(self) -> float:
        return self.caught / self.vague

    @property
    def f1(self) -> float:
        return 2 * self.caught / (self.caught + self.false_alarms + self.vague)

    def __str__(self) -> str:
        return (
            f"precision {self.precision:.2f} ({self.caught}/{self.caught + self.false_alarms}), "
            f"recall {self.recall:.2f} ({self.caught}/{self.vague}), F1 {self.f1:.2f}, "
            f"fires on {self.random_alarms}/{self.random_testable} random testable rows"
        )


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def score(rows: list[dict[str, str]], *, held_out: bool, warnings: bool) -> Score:
    """Score one side of the split, counting only blocks unless `warnings` is set."""
    total, fired = Counter(), Counter()
    for row in rows:
        if (row["repo"] in HELD_OUT) == held_out:
            keys = [row["label"], (row["label"], row["sample"])]
            total.update(keys)
            if (found := judge(row["text"])) and (found.blocks or warnings):
                fired.update(keys)
    random = ("testable", "random")
    return Score(fired["vague"], total["vague"], fired["testable"], fired[random], total[random])


def microseconds_each(texts: list[str]) -> float:
    start = time.process_time()
    for text in texts:
        judge(text)
    return (time.process_time() - start) / len(texts) * 1e6


def main(folder: Path) -> None:
    rows = read(folder / "labelled.jsonl")
    for side, held_out in ("development", False), ("held out", True):
        for tier, warnings in ("blocking", False), ("both tiers", True):
            print(f"{side}, {tier}: {score(rows, held_out=held_out, warnings=warnings)}")
    texts = [row["text"] for row in read(folder / "unlabelled.jsonl")]
    best = min(microseconds_each(texts) for _ in range(20))
    print(f"{best:.1f} µs a criterion over {len(texts):,} criteria, best of 20 passes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
