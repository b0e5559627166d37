"""Define a rule, with the examples that are printed and tested, and the registry of all rules."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.contract.change import Change
from bot.contract.findings import Finding, Level
from bot.contract.pins import PinStatus
from bot.contract.rules.subjects import Facts, HandoffSubject, MemorySubject

CheckOnMemory = Callable[[MemorySubject], Iterable[Finding]]
CheckOnChange = Callable[[Change, Facts], Iterable[Finding]]
CheckOnHandoff = Callable[[HandoffSubject], Iterable[Finding]]

RULES: dict[str, "Rule"] = {}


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


@dataclass
class Rule:
    """A rule is named for a defect. Its `on_…` methods register the checks that find it."""

    name: str
    level: Level
    when: str
    why: str
    bad: Example
    good: Example = COMPLETE
    # A gap in a record, which `strict` makes an error.
    is_gap: bool = False
    # Whether an admin's `/onrecord accept` can pass it.
    can_be_accepted: bool = True
    # A pull request's comment shows it even as a note.
    is_always_shown: bool = False
    # It is listed after the others of its level, since it takes no judgement.
    comes_last: bool = False
    memory_checks: list[CheckOnMemory] = field(default_factory=list)
    change_checks: list[CheckOnChange] = field(default_factory=list)
    handoff_checks: list[CheckOnHandoff] = field(default_factory=list)

    def __post_init__(self) -> None:
        RULES[self.name] = self

    def on_memory(self, check: CheckOnMemory) -> CheckOnMemory:
        self.memory_checks.append(check)
        return check

    def on_change(self, check: CheckOnChange) -> CheckOnChange:
        self.change_checks.append(check)
        return check

    def on_handoff(self, check: CheckOnHandoff) -> CheckOnHandoff:
        self.handoff_checks.append(check)
        return check


def in_section(subject: HandoffSubject, name: str, says: str) -> Finding:
    """Make a finding whose message starts with the name of a handoff's section."""
    section = subject.handoff.sections.get(name)
    return Finding(f"**{name}** {says}", line=section.line if section else None, field=name)
