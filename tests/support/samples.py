"""Complete records and handoffs, for a test to spoil in one way."""

import json
import random
import re
import string

MEMORY = ".oss-oo/memory/billing.md"
CONFIG = ".github/onrecord.yml"


def record(
    id="D-31", statement=None, kind="decision", status="current", on="2024-03-04", **changes
):
    """A field that is None is left out."""
    fields = {
        "author": "mira (human)",
        "sources": "https://example.com/minutes",
        "scope": "project billing, path services/invoices/",
        "evidence_date": on,
        "visibility": "private",
        "uncertainty": "not tried with more than one currency",
    } | changes
    lines = [f"- {name}: {value}" for name, value in fields.items() if value is not None]
    statement = f"The claim of {id}." if statement is None else statement
    return "\n".join([f"## {on} · {kind} · {id} · {status}", *lines, "", statement, "", ""])


def handoff(**changes):
    """A section that is None is left out."""
    sections = {
        "state": ("State", "Invoices are numbered from the sequence."),
        "evidence": ("Evidence", "https://example.com/run"),
        "next_steps": ("Next steps", "Try refunds."),
        "session": ("Session id", "s-4412"),
        "decisions": ("Decisions recorded or superseded", "none"),
        "uncertainty": ("Open uncertainty", "Refunds were not tried."),
        "visibility": ("Visibility", "private"),
    }
    assert changes.keys() <= sections.keys()
    return "".join(
        f"### {title}\n\n{text}\n\n"
        for name, (title, default) in sections.items()
        if (text := changes.get(name, default)) is not None
    )


def fake_token(seed=1):
    return (
        "gh"
        + "p_"
        + "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=36))
    )


def findings_in(comment):
    """As an agent reads them."""
    return json.loads(re.search(r"<!-- onrecord:findings (.*) -->", comment)[1])["findings"]


def rules_in(comment):
    return [finding["rule"] for finding in findings_in(comment)]


def visible(comment):
    """What a person reads, without the targets of its links, which differ from run to run."""
    return re.sub(r"\]\(http[^)]*\)", "](…)", re.sub(r" ?<!--.*?-->", "", comment)).strip()
