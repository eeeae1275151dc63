"""The verdicts in what a task's validator prints."""

import json

import pytest

from plangate.prose.verdicts import in_output

EXAMPLES = [
    ("VERDICT: PASS", "PASS"),
    ("All three criteria hold.\n\n**Verdict:** pass.", "PASS"),
    ("I ran the tests. My final verdict: PASS", "PASS"),
    ("## Verdict\n\nPASS", "PASS"),
    ("```\nVERDICT: PASS\n```", "PASS"),
    ("Overall: tidy work\nVERDICT: PASS", "PASS"),
    ("4 passed, 0 failed\nVERDICT: PASS", "PASS"),
    ('{"verdict": "pass"}', "PASS"),
    ('```json\n{\n  "verdict": "PASS",\n  "reason": "A bad login fails"\n}\n```', "PASS"),
    (json.dumps({"subtype": "success", "result": "Fine.\nVERDICT: PASS", "turns": 3}), "PASS"),
    (json.dumps({"result": json.dumps({"verdict": "fail"})}), "FAIL"),
    ('{"verdict": null}', "UNFILLED"),
    ("The verdict is FAIL.", "FAIL"),
    ("The verdict is REJECTED", "FAIL"),
    ("VERDICT: NOT PASSED", "FAIL"),
    ("Verdict: NO SHIP", "FAIL"),
    ("Overall result: FAIL", "FAIL"),
    ("VERDICT: PASS (2 failed)", "FAIL"),
    ("VERDICT: BLOCKED", "BLOCKED"),
    ("VERDICT: PASS with reservations", "CONDITIONAL"),
    ("VERDICT: PASS | FAIL", "UNFILLED"),
    ("VERDICT: MAYBE", "UNFILLED"),
    ("VERDICT: PASS\n## VERDICT: NEEDS_WORK", "PASS UNFILLED"),
    ("I cannot give VERDICT: PASS", "PASS UNFILLED"),
    ("VERDICT: FAIL\nVERDICT: PASS", "FAIL PASS"),
    ("- Criterion 2: FAIL\n\nVERDICT: PASS", "FAIL PASS"),
    ("VERDICT: PASS\n<!-- cut short\n" + "word " * 30 + "verdict: FAIL", "PASS FAIL"),
    ("- test_login: PASS", ""),
    ("Nothing could be run.", ""),
    ("", ""),
]


@pytest.mark.parametrize(("output", "verdicts"), EXAMPLES)
def test_every_stated_verdict_is_found(output, verdicts):
    assert in_output(output) == verdicts.split()
