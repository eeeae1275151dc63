"""Rules about evidence, which `audit` and `run platforms` apply."""

from plangate.diagnostic import Severity

CONTRACT: tuple[tuple[str, Severity], ...] = (
    ("invalid-bundle", "error"),
    ("overstated-result", "error"),
    ("unfiled-failure", "error"),
    ("invalid-issue", "error"),
    ("unknown-requirement", "error"),
    ("removed-requirement", "error"),
    ("broken-chain", "error"),
)
