"""Adds up the closing totals that test runners print."""

import re
from collections import Counter
from collections.abc import Iterator

from plangate.runner.test_results import Counts, summed

# Each pattern is matched from the start of a line. These put a number before its word.
_NUMBER_FIRST = (
    # pytest: == 1 failed, 2 passed in 0.12s ==
    r"(?:=+ )?(?:\d+ [a-z ]{4,20}, )*\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed"
    r"|errors?|warnings?|rerun|subtests passed) in [\d.]+(?:s| seconds)\b",
    # cargo: test result: ok. 2 passed; 0 failed; 1 ignored;
    r"test result: \w+\. \d+ passed; \d+ failed; \d+ ignored",
    # jest: Tests:       1 failed, 2 passed, 3 total
    r"Tests: +(?:\d+ \w+, )*\d+ total$",
    # vitest:       Tests  1 failed | 2 passed (3)
    r" +Tests  \d+ [\w |]+ \(\d+\)$",
    # mocha:   2 passing (5ms), and lines of their own for 1 pending and 1 failing
    r"  \d+ passing \(\d+\w+\)(?:\n  \d+ (?:pending|failing))*$",
    # rspec: 3 examples, 1 failure, 1 pending
    # ExUnit and bats: 1 doctest, 3 tests, 0 failures, 1 skipped
    # Minitest: 3 runs, 2 assertions, 0 failures, 0 errors, 1 skips
    # Jasmine: 3 specs, 0 failures, 1 pending spec
    r"(?:\d+ (?:examples?|tests?|doctests?|propert\w+|runs|assertions|specs?), )+\d+ failures?"
    r"(?:, \d+ \w+)*",
    # Deno: ok | 2 passed | 0 failed | 1 ignored (8ms)
    r"(?:ok|FAILED) \| \d+ passed.* \| \d+ failed.*",
    # nextest:      Summary [   0.010s] 2 tests run: 2 passed, 1 skipped
    r" +Summary \[ *[\d.]+s\] \d+ tests? run: .*",
    # Gradle: 3 tests completed, 1 failed, 1 skipped
    r"\d+ tests? completed(?:, \d+ \w+)+$",
)
# These put the word first.
_WORD_FIRST = (
    # unittest: Ran 3 tests in 0.001s, a blank line, and FAILED (failures=1, skipped=1)
    r"Ran \d+ tests? in [\d.]+s\n\n(?:OK|FAILED|NO TESTS RAN).*",
    # node --test: # pass 2, and lines of their own for fail, cancelled, skipped and todo
    r"[#ℹ] pass \d+(?:\n[#ℹ] (?:fail|cancelled|skipped|todo) \d+)+",
    # Maven: [INFO] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0
    r"(?:\[\w+\] )?Tests run: \d+(?:, \w+: \d+)+$",
    # dotnet: Passed!  - Failed:     0, Passed:     2, Skipped:     1, Total:     3
    r"\w+! +- Failed: +\d+, Passed: +\d+, Skipped: +\d+",
    # dotnet: Test summary: total: 3, failed: 0, succeeded: 2, skipped: 1
    r"Test summary: total: \d+(?:[,;] \w+: \d+)+",
    # prove: Files=1, Tests=3,  0 wallclock secs
    r"Files=\d+, Tests=\d+(?=,)",
    # PHPUnit: Tests: 3, Assertions: 2, Skipped: 1.
    r"Tests: \d+, Assertions: \d+.*",
)
_WORDS = {
    "passed": "passed passing pass xpassed flaky succeeded",
    "failed": "failed failing fail failure failures error errors cancelled interrupted",
    "skipped": "skipped skips pending todo ignored excluded incomplete xfailed",
    "total": "ran run runs test tests example examples doctest doctests spec specs"
    " property properties",
}
_STATE_OF = {word: state for state, words in _WORDS.items() for word in words.split()}
# Lines that stand for a fixed count.
_FIXED = {
    r"(?:=+ )?(?:no tests ran|(?:no|[\d/]+) tests? collected.*) in \d": Counts(),  # pytest
    r"No tests found, exiting|No test files found, exiting| +Tests  no tests$": Counts(),
    r"(?:Test Suites:| Test Files ) +\d+ failed.*\n *Tests(?!.*failed)": Counts(failed=1),
    r"\[INFO\] (?:No tests to run|Tests are skipped)\.": Counts(),  # Maven
    r"> Task \S*:test (?:NO-SOURCE|SKIPPED)$": Counts(),  # Gradle
    r"No test (?:is available in|matches the given testcase filter) ": Counts(),  # dotnet
    r"No tests executed!|There are no tests to run|No tests were found!!!": Counts(),
    r"\? +\t\S+\t\[no test files\]|ok +\t.*\[no tests to run\]": Counts(),  # go
    r"\t\S+\t\tcoverage: 0\.0% of statements": Counts(),  # go, with -cover and no test files
}


def read(output: str) -> Counts | None:
    """The sum of all runners' totals, or None if there are none. `output` must have no colours."""
    text = "\n" + re.sub(r"\r\n?", "\n", output)
    found = list(_each(text))
    # Gradle is silent about tests that pass, so another module's lack of tests says nothing.
    gradle_ran_tests = r"> Task \S*:\w*[tT]est(?: UP-TO-DATE| FROM-CACHE)?$"
    if not summed(found).failed and _lines(gradle_ran_tests, text):
        return None
    return summed(found) if found else None


