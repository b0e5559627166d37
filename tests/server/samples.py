"""Records and handoffs whose own words all hold `PRIVATE`, so that a leak can be searched for."""

from datetime import UTC, datetime, timedelta

PRIVATE = "zanzibar"
MEMORY = ".oss-oo/memory/decisions.md"


def record(id="D-1", status="current", claim="starts in spring", **changed):
    fields = {
        "author": f"{PRIVATE} (human)",
        "sources": "https://example.com/minutes",
        "scope": f"project {PRIVATE}",
        "evidence_date": "2020-01-01",
        "visibility": "private",
        "uncertainty": f"{PRIVATE} has not signed",
    } | changed
    lines = "".join(f"- {name}: {value}\n" for name, value in fields.items() if value)
    return f"## 2020-01-02 · decision · {id} · {status}\n{lines}\nThe {PRIVATE} deal {claim}.\n\n"


def handoff(**changed):
    sections = {
        "State": f"The {PRIVATE} deal is half done.",
        "Evidence": "https://example.com/minutes",
        "Next steps": f"Call {PRIVATE}.",
        "Session id": "s-1",
        "Decisions recorded or superseded": "none",
        "Open uncertainty": f"Whether {PRIVATE} agrees.",
        "Visibility": "private",
    } | {name.replace("_", " ").capitalize(): text for name, text in changed.items()}
    return "".join(f"### {name}\n\n{text}\n\n" for name, text in sections.items() if text)


def last_month():
    """A time well inside it."""
    return (datetime.now(UTC).replace(day=1) - timedelta(days=1)).replace(day=15)
