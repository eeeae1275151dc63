"""The fitted weights add warnings that the rules miss, and nothing else."""

from pathlib import Path

import pytest

from plangate.rules.wording import english, fitted, judge, tokens, weights

EXAMPLES = Path(__file__).with_name("examples.tsv").read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Overall quality is higher", "Overall quality is higher"),
        ("- [ ] **Functionality is fully preserved.**", "Functionality is fully preserved"),
        ("OVERALL QUALITY IS HIGHER", "OVERALL QUALITY IS HIGHER"),
        ("Overall experience is richer than before", "richer"),
    ],
)
def test_abstract_words_warn_where_the_rules_are_silent(text, words):
    assert english.judge(text) is None
    found = judge(text)
    assert (found.blocks, text[found.start : found.end]) == (False, words)


@pytest.mark.parametrize(
    "text",
    [
        "Performance tab lists slow queries",
        "Overall progress is shown in the header",
        "Performance overhead is under 5%",
        "Overall `quality` is higher",
        "Performance generale migliorata",
        "Overall performance verbeterd",
        "性能 performance improvement",
    ],
)
def test_abstract_words_are_harmless_beside_a_check_or_in_another_language(text):
    assert judge(text) is None


def test_the_table_of_features_matches_the_code():
    texts = [line.split("\t")[1] for line in EXAMPLES]
    used = {name.encode() for text in texts for name in fitted.features(tokens.split(text).words)}
    assert used <= weights.table("features").keys()