def _each(text: str) -> Iterator[Counts]:
    for line in _lines("|".join(_NUMBER_FIRST), text):
        yield _number_first(line)
    for line in _lines("|".join(_WORD_FIRST), text):
        line = line.replace("expected failures", "xfailed")
        yield _tally(re.findall(r"([A-Za-z]+)[:= ] *(\d+)", line))
    for pattern, counts in _FIXED.items():
        yield from (counts for _ in _lines(pattern, text))
    # PHPUnit: OK (3 tests, 5 assertions)
    yield from map(_number_first, _lines(r"OK \(\d+ tests?, \d+ assertions?\)", text))
    for reader in (_playwright, _go, _go_json, _tap, _ctest, _xctest, _quiet_pytest):
        yield from reader(text)


def _lines(pattern: str, text: str) -> list[str]:
    """The matches that start a line. To search for a line end is far quicker than for `^`."""
    return re.findall(rf"(?m)\n((?:{pattern}))", text)


def _number_first(line: str) -> Counts:
    return _tally([(word, number) for number, word in re.findall(r"\b(\d+) ([a-z]+)", line)])


def _tally(pairs: list[tuple[str, str]]) -> Counts:
    """Counts from words and their numbers. Some runners give a total in place of the passes."""
    said: Counter[str] = Counter()
    for word, number in pairs:
        said[_STATE_OF.get(word.lower(), "")] += int(number[:12])
    passed = said.get("passed", said["total"] - said["failed"] - said["skipped"])
    return Counts(max(0, passed), said["failed"], said["skipped"])


def _playwright(text: str) -> Iterator[Counts]:
    """Playwright's totals. `  1 skipped` is too common to trust without another of its lines."""
    if _lines(r"Running \d+ tests? using \d+ worker|  \d+ passed \([\d.]+\w+\)$", text):
        totals = r"  \d+ (?:passed \([\d.]+\w+\)|failed|flaky|skipped|interrupted)$"
        yield from map(_number_first, _lines(totals, text))


def _go(text: str) -> Iterator[Counts]:
    """The counts of `go test`. Without -v, a package that passes counts as one test."""
    results = re.findall(r"\n *--- (PASS|FAIL|SKIP): (\S+) \(", text)
    named = _go_tests(results)
    passed = len(_lines(r"ok +\t\S+\t(?!.*\[no tests to run\])", text))
    # With no package named, this warning is the only sign that no test ran.
    empty = r"testing: warning: no tests to run\nPASS\n(?:coverage.*\n)?ok +\t(?!.*\[no tests)"
    passed -= len(_lines(empty, text))
    failed = len(_lines(r"FAIL\t\S+[\t ]", text))
    if named["PASS"] or named["SKIP"]:
        passed = named["PASS"]
    if named or passed or failed or _lines(empty, text):
        yield Counts(max(0, passed), named["FAIL"] or failed, named["SKIP"])


def _go_json(text: str) -> Iterator[Counts]:
    """The counts of `go test -json`: {"Action":"skip","Package":"shop","Test":"TestCart"}"""
    if _lines(r'\{(?:"Time":"[^"]*",)?"Action":"(?:pass|fail|skip)","Package":', text):
        results = re.findall(r'"Action":"(pass|fail|skip)","Package":"[^"]*","Test":"([^"]*)', text)
        named = _go_tests([(word.upper(), name) for word, name in results])
        yield Counts(named["PASS"], named["FAIL"], named["SKIP"])


def _go_tests(results: list[tuple[str, str]]) -> Counter[str]:
    """Counts results by kind. A test with subtests counts only if it fails.

    Go passes such a test even if all of its subtests are skipped.
    """
    parents = {name.rpartition("/")[0] for _, name in results}
    return Counter(word for word, name in results if name not in parents or word == "FAIL")


def _xctest(text: str) -> Iterator[Counts]:
    """XCTest's totals. Each suite prints its own, and the last are those of the whole run."""
    totals = (
        r"Executed (\d{1,9}) tests?, with (?:(\d{1,9}) tests? skipped and )?(\d{1,9}) failures?"
    )
    for numbers in re.findall(totals, text)[-1:]:
        total, skipped, failed = (int(number or 0) for number in numbers)
        if total:  # it prints zeros beside tests that are written with Swift Testing
            yield Counts(max(0, total - skipped - failed), failed, skipped)


def _quiet_pytest(text: str) -> Iterator[Counts]:
    """The counts of `pytest -qq`, which prints only a mark for each test: `..s   [100%]`."""
    marks = "".join(_lines(r"[.sxXFE]+(?= +\[ *\d+%\]$)", text))
    if marks and not _lines(_NUMBER_FIRST[0], text):
        said = Counter(marks)
        yield Counts(said["."] + said["X"], said["F"] + said["E"], said["s"] + said["x"])


def _tap(text: str) -> Iterator[Counts]:
    """TAP, as bats prints it. Node's runner prints it too, but then gives its own totals."""
    if _lines(r"1\.\.\d+(?: #.*)?$", text) and not _lines(r"# pass \d", text):
        yield Counts()
        for line in _lines(r"(?:not )?ok(?: [^\t\n]*)?$", text):
            if re.search(r"(?i) # (?:skip|todo)", line):
                yield Counts(skipped=1)
            else:
                yield Counts(failed=1) if line.startswith("not") else Counts(passed=1)


def _ctest(text: str) -> Iterator[Counts]:
    """CTest's totals. `100% tests passed, 0 tests failed out of 3` includes skipped tests."""
    runs = re.findall(r"% tests passed(?:, (\d{1,9}) tests failed)? out of (\d{1,9})", text)
    if runs:
        failed = sum(int(number or 0) for number, _ in runs)
        skipped = len(_lines(r"\t *\d+ - .* \(Skipped\)", text))
        passed = sum(int(total) for _, total in runs) - failed - skipped
        yield Counts(max(0, passed), failed, skipped)
