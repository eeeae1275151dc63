"""What holds for any criterion. examples/criteria.tsv has the single results."""

import random
import subprocess
import sys
import unicodedata

import pytest

from plangate.prose.criteria import context_words, judge, prefilter, vague_words
from tests.prose.examples import criteria
from tests.prose.judgements import examples


def verdict(text: str) -> tuple[bool, str] | None:
    """Return whether `text` blocks, and the text with the offending words in brackets."""
    found = judge(text)
    if found is None:
        return None
    start, end = found.start, found.end
    return found.blocks, f"{text[:start]}[{text[start:end]}]{text[end:]}"


def spellings(text: str) -> set[str]:
    """Return `text` composed, decomposed, and typed without accents."""
    decomposed = unicodedata.normalize("NFD", text)
    bare = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return {text, decomposed, bare.replace("đ", "d")}


def test_accents_may_be_composed_decomposed_or_left_out():
    for _, expected, text in examples("criteria"):
        for spelling in spellings(text):
            assert criteria.judge(spelling) in spellings(expected), spelling


@pytest.mark.parametrize(
    "dress",
    [
        "- [ ] {}",
        "- [x] {}",
        "**{}**",
        '"{}"',
        "AC-2: {}",
        "3. {}",
        "\ufeff {}\r\n",
        "{}!",
        "✅ {}",
    ],
)
@pytest.mark.parametrize("case", [str.lower, str.upper, str.title])
@pytest.mark.parametrize("claim", ["works as expected", "funciona bien", "tbd"])
def test_markup_and_letter_case_change_nothing(dress, case, claim):
    assert verdict(dress.format(case(claim))) == (True, dress.format(f"[{case(claim)}]"))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("TBD", "write the check"),
        ("It works", "an action and its result"),
        ("Phase 3 done", "what exists or passes"),
        ("Avatars render correctly", "the expected result"),
        ("Sync is fast", "a number"),
        ("The UI is elegant", "what a reviewer would see"),
    ],
)
def test_the_help_fits_the_fault_and_its_example_passes(text, advice):
    found = judge(text)
    assert advice in found.help
    assert judge(found.help.split('"')[1]) is None


def test_the_prefilter_lets_every_soft_word_and_phrase_through():
    entries = [entry.replace("-", " ") for entry in vague_words.SOFT | vague_words.PLACEHOLDERS]
    assert [
        entry for entry in entries if not prefilter.may_be_soft(prefilter.rough_words(entry))
    ] == []


def test_any_text_gets_a_verdict_that_points_at_something():
    rng = random.Random(7)
    pieces = sorted(
        vague_words.SOFT
        | vague_words.PLACEHOLDERS
        | context_words.PHRASES
        | context_words.DETERMINERS
    )
    pieces += [*"`\"'“”()*,.:;-/\n\0\ud800İ\u0301", "12", "and", "正常", "工作", "funciona"] * 12
    for _ in range(10_000):
        chosen = rng.choices(pieces, k=rng.randint(0, 7))
        text = "".join(piece + rng.choice(["", " ", " "]) for piece in chosen).replace("-", " ", 2)
        if found := judge(text):
            assert 0 <= found.start < found.end <= len(text), text


@pytest.mark.parametrize(
    "text", ["", " \n", "works and " * 100_000], ids=["empty", "blank", "huge"]
)
def test_blank_and_huge_text_is_not_judged(text):
    assert judge(text) is None


def test_a_sound_criterion_loads_no_parser():
    script = (
        "import sys; from plangate.prose.criteria import judge; judge('GET /ping returns 204');"
        "print(*sorted(name.rpartition('.')[2] for name in sys.modules if '.criteria.' in name))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert loaded.split() == ["judgement", "prefilter", "vague_words"]
