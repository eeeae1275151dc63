"""Every table of examples holds, and pins the words that its judgement lists."""

from unittest.mock import patch

import pytest

from tests.prose.judgements import NAMES, examples, judgement


@pytest.mark.parametrize("name", NAMES)
def test_each_example_gets_its_result(name):
    judge = judgement(name).judge
    table = examples(name)
    assert table
    wrong = [
        f"{name}.tsv:{line}: {text!r} gives {judge(text)!r}, not {expected!r}"
        for line, expected, text in table
        if judge(text) != expected
    ]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("name", [name for name in NAMES if hasattr(judgement(name), "WORD_LISTS")])
def test_deleting_any_listed_word_flips_an_example(name):
    judge, module = judgement(name).judge, judgement(name).WORD_LISTS
    results = [(text, text.lower(), judge(text)) for _, _, text in examples(name)]
    lists = {key: words for key, words in vars(module).items() if isinstance(words, frozenset)}
    assert lists
    idle = []
    for key, words in lists.items():
        # A list that holds all of this one was made from it, and loses the word too.
        made_from = {other: lists[other] for other in lists if lists[other] >= words}
        for word in sorted(words):
            with_it = [(text, result) for text, lower, result in results if word in lower]
            shorter = {other: each - {word} for other, each in made_from.items()}
            with patch.multiple(module, **shorter):
                if all(judge(text) == result for text, result in with_it):
                    idle.append(f"{key}: {word}")
    assert not idle, f"give each an example in {name}.tsv, or delete it: {', '.join(idle)}"
