"""The block reader, beside markdown-it-py."""

import random

import pytest
from markdown_it import MarkdownIt

from plangate.syntax import markdown

PARSER = MarkdownIt("commonmark").enable("table")


def random_list(rng, indent=""):
    lines = []
    marker = rng.choice(["-", "*", "+", "1.", "1)"])
    inside = indent + " " * (len(marker) + 1)
    for _ in range(rng.randint(1, 3)):
        lines.append(f"{indent}{marker} {rng.choice(['', '[ ] ', '[x] '])}words")
        lines += rng.choice([[], [""], ["wrapped"], [f"{inside}more"], ["", f"{inside}more"]])
        if len(indent) < 6 and rng.random() < 0.4:
            lines += random_list(rng, inside)
            lines += rng.choice([[], ["", f"{inside}after"]])
    return lines


def random_block(rng):
    rows = ["| a | b |", "|c\\|d||", "e | `f`"]
    return rng.choice(
        [
            random_list(rng),
            random_list(rng),
            ["#" * rng.randint(1, 4) + " Title"],
            ["Title", rng.choice(["===", "---"])],
            ["A paragraph | with a bar", "and **bold** words"],
            [rng.choice(["* * *", "---", "___"])],
            ["````", "```", "- quoted", "# quoted", "````"],
            ["<!--", "- hidden", "-->"],
            [rng.choice(rows), "|:--|--:|", *rng.choices(rows, k=rng.randint(0, 3))],
        ]
    )


def documents():
    for seed in range(150):
        rng = random.Random(seed)
        end = rng.choice(["\n", "\r\n"])
        text = (end * 2).join(end.join(random_block(rng)) for _ in range(6)) + end
        yield text, markdown.prose(text), PARSER.parse(text)


def number(text, line):
    return text.count("\n", 0, line.start)


def test_items_start_where_commonmark_starts_them():
    for text, lines, tokens in documents():
        expected = [token.map[0] for token in tokens if token.type == "list_item_open"]
        assert [number(text, line) for line in lines if markdown.item(line)] == expected, text


def test_headings_are_those_that_commonmark_finds():
    for text, lines, tokens in documents():
        expected = [(t.map[0], int(t.tag[1])) for t in tokens if t.type == "heading_open"]
        assert [(number(text, line), line.level) for line in lines if line.level] == expected, text


def test_tables_have_the_cells_that_github_gives():
    for text, lines, tokens in documents():
        expected = []
        for at, token in enumerate(tokens):
            if token.type == "table_open":
                expected.append([])
            elif token.type == "tr_open":
                expected[-1].append([])
            elif token.type in ("th_open", "td_open"):
                expected[-1][-1].append(tokens[at + 1].content.replace("|", "\\|"))
        tables = [[table.head, *table.rows] for table in markdown.tables(lines)]
        found = [[row.cells for row in table] for table in tables]
        assert found == expected, text


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("- [x] done", ("[x]", "done")),
        ("\t12) [-] started ", ("[-]", "started")),
        ("- [ ]* 1.2 optional", ("[ ]", "* 1.2 optional")),
        ("• pasted", ("", "pasted")),
        ("* [x](a.md) is a link", ("", "[x](a.md) is a link")),
        ("-", ("", "")),
        ("**bold**", None),
        ("1.2 is a version", None),
        ("- - -", None),
    ],
)
def test_the_parts_of_an_item(line, parts):
    item = markdown.item(markdown.Line(line, 0))
    assert (item and (item.box, item.text)) == parts


def test_a_table_may_follow_another_with_no_gap():
    found = markdown.tables(markdown.prose("|a|\n|-|\n|1|\n|b|\n|-|\n|2|"))
    assert [[row.cells for row in table.rows] for table in found] == [[["1"]], [["2"]]]
