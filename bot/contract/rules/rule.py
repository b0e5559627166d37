"""Define a rule, and the registry that holds them all."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from bot.contract.change import Change
from bot.contract.findings import Finding, Level
from bot.contract.rules.examples import COMPLETE, Example
from bot.contract.rules.subjects import Facts, HandoffSubject, MemorySubject

CheckOnMemory = Callable[[MemorySubject], Iterable[Finding]]
CheckOnChange = Callable[[Change, Facts], Iterable[Finding]]
CheckOnHandoff = Callable[[HandoffSubject], Iterable[Finding]]

RULES: dict[str, "Rule"] = {}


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
