- id: taintlint
  name: taintlint
  description: Finds Kubernetes pods that will stay Pending, be evicted or land on the wrong nodes
  entry: taintlint
  language: python
  # A verdict depends on files that the commit did not touch, or has deleted, so each run takes the whole repository.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
