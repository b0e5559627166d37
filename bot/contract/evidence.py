"""Define what has become of the code that a record cites. `bot.drift` works it out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from bot.contract.fingerprints import Fingerprint, Seen
from bot.contract.memory import Memory
from bot.contract.paths import is_memory_path
from bot.contract.pins import Pin
from bot.contract.records import Record
from bot.contract.text import counted

State = Literal["unchanged", "moved", "changed", "gone", "unknown"]


@dataclass(frozen=True, slots=True)
class PinDrift:
    pin: Pin
    state: State
    # How to cite it now, if it has moved.
    now: Pin | None = None
    # Why it is `unknown`. This continues a sentence about the file.
    reason: str = ""
    # What it was compared with, and what the pin comes to in the present files.
    seen: Seen | None = None
    found: Pin | None = None
    # The commit that changed it, if that was asked for. It is empty for an uncommitted change.
    commit: str | None = None


@dataclass(frozen=True)
class Moves:
    """These map the paths in one record to where they are now."""

    sources: Mapping[Pin, Pin] = field(default_factory=dict)
    scope: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class CodeChange:
    """This is what a change does outside the memory files. Records are named by their keys."""

    # As the merge would leave it, also if the change touches no memory file.
    memory: Memory | None = None
    paths: Sequence[str] = ()
    # The pins that it does not leave unchanged.
    pins: Mapping[str, Sequence[PinDrift]] = field(default_factory=dict)
    # Of the records that it adds or verifies: the pins whose code is no longer what was seen, at
    # the head or else on the base branch.
    outdated: Mapping[str, Sequence[PinDrift]] = field(default_factory=dict)
    outdated_on_base: Mapping[str, Sequence[PinDrift]] = field(default_factory=dict)
    # The paths that those records cite. A later change to one on the base branch is news.
    watched: Sequence[str] = ()
    # The files in a record's scope that it deletes.
    removed_scopes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    moves: Mapping[str, Moves] = field(default_factory=dict)
    # The records that the base branch has gained since the change left it.
    only_on_base: frozenset[str] = frozenset()
    # Of the records that it adds.
    unmatched_scopes: frozenset[str] = frozenset()
    # What had moved before it. This reads the history.
    earlier_moves: Callable[[Record], Moves] = lambda record: Moves()
    # What `verify` would write at the head.
    fingerprint: Callable[[Record], Fingerprint | None] = lambda record: None


def path_pins(record: Record) -> list[Pin]:
    return [pin for pin in record.sources.pins if pin.kind == "path"] if record.sources else []


def cited_paths(record: Record) -> list[str]:
    return [pin.name.strip("/") for pin in path_pins(record)]


def code_pins(record: Record, memory_patterns: Sequence[str]) -> list[Pin]:
    """List the pins that can drift. A memory file changes with every record that it gains."""
    return [pin for pin in path_pins(record) if not is_memory_path(pin.name, memory_patterns)]


def seen_by(record: Record) -> dict[Pin, Seen]:
    return record.fingerprint.by_pin(path_pins(record)) if record.fingerprint else {}


def needs_baseline(record: Record) -> bool:
    """Tell whether only the history can say what a record's author saw."""
    return not (record.fingerprint or "fingerprint" in record.invalid)


def beyond_verifying(pins: Iterable[PinDrift], new: Fingerprint | None) -> list[PinDrift]:
    """Select the pins that stay drifted with this new fingerprint, as they were not found."""
    kept = {seen.code for seen in new.entries.values() if seen.length} if new else ()
    return [
        pin
        for pin in pins
        if pin.state == "gone" or (pin.state == "changed" and pin.seen and pin.seen.code in kept)
    ]


def has_drifted(pins: Iterable[PinDrift]) -> bool:
    return any(pin.state in ("changed", "gone") for pin in pins)


def not_compared(states: Iterable[Sequence[PinDrift]]) -> str:
    """Say how many records could not be compared and why, given the pins of each."""
    unknown = ([pin.reason for pin in pins if pin.state == "unknown"] for pins in states)
    reasons = Counter(own[0] for own in unknown if own)
    if not reasons:
        return ""
    others = ", or for another reason that `onrecord drift` gives" * (len(reasons) > 1)
    why = f"because a cited file {reasons.most_common(1)[0][0]}{others}"
    return f"{counted(reasons.total(), 'record')} could not be compared, {why}."


def is_verified_again(old: Record, new: Record) -> bool:
    is_no_earlier = new.verified is not None and new.verified >= (old.verified or new.verified)
    return is_no_earlier and verification(old) != verification(new)


def another_time(record: Record, now: datetime) -> str:
    """Give the time that tells a second `verified` in a day from the first."""
    is_taken = f"{now:%H:%M:%S}" in verification(record)
    return f"{now + timedelta(seconds=is_taken):%H:%M:%S}"


def verification(record: Record) -> tuple[object, ...]:
    """Give what tells one `verified` from another: its day, and its time if it has one."""
    line = record.field_lines.get("verified") if record.verified else None
    return record.verified, *re.findall(r"\d\d?:\d\d(?::\d\d)?", line.text if line else "")
