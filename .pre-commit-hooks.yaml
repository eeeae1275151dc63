- id: plangate
  name: plangate
  description: Refuses a commit that touches a BLOCKED plan, or a file that the plan claims.
  entry: plangate hook
  language: python
  # The plan is checked whole and once, also when a commit only deletes or git ignores the plan.
  pass_filenames: false
  always_run: true
  # pre-commit hides the output of a hook that passes, and with it the one-line warning.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
