"""Real criteria with model-made labels, and how a judge scores on them."""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from plangate.prose.criteria import judge

# Two repositories hold half of the rows, so each is a fold of its own.
FOLDS = ("CRJFisher/ariadne", "MrLesk/Backlog.md", "set aside", "the rest")
# Never read these repositories' rows, or write a word list or an example from them.
SET_ASIDE = frozenset(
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


class Row(NamedTuple):
    text: str
    label: str  # testable, borderline or vague
    sample: str = ""  # `random`, or else it was chosen for looking vague
    fold: str = ""


class Score(NamedTuple):
    """Counts for one tier. Borderline rows are in neither precision nor recall."""

    caught: int
    vague: int
    false_alarms: int
    borderline_alarms: int
    random_alarms: int
    random_testable: int

    @property
    def precision(self) -> float:
        return self.caught / (self.caught + self.false_alarms) if self.false_alarms else 1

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
            f"fires on {self.random_alarms}/{self.random_testable} random testable rows "
            f"and {self.borderline_alarms} borderline rows"
        )


def read(folder: Path) -> list[Row]:
    rows = []
    for name in ("labelled.jsonl", "more-labelled.jsonl"):
        for line in (folder / name).read_bytes().splitlines():
            row = json.loads(line)
            rows.append(Row(row["text"], row["label"], row["sample"], _fold(row["repo"])))
    return rows


def _fold(repository: str) -> str:
    if repository in FOLDS:
        return repository
    return "set aside" if repository in SET_ASIDE else "the rest"


def verdict(text: str) -> str:
    found = judge(text)
    if found is None:
        return "pass"
    return "block" if found.blocks else "warn"


def score(rows: list[Row], fired: list[Row]) -> Score:
    """Score a tier that fired on some of the rows."""
    labels = Counter(row.label for row in fired)
    return Score(
        caught=labels["vague"],
        vague=sum(row.label == "vague" for row in rows),
        false_alarms=labels["testable"],
        borderline_alarms=labels["borderline"],
        random_alarms=_random_testable(fired),
        random_testable=_random_testable(rows),
    )


def _random_testable(rows: list[Row]) -> int:
    return sum(row.label == "testable" and row.sample == "random" for row in rows)
