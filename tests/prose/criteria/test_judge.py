"""What holds for any criterion. examples/criteria.tsv has the single results."""

import random
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from functools import cache

import pytest

from plangate.prose.criteria import context_words, english, judge, prefilter, tokens, vague_words
from tests.prose.examples import criteria, criteria_words
from tests.prose.judgements import examples
from tests.support import ROOT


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
    rough = {entry: prefilter.rough_words(entry) for entry in entries}
    assert [entry for entry in entries if not prefilter.may_be_soft(entry, rough[entry])] == []


@cache
def word_examples() -> list[tuple[str, str, str]]:
    table = examples("criteria_words")
    return [(text, f" {text.lower()} ".replace("-", " "), expected) for _, expected, text in table]


def flips_an_example(word: str) -> bool:
    spaced = word.replace("-", " ")
    return any(
        criteria_words.judge(text) != expected
        for text, searched, expected in word_examples()
        if f" {spaced}" in searched
    )


def test_taking_any_word_out_of_its_class_flips_an_example(monkeypatch):
    idle = []
    for word, name in list(tokens.CLASS_OF.items()):
        is_made_adverb = name in ("subjective", "praise", "unmeasured") and word.endswith("ly")
        if not word.startswith("<") and not is_made_adverb:
            with monkeypatch.context() as patch:
                patch.delitem(tokens.CLASS_OF, word)
                if not flips_an_example(word):
                    idle.append(word)
    assert idle == []


@pytest.mark.parametrize(
    ("module", "name"),
    [
        (vague_words, "REMINDERS"),
        (vague_words, "PLACEHOLDERS"),
        (context_words, "THINGS"),
        (context_words, "NUMBERED"),
        (context_words, "FOREIGN"),
    ],
)
def test_taking_any_word_out_of_another_list_flips_an_example(monkeypatch, module, name):
    listed = getattr(module, name)
    idle = []
    for word in sorted(listed):
        monkeypatch.setattr(module, name, listed - {word})
        if not flips_an_example(word):
            idle.append(word)
    assert idle == []


def test_no_word_has_two_classes():
    lists = [*vague_words.CLASSES.values(), *context_words.CLASSES.values()]
    counts = Counter(word for words in lists for word in words)
    assert [word for word, count in counts.items() if count > 1] == []


def test_the_weights_name_no_word_but_the_soft_ones():
    named = {word for feature in english.WEIGHTS for word in re.findall("'(.*)'", feature)}
    assert named
    assert named <= vague_words.SOFT


def test_any_text_gets_a_verdict_that_points_at_something():
    rng = random.Random(7)
    pieces = sorted({*tokens.CLASS_OF, *vague_words.PLACEHOLDERS})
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


def manual_examples(heading: str, column: int) -> list[str]:
    section = (ROOT / "docs/criteria.md").read_text(encoding="utf-8").split(f"## {heading}")[1]
    rows = re.findall(r"(?m)^\| (.*) \|$", section.split("\n## ")[0])[2:]
    return [row.split(" | ")[column] for row in rows]


@pytest.mark.parametrize(
    ("heading", "column", "tier"),
    [("What blocks", 1, "block"), ("What blocks", 2, "pass"), ("What warns", 0, "warn")],
)
def test_the_examples_of_the_manual_hold(heading, column, tier):
    assert {criteria_words.judge(text) for text in manual_examples(heading, column)} == {tier}
