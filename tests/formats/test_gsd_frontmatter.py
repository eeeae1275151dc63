"""The line reader gives what a YAML parser gives, and survives what a parser would refuse."""

import re
from random import Random

import pytest
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from plangate.engine import fix
from plangate.formats.gsd.frontmatter import FrontMatter, value
from tests.formats.gsd_plans import PHASE, plan, task


def parsed(front: FrontMatter):
    """With every scalar as text."""
    return YAML(typ="base").load(front.text[front.start : front.end] + "\n")


def listed(data) -> list:
    items = data if isinstance(data, list) else [data] if data else []
    return [" ".join(item.split()) if isinstance(item, str) else item for item in items]


@pytest.mark.parametrize(
    "written",
    [
        "",
        " []",
        " [ ]  # none",
        " 03-01",
        ' "03-01"  # why',
        " [01, 22.10, 'it''s', \"a, b\",]",
        ' ["a#b", c#d] # [e]',
        ' [\n  "a",  # first\n  b\n]',
        "\n  [a, b]",
        "\n- a\n- b",
        "\n  # a note\n  - a # why\n\n  # - no\n  -   'b'",
        '\n  - "say \\"hi\\""\n  - app/[id]/page.tsx',
        "\n  - one that\n    goes on\n  - >-\n    folded #1\n    text\n  - last",
    ],
)
def test_lists_agree_with_yaml(written):
    front = FrontMatter(f"---\nwave: 1\ndepends_on:{written}\nnext: x\n---\n")
    assert front.values("depends_on") == listed(parsed(front)["depends_on"])


def test_paths_that_yaml_would_break_up_stay_whole():
    front = FrontMatter('---\nkey: [app/[id]/[[...p]].tsx, src/{a,b}.ts, "src\\new.ts"]\n---\n')
    assert front.values("key") == ["app/[id]/[[...p]].tsx", "src/{a,b}.ts", "src\\new.ts"]


def test_the_quick_readings_equal_the_full_one():
    random = Random(8)
    pieces = ["\n  - ", "\r\n- ", " - ", '"a"', '"', "b", "null", ", ", " [", "]", " ", "\n", "#"]
    for _ in range(3000):
        written = "".join(random.choices(pieces, k=random.randint(0, 6)))
        front = FrontMatter(f"---\ndepends_on:{written}\n---\n")
        slow = [value(front.text[start:end]) for start, end in front.spans("depends_on")]
        assert front.values("depends_on") == slow, written


def leaves(data) -> list:
    if isinstance(data, list):
        return [leaf for item in data for leaf in leaves(item)]
    return [data] if data else []


def test_any_front_matter_is_read_as_yaml_reads_it_or_has_a_problem():
    random = Random(8)
    keys = ["depends_on:"] * 6 + ['"depends_on":', "'depends_on' :", "? depends_on\n:"]
    pieces = [
        *["\n  - ", "\n  - ", "\n- ", "\n  ", "\n", " ", " [", "]", ", ", " # c\n", "\r\n  - "],
        *["a1", "b2", '"c3"', "'d4'", '"', "*x", "&y ", "!!str ", " |\n  ", " >-\n    ", "- "],
        *["\ndepends_on: [e5]", "\n=======", "\nwave: 2"],
    ]
    compared = 0
    for _ in range(2500):
        written = "".join(random.choices(pieces, k=random.randint(1, 5)))
        front = FrontMatter(f"---\nx: &x [f6]\n{random.choice(keys)} {written}\n---\n")
        ours = " ".join(front.values("depends_on"))
        try:
            theirs = " ".join(map(str, leaves(parsed(front)["depends_on"])))
        except YAMLError:
            # What is no YAML may still be read, if no name in it is lost.
            theirs = written.partition("\nwave")[0]
        else:
            compared += 1
            assert not front.problem, front.text
        names = [re.findall(r"[a-f]\d", text) for text in (ours, theirs)]
        assert front.problem or names[0] == names[1], front.text
    assert compared > 500


def test_real_plans_agree_with_yaml(shared):
    compared = 0
    for file in shared.glob("corpus/gsd/*/.planning/**/*PLAN.md"):
        front = FrontMatter(file.read_bytes().decode())
        if not (front.start and front.closed):
            continue
        try:
            data = parsed(front)
        except YAMLError:
            assert front.broken(), file
            continue
        assert not front.broken(), file
        assert front.is_editable, file
        if isinstance(data.get("must_haves"), dict):
            data["truths"] = data["must_haves"].get("truths")
        assert front.scalar("wave") == data.get("wave", ""), file
        for key in ("depends_on", "files_modified", "truths"):
            ours = front.values(key)
            assert ours == [value(item["item"]) for item in front.items(key)], file
            # To YAML, a sentence with a colon in it is a mapping.
            pairs = zip(listed(ours), listed(data.get(key)), strict=True)
            assert all(a == b or isinstance(b, dict) for a, b in pairs), (file, key)
        compared += bool(data)
    assert compared > 300


def test_damaged_plans_never_crash_a_check_or_a_fix(project):
    random = Random(8)
    more = 'must_haves:\n  truths:\n    - "It works correctly"'
    plan(project, "03-01", files=["a.py"])
    sound = [
        plan(project, "03-02", 1, needs, ["a.py"], more, task("Add", "b.py")).read_text()
        for needs in ('["03-02", 7]', "\n  - 03-02\n  - 02-01", "[1]", "03-02", None)
    ]
    for _ in range(400):
        text = random.choice(sound)
        for _ in range(random.randint(1, 3)):
            at = random.randrange(min(len(text), 130))
            piece = random.choice([*"\"'[]{}#:,-\n\r\t ²", "", "\n---"])
            text = text[:at] + piece + text[at + random.randrange(6) :]
        project.write(f"{PHASE}/03-02-PLAN.md", text)
        mended = fix.mend(project.check())
        assert mended.before.to_dict()["plans"]
        assert not any(each.fixable for each in mended.after.findings), text
