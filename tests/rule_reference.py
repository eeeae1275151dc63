"""Prints docs/rules.md from the rules themselves: python -m tests.rule_reference > docs/rules.md"""

from plangate.rules import RULES

INTRODUCTION = """\
# Rules

<!-- Written by `python -m tests.rule_reference` from the rules' docstrings. -->

`plangate explain RULE` prints the same pages. [Configuration](configuration.md) changes a severity
or waives a finding. Rules of the audit pass apply to [evidence](evidence.md), not to plans.

| rule | pass | default | finds |
| --- | --- | --- | --- |
"""


def page() -> str:
    rules = RULES.values()
    rows = (f"| [{r.name}](#{r.name}) | {r.pass_} | {r.severity} | {r.summary} |\n" for r in rules)
    return INTRODUCTION + "".join(rows) + "".join(f"\n## {r.name}\n\n{r.page}\n" for r in rules)


if __name__ == "__main__":
    print(page(), end="")
