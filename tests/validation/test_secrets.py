"""Secrets in evidence: masked where a command left them, and never copied from a person's."""

import gzip
import io
import json
import subprocess
import sys
import tarfile
import zipfile
from xml.etree import ElementTree

import pytest

from plangate.syntax.redact import redact, redact_values
from plangate.validation.run import masked_text, redaction, unmasked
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
    {"url": "postgres://ada:hunter2/hunter2@db/shop", "next": "redis://:a@hunter2@db:6379/0"},
    {"url": "smtp://ada@example.com:hunter2#?@mail.example.com"},
    {"cookies": [{"name": "shop", "value": "hunter2hunter2", "path": "/"}]},
    {"Authorization": {}, "args": ["token=hunter2hunter2", 1, ["token="], "a"]},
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
    "http://localhost:5173/@vite/client and http://[::1]:80/users/ada@example.com",
    '{"reset_password": 200, "max_tokens": 4096, "users_with_password": 1500}',
    "/login?next=http://localhost:3000&hint=ada@example.com",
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


@pytest.mark.parametrize("masked", [redact, redact_values])
def test_a_password_that_is_a_number_becomes_a_string(masked):
    data = json.loads(masked(json.dumps({"password": 123, "body": '{"rootPassword":4711}'})))
    assert data == {"password": "***", "body": '{"rootPassword":"***"}'}


def test_a_key_that_is_cut_short_does_not_take_the_log_with_it():
    log = f"-----BEGIN PRIVATE KEY-----\n{'Zq9' * 20}\n3 passed\n"
    assert redact(log) == "***\n3 passed\n"


@pytest.mark.parametrize("masked", [redact, redact_values])
def test_a_key_in_several_strings_is_masked_and_the_data_between_them_stays(masked):
    lines = ["-----BEGIN PRIVATE KEY-----", "Zq9" * 20, "-----END PRIVATE KEY-----"]
    text = json.dumps([{"at": at, "said": line} for at, line in enumerate(lines)])
    assert json.loads(masked(text))[1] == {"at": 1, "said": "***"}


def masked_bytes(tmp_path, name: str, content: bytes) -> bytes:
    (tmp_path / name).write_bytes(content)
    redaction.of_evidence(str(tmp_path))
    return (tmp_path / name).read_bytes()


