"""Every table of examples holds, and pins the words that its judgement lists."""

import ast
import inspect
import re
from unittest.mock import patch

import pytest

from tests.prose.judgements import NAMES, examples, judgement

# A whole alternative made of plain words, as each of `(?:based\ on|notes?)` is.
ALTERNATIVE = re.compile(
    r"(?:\(\?[a-z]?:|\(\?!|\|)\s*(?P<words>[^\W\d]\w+(?:(?:\\ |[ -])\w+)*)\??(?=\s*[|)])"
)


def having(attribute):
    return [name for name in NAMES if hasattr(judgement(name), attribute)]


def flip_finder(name):
    """Gives a function that tells whether any result has changed since this call."""
    judge = judgement(name).judge
    results = [(text, text.lower(), judge(text)) for _, _, text in examples(name)]

    def flips(word):
        # The examples that hold the word go first, since one of them nearly always flips.
        likely = [result for result in results if word in result[1]]
        return any(judge(text) != before for text, _, before in likely + results)

    return flips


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


@pytest.mark.parametrize("name", having("WORD_LISTS"))
def test_deleting_any_listed_word_flips_an_example(name):
    module, flips = judgement(name).WORD_LISTS, flip_finder(name)
    lists = {key: words for key, words in vars(module).items() if isinstance(words, frozenset)}
    assert lists
    idle = []
    for key, words in lists.items():
        # A list that holds all of this one was made from it, and loses the word too.
        made_from = {other: lists[other] for other in lists if lists[other] >= words}
        for word in sorted(words):
            shorter = {other: each - {word} for other, each in made_from.items()}
            with patch.multiple(module, **shorter):
                if not flips(word):
                    idle.append(f"{key}: {word}")
    assert not idle, f"give each an example in {name}.tsv, or delete it: {', '.join(idle)}"


@pytest.mark.parametrize("name", having("PATTERNS"))
def test_deleting_any_word_of_a_pattern_flips_an_example(name):
    """The module's constants are assigned again, each time with one alternative put out of use."""
    module, flips = judgement(name).PATTERNS, flip_finder(name)
    tree = ast.parse(inspect.getsource(module))
    tree.body = [statement for statement in tree.body if isinstance(statement, ast.Assign)]
    strings = [node for node in ast.walk(tree) if isinstance(getattr(node, "value", None), str)]
    choices = [(node, found) for node in strings for found in ALTERNATIVE.finditer(node.value)]
    assert choices
    idle = []
    for node, found in choices:
        whole, at = node.value, found.start("words")
        node.value = f"{whole[:at]}(?!){whole[at:]}"
        with patch.dict(vars(module)):
            exec(compile(tree, module.__file__, "exec"), vars(module))
            if not flips(found["words"].replace("\\", "").lower()):
                idle.append(f"line {node.lineno}: {found['words']}")
        node.value = whole
    assert not idle, f"give each an example in {name}.tsv, or delete it: {', '.join(idle)}"
