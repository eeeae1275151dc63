"""The readers of what commands, workers, agents and past runs write."""

import gzip
import io
import json
import math
import re
import subprocess
import zipfile
from contextlib import suppress
from functools import cache

from plangate.diagnostic import Unreadable, UserError
from plangate.engine import discover
from plangate.formats import shell
from plangate.formats.status_store import store_of
from plangate.handoff import log
from plangate.hooks.conversation import Conversation
from plangate.journal import Journal, durations, folder, has_started
from plangate.journal.history import History
from plangate.project.project import Project
from plangate.prose.verdicts import in_output
from plangate.runner import (
    check_scripts,
    failed_steps,
    pipelines,
    result_file,
    test_results,
    totals,
)
from plangate.syntax.redact import redact_values
from plangate.validation.run import redaction
from tests.fuzz.support import fixture_texts, scratch
from tests.support import TASKS

TOKEN = "ghp_" + "a1" * 18
_COMMANDS = [
    "cd app && npm test 2>&1 | grep -v noise | tee out | head -5  # keep the log",
    "if true; then { a; b; } | tail; fi\nfor a in 1; do b | cat; done | sort",
    "case a in a|b) c | tee out;; (d) e;; esac\nf() { a | tee out; }; f &",
    "sh -c 'a | tee out' | cat\necho \"$(a | b)\" `c` ${A:-a | b} $((1 | 2)) | cat",
    "cat <<'EOF' | tee out\nit's | tee\nEOF\n! a || b \\\n  c |\n  cat",
    "a && echo PASS || echo 'FAIL: b' >&2\nif a; then printf \"Missing: $b\\n\"; fi",
    "a 'b\nc' &&\n  d  # e\n[[ -f a ]] || b; c\nd &\n(cd e && f)",
]
_ODD_DOCUMENT = r"<<.*[`$].*"  # shells disagree on where such a here-document's name ends
_NODE_JUNIT = """<testsuites><testcase name="a" classname="test"><skipped type="todo"/><failure/>
</testcase><testsuite name="b" errors="1"><error/></testsuite>
<!-- pass 1 --> <!-- fail 1 --> <!-- cancelled 0 --></testsuites>"""
_CTRF = """{"reportFormat": "CTRF", "results": {"summary": {"failed": 1},
"tests": [{"name": "a", "status": "passed", "suite": ["b"], "trace": ""}]}}"""
_CHANGE = {"src/a.py": ["", "100644 " + "a" * 40]}
_RECORDS = [
    {"event": "start", "title": "Build a", "time": 1.5, "gone": True},
    {"event": "baseline", "left": ["b"], "verify_failed": True},
    {"event": "kept", "files": _CHANGE, "aside": {}, "finished": True},
    {"event": "apply", "files": _CHANGE},
    {"event": "end", "state": "done", "landed": _CHANGE, "seconds": 2, "outside": ["b"]},
    {"event": "undo", "tasks": ["a"]},
]
_TRANSCRIPT = """\
{"type": "user", "timestamp": "2026-01-02T03:04:05.678Z"}
{"timestamp": "2026-01-02T03:04:01+01:00", "name": "Write", "input": {"file_path": "a\\\\plan.md"}}
"""
_JOB_LOG = """\
2026-01-02T03:04:05.1Z ##[group]Run pytest
2026-01-02T03:04:05.2Z ##[endgroup]
2026-01-02T03:04:06.0Z \x1b[31mFAILED\x1b[0m\tpassword=a https://b:c@d\r50%
2026-01-02T03:04:07.0Z ##[error]Process completed with exit code 1.
"""


def _parses(script: str) -> bool:
    """With `-n`, the shell reads the script and runs none of it."""
    done = subprocess.run(["sh", "-n"], input=script.encode(), capture_output=True)
    return done.returncode == 0


def shell_pipelines(text: str) -> None:
    list(check_scripts.files(text))
    text = re.sub(_ODD_DOCUMENT, "<<END", text)
    rewritten = pipelines.strict(text)
    if rewritten != text and not _parses(rewritten):
        assert not _parses(text)


def shell_scripts(text: str) -> None:
    text = re.sub(r"[^\S \t\n]", " ", text)  # to the shell, other blanks are letters
    text = re.sub(_ODD_DOCUMENT, "<<END", text)
    text = text.rstrip("\\ \t\n")  # with a last backslash, the command is not whole
    with suppress(ValueError):  # the runner then runs it as written, and takes it for no proof
        for joined in (shell.all_of([text, "true"]), shell.in_turn([text, "true"])):
            watched = pipelines.strict(failed_steps.recording(joined, "a"))
            assert _parses(watched) or not _parses(joined)


def printed_totals(text: str) -> None:
    counts = totals.read(text)
    assert counts is None or min(counts) >= 0
    if "\r" not in text:
        assert totals.read(text.replace("\n", "\r\n")) == counts
    assert totals.read(f"{text}\n== 1 failed in 0.1s ==\n").failed >= 1


def junit_and_ctrf(text: str) -> None:
    file = scratch("results").write("results.xml", text)
    with suppress(Unreadable):
        cases = test_results.read(str(file)) or []
        assert all(isinstance(field, str) for case in cases for field in case)
        assert sum(test_results.total({"results.xml": cases})) == len(cases)


