- id: onrecord
  name: onrecord, no private record or secret
  description: For a repository that is public, or will be.
  entry: onrecord pre-commit --public
  language: python
  stages: [pre-commit, pre-push, manual]
  # What a push takes along can be in no file of its last commit.
  always_run: true
  require_serial: true
  types: []
  minimum_pre_commit_version: 3.2.0

- id: onrecord-secrets
  name: onrecord, no secret
  description: For a private repository, where private records belong.
  entry: onrecord pre-commit
  language: python
  stages: [pre-commit, pre-push, manual]
  always_run: true
  require_serial: true
  types: []
  minimum_pre_commit_version: 3.2.0
