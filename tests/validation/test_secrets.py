"""Secrets in evidence: masked where a command left them, and never copied from a person's."""

import json

import pytest

from plangate.syntax.redact import redact, redact_values
from tests.validation.support import evidence, manifest

TOKEN = "ghp_hunter2" + "0" * 20
IN_JSON = [
    {"password": 'hunter2 and "more"'},
    {"body": json.dumps({"new_password": "hunter2"})},
    {"headers": {"set-cookie": ["sid=hunter2hunter2; Path=/"]}},
    {"headers": [{"name": "Cookie", "value": "a=hunter2"}]},
    {"cookies": [{"name": "connect.sid", "value": "hunter2hunter2"}]},
    {"form": "user=ada&password=hunter2"},
]
IN_TEXT = [
    "< Set-Cookie: theme=dark; session=hunter2hunter2; HttpOnly",
    "$ curl -s -u ada:hunter2 http://localhost",
    "$ tool login --password hunter2",
    "<password>hunter2</password>",
    "**Password:** `hunter2`",
    "Signed in with password hunter2.",
]
HARMLESS = [
    "| Reset password | PASS | step-02-password.png |",
    "Reset password: step-02.png",
    "Change password home2.png",
    "The password field is hidden, and the cookie: HttpOnly",
    "Set-Cookie: theme=dark; Domain=shop.example.com",
    '{"reset_password": "ok", "password": null, "name": "Password", "value": "short"}',
]


@pytest.mark.parametrize("data", IN_JSON)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_loses_its_secret_and_still_parses(data, indent):
    assert "hunter2" not in str(json.loads(redact_values(json.dumps(data, indent=indent))))


@pytest.mark.parametrize("text", IN_TEXT)
@pytest.mark.parametrize("masked", [redact, redact_values])
def test_a_password_or_a_cookie_is_masked(masked, text):
    assert "hunter2" not in masked(text)


@pytest.mark.parametrize("text", HARMLESS)
def test_a_report_keeps_what_only_speaks_of_them(text):
    assert redact_values(text) == text


def test_hidden_files_and_utf_16_are_masked(project):
    project.write("out/.auth/state.json", json.dumps({"token": TOKEN}))
    (project.root / "out/step-02.log").write_bytes(f"sent {TOKEN}\r\n".encode("utf-16"))
    command = 'cp -R out/. "$PLANGATE_EVIDENCE_DIR"'
    manifest(project, "api", command=command, verdict_from="exit-code")
    project.run("run", "platforms", "--mode", "sequential")
    folder = project.root / "e2e-evidence/api"
    assert json.loads((folder / ".auth/state.json").read_text()) == {"token": "***"}
    assert (folder / "step-02.log").read_bytes().decode("utf-16") == "sent ***\r\n"


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github"])
def test_an_audit_copies_nothing_secret_from_a_persons_files(project, format):
    body = f"I signed in with password hunter2x today.\n\n- Call with {TOKEN}: FAIL"
    evidence(project, "api", body=f"{body}\n\nSee step-02-{TOKEN[:3]}.png", password="hunter2")
    issue = f"- **Evidence links:** [log](a.log?token={TOKEN})\n- **Spec link/ID:** SPEC_GAP"
    project.write("e2e-evidence/api/issues/1.md", issue)
    before = project.read("e2e-evidence/api/report.md")
    printed = project.run("audit", "--format", format).stdout
    written = [path.read_text() for path in project.root.glob("e2e-evidence/coordinated-*")]
    assert len(written) == 2
    assert [text for text in (printed, *written) if "hunter2" in text] == []
    assert project.read("e2e-evidence/api/report.md") == before
