"""The figures of docs/criteria.md, held on real criteria."""

import json
import os
from pathlib import Path

import pytest

from plangate.prose.criteria import judge
from tests.prose.criteria import evaluate

SHARED = Path(os.environ.get("PLANGATE_SHARED", ""))

pytestmark = pytest.mark.skipif(
    not os.environ.get("PLANGATE_SHARED"), reason="PLANGATE_SHARED does not name the corpus"
)


def held_out_score(*, warnings: bool) -> evaluate.Score:
    rows = evaluate.read(SHARED / "criteria/labelled.jsonl")
    return evaluate.score(rows, held_out=True, warnings=warnings)


def test_the_blocking_tier_on_held_out_repositories():
    score = held_out_score(warnings=False)
    assert score.false_alarms == 0
    assert score.recall >= 0.35


def test_both_tiers_on_held_out_repositories():
    score = held_out_score(warnings=True)
    assert score.f1 >= 0.66
    assert score.random_alarms <= 4


def test_no_real_task_is_blocked():
    files = SHARED.glob("corpus/oh-my-link/*/.oh-my-link/tasks/*.json")
    texts = [
        text for file in files for text in json.loads(file.read_bytes())["acceptance_criteria"]
    ]
    assert len(texts) > 700
    assert [text for text in texts if (found := judge(text)) and found.blocks] == []


def test_no_italian_criterion_is_faulted():
    rows = evaluate.read(SHARED / "criteria/non-english.jsonl")
    texts = [row["text"] for row in rows if row["language"] == "it"]
    assert texts
    assert [text for text in texts if judge(text)] == []
