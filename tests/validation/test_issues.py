import pytest

from plangate.prose.issue_fields import REQUIRED, read
from plangate.validation.run.brief import BUNDLE_RULES
from tests.validation.bundle_support import (
    FIELDS,
    SHOT,
    WEB,
    deliver,
    findings,
    issue,
    judge,
    messages,
)

PATH = f"{WEB}/issues/BUG-1.md"
FORMS = [
    "- **{}:** {}\n",
    "**{}**: {}\n\n",
    "{}: {}\n",
    "* {}: {}\r\n",
    "1. __{}:__ {}\n",
    "## {}\n\n{}\n\n",
    "### {}: {}\n",
    "**{}**\n{}\n\n",
    "- {}:\n  - {}\n",
    "| {} | {} |\n",
    "| **{}** | `{}` |\n",
]


@pytest.fixture
def file(project):
    """Files an issue, and gives what the audit says of it."""
    deliver(project)

    def file(content):
        project.write(PATH, content)
        return messages(project)

    return file


@pytest.mark.parametrize("form", FORMS)
def test_each_field_is_found_and_missed_in_any_layout(file, form):
    assert file(issue(form=form)) == []
    for label in FIELDS:
        for value in (..., ""):
            expected = [f"BUG-1: {label} is missing or not filled in"]
            assert file(issue({label: value}, form)) == expected


def test_a_bad_issue_fails_a_platform_that_passed(project, file):
    file(issue({"Repro steps": ...}))
    assert judge(project).results["web"].verdict == "FAIL"


def test_the_brief_asks_for_the_fields_that_are_checked():
    assert read(BUNDLE_RULES).keys() >= REQUIRED.keys()


def test_other_labels_with_nested_lists_and_code(file):
    text = f"""---
route: /cart
control_type: n/a
---
# An item stays

## Steps to reproduce
```sh
curl -X DELETE "$APP/cart"
```
## Expected behaviour
- Status: 204
## Actual
- **Body:** one item
- Status: 500
## Evidence
### After the request
- Log: [the cart, as in after.png](../{SHOT}) (see `cart.items`, e.g. line 1)

Requirement: [CART-001](../../../specs/cart.md#cart-001)
**Suggested fix (likely):** src/cart.js
**Severity:** high, like ABC-12 in missing.png
"""
    assert file(text) == []
    assert file(text.encode("utf-16")) == []


@pytest.mark.parametrize(
    ("label", "other"),
    [
        ("Expected intent", "Expected / proposed"),
        ("Actual result", "What happens"),
        (
            "Repro steps",
            "Repro (from an empty cart: works in each of the three browsers we support)",
        ),
        ("Spec link/ID", "Req IDs"),
        ("Suggested fix path", "Fix pointer"),
    ],
)
def test_other_labels(file, label, other):
    assert file(issue().replace(label, other)) == []


@pytest.mark.parametrize("value", ["[]", "500.", "[1, 2]"])
def test_a_short_value_fills_a_field(file, value):
    assert file(issue({"Actual result": value})) == []


@pytest.mark.parametrize(
    "value",
    ["TBD", "-", "<what happened>", "<!-- say what -->", "_todo_", "[Say what]", "\n  1.\n  2."],
)
def test_a_placeholder_fills_no_field(file, value):
    assert "Actual result is missing" in file(issue({"Actual result": value}))[0]


def test_an_api_has_no_control_type(project):
    deliver(project, platform="orders-api")
    project.write("e2e-evidence/orders-api/issues/BUG-1.md", issue({"Control type": ...}))
    assert messages(project) == []


@pytest.mark.parametrize(
    ("links", "said"),
    [
        (f"![cart](../{SHOT}), `{WEB}/{SHOT}` and {SHOT}.", None),
        ("\n  - step 02 cart.png\n  - [again](../step%2002%20cart.png)", None),
        (f"{SHOT}, step-09-gone.png", 'the evidence "step-09-gone.png" is not a file'),
        (f"{SHOT}, step 02 cart.png", None),
        ("[recording](videos/cart)", 'the evidence "videos/cart" is not a file'),
        ("BUG-1.md", "is this file itself"),
        ("I saw it happen", "names no file"),
        ("n/a", "names no file"),
    ],
)
def test_evidence_links_resolve(project, file, links, said):
    project.write(f"{WEB}/step 02 cart.png", b"\x89PNG")
    assert [said in each for each in file(issue({"Evidence links": links}))] == [True] * bool(said)


def test_an_address_is_said_to_be_unchecked(project, file):
    file(issue({"Evidence links": "https://ci.example/run/1/cart.png"}))
    assert [finding.severity for finding in findings(project)] == ["warning"]


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("`CART-002`", None),
        ("cart-002", None),
        ("SPEC_GAP", None),
        ("SPEC_GAP: no rule covers it; CART-003 is proposed", None),
        ("CART-001\n- SPEC_GAP: none", None),
        ("SPEC_GAP: none", "names neither a requirement id nor SPEC_GAP"),
        ("CART-009 (SPEC_GAP: none)", "no spec declares CART-009"),
        ("CART-001, CART-0011", "no spec declares CART-0011"),
        ("the cart spec", "names neither a requirement id nor SPEC_GAP"),
    ],
)
def test_the_requirement_exists_or_is_a_gap(file, spec, said):
    assert file(issue({"Spec link/ID": spec})) == [f"BUG-1: {said}"] * bool(said)


@pytest.mark.parametrize(
    ("text", "declares"),
    [
        ("- `PAY-02-CARD-001` Cards are accepted.", True),
        ("### Requirement: PAY-02-CARD-001\nCards are accepted.", True),
        ("- [ ] **PAY-02-CARD-001**: Cards are accepted.", True),
        ("| PAY-02-CARD-001 | Cards are accepted. |", True),
        ("- `PAY-02-CARD-0012` Cards are accepted.", False),
        ("Cards may one day get the id `PAY-02-CARD-001`.", False),
        ("```\n- `PAY-02-CARD-001` An example.\n```", False),
    ],
)
def test_what_declares_an_id(project, file, text, declares):
    project.write("openspec/specs/pay/spec.md", text)
    assert (file(issue({"Spec link/ID": "PAY-02-CARD-001"})) == []) is declares


def test_the_configuration_says_where_the_specs_are(project, file):
    project.config('[audit]\nspecs = ["*.md", "!specs/*"]')
    assert file(issue(form="## {}\n- `{}`\n")) == ["BUG-1: no spec declares CART-001"]
    assert "specs" in findings(project)[0].help
    project.write("docs/Needs.md", "- `CART-001` Empty removes every item.")
    assert messages(project) == []


def test_a_file_that_is_not_text(file):
    assert file(b"\xff\xd8\xff\xe0") == ["BUG-1.md is not UTF-8 or UTF-16 text"]
