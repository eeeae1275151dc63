import random

import pytest
from lsprotocol import types

from plangate.lsp.text import Text
from tests.lsp.client import applied, position

PIECES = ["a", "b", "é", "😀", "😁", "\n", "\r\n", "\r", "\u2028", "\f"]


def texts(seed: int):
    choose = random.Random(seed)
    return ("".join(choose.choices(PIECES, k=choose.randrange(12))) for _ in range(2000))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_edits_give_the_wanted_text(encoding):
    for old, new in zip(texts(1), texts(2), strict=True):
        assert applied(old, Text(old, encoding).edits(new), encoding) == new


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_positions_go_both_ways(encoding):
    for source in texts(3):
        text = Text(source, encoding)
        for at in range(len(source) + 1):
            if not (source[:at].endswith("\r") and source[at:].startswith("\n")):
                assert text.position(at) == position(source, at, encoding)
                assert text.offset(text.position(at)) == at


def test_a_position_past_an_end_means_that_end():
    text = Text("a😀\r\nb", "utf-32")
    assert [text.offset(types.Position(*at)) for at in [(0, 2), (0, 9), (5, 0)]] == [2, 2, 5]


def test_distant_changes_are_separate_edits():
    edits = Text("one\ntwo\nthree\n", "utf-16").edits("ones\ntwo\nthrees\n")
    assert [(edit.range.start.line, edit.new_text) for edit in edits] == [(0, "s"), (2, "s")]
