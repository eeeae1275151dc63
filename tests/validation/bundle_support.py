"""A web platform whose validator delivered all that it owes, for tests to spoil."""

import json

from plangate.validation import audit

WEB = "e2e-evidence/web"
SHOT = "step-01-cart.txt"
KEYS = ("Tab", "Shift+Tab", "Enter", "Space")
LAYERS = ("visibility", "focus_trap", "backdrop", "z_index", "escape_close")
FIELDS = {
    "Screen/route": "/cart",
    "Control type": "button",
    "Expected intent": "The cart is emptied",
    "Actual result": "One item stays",
    "Repro steps": "Add two items, then press Empty",
    "Evidence links": SHOT,
    "Spec link/ID": "CART-001",
    "Suggested fix path": "src/cart.js",
}
CONTRACT = (
    "invalid-bundle",
    "overstated-result",
    "unfiled-failure",
    "invalid-issue",
    "unknown-requirement",
    "removed-requirement",
    "broken-chain",
)
SPEC = "- `CART-001` Empty removes every item.\n- `CART-002` The total includes tax.\n"


def passed(**more) -> dict:
    return {"result": "pass", "evidence": [SHOT], **more}


def failed(issue: str = "issues/BUG-1.md") -> dict:
    return passed(result="fail", issue=issue)


def bundle() -> dict:
    return {
        "screens": ["/cart"],
        "actions": [passed(screen="/cart", name="Empty", effect="delete", persistence=passed())],
        "keyboard": {key: passed() for key in KEYS},
        "dialogs": [{"screen": "/cart", "name": "Confirm", **{k: passed() for k in LAYERS}}],
        "spec_coverage": "CART-001 is covered.",
        "completeness": "complete",
    }


def issue(changes: dict | None = None, form: str = "- **{}:** {}\n") -> str:
    """A field set to `...` is left out."""
    fields = FIELDS | (changes or {})
    lines = (form.format(label, value) for label, value in fields.items() if value is not ...)
    return "# An item stays in the cart\n\n" + "".join(lines)


def deliver(project, data=None, verdict: str = "PASS", platform: str = "web") -> None:
    """With no data, the manifest asks for no bundle."""
    folder, asks = f"e2e-evidence/{platform}", "" if data is None else "bundle: true\n"
    journeys = "journeys:\n  - name: Cart\n    acceptance_criteria: [GET /cart returns 200]\n"
    manifest = f"platform: {platform}\nmanual: true\n{asks}{journeys}"
    project.write(f".plangate/platforms/{platform}.yaml", manifest)
    project.write(
        f"{folder}/report.md", f"**Overall verdict:** {verdict}\n\nCart: PASS (`{SHOT}`)\n"
    )
    project.write(f"{folder}/evidence-inventory.txt", SHOT + "\n")
    project.write(f"{folder}/{SHOT}", "The cart holds 0 items.\n")
    project.write("specs/cart.md", SPEC)
    if data is not None:
        project.write(f"{folder}/bundle.json", json.dumps(data, indent=2) + "\n")


def judge(project, base: str | None = None) -> audit.Audit:
    report = audit.gate(str(project.root), base)
    return audit.Audit(report.project.root, report.plans[0].plan, base=base)


def findings(project, base: str | None = None) -> list:
    return [each for each in judge(project, base).report.findings if each.rule in CONTRACT]


def messages(project, base: str | None = None) -> list[str]:
    return [finding.message for finding in findings(project, base)]
