"""Result files and closing totals. The files in fixtures/test-results are runners' real output."""

import shutil
import subprocess
import sys

import pytest

from plangate.diagnostic import Unreadable
from plangate.runner import test_results, totals
from plangate.runner.test_results import counted
from tests.support import FIXTURES

SAVED = FIXTURES / "test-results"
# By the end of a file's name: how many tests passed, failed and were skipped.
MEANT = {"mixed": (1, 1, 1), "passed": (1, 0, 0), "skipped": (0, 0, 1), "none": (0, 0, 0)}
MIXED = {"adds": "passed", "divides": "failed", "rounds": "skipped"}
PYTHON = """import unittest
class Sums(unittest.TestCase):
    def test_adds(self): pass
    def test_divides(self): self.fail()
    def test_rounds(self): self.skipTest("later")
"""
NODE = """const {describe, test} = require("node:test");
test("adds", () => {});
describe("sums", () => { test("divides", () => { throw new Error("\\x1b[31mno"); }); });
test.skip("rounds", () => {});
"""
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")


def output(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.stdout + done.stderr


def states(path):
    return {case.name.removeprefix("test_"): case.state for case in test_results.read(str(path))}


def read(folder, data, name="results.xml"):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return test_results.read(str(folder / name))


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.txt")), ids=lambda path: path.stem)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_saved_totals(path, line_end):
    text = path.read_text().replace("\n", line_end)
    assert totals.read(text) == MEANT[path.stem.rpartition("-")[2]]


@pytest.mark.parametrize(
    "name", ["playwright-mixed.xml", "playwright-mixed.json", "maven-mixed.xml", "ctest-mixed.xml"]
)
def test_saved_result_files(name):
    assert states(SAVED / name) == MIXED


def test_pytest(tmp_path):
    (tmp_path / "test_sums.py").write_text(PYTHON)
    text = output(tmp_path, sys.executable, "-m", "pytest", "--junitxml=r.xml")
    assert totals.read(text) == (1, 1, 1)
    assert states(tmp_path / "r.xml") == MIXED


@pytest.mark.parametrize("quiet", ["-q", "-qq"])
def test_a_quiet_pytest(tmp_path, quiet):
    (tmp_path / "test_sums.py").write_text(PYTHON)
    assert totals.read(output(tmp_path, sys.executable, "-m", "pytest", quiet)) == (1, 1, 1)


@pytest.mark.parametrize(("source", "counts"), [(PYTHON, (1, 1, 1)), ("", (0, 0, 0))])
def test_unittest(tmp_path, source, counts):
    (tmp_path / "test_sums.py").write_text(source)
    assert totals.read(output(tmp_path, sys.executable, "-m", "unittest")) == counts


@needs_node
@pytest.mark.parametrize("reporter", ["tap", "spec"])
def test_node_totals(tmp_path, reporter):
    (tmp_path / "a.test.js").write_text(NODE)
    text = output(tmp_path, "node", "--test", f"--test-reporter={reporter}")
    assert totals.read(text) == (1, 1, 1)


@needs_node
def test_node_junit(tmp_path):
    (tmp_path / "a.test.js").write_text(NODE + 'test.todo("later", () => { throw 1; });')
    read(tmp_path, output(tmp_path, "node", "--test", "--test-reporter=junit"))
    assert states(tmp_path / "results.xml") == MIXED | {"later": "skipped"}


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("4 examples, 1 failure, 1 pending", (2, 1, 1)),
        ("0 examples, 0 failures", (0, 0, 0)),
        ("2 doctests, 3 tests, 0 failures, 1 excluded, 1 skipped", (3, 0, 2)),
        ("Failed!  - Failed:     1, Passed:     2, Skipped:     3, Total:     6", (2, 1, 3)),
        ("Test summary: total: 3, failed: 0, succeeded: 0, skipped: 3", (0, 0, 3)),
        ("OK (3 tests, 5 assertions)", (3, 0, 0)),
        ("Tests: 4, Assertions: 2, Errors: 1, Skipped: 2.", (1, 1, 2)),
        ("No tests executed!", (0, 0, 0)),
        ("> Task :test FAILED\n4 tests completed, 1 failed, 1 skipped", (2, 1, 1)),
        ("> Task :test NO-SOURCE", (0, 0, 0)),
        ("> Task :a:test NO-SOURCE\n> Task :b:test", None),
        ("Ran 2 tests in 0.1s\n\nOK (expected failures=1)", (1, 0, 1)),
        ("Test Suites: 1 failed, 1 passed, 2 total\nTests:       2 passed, 2 total", (2, 1, 0)),
        ("3 deselected in 0.01s", (0, 0, 0)),
        ("1 passed, 2 warnings in 61.20s (0:01:01)", (1, 0, 0)),
        ("3 tests collected in 0.01s", (0, 0, 0)),
        ("2 runs, 0 assertions, 0 failures, 0 errors, 2 skips", (0, 0, 2)),
        ("3 specs, 1 failure, 1 pending spec", (1, 1, 1)),
        ("ok | 0 passed | 0 failed | 2 ignored (3ms)", (0, 0, 2)),
        ("     Summary [   0.010s] 0 tests run: 0 passed, 4 skipped", (0, 0, 4)),
        ("\t Executed 2 tests, with 2 tests skipped and 0 failures (0 unexpected)", (0, 0, 2)),
        ("\t Executed 0 tests, with 0 failures (0 unexpected)", None),
        ("1..0 # SKIP no database", (0, 0, 0)),
        ("1..2\nok - adds # SKIP later\nok # skip", (0, 0, 2)),
        ("Files=1, Tests=0,  0 wallclock secs\nResult: NOTESTS", (0, 0, 0)),
        ("--- PASS: TestA (0.00s)\n    --- SKIP: TestA/b (0.00s)\nok  \tshop\t0.1s", (0, 0, 1)),
        ('{"Action":"skip","Package":"a","Test":"T"}\n{"Action":"pass","Package":"a"}', (0, 0, 1)),
        ('{"Action":"pass","Package":"a","Test":"T"}\n{"Action":"skip","Package":"b"}', (1, 0, 0)),
        ("Copied:\n  3 skipped\n  1 failed", None),
        ("ok 1 of the servers is up", None),
        ("Found 2 errors in 1.5s", None),
    ],
)
def test_other_totals(text, counts):
    assert totals.read(text) == counts


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    text = '<?xml version="1.0" encoding="utf-8"?>\r\n<testsuite><testcase name="é"/></testsuite>'
    assert read(tmp_path, text.encode(encoding), "R.XML") == [("é", "passed", "")]


