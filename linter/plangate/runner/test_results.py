"""Reads the result files of test runners: JUnit XML and CTRF."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from plangate.diagnostic import Unreadable

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

State = Literal["passed", "failed", "skipped"]
ENDINGS = (".xml", ".json")
MAX_BYTES = 64 * 2**20
_START = 2**16  # bytes that are read to tell what kind of file it is
_AGAIN = "run the tests again, so that they write the whole file"
_JUNIT = r"""(?sx)  # <?xml version="1.0"?> <!-- a note --> <testsuites
    (?> (?: \s+ | <\?.*?\?> | <!--.*?--> )* ) < (?: !DOCTYPE \s+ )? testsuites? [\s/>\[]
"""
_CTRF = r"""(?sx)  # {"reportFormat": "CTRF", and before that field: {"results": {"tool": {
    \s* \{ .*? (?: "reportFormat" \s*:\s* "CTRF" | "results" \s*:\s* \{ \s* "tool" \s*:\s* \{ )
"""
# Node's runner ends its file with comments such as <!-- fail 1 -->
_NODE_TOTALS = r"<!-- pass (\d+) -->\s*<!-- fail (\d+) -->\s*<!-- cancelled (\d+) -->"
_CTRF_STATES: dict[str, State] = {"passed": "passed", "failed": "failed"}


class Counts(NamedTuple):
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def __str__(self) -> str:
        said = [f"{number} {state}" for state, number in self._asdict().items() if number]
        return ", ".join(said) or "no tests"


class Case(NamedTuple):
    name: str
    state: State
    suite: str = ""  # its class, file or group


def counted(cases: Iterable[Case]) -> Counts:
    states = Counter(case.state for case in cases)
    return Counts(states["passed"], states["failed"], states["skipped"])


def summed(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def total(files: Mapping[str, Iterable[Case]]) -> Counts:
    """Counts the cases of all files. A test that both formats record counts once."""
    xml: Counter[tuple[str, State]] = Counter()
    ctrf: Counter[tuple[str, State]] = Counter()
    for path, cases in files.items():
        tally = xml if path.lower().endswith(".xml") else ctrf
        # Playwright puts a test's groups before its name only in XML.
        tally.update((case.name.rpartition(" › ")[2], case.state) for case in cases)
    return counted(Case(*each) for each in (xml | ctrf).elements())


def read(path: str) -> list[Case] | None:
    """A result file's cases, or None for any other file. Raises `Unreadable` if it is damaged."""
    if not path.lower().endswith(ENDINGS) or not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            data = file.read(_START)
            encoding = json.detect_encoding(data)
            start = data.decode(encoding, "replace")
            is_junit = re.match(_JUNIT, start)
            if not is_junit and not re.match(_CTRF, start):
                return None
            data += file.read(MAX_BYTES)
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}", "make it readable") from None
    if len(data) > MAX_BYTES:
        help = "have the test runner leave its captured output out of the file"
        raise Unreadable(f"is larger than {MAX_BYTES >> 20} MiB", help)
    text = data.decode(encoding, "replace")
    return _junit(text) if is_junit else _ctrf(text)


def _junit(text: str) -> list[Case]:
    from xml.etree import ElementTree

    class Builder(ElementTree.TreeBuilder):
        def doctype(self, *_: object) -> None:
            """Refuses a DOCTYPE, whose entities could name other files or grow without end."""
            raise Unreadable("has a DOCTYPE, which JUnit XML never needs", "remove it")

    # Runners copy a test's coloured output into the file, though XML forbids those characters.
    text = re.sub(r"[\0-\x08\x0b\x0c\x0e-\x1f]", "", text).lstrip()
    try:
        root = ElementTree.fromstring(text, ElementTree.XMLParser(target=Builder()))
    except ElementTree.ParseError as error:
        raise Unreadable(f"is not valid XML: {error}", _AGAIN) from None
    # Node's runner puts cases directly under <testsuites>.
    suites = (each for each in root.iter() if each.tag in ("testsuites", "testsuite"))
    cases = [case for suite in suites for case in _suite(suite)]
    if not counted(cases).failed:
        cases += _failures_outside_cases(root)
    return _by_node_totals(cases, text)


def _by_node_totals(cases: list[Case], text: str) -> list[Case]:
    """Corrects the cases by the totals that Node's runner appends.

    Node writes an empty group as a passing case, and no failure for a test with subtests.
    """
    totals = re.search(_NODE_TOTALS, text[-1000:])
    if not totals:
        return cases
    passed, failed, cancelled = map(int, totals.groups())
    if not passed:
        cases = [case for case in cases if case.state != "passed"]
    if (failed or cancelled) and not counted(cases).failed:
        cases.append(Case("a test with subtests", "failed"))
    return cases


def _suite(suite: "Element") -> Iterator[Case]:
    from junitparser import TestCase

    for element in suite.findall("testcase"):
        case = TestCase.fromelem(element)  # type: ignore[no-untyped-call]
        state: State = "passed"
        # Node's runner gives a failing to-do test both marks, and does not fail for it.
        is_to_do = element.find("skipped[@type='todo']") is not None
        if (case.is_failure or case.is_error) and not is_to_do:
            state = "failed"
        elif case.is_skipped or element.get("status") in ("notrun", "disabled", "skipped"):
            state = "skipped"
        group = suite.get("name", "")
        # Node's runner calls every class "test".
        yield Case(
            case.name or "", state, group if case.classname in (None, "test") else case.classname
        )


def _failures_outside_cases(root: "Element") -> list[Case]:
    """A failed case for a suite that did not load, and so has only totals or its own error."""
    if root.find(".//skipped[@type='todo']") is not None:  # the totals count failing to-dos
        return []
    for suite in (*root.iter("testsuite"), root):
        totals = suite.get("failures", "") + suite.get("errors", "")
        if re.search("[1-9]", totals) or suite.find("error") is not None:
            return [Case(suite.get("name") or "the suite", "failed")]
    return []


def _ctrf(text: str) -> list[Case] | None:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise Unreadable("is not valid JSON", _AGAIN) from None
    if "results" not in data:  # the file only quotes a report
        return None
    try:
        tests = data["results"]["tests"]
        cases = [_ctrf_case(test) for test in tests]
        # Playwright's summary counts a test that was meant to fail. It passes, with its error.
        meant = sum(test["status"] == "passed" and "trace" in test for test in tests)
        has_failures = (data["results"].get("summary", {}).get("failed") or 0) > meant
    except (KeyError, TypeError, AttributeError):
        raise Unreadable("is not CTRF: each test needs a name and a status", _AGAIN) from None
    if has_failures and not counted(cases).failed:
        cases.append(Case("the suite", "failed"))
    return cases


def _ctrf_case(test: Any) -> Case:
    """One CTRF test as a case. The statuses skipped, pending and other all count as skipped."""
    suite = test.get("suite") or ""
    suite = " > ".join(suite) if isinstance(suite, list) else str(suite)
    return Case(str(test["name"]), _CTRF_STATES.get(test["status"], "skipped"), suite)
