"""What callers of the finder may choose. examples/paths.tsv has its usual results."""

import pytest

from plangate.prose import paths

TEXT = "See home.png, a.py, user.email, file:///tmp/b.log and https://example.com/c.png"


def test_tokens_have_any_extension():
    found = [TEXT[start:end] for start, end in paths.tokens(TEXT)]
    assert found == ["home.png", "a.py", "user.email", "file:///tmp/b.log"]


def test_the_caller_chooses_the_extensions():
    found = [TEXT[start:end] for start, end in paths.names(TEXT, extensions={"png"})]
    assert found == ["home.png"]


def test_a_known_name_is_passed_over():
    assert paths.names("Edit `a.py`", known=["a.py"]) == []


@pytest.mark.parametrize("word", ["src/", "app/(shop)/[id]", "src/{a,b}.ts", "LICENSE"])
def test_a_word_that_could_be_a_path(word):
    assert paths.is_token(word)


@pytest.mark.parametrize("word", ["", "two words", "run()", "a.py:"])
def test_a_word_that_could_not(word):
    assert not paths.is_token(word)
