"""Define what has become of the code that a record cites. `bot.drift` works it out."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from bot.contract.memory import Memory
from bot.contract.pins import Pin
from bot.contract.records import Record

State = Literal["unchanged", "moved", "changed", "gone", "unknown"]


@dataclass(frozen=True, slots=True)
class PinDrift:
    pin: Pin
    state: State
    # How to cite it now, if it has moved.
    now: Pin | None = None
    # Why it is `unknown`. This continues a sentence about the file.
    reason: str = ""
    # What the pin came to at the baseline, and what it comes to in the present files.
    was: Pin | None = None
    found: Pin | None = None
    # The commit that changed it, if that was asked for and the change is committed.
    commit: str | None = None
    # It is `unknown`, and would be with a new baseline too.
    is_lasting: bool = False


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
    moves: Mapping[str, Moves] = field(default_factory=dict)
    # The records that the base branch has gained since the change left it.
    only_on_base: frozenset[str] = frozenset()
    # Of the records that it adds.
    unmatched_scopes: frozenset[str] = frozenset()
    # What had moved before it. This reads the history.
    earlier_moves: Callable[[Record], Moves] = lambda record: Moves()


def path_pins(record: Record) -> list[Pin]:
    return [pin for pin in record.sources.pins if pin.kind == "path"] if record.sources else []


def has_drifted(pins: Iterable[PinDrift]) -> bool:
    return any(pin.state not in ("unchanged", "moved") for pin in pins)


def verification(record: Record) -> tuple[object, ...]:
    """Give what tells one `verified` from another: its day, and its time if it has one."""
    line = record.field_lines.get("verified") if record.verified else None
    return record.verified, *re.findall(r"\d\d?:\d\d(?::\d\d)?", line.text if line else "")
