"""Fits the weights that judge English criteria, and scores the method in folds by repository.

    pip install -e ".[fit]"
    python -m tests.prose.criteria.fit "$PLANGATE_SHARED/criteria" --score

The fit makes every example of criteria.tsv and criteria_tiers.tsv hold. The training data belongs
to its authors and is not in this repository. The weights name only classes and listed words.

It rewrites weights.tsv. Only totals are printed, so that the rows which were set aside stay unread.
"""

import argparse
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from plangate.prose.criteria import english, features, prefilter, tokens
from plangate.prose.criteria.english import BLOCK_FROM, WARN_FROM
from tests.prose.criteria.labelled import FOLDS, Row, read, score, verdict
from tests.prose.judgements import examples

TABLES = ("criteria", "criteria_tiers")
# How vague each label, and each expected result of an example, says that a text is.
TARGETS = {"testable": 0, "borderline": 0.4, "vague": 1, "pass": 0, "warn": 0.65, "block": 1}
REGULARISATION = 0.3  # scikit-learn's C
SMALLEST_WEIGHT = 0.05
MOST_ROUNDS = 100

Weights = dict[str, float]


class Demand(NamedTuple):
    """What a tier's threshold must give."""

    floor: float
    precision: float
    random_alarms: float  # as a share of the random testable rows


# The rows have too few near misses to show every false block, so the floor keeps a margin.
BLOCKING = Demand(floor=0.9, precision=0.995, random_alarms=0)
WARNING = Demand(floor=-2.0, precision=0.88, random_alarms=0.01)


class Sample(NamedTuple):
    """A text that reaches the weights."""

    row: Row
    features: set[str]
    may_block: bool


def samples(rows: list[Row]) -> list[Sample]:
    found = []
    for row in rows:
        if prefilter.may_be_soft(row.text, prefilter.rough_words(row.text)):
            sentence = tokens.split(row.text)
            if english.is_weighed(sentence):
                found.append(
                    Sample(row, features.of_sentence(sentence), english.may_block(sentence))
                )
    return found


def example_rows() -> list[Row]:
    found = [example for table in TABLES for example in examples(table)]
    return [Row(example.text, example.expected.partition(":")[0]) for example in found]


def regress(data: list[Sample]) -> Weights:
    """Logistic regression. Each text is given as vague and as sound, in its target's shares."""
    vectors = DictVectorizer()
    matrix = vectors.fit_transform([dict.fromkeys(sorted(each.features), 1) for each in data] * 2)
    vague = [TARGETS[each.row.label] for each in data]
    sound = [1 - share for share in vague]
    model = LogisticRegression(C=REGULARISATION, fit_intercept=False, solver="newton-cg", tol=1e-9)
    model.fit(matrix, [1] * len(data) + [0] * len(data), sample_weight=vague + sound)
    pairs = zip(vectors.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    return {feature: weight for feature, weight in pairs if abs(weight) >= SMALLEST_WEIGHT}


def choose_thresholds(rows: list[Row], data: list[Sample]) -> Weights:
    """Choose by the sum that each row gets from weights which never saw its fold."""
    sums = []
    for fold in sorted({row.fold for row in rows}):
        weights = regress([each for each in data if each.row.fold != fold])
        unseen = [each for each in data if each.row.fold == fold]
        sums += [(english.weigh(each.features, weights), each) for each in unseen]
    may_block = [(total, each) for total, each in sums if each.may_block]
    return {
        BLOCK_FROM: lowest_threshold(rows, may_block, BLOCKING),
        WARN_FROM: lowest_threshold(rows, sums, WARNING),
    }


def lowest_threshold(rows: list[Row], sums: list[tuple[float, Sample]], demand: Demand) -> float:
    threshold = demand.floor
    while True:
        got = score(rows, [each.row for total, each in sums if total >= threshold])
        is_quiet = got.random_alarms <= demand.random_alarms * got.random_testable
        if is_quiet and got.precision >= demand.precision:
            return threshold
        threshold = round(threshold + 0.05, 2)


def hold_examples(data: list[Sample], thresholds: Weights) -> Weights:
    """Fit until every example holds. One that fails is added to `data` again, to pull its way."""
    pinned = samples(example_rows())
    for _ in range(MOST_ROUNDS):
        weights = regress(data) | thresholds
        with patch.object(english, "WEIGHTS", weights):
            verdicts = [(each, verdict(each.row.text)) for each in pinned]
        wrong = [(each, got) for each, got in verdicts if got != each.row.label]
        if not wrong:
            return weights
        for each, got in wrong:
            pull = "block" if TARGETS[got] < TARGETS[each.row.label] else "pass"
            data.append(each._replace(row=Row(each.row.text, pull)))
    raise SystemExit("\n".join(f"no weights hold {each.row}" for each, _ in wrong))


@threadpool_limits.wrap(1)
def fit(rows: list[Row]) -> Weights:
    """Return the weights with their thresholds."""
    data = samples(rows + example_rows())
    # Holding the examples moves the weights, so the thresholds are chosen again after it.
    hold_examples(data, choose_thresholds(rows, data))
    return hold_examples(data, choose_thresholds(rows, data))


def cross_validate(rows: list[Row]) -> dict[Row, str]:
    """Return each row's verdict from weights and thresholds that never saw its fold."""
    verdicts = {}
    for fold in FOLDS:
        weights = fit([row for row in rows if row.fold != fold])
        with patch.object(english, "WEIGHTS", weights):
            verdicts |= {row: verdict(row.text) for row in rows if row.fold == fold}
    return verdicts


def as_text(weights: Weights) -> str:
    lines = [f"{weight:.2f}\t{feature}\n" for feature, weight in sorted(weights.items())]
    return "# Written by `python -m tests.prose.criteria.fit`. Do not edit.\n" + "".join(lines)


def print_scores(rows: list[Row]) -> None:
    verdicts = cross_validate(rows)
    for title, part in {
        "labelled.jsonl": [row for row in rows if row.sample != "picked"],
        "both files": rows,
        "set aside": [row for row in rows if row.fold == "set aside"],
    }.items():
        blocked = [row for row in part if verdicts[row] == "block"]
        reported = [row for row in part if verdicts[row] != "pass"]
        print(f"{title}, blocking: {score(part, blocked)}")
        print(f"{title}, both tiers: {score(part, reported)}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.prose.criteria.fit", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds labelled.jsonl and more-labelled.jsonl")
    parser.add_argument("--score", action="store_true", help="also score the method in folds")
    arguments = parser.parse_args()
    rows = read(arguments.folder)
    Path(english.WEIGHTS_FILE).write_text(as_text(fit(rows)), encoding="utf-8", newline="\n")
    if arguments.score:
        print_scores(rows)


if __name__ == "__main__":
    main()
