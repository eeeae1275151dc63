"""Where evidence lives, and what its files are called."""

EVIDENCE = "e2e-evidence"
COORDINATED = f"{EVIDENCE}/coordinated-report"  # .md and .json

REPORTS = ("report.md", "verdict.md")  # in any letter case
INVENTORY = "evidence-inventory.txt"
FACTS = "facts.json"
# Not a hidden file, since CI artifact uploads leave those out.
STAMP = "plangate-stamp.json"
