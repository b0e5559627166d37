# The GitHub App. The set-up page creates it from this file, adds the addresses, and shows each
# permission with the comment beside it.
name: onrecord
description: Checks handoff issues and memory files, and keeps private records from going public.
public: false

default_permissions:
  metadata: read  # Notice a change of visibility, and ask who may give a command.
  contents: read  # Read the memory files, the config, and the history for the audit.
  issues: write  # Comment on handoffs and label them. Post the digest and the audit.
  pull_requests: write  # Comment on a pull request that needs mending.
  checks: write  # Write the onrecord check and its annotations.
  merge_queues: read  # Check a merge queue's groups, which would otherwise wait for ever.
  actions: read  # See whether a workflow run that a record cites exists.
  discussions: read  # Audit discussions, which go public with the repository.
  administration: write  # Make a repository private again. Without it the guard only alerts.
  organization_custom_properties: write  # Keep guard.property at the audit's verdict, for an Enterprise Cloud policy.

default_events:
  # Handoffs and comment commands
  - issues
  - issue_comment
  # The check
  - pull_request
  - pull_request_review
  - push
  - merge_group
  - check_run
  - check_suite
  # The guard
  - public
  - repository
  # The rest of what going public would expose
  - commit_comment
  - create
  - delete
  - discussion
  - discussion_comment
  - gollum
  - pull_request_review_comment
  - release
