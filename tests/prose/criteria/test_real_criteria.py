"""The weights and the judge, held on real criteria."""

import json
from pathlib import Path

import pytest

from plangate.prose.criteria import english, judge
from tests.prose.criteria import labelled


def test_the_fitting_script_gives_the_shipped_weights(shared):
    pytest.importorskip("sklearn", reason="the `fit` extra is not installed")
    from tests.prose.criteria import fit

    weights = fit.fit(labelled.read(shared / "criteria"))
    assert fit.as_text(weights) == Path(english.WEIGHTS_FILE).read_text(encoding="utf-8")


def test_no_testable_row_is_blocked(shared):
    rows = [row for row in labelled.read(shared / "criteria") if row.label == "testable"]
    assert len(rows) > 2000
    assert sum(labelled.verdict(row.text) == "block" for row in rows) == 0


def test_no_real_task_is_blocked(shared):
    files = shared.glob("corpus/oh-my-link/*/.oh-my-link/tasks/*.json")
    texts = [
        text for file in files for text in json.loads(file.read_bytes())["acceptance_criteria"]
    ]
    assert len(texts) > 700
    assert [text for text in texts if labelled.verdict(text) == "block"] == []


def test_no_italian_or_russian_criterion_is_faulted(shared):
    lines = (shared / "criteria/non-english.jsonl").read_bytes().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    assert texts
    assert [text for text in texts if judge(text)] == []
