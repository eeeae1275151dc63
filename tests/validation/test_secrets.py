"""Secrets in evidence: masked where a command left them, and never copied from a person's."""

import json
from xml.etree import ElementTree

import pytest

from plangate.syntax.redact import redact, redact_values
from tests.validation.support import evidence, manifest, report, verdicts

TOKEN = "ghp_hunter2" + "0" * 20
IN_JSON = [
    {"password": 'hunter2 and "more"'},
    {"body": json.dumps({"new_password": "hunter2"})},
    {"headers": {"set-cookie": ["sid=hunter2hunter2; Path=/"]}},
    {"headers": [{"name": "Cookie", "value": "a=hunter2"}]},
    {"cookies": [{"name": "connect.sid", "value": "hunter2hunter2"}]},
    {"form": "user=ada&password=hunter2"},
    {"password": "hunter2", "confirmPassword": "hunter2", "password_confirmation": "hunter2"},
    {"headers": {"Authorization": "Token hunter2hunter2"}, "secret": None},
    {"token": "hunter2hunter2", "url": "http://localhost", "email": "ada@example.com"},
    {"call": 'login(password="hunter2")', "last": {"form": "password="}},
    {"form": "password=", "output": "token=hunter2hunter2"},
]
IN_XML = [
    "<out><![CDATA[password=hunter2]]></out>",
    "<out><![CDATA[Cookie: sid=hunter2hunter2]]></out>",
    "<out><!--password=hunter2--></out>",
    "<password><![CDATA[hunter2]]></password>",
    '<out>token=hunter2hunter2<case name="no password="/></out>',
    '<failure message="password=&quot;hunter2&quot;"/>',
    '<failure message="{&quot;password&quot;: &quot;hunter2&quot;}"/>',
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
@pytest.mark.parametrize("layout", [{}, {"indent": 2}, {"separators": (",", ":")}])
@pytest.mark.parametrize("masked", [redact, redact_values])
def test_json_loses_its_secret_and_still_parses(masked, layout, data):
    assert "hunter2" not in str(json.loads(masked(json.dumps(data, **layout))))


@pytest.mark.parametrize("text", IN_XML)
@pytest.mark.parametrize("masked", [redact, redact_values])
def test_xml_loses_its_secret_and_still_parses(masked, text):
    ElementTree.fromstring(masked(text))
    assert "hunter2" not in masked(text)


@pytest.mark.parametrize("text", IN_TEXT)
@pytest.mark.parametrize("masked", [redact, redact_values])
def test_a_password_or_a_cookie_is_masked(masked, text):
    assert "hunter2" not in masked(text)


@pytest.mark.parametrize("text", HARMLESS)
def test_a_report_keeps_what_only_speaks_of_them(text):
    assert redact_values(text) == text


def leave(project, files: dict[str, str], **fields):
    """Runs a validator that copies these files into its evidence folder."""
    for name, text in files.items():
        project.write(f"out/{name}", text)
    manifest(project, "api", command='cp -R out/. "$PLANGATE_EVIDENCE_DIR"', **fields)
    project.run("run", "platforms", "--mode", "sequential")


def test_a_file_with_the_longest_name_is_masked(project):
    name = "a" * 250 + ".json"
    leave(project, {name: '{"password": "hunter2"}'})
    assert project.read(f"e2e-evidence/api/{name}") == '{"password": "***"}'


def test_a_pdf_keeps_its_bytes(project):
    text = "%PDF-1.4\n1 0 obj (password=example) endobj\n"
    leave(project, {"step-01.pdf": text})
    assert project.read("e2e-evidence/api/step-01.pdf") == text


def test_a_password_that_is_a_label_does_not_uncover_others(project, monkeypatch):
    monkeypatch.setenv("POSTGRES_PASSWORD", "password")
    leave(project, {"step-01.log": "password=hunter2"})
    assert project.read("e2e-evidence/api/step-01.log") == "password=***"


def test_masking_never_makes_a_pass(project):
    text = "## List users\n\nPASS\n\n- Expected: password=1234\n- Actual: password=9999\n"
    leave(project, {"report.md": text, "step-01.txt": "3 users"})
    assert verdicts(project) == {"api": "INCOMPLETE"}


def test_a_masked_fact_is_not_compared(project):
    evidence(project, "db", password="hunter2")
    evidence(project, "api", password="***")
    manifest(project, "db")
    manifest(project, "api")
    project.run("audit")
    assert report(project)["verdict"] == "PASS"


def test_nothing_is_masked_behind_a_link_that_replaces_the_folder(project):
    project.write("mine/notes.txt", "password=hunter2")
    command = 'rm -r "$PLANGATE_EVIDENCE_DIR" && ln -s "$PWD/mine" "$PLANGATE_EVIDENCE_DIR"'
    manifest(project, "api", command=command)
    project.run("run", "platforms", "--mode", "sequential")
    assert project.read("mine/notes.txt") == "password=hunter2"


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