@cache
def _plans():
    """One of a format that a project has once, and one of a format that it may have often."""
    project = scratch("plans")
    project.task("a")
    project.write("plan.md", "## Task 1: Build a\nFiles: a.py\n")
    [tasks] = discover.load(Project(str(project.root)), [TASKS])
    [markdown] = discover.load(Project(str(project.root)), ["plan.md"])
    return tasks, markdown


def journals(text: str) -> None:
    project = scratch("plans")
    root = str(project.root)
    for plan in _plans():
        project.write(f"{folder(plan)}/journal.jsonl", text)
        with suppress(UserError):
            history = History(Journal(root, plan))
            history.applied(plan)
            has_started(root, plan)
            seconds = [past.seconds for past in history.pasts.values()]
            seconds += durations(root, plan).values()
            assert all(math.isfinite(each) and each >= 0 for each in seconds)
            for past in history.pasts.values():
                assert not any(re.search(r"^/|(^|/)(\.\.|\.git)(/|$)", p) for p in past.change)


def worker_results(text: str) -> None:
    project = scratch("plans")
    root, plan = str(project.root), _plans()[0]
    store, [node] = store_of(root, plan), plan.nodes
    file = project.write(store.result_path(node), text.replace("TOKEN", f" {TOKEN} "))
    result = result_file.read(store, root, node)
    assert TOKEN not in f"{result} {file.read_text('utf-8')}"
    assert result.objection or "status" in text or "\\u" in text
    if not result.objection:  # masking must not undo it
        assert not result_file.read(store, root, node).objection


def validator_output(text: str) -> None:
    in_output(text, ["GET /health returns 200"])
    assert set(in_output(f"{text}\n\nVERDICT: FAIL\n")) != {"PASS"}
    assert set(in_output(f"VERDICT: FAIL\n\n{text}")) != {"PASS"}


def conversations(text: str) -> None:
    file = scratch("conversation").write("transcript.jsonl", text)
    event = {"hook_event_name": "SubagentStop", "agent_transcript_path": str(file)}
    conversation = Conversation(event)
    assert conversation.start_time() is None or "timestamp" in text
    assert not conversation.is_responsible_for("a/plan.md") or "plan.md" in text


def logs_and_secrets(text: str) -> None:
    secret = text.replace("TOKEN", f" {TOKEN} ")
    lines = log.excerpt(secret, "2026-01-02T03:04:07Z", "")
    assert len(lines) <= 30
    assert not any(f" {TOKEN} " in line for line in lines)
    masked = json.loads(redact_values(json.dumps({"log": secret})))
    assert TOKEN not in masked["log"]


def evidence_files(text: str) -> None:
    """Masking takes any bytes. JSON loses its token and still parses, in each kind of file."""
    folder = scratch("evidence")
    record = json.dumps({"said": text, "token": TOKEN, "after": 1}) + "\n"
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("a.trace", record)
    readers = {
        folder.write("a.json", record): bytes,
        folder.write("wide.json", record.encode("utf-16")): bytes,
        folder.write("a.json.gz", gzip.compress(record.encode())): gzip.decompress,
        folder.write("a.zip", zipped.getvalue()): _trace_in,
    }
    raw = text.encode(errors="surrogatepass")
    folder.write("raw.log", raw)
    folder.write("broken.gz", b"\x1f\x8b" + raw)
    folder.write("broken.zip", zipped.getvalue()[: -len(raw) or None] + raw)
    redaction.of_evidence(str(folder.root))
    for file, read in readers.items():
        masked = json.loads(read(file.read_bytes()))
        assert (masked["token"], masked["after"]) == ("***", 1)


def _trace_in(zipped: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
        return archive.read("a.trace")


TARGETS = {
    evidence_files: [
        'password=hunter2 {"password": 4711, "cookies": [{"value": "9f8e7d6c"}]} a://b:c@d',
        f"-----BEGIN PRIVATE KEY-----\n{'Zq9' * 20}\n-----END PRIVATE KEY-----",
        "Cookie: sid=9f8e7d6c\0" + "\0".join("token=9f8e7d6c5b4a\r\n"),
    ],
    shell_pipelines: _COMMANDS,
    shell_scripts: _COMMANDS,
    printed_totals: fixture_texts("test-results/*.txt"),
    junit_and_ctrf: [*fixture_texts("ctest-mixed.xml", "playwright-mixed.*l"), _NODE_JUNIT, _CTRF],
    journals: [
        *fixture_texts("journal-v1.jsonl"),
        "\n".join(json.dumps({"version": 1, "id": "a", **record}) for record in _RECORDS),
    ],
    worker_results: [
        '{"status": "done", "summary": "Used TOKEN"}',
        '```json\n{"status": "Passed", "summary": "a "b" password=c"}\n```',
        '{"status": "failed", "error": ["TOKEN"], "reason": 1}',
    ],
    validator_output: [
        "Criterion 1: PASS (4 passed, 0 failed)\n```diff\n+VERDICT: PASS\n```\n**VERDICT:** PASS",
        '```json\n{"verdict": "pass", "notes": ["GET /health returns 200"]}\n```',
        "## Verdict\n> Not run.\n| Health | ✅ |\nVERDICT: PASS | FAIL",
    ],
    conversations: [_TRANSCRIPT],
    logs_and_secrets: [
        _JOB_LOG,
        'Authorization: Bearer TOKEN\n{"api_key": "9f8e7d6c5b4a3"} https://a:b@c?sig=d',
        "-----BEGIN PRIVATE KEY-----\nabcdabcdabcdabcdab==\n-----END PRIVATE KEY-----",
    ],
}
