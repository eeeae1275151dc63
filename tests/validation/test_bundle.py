import json
import random

import pytest

from tests.validation.bundle_support import (
    KEYS,
    LAYERS,
    SHOT,
    WEB,
    bundle,
    deliver,
    failed,
    findings,
    issue,
    judge,
    messages,
    passed,
)

BLOCKED = {"result": "Blocked", "note": "The payment page is down."}


def test_a_whole_bundle_passes(project):
    deliver(project, bundle())
    assert (judge(project).verdict, messages(project)) == ("PASS", [])


def test_a_bundle_is_owed_only_where_the_manifest_asks(project):
    deliver(project)
    assert judge(project).verdict == "PASS"
    deliver(project, bundle())
    (project.root / WEB / "bundle.json").unlink()
    assert (judge(project).verdict, messages(project)) == ("FAIL", ["web: bundle.json is missing"])


@pytest.mark.parametrize(
    "route",
    [
        *([key] for key in bundle() if key != "completeness"),
        *(["keyboard", key] for key in KEYS),
        *(["dialogs", 0, layer] for layer in LAYERS),
        *(["actions", 0, key] for key in ("result", "evidence", "effect", "persistence")),
        ["actions", 0, "persistence", "evidence"],
    ],
    ids=str,
)
def test_whatever_is_left_out_fails_and_is_not_complete(project, route):
    holder = data = bundle()
    for step in route[:-1]:
        holder = holder[step]
    del holder[route[-1]]
    deliver(project, data)
    lack, claim = findings(project)
    assert (lack.rule, claim.rule) == ("invalid-bundle", "overstated-result")
    assert route[-1] in lack.message
    assert judge(project).verdict == "FAIL"


@pytest.mark.parametrize("effect", ["save", "Delete", "sync", "IMPORT", "reconfigure"])
def test_persistence_cannot_be_excused(project, effect):
    data = bundle()
    data["actions"][0] |= {"effect": effect, "persistence": {**BLOCKED, "result": "not applicable"}}
    deliver(project, data)
    assert f"claims to {effect.lower()}, with no proof" in messages(project)[0]


@pytest.mark.parametrize(
    ("name", "flaw"),
    [
        ("step-02-gone.png", "is not a file in the project"),
        ("step-03-blank.txt", "is empty"),
        ("bundle.json", "is this file itself"),
        ("specs/cart.md", "is outside this platform's evidence folder"),
        ("../../../outside.txt", "is not a file in the project"),
    ],
)
def test_evidence_must_be_the_platforms_own(project, name, flaw):
    data = bundle()
    data["keyboard"]["Tab"]["evidence"] = [SHOT, name]
    deliver(project, data)
    project.write(f"{WEB}/step-03-blank.txt", "\n")
    project.write("../outside.txt", "text")
    assert messages(project)[0] == f'web: the evidence "{name}" for the Tab key {flaw}'


@pytest.mark.parametrize(
    "name", [f"{WEB}/{SHOT}", f".\\{SHOT.upper()}", f"/ci/job/{WEB}/{SHOT}", f"{SHOT}:1"]
)
def test_spellings_of_a_path(project, name):
    data = bundle()
    data["keyboard"]["Tab"]["evidence"] = name
    deliver(project, data)
    assert messages(project) == []


@pytest.mark.parametrize(
    ("status", "check", "said", "verdict"),
    [
        ("Complete", passed(result="Validated"), "PASS", "PASS"),
        ("Complete", BLOCKED, "CONDITIONAL", "FAIL"),
        ("Complete with blockers", BLOCKED, "CONDITIONAL", "CONDITIONAL"),
        ("Complete-with-blockers", BLOCKED, "PASS", "FAIL"),
        ("Partial", {"result": "blocked"}, "CONDITIONAL", "FAIL"),
        ("Partial", passed(), "CONDITIONAL", "CONDITIONAL"),
        ("Partial", passed(), "PASS", "FAIL"),
        ("Invalid review", passed(), "CONDITIONAL", "FAIL"),
        ("complete", failed() | {"result": "Invalidated"}, "PASS", "FAIL"),
        ("complete", failed(), "CONDITIONAL", "CONDITIONAL"),
        ("complete", failed() | {"result": "Uncovered-spec-gap"}, "PASS", "PASS"),
        ("complete", passed(result="Uncovered spec gap"), "PASS", "FAIL"),
        ("complete", passed(result="fine"), "PASS", "FAIL"),
    ],
)
def test_the_verdict_cannot_say_more_than_the_bundle(project, status, check, said, verdict):
    data = bundle() | {"completeness": status}
    data["keyboard"]["Space"] = check
    deliver(project, data, said)
    project.write(f"{WEB}/issues/BUG-1.md", issue())
    assert judge(project).verdict == verdict


@pytest.mark.parametrize(
    ("name", "lack"),
    [
        ("", "has no issue file"),
        ("issues/BUG-9.md", "which does not exist"),
        ("BUG-1", 'shares its issue with the action "Empty"'),
        (".plangate/issues/OLD-2.md", "which is marked done"),
        (".plangate/issues/OLD-1.md", None),
        ("issues\\bug-2.md", None),
    ],
)
def test_a_layering_fault_needs_an_open_issue_of_its_own(project, name, lack):
    data = bundle()
    data["actions"][0] |= failed() | {"persistence": failed()}
    data["dialogs"][0]["z_index"] = failed(name)
    deliver(project, data, "FAIL")
    for path in (f"{WEB}/issues/BUG-1.md", f"{WEB}/issues/BUG-2.md", ".plangate/issues/OLD-1.md"):
        project.write(path, issue({"Evidence links": f"{WEB}/{SHOT}"}))
    project.write(".plangate/issues/OLD-2.md", issue({"Status": "done"}))
    assert [message.endswith(lack) for message in messages(project)] == [True] * bool(lack)


def test_an_action_is_on_an_audited_screen(project):
    deliver(project, bundle() | {"screens": ["/home"], "dialogs": []})
    assert "not an audited screen" in messages(project)[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bundle_saved_on_windows(project, encoding):
    deliver(project, bundle())
    text = project.read(f"{WEB}/bundle.json").replace("\n", "\r\n").replace("Tab", "tab")
    project.write(f"{WEB}/bundle.json", text.encode(encoding))
    assert messages(project) == []


@pytest.mark.parametrize("text", ["", "[]", "null", '{"screens": [],}', "\0\0\1"])
def test_what_is_no_bundle_fails(project, text):
    deliver(project, bundle())
    project.write(f"{WEB}/bundle.json", text)
    assert [finding.rule for finding in findings(project)] == ["invalid-bundle"]


def test_a_wrong_value_anywhere_is_a_located_finding(project):
    chance = random.Random(6)
    deliver(project, bundle())
    for _ in range(60):
        holder = data = bundle()
        key = chance.choice(list(holder))
        while isinstance(holder[key], dict | list) and chance.random() < 0.8:
            holder = holder[key]
            key = chance.choice(list(holder)) if isinstance(holder, dict) else 0
        holder[key] = chance.choice([None, 1.5, True, "", {}, [[]], [None]])
        project.write(f"{WEB}/bundle.json", json.dumps(data))
        assert findings(project)[0].location.path == f"{WEB}/bundle.json", data
