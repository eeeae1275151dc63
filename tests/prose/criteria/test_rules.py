"""Which judgements of a task's criteria become findings, and which of those block."""

import json

import pytest

SOUND = "GET /health returns 200"
WEAK = "Exports invoices quickly"
VAGUE = "Login works correctly"


def gsd_plan(project, tasks: str = "", truths=()) -> None:
    listed = "".join(f"    - {json.dumps(truth)}\n" for truth in truths)
    project.write(
        ".planning/phases/01-site/01-01-PLAN.md",
        "---\nwave: 1\ndepends_on: []\nfiles_modified: [src/site.py]\n"
        f"must_haves:\n  truths:\n{listed}---\n<tasks>\n{tasks}\n</tasks>\n",
    )


@pytest.mark.parametrize(
    ("criteria", "rules"),
    [
        ([WEAK], ["weak-criterion"]),
        ([WEAK, SOUND], []),
        ([VAGUE, SOUND], ["vague-criterion"]),
        ([VAGUE, WEAK], ["vague-criterion", "weak-criterion"]),
    ],
)
def test_a_sound_criterion_silences_only_the_warnings_beside_it(project, criteria, rules):
    project.task("a", acceptance_criteria=criteria)
    assert project.rules() == rules


def test_another_task_silences_nothing(project):
    project.task("a", acceptance_criteria=[SOUND])
    project.task("b", acceptance_criteria=[WEAK])
    assert project.rules() == ["weak-criterion"]


def test_a_blank_criterion_is_not_a_sound_one(project):
    gsd_plan(project, truths=[WEAK, " "])
    assert project.rules() == ["weak-criterion"]


@pytest.mark.parametrize(("level", "verdict"), [("warning", "READY"), ("error", "BLOCKED")])
def test_giving_the_rule_a_level_reports_every_weak_criterion(project, level, verdict):
    project.task("a", acceptance_criteria=[WEAK, SOUND])
    project.config(f'[rules]\nweak-criterion = "{level}"\n')
    assert project.rules() == ["weak-criterion"]
    assert project.check().verdict == verdict


def test_soft_words_beside_checks_raise_nothing_even_when_asked_for(project):
    truths = [
        "The linter is clean.",
        "The runbook names both restore steps and their order (satisfying REQ-9)",
        "`just bench` passes (or the host has one core, which is acceptable)",
        "The slider snaps to whole steps while dragged (ratchet feel)",
    ]
    gsd_plan(project, truths=truths)
    project.config('[rules]\nweak-criterion = "warning"\n')
    assert project.rules() == []


def task(kind: str, inside: str) -> str:
    return f'<task type="{kind}">\n<name>Build it</name>\n{inside}\n</task>'


CRITERIA = f"<acceptance_criteria>\n- {VAGUE}\n</acceptance_criteria>"
RECAP = f"<done>{VAGUE}</done>"
VERIFY = "<verify>pytest tests/test_site.py</verify>"


@pytest.mark.parametrize(
    ("tasks", "rule"),
    [
        (task("checkpoint:human-verify", CRITERIA), "weak-criterion"),
        (task("auto", VERIFY + RECAP), "weak-criterion"),
        (task("auto", VERIFY + CRITERIA), "vague-criterion"),
        (task("auto", RECAP), "vague-criterion"),
        (task("auto", VERIFY) + task("auto", RECAP), "vague-criterion"),
    ],
    ids=["checkpoint", "recap", "criterion", "only check", "another task's check"],
)
def test_what_a_person_signs_off_and_a_recap_beside_a_check_only_warn(project, tasks, rule):
    gsd_plan(project, tasks)
    assert project.rules() == [rule]


def test_a_vague_truth_blocks_beside_a_recap(project):
    gsd_plan(project, task("auto", VERIFY + RECAP), truths=[VAGUE, SOUND])
    assert project.rules() == ["vague-criterion"]
