{% if parallel %}
# onrecord's config.

# With these two, sessions can add records in parallel and merge without a conflict.
{{ parallel }}

{% else %}
# onrecord's config.

{% endif %}
# The keys in comments show the defaults. Setting one here overrides the owner's config.

memory: [".oss-oo/memory/**/*.md"]

# ADRs, notes and agents' instructions are read in their usual places. Patterns here replace those.
# documents:

# true refuses private records. So does a forge that says that the repository is public.
public: {{ "true" if is_public else "false" }}

# true makes a gap in a record, such as a missing source, fail the check.
# strict: false

# A rule's name, then error, warning, note or off. `onrecord rules` lists them.
# rules: {}

# unexamined_after_days: 90

# handoff:
#   label: handoff

# When the repository goes public with private records in it: revert, alert or off.
# guard:
#   mode: revert

# digest:
#   enabled: true
#   timezone: UTC

# One issue that lists what is open, drifted or incomplete.
dashboard:
  enabled: true
