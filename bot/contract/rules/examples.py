"""Define a rule's examples. They are printed in the reference, and run as tests."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.contract.pins import PinStatus


@dataclass(frozen=True)
class Example:
    # A memory file, unless `path` names another file.
    text: str
    # The same file at the merge base.
    before: str | None = None
    path: str | None = None
    # The circumstances, in words and as `Facts`.
    given: str = ""
    facts: Mapping[str, Any] = field(default_factory=dict)
    # What every lookup of a pin answers.
    status: PinStatus = "found"
    encoding: str = "utf-8"


def record(
    heading: str = "decision · D-31 · current",
    statement: str = "Invoice numbers come from the database sequence.",
    **changes: str | None,
) -> str:
    """Write a complete example record, with the given changes."""
    fields: dict[str, str | None] = {
        "author": "maintainer (human)",
        "sources": "PR 88",
        "scope": "path services/invoices/",
        "evidence_date": "2026-11-02",
        "visibility": "private",
        "uncertainty": "not tried with more than one currency",
    }
    lines = [f"- {name}: {value}" for name, value in (fields | changes).items() if value]
    return "\n".join([f"## 2026-11-03 · {heading}", *lines, "", statement, ""])


def records(*texts: str) -> Example:
    return Example("\n".join(texts))


COMPLETE = Example(record())
_OLD_STATEMENT = "Invoice numbers are random."
OLD = record("decision · D-17 · current", _OLD_STATEMENT)
REPLACED = record("decision · D-17 · superseded", _OLD_STATEMENT, superseded_by="D-31")
SUPERSESSION = records(REPLACED, record(supersedes="D-17"))
