"""`fix` on GSD: right edges, spellings and waves, with every other byte kept."""

import re
from random import Random

import pytest

from plangate.engine import fix
from tests.formats.gsd_plans import PHASE, TOOLS, index, installed, plan, task


def mend(project) -> None:
    fix.write(fix.mend(project.check()))
    assert fix.mend(project.check()).texts == {}


def declared(project) -> dict[str, tuple[int, list[str]]]:
    return {n.id: (n.wave, list(n.depends_on)) for n in project.check().plans[0].plan.nodes}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, '["03-01"]'),
        ("", '["03-01"]'),
        ("null", '["03-01"]'),
        ("[]  # nothing yet", '["03-01"]  # nothing yet'),
        ("[02-01]", "[02-01, 03-01]"),
        ("['02-01',]", "['02-01', '03-01',]"),
        ("02-01 # index", "[02-01, 03-01] # index"),
        ('[\n  "02-01"  # index\n]', '[\n  "02-01", "03-01"  # index\n]'),
        ("\n  - 02-01  # index", "\n  - 02-01  # index\n  - 03-01"),
        ('\n- "02-01"', '\n- "02-01"\n- "03-01"'),
        ("[1]", "[03-01]"),
        ("['01', 03-01]", "['03-01']"),
        ("\n  - '03-01-PLAN.md' # parser", "\n  - '03-01' # parser"),
        ("[03-02, 03-01]", "[03-01]"),
        ("\n  - 03-02", '["03-01"]'),
        ("\n  - 03-02\n  - 03-01", "\n  - 03-01"),
    ],
)
def test_only_the_edge_and_the_wave_change(project, before, after, newline):
    def saved(wave, needs) -> bytes:
        file = plan(project, "03-02", wave, needs, ["./a.py"], 'note: "é\\t"  ')
        file.write_bytes(file.read_text().replace("\n", newline).encode("utf-8-sig"))
        return file.read_bytes()

    first = plan(project, "03-01", files=["a.py"])
    untouched, wanted = first.read_bytes(), saved('"2" # second', after)
    saved('"1" # second', before)
    mend(project)
    assert (project.root / PHASE / "03-02-PLAN.md").read_bytes() == wanted
    assert first.read_bytes() == untouched
    assert project.rules() == []


def test_a_plan_with_no_front_matter_gets_some(project):
    body = task("Add it", "a.py")
    for name in ("01", "02"):
        project.write(f"{PHASE}/{name}-PLAN.md", body)
    mend(project)
    assert project.read(f"{PHASE}/02-PLAN.md") == f'---\ndepends_on: ["01"]\n---\n{body}'


def test_one_fix_moves_a_whole_chain(project):
    plan(project, "03-1", 1)
    for number in range(2, 151):
        plan(project, f"03-{number}", number - 1, f'["03-{number - 1}"]')
    (finding,) = [each for each in project.check().findings if each.rule == "wave-mismatch"]
    assert len(finding.fault.fix.edits) == 149
    mend(project)
    assert [wave for wave, _ in declared(project).values()] == list(range(1, 151))


def test_a_new_edge_follows_the_declared_waves(project):
    plan(project, "03-01", 2, files=["a.py"])
    plan(project, "03-02", 1, files=["a.py"])
    assert project.check().findings[0].help.startswith('add "03-02" to depends_on of 03-01')
    mend(project)
    assert declared(project) == {"03-01": (2, ["03-02"]), "03-02": (1, [])}


def test_a_late_wave_is_never_lowered(project):
    plan(project, "03-01")
    plan(project, "03-02", 2)
    plan(project, "03-03", 3, '["03-01"]')
    assert project.rules() == ["wave-mismatch"]
    project.config('[rules]\nwave-mismatch = "warning"\n')
    assert project.rules() == ["wave-mismatch"] * 2
    mend(project)
    assert declared(project) == {"03-01": (1, []), "03-02": (2, ["03-01"]), "03-03": (3, ["03-01"])}


@pytest.mark.parametrize(
    "line",
    [
        "depends_on: >\n  03-01",
        '"depends_on": ["03-01"]',
        'depends_on : ["03-01"]',
        "x: &d [03-01]\ndepends_on: *d",
        "depends_on: []\ndepends_on: [03-01]",
        "depends_on: [03-01",
    ],
)
def test_front_matter_in_an_unusual_shape_is_not_edited(project, line):
    plan(project, "03-01")
    plan(project, "03-02", files=["a.py"])
    plan(project, "03-03", 1, None, ["a.py"], line)
    assert declared(project)["03-03"] == (1, ["03-01"])
    assert f"{PHASE}/03-03-PLAN.md" not in fix.mend(project.check()).texts


def test_finished_plans_are_not_edited_and_still_count_as_waves(project):
    plan(project, "03-01")
    done = plan(project, "03-02", 3, "[1]")
    for name in ("03-01", "03-02"):
        project.write(f"{PHASE}/{name}-SUMMARY.md", "Done")
    plan(project, "03-03", 4, "[2]")
    text = done.read_text()
    mend(project)
    assert (done.read_text(), declared(project)["03-03"]) == (text, (4, ["03-02"]))


def test_a_note_inside_an_entry_is_not_deleted(project):
    plan(project, "03-01")
    plan(project, "03-02", 2, '["03-01 (the parser)"]')
    (finding,) = project.check().findings
    assert (finding.rule, finding.fixable) == ("dependency-spelling", False)


def messy(project, seed: int) -> None:
    random = Random(seed)
    for number in range(1, random.randint(4, 14)):
        spellings = ["03-{:02}", "{}", '"{:02}"', "03-{:02}-PLAN"]
        earlier = random.sample(range(1, number), min(number - 1, random.randint(0, 2)))
        needs = [random.choice(spellings).format(each) for each in earlier]
        block = "".join(f"\n  - {each}" for each in needs)
        written = random.choice([f"[{', '.join(needs)}]", block])
        wave = 1 if number == 1 else random.randint(1, 4)
        plan(project, f"03-{number:02}", wave, written, [f"f{random.randrange(7)}.py"])


@pytest.mark.parametrize("seed", range(60))
def test_random_phases_keep_only_their_late_waves(project, seed):
    def rest() -> list[str]:
        texts = [file.read_text() for file in sorted((project.root / PHASE).iterdir())]
        return [re.sub(r"(?s)wave:.*(?=files_modified)", "", text) for text in texts]

    messy(project, seed)
    before, kept = declared(project), rest()
    mend(project)
    after = declared(project)
    assert rest() == kept
    assert all("let it start in" in each.message for each in project.check().findings)
    assert all(before[name][0] <= after[name][0] for name in before)
    assert all(set(before[name][1]) <= set(after[name][1]) for name in before)


@pytest.mark.parametrize("package", TOOLS)
@pytest.mark.parametrize("seed", range(5))
def test_gsd_agrees_after_a_fix(project, package, seed):
    if not (command := installed(TOOLS[package])):
        pytest.skip(f"{package} is not in PLANGATE_NODE_MODULES")
    messy(project, seed)
    assert project.rules()
    assert project.run("fix", "--write").returncode == 0
    theirs = index(command, project)
    assert all("declared wave" in warning for warning in theirs.get("warnings", ()))
    assert list(theirs["waves"].values()) == project.check().plans[0].waves
