"""Define the inputs of the rules: a memory or a handoff, and facts about its repository."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time

from bot.contract.documents import GonePaths
from bot.contract.evidence import CodeChange
from bot.contract.handoff import Handoff
from bot.contract.memory import Memory
from bot.contract.pins import Pin, PinStatus
from bot.contract.records import Record
from bot.contract.signing import Signers


@dataclass(frozen=True)
class EditedEntry:
    """This pairs an entry of a free-form file with the id of the record imported from it."""

    path: str
    line: int
    record: str


@dataclass(frozen=True)
class Facts:
    """These are the facts that the text cannot tell, and that the caller supplies."""

    today: date
    # Whether the repository is public.
    is_public: bool = False
    # The hashes of the private items that an admin has released for publication.
    waived: frozenset[str] = frozenset()
    # The other open pull requests that add a record, by the record's key.
    taken: Mapping[str, Sequence[int]] = field(default_factory=dict)
    # The files that the change adds or edits, of those that are no memory and that a rule reads.
    changed_files: Mapping[str, bytes] = field(default_factory=dict)
    # Why the config cannot be read, and a hash of it.
    config_problem: tuple[str, str] | None = None
    audit_verdict: str = "unknown"
    # The imported entries that the change makes differ from their records.
    edited_entries: Sequence[EditedEntry] = ()
    code: CodeChange = field(default_factory=CodeChange)
    # The paths that the change takes away from under documents.
    documents: GonePaths = field(default_factory=GonePaths)
    # Only a pull request has any.
    signers: Signers | None = None
    # For the lines that a comment suggests.
    time_of_day: time = time.min


@dataclass(frozen=True)
class MemorySubject:
    memory: Memory
    facts: Facts
    unexamined_after_days: int
    # The records whose pins were looked up, and what came of it.
    verified: Sequence[Record] = ()
    statuses: Mapping[Pin, PinStatus] = field(default_factory=dict)


@dataclass(frozen=True)
class HandoffSubject:
    handoff: Handoff
    # None if there are no memory files to check its ids against.
    memory: Memory | None
    facts: Facts
    pins: Sequence[Pin] = ()
    statuses: Mapping[Pin, PinStatus] = field(default_factory=dict)
    # The shared records that Decisions names.
    shared_decisions: Sequence[Pin] = ()
