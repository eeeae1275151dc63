"""A fix is read again before it is made. Here a format's edits are wrong on purpose."""

import pytest

from plangate import formats
from plangate.diagnostic import Edit, Place
from plangate.engine import fix
from plangate.output import diff
from plangate.syntax import json_text
from tests.formats import gsd_plans, plan_md
from tests.hooks_and_ci.plans import parse_yaml
from tests.support import TASKS

PLAN = """\
- [ ] base: Start (files: base.py)
- [ ] one: First (files: a.py)
- [ ] two: Second (files: a.py) (depends on base)
- [ ] three: Third (files: b.py)
- [ ] four: Fourth (files: b.py)
"""


@pytest.fixture
def with_edit(project, monkeypatch):
    """Gives the report on a plan whose task `two` is ordered by this edit."""
    monkeypatch.setattr(formats, "FORMATS", (plan_md.FORMAT,))
    project.write("PLAN.md", PLAN)
    sound = plan_md.Line.order

    def report(old, new, action="set"):
        span = PLAN.index(old), PLAN.index(old) + len(old)
        edit = Edit(action, Place("PLAN.md", span=span, note=new), new)

        def order(line, before, after):
            edits = sound(line, before, after)
            if after.id != "two":
                return edits
            return [*edits, edit] if action == "note" else [edit]

        monkeypatch.setattr(plan_md.Line, "order", order)
        return project.check()

    return report


HARMS = [
    ("on base", "on one", "also change depends on of two"),
    ("- [ ] two", "- two", "lose or add a task"),
    (") (depends on base", " c.py) (depends on base, one", "also change scope of two"),
    ("on base)", "on base) one", "not make two wait for one"),
    ("on base", "on base", "change nothing"),
]


@pytest.mark.parametrize(("old", "new", "reason"), HARMS)
def test_a_harmful_fix_is_said_and_the_sound_one_beside_it_is_made(with_edit, old, new, reason):
    mended = fix.mend(with_edit(old, new))
    assert mended.texts == {"PLAN.md": PLAN.removesuffix("\n") + " (depends on three)\n"}
    said = f"Not made: Run two after one; in PLAN.md, it would {reason}."
    assert diff.summary(mended, written=True)[0] == said


@pytest.mark.parametrize(("old", "new", "reason"), HARMS)
def test_the_editor_is_not_offered_it(with_edit, old, new, reason):
    report = with_edit(old, new)
    assert [o.title for _, o, _ in fix.offers(report, report.issues)] == ["Run four after three"]


def test_a_note_is_shown_with_its_place(with_edit):
    mended = fix.mend(with_edit("Third", "look here", "note"))
    assert diff.summary(mended, written=True)[0] == "note: PLAN.md:4:14: look here"


def test_a_fix_that_breaks_json_is_not_written(project, monkeypatch):
    for name in "ab":
        project.task(name, file_scope=["x (new)"])
    monkeypatch.setattr(json_text, "edited", lambda text, edit: text.replace("[]", "[,"))
    mended = fix.mend(project.check())
    assert mended.texts == {}
    assert mended.refused[0].reason == f"in {TASKS}/b.json, it would leave the file unreadable"


@pytest.mark.parametrize(
    "written", ["depends_on: >\n  03-01", '"depends_on": ["03-01"]', 'depends_on : ["03-01"]']
)
def test_gsd_front_matter_stays_yaml_and_keeps_its_dependency(project, written):
    gsd_plans.plan(project, "03-01")
    gsd_plans.plan(project, "03-02", files=["app.py"])
    file = gsd_plans.plan(project, "03-03", needs=None, files=["app.py"], more=written)
    gsd_plans.plan(project, "03-04", 2, '["03-02"]')
    project.run("fix", "--write")
    assert "03-01" in parse_yaml(file.read_text().split("---")[1])["depends_on"]