@pytest.mark.parametrize(
    "text", ["", "<coverage/>", "<testsuitelist/>", '{"results": [1]}', "[]", "<html><testsuite>"]
)
def test_other_files_are_no_results(tmp_path, text):
    assert read(tmp_path, text) is None


@pytest.mark.parametrize(
    "text",
    [
        '<testsuite><testcase name="a"/>',
        '<!DOCTYPE testsuite [<!ENTITY a "aa">]><testsuite name="&a;"/>',
        '{"reportFormat": "CTRF", "results": {"tests": [',
        '{"reportFormat": "CTRF", "results": {"tests": [1]}}',
    ],
)
def test_damaged_results_are_refused(tmp_path, text):
    with pytest.raises(Unreadable):
        read(tmp_path, text)


def test_a_huge_file_is_refused(tmp_path):
    with open(tmp_path / "r.xml", "wb") as file:
        file.write(b"<testsuite>")
        file.truncate(test_results.MAX_BYTES + 1)
    with pytest.raises(Unreadable, match="larger"):
        test_results.read(str(tmp_path / "r.xml"))


@pytest.mark.parametrize(
    ("trace", "counts"), [(', "trace": "at a.js"', (1, 0, 0)), ("", (1, 1, 0))]
)
def test_a_summary_may_count_a_test_that_was_meant_to_fail(tmp_path, trace, counts):
    tests = f'"tests": [{{"name": "a", "status": "passed"{trace}}}]'
    text = f'{{"reportFormat": "CTRF", "results": {{"summary": {{"failed": 1}}, {tests}}}}}'
    assert counted(read(tmp_path, text, "ctrf.json")) == counts


def test_deep_nesting_is_read(tmp_path):
    text = "<testsuite>" * 5000 + "<testcase/>" + "</testsuite>" * 5000
    assert counted(read(tmp_path, text)) == (1, 0, 0)


def test_a_suite_that_could_not_be_loaded_has_failed(tmp_path):
    text = '<testsuites><testsuite errors="1"/><testcase/></testsuites>'
    assert counted(read(tmp_path, text)) == (1, 1, 0)
