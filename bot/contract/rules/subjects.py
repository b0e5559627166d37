"""What the rules are shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from bot.contract.handoff import Handoff
from bot.contract.memory import Memory
from bot.contract.pins import Pin, Verdict
from bot.contract.records import Record


@dataclass(frozen=True)
class Facts:
    """What the text cannot tell. The caller finds it out."""

    today: date
    # Whether the repository is public.
    is_public: bool = False
    # The hashes of the private items that an admin has released for publication.
    released: frozenset[str] = frozenset()
    # The other open pull requests that add a record, by the record's key.
    taken: Mapping[str, Sequence[int]] = field(default_factory=dict)
    # The files that the change adds or edits, of those that are no memory and that a rule reads.
    changed_files: Mapping[str, bytes] = field(default_factory=dict)
    # Why the config cannot be read, and a hash of it.
    config_problem: tuple[str, str] | None = None
    audit_verdict: str = "unknown"


@dataclass(frozen=True)
class MemorySubject:
    memory: Memory
    facts: Facts
    unexamined_after_days: int
    # The records whose pins were looked up, and what came of it.
    verified: Sequence[Record] = ()
    verdicts: Mapping[Pin, Verdict] = field(default_factory=dict)


@dataclass(frozen=True)
class HandoffSubject:
    handoff: Handoff
    # None if there are no memory files to check its ids against.
    memory: Memory | None
    facts: Facts
    pins: Sequence[Pin] = ()
    verdicts: Mapping[Pin, Verdict] = field(default_factory=dict)
