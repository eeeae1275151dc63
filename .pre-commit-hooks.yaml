- id: plangate
  name: plangate
  description: Refuses a commit that changes a BLOCKED plan, or that blocks one.
  entry: plangate hook --files
  language: python
  # The names tell `run --files` and `run --all-files` from a commit. None may read as an option.
  exclude: ^-
  require_serial: true
  # A commit that only deletes has no names.
  always_run: true
  # pre-commit hides the output of a hook that passes, and with it the one-line warning.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
