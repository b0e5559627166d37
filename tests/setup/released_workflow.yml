# As `onrecord init --action` wrote it in 0.1.0.
name: onrecord

on:
  issues:
    types: [opened, edited, reopened, closed, labeled, unlabeled]
  issue_comment:
    types: [created]
  pull_request:
    types: [opened, reopened, synchronize, edited]
  pull_request_review:
    types: [submitted, dismissed]
  merge_group:
  push:
  public:
  # Posts the digest when a month has ended, and repairs what a lost run left undone.
  schedule:
    - cron: "23 4 * * *"
  workflow_dispatch:

permissions:
  actions: read
  checks: write
  contents: read
  discussions: read
  issues: write
  pull-requests: write


jobs:
  onrecord:
    # A fork's token cannot write the onrecord check, so there the job itself takes that name.
    name: ${{ github.event.pull_request && github.event.pull_request.head.repo.full_name != github.repository && 'onrecord' || 'run' }}
    if: >-
      (github.event_name != 'issue_comment' || contains(github.event.comment.body, '/onrecord')
        || contains(github.event.comment.body, 'onrecord:pickup'))
      && (github.event_name != 'pull_request_review' || github.event.pull_request.state == 'open')
      && (github.event_name != 'push' || github.ref_name == github.event.repository.default_branch)
    concurrency: onrecord-${{ github.event_name }}-${{ github.event.comment.id || github.event.issue.number || github.ref }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: acme/onrecord@aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
