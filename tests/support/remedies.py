"""Someone who has only an editor, and copies what a finding shows."""

import re

ANSWERS = {
    "author": "mira (human)",
    "sources": "https://example.com/minutes",
    "scope": "project billing",
    "evidence_date": "2024-03-04",
    "visibility": "private",
    "uncertainty": "refunds",
}


def spans(markdown):
    return re.findall(r"`([^`]+)`", markdown)


def steps_in(comment):
    return re.findall(r"^  - (.*)", comment, re.MULTILINE)


def with_line(text, record_id, line):
    """Put a field's line under a record's heading, in place of the one of that name."""
    start = re.search(rf"^## .* · {record_id} · .*\n", text, re.MULTILINE).end()
    fields, blank, rest = text[start:].partition("\n\n")
    kept = [each for each in fields.split("\n") if each.split(":")[0] != line.split(":")[0]]
    return text[:start] + "\n".join([line, *kept]) + blank + rest


def follow_drift_step(text, step):
    """Follow one of the steps that a changed or a moved piece of evidence gets."""
    shown = spans(step)
    if step.startswith("To supersede"):
        heading, link, new, *lines = shown
        steps = [
            f"Change the heading `{heading.split(' · ')[2]}` `{heading}`",
            f"Under it `{link}`",
        ]
        steps += [f"Start the new record `{new}`", *(f"Under it `{line}`" for line in lines)]
        return follow_steps(text, [*steps, "write the new statement"])
    *lines, record_id = shown
    for line in lines:
        text = with_line(text, record_id, line.replace("…", "mira"))
    return text


def follow_steps(text, steps):
    assert steps
    for step in steps:
        shown = spans(step)
        if step.startswith("Change the heading"):
            record_id, heading = shown
            text = re.sub(rf"^## .* · {record_id} · .*", heading, text, flags=re.MULTILINE)
        elif step.startswith("Start the new record"):
            record_id = shown[0].split(" · ")[2]
            text += f"\n{shown[0].replace('YYYY-MM-DD', '2024-03-05')}\n"
        elif step.startswith("Under it"):
            for line in shown:
                answer = ANSWERS.get(line[2:].split(":")[0], "")
                text = with_line(text, record_id, line.replace("…", answer))
        else:
            assert "write the new statement" in step
            text += "\nInvoice numbers are serial.\n"
    return text
