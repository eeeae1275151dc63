import pytest

from plangate.handoff.log import excerpt, for_issue
from tests.handoff.replies import TIME

LOG = [
    (1, "##[error]An earlier step that was allowed to fail"),
    (2, "##[group]Run pytest"),
    (2, "  DATABASE: not for the issue"),
    (2, "##[endgroup]"),
    (3, "10%\r100%"),
    (8, "\x1b[31mFAILED\x1b[0m\ttest_cart"),
    (9, "##[error]Process completed with exit code 1."),
    (10, "##[group]Run upload"),
    (10, "##[endgroup]"),
    (11, "##[error]Nothing to upload"),
    (12, "Cleaning up"),
]


def test_the_excerpt_is_the_failed_steps_output():
    log = "".join(f"2026-03-01T10:00:{second:02}.5000000Z {text}\r\n" for second, text in LOG)
    assert excerpt(log, TIME, "") == [
        "100%",
        "FAILED  test_cart",
        "error: Process completed with exit code 1.",
    ]


def test_a_long_log_gives_its_end():
    lines = excerpt("line\n" * 1000 + "token " * 100_000, "", "")
    assert (len(lines), len(lines[-1])) == (30, 300)


@pytest.mark.parametrize(
    "line",
    [
        "ghp_{0}",
        "github_pat_{0}",
        "key sk-{0}",
        "postgres://app:{0}@db/shop",
        "Authorization: Basic {0}",
        "AWS_SECRET_ACCESS_KEY={0}",
        '{{"password": "a {0}"}}',
        "GET /blob?sig={0}&a=1",
        "-----BEGIN RSA PRIVATE KEY-----\n" + "{0}\n" * 40 + "-----END RSA PRIVATE KEY-----",
    ],
)
def test_credentials_are_hidden(line):
    shown = "\n".join(excerpt(line.format("Zq9" * 12), "", ""))
    assert "***" in shown
    assert "Zq9" not in shown


@pytest.mark.parametrize(
    "line",
    ["assert token == 3", "tests/test_token.py:12: in f", "task-runner-with-a-very-long-name"],
)
def test_ordinary_lines_are_kept(line):
    assert excerpt(line, "", "") == [line]


@pytest.mark.parametrize(
    "secret",
    [
        "hunter2",
        "73519024",
        "qXvTzLmWpR",
        "KWZrtbQLMxns",
        "ab/Cd9eF2gH+k/xyz",
        "P@ssw0rd!",
        "Tr&b4dor",
        "AB12-CD34-EF56",
        "correcthorsebatterystaple",
        "kwzpRtvbqLmxnsDfghjWrtpq",
    ],
)
def test_an_issue_gets_no_opaque_word(secret):
    assert for_issue(f"sent '{secret}' with PIN=opal") == "sent '***' with PIN=***"


@pytest.mark.parametrize(
    "line",
    [
        "FAILED tests/e2e/test_cart.py::test_total_2 - AssertionError: assert 1200 == 1250",
        "src/i18n/CartView.tsx(12,5): error TS2345: XMLHttpRequest is not defined",
        "error: Process completed with exit code 1.",
        "npm ERR! left-pad@1.3.0 took 1500ms (85%) on x86_64",
        "CartServiceIntegrationTest > shouldReturnHtmlWhenCartHasItems() FAILED",
        "/Users/ada/CheckoutViewControllerTests.swift:42: error: -[CartTests testAddToCart]",
        "java.lang.ArrayIndexOutOfBoundsException: Index 3 out of bounds for length 3",
        "expect(received).toBeInTheDocument()",
        "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace",
    ],
)
def test_an_issue_gets_an_ordinary_failure_whole(line):
    assert for_issue(line) == line
