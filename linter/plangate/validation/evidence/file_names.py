"""Where evidence lives, and what its files are called."""

EVIDENCE = "e2e-evidence"
COORDINATED = f"{EVIDENCE}/coordinated-report"  # .md and .json
# Each run moves the old evidence aside, so an issue that is to be followed up is kept here.
BACKLOG = ".plangate/issues"

REPORTS = ("report.md", "verdict.md")  # in any letter case
INVENTORY = "evidence-inventory.txt"
FACTS = "facts.json"
BUNDLE = "bundle.json"
# Not a hidden file, since CI artifact uploads leave those out.
STAMP = "plangate-stamp.json"
