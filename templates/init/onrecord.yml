{% if parallel %}
# onrecord's config.

# With these two, sessions can add records in parallel and merge without a conflict.
{{ parallel }}

# The rest are the defaults, apart from `dashboard`, and any of them can be left out.
{% else %}
# onrecord's config. These are the defaults, apart from `dashboard`, and any can be left out.
{% endif %}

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

# One issue that lists what is open, drifted or incomplete.
dashboard:
  enabled: true
