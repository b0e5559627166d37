# onrecord's config. These are the defaults, and any of them can be left out.

memory: [".oss-oo/memory/**/*.md"]

# true makes a gap in a record, such as a missing source, fail the check.
strict: false

# A rule's name, then error, warning, note or off. `onrecord rules` lists them.
rules: {}

unexamined_after_days: 90

handoff:
  label: handoff

guard:
  # When the repository goes public with private records in it: revert, alert or off.
  mode: revert

digest:
  enabled: true
  timezone: UTC