def zipped(files: dict[str, bytes], compression=zipfile.ZIP_DEFLATED) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def unzipped(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.log", b"\x9c\x01\x00\x00token=hunter2 \x00"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\x00password=hunter2"),
        ("a.log", b"\x12\x90\x01password=hunter2"),
        ("a.log", b"%PDF-1.4\n(password=hunter2)"),
        ("a.apk", zipped({"a.txt": b"password=hunter2"})),
        ("cut.zip", zipped({"a.txt": b"password=hunter2"})[:-9]),
        ("bad.zip", zipped({"a.txt": b"3 users"}, zipfile.ZIP_BZIP2).replace(b"BZh", b"BZx")),
        ("clean.zip", zipped({"a.txt": b"3 users"})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_binary_file_keeps_its_bytes(tmp_path, name, content):
    assert masked_bytes(tmp_path, name, content) == content


@pytest.mark.parametrize(
    ("before", "encoding", "after"),
    [
        (b"\xff\xfe", "utf-16-le", b"\n"),
        (b"\xfe\xff", "utf-16-be", b"\0"),
        (b"\xff\xfe\0\0", "utf-32-le", b""),
        (b"", "utf-16-le", b""),
        (b"", "utf-16-be", b""),
        (b"started.\n", "utf-16-le", b""),
        ("started\n".encode("utf-16"), "utf-8", b""),
        (b"$ curl logo\n\x89\x00\x01\n", "utf-8", b"\xff"),
        (b"HOME=/\0", "utf-8", b"\0"),
    ],
)
def test_a_log_of_mixed_bytes_loses_only_its_secret(tmp_path, before, encoding, after):
    def log(password):
        return before + f"password={password}\r\n".encode(encoding) + after

    assert masked_bytes(tmp_path, "a.log", log("hunter2")) == log("***")


def test_a_log_is_masked_across_its_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(masked_text, "_PIECE", 7)
    key = "-----BEGIN PRIVATE KEY-----\nZq9\nZq9\n-----END PRIVATE KEY-----"
    log = f"é password=hunter2\n{key}\n"
    assert masked_bytes(tmp_path, "a.log", log.encode()).decode() == "é password=***\n***\n"


def test_a_trace_inside_an_archive_loses_what_was_typed(tmp_path):
    def trace(typed):
        events = [
            {"method": "fill", "params": {"selector": "#p", "value": typed}},
            {"message": f'fill("{typed}")'},
            {"html": ["INPUT", {"__playwright_value_": typed, "type": "password"}]},
            {"method": "fill", "params": {"selector": "#u", "value": "Ada L"}},
        ]
        lines = [json.dumps(event, separators=(",", ":")) for event in events]
        return {"trace.trace": "\n".join(lines).encode(), "a.jpeg": b"\xff\xd8\0"}

    report = masked_bytes(tmp_path, "report.zip", zipped({"a.zip": zipped(trace("open sesame"))}))
    assert unzipped(unzipped(report)["a.zip"]) == trace("***")


def test_a_compressed_tar_file_is_masked(tmp_path):
    log = tmp_path / "a.log"
    log.write_text("password=hunter2\n")
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
        archive.add(log, "a.log")
    masked = masked_bytes(tmp_path, "logs.tgz", gzip.compress(content.getvalue()))
    with tarfile.open(fileobj=io.BytesIO(masked)) as archive:
        assert archive.extractfile("a.log").read() == b"password=***\n"


def tarred(name: str, content: bytes, **pax_headers: str) -> bytes:
    entry = tarfile.TarInfo(name)
    entry.size, entry.pax_headers = len(content), pax_headers
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def test_a_tar_file_keeps_every_member(tmp_path):
    sparse = {"GNU.sparse.map": "2,1", "GNU.sparse.size": "3"}
    joined = tarred("a.log", b"password=hunter2", size="16") + tarred("b.db", b"x", **sparse)
    with tarfile.open(fileobj=io.BytesIO(masked_bytes(tmp_path, "a.tar", joined))) as archive:
        members = {entry.name: archive.extractfile(entry).read() for entry in archive}
    assert members == {"a.log": b"password=***", "b.db": b"\0\0x"}


def test_a_zip_file_from_macos_keeps_its_names(tmp_path):
    content = zipped({"caf__.log": b"password=hunter2"}).replace(b"__", "é".encode())
    assert unzipped(masked_bytes(tmp_path, "a.zip", content)) == {"café.log": b"password=***"}


def test_a_compressed_log_that_was_cut_off_is_masked(tmp_path):
    cut = gzip.compress(b"password=hunter2\n3 users\n")[:-8]
    assert gzip.decompress(masked_bytes(tmp_path, "a.log.gz", cut)) == b"password=***\n3 users\n"


@pytest.mark.parametrize(
    ("own", "edit", "left"),
    [
        ("a\n", lambda text: text.replace("\n", "\r\n"), "a\r\n"),
        ("a\n", str.rstrip, "a\n"),
        ("a", lambda text: text + "b\n", "a\nb\n"),
        (None, lambda text: text + "b\n", "b\n"),
    ],
)
def test_an_ignore_file_that_was_edited_after_a_kill_loses_only_our_lines(project, own, edit, left):
    root, ignore = str(project.root), "e2e-evidence/.gitignore"
    if own:
        project.write(ignore, own)
    unmasked.add(root, "e2e-evidence/api")
    project.write(ignore, edit(project.read(ignore)))
    assert unmasked.folders(root) == ["e2e-evidence/api"]
    unmasked.remove(root, "e2e-evidence/api")
    assert project.read(ignore) == left


@pytest.mark.parametrize("own_lines", [None, "*.webm"])
def test_a_killed_runs_evidence_is_not_committed_and_the_next_run_masks_it(project, own_lines):
    ignore, folder = project.root / "e2e-evidence/.gitignore", "e2e-evidence/a [1]"
    if own_lines:
        project.write("e2e-evidence/.gitignore", own_lines)
    script = 'echo "password=hunter$((1 + 1))" > "$PLANGATE_EVIDENCE_DIR/a.log"; kill -9 $PPID'
    manifest(project, "api", command=["sh", "-c", script], evidence_dir=folder)
    manifest(project, "cli")
    command = [sys.executable, "-m", "plangate", "run", "platforms", "api", "--mode", "sequential"]
    subprocess.run(command, cwd=project.root, capture_output=True, check=False)
    project.commit()
    assert "hunter2" not in project.git("show", "HEAD")
    project.run("run", "platforms", "cli", "--mode", "sequential")
    assert project.read(f"{folder}/a.log") == "password=***\n"
    assert (ignore.read_text() if ignore.exists() else None) == own_lines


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


@pytest.mark.parametrize("name", ["a.json", "a.txt"])
def test_json_with_our_secret_as_a_number_still_parses(project, monkeypatch, name):
    monkeypatch.setenv("PIN_SECRET", "73519024")
    data = {"pin": 73519024, "all": [1735190240, 2], "said": "a, 73519024, b"}
    leave(project, {name: json.dumps(data)})
    masked = json.loads(project.read(f"e2e-evidence/api/{name}"))
    assert masked == {"pin": "***", "all": ["***", 2], "said": "a, ***, b"}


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
