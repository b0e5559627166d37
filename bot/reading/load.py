"""Load a checkout's memory as a snapshot for the views, and refuse a damaged one."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from itertools import count
from pathlib import Path

from bot.contract.checker import check_memory
from bot.contract.config import Config
from bot.contract.evidence import PinDrift
from bot.contract.findings import Finding
from bot.contract.memory import Memory
from bot.contract.paths import is_memory_path
from bot.contract.records import Record
from bot.contract.rules import RULES
from bot.contract.rules.subjects import Facts
from bot.contract.text import code
from bot.errors import CannotRun, Refusal
from bot.git.run import git
from bot.reading.history import has_uncommitted_memory
from bot.repository.checkout import Checkout
from bot.repository.drift import Drift, citing
from bot.views.public import public_snapshots
from bot.views.snapshot import Snapshot

# With any of these, what the files say of status or of visibility cannot be trusted.
_DAMAGE = (
    "malformed-record",
    "unreadable-file",
    "conflict-marker",
    "duplicate-field",
    "duplicate-id",
    "supersession-cycle",
)
_MOST_COMPARED_SINGLY = 20
_ONLY_DAMAGE = Config(rules={name: "error" if name in _DAMAGE else "off" for name in RULES})


def snapshot_of(checkout: Checkout, today: date) -> Snapshot:
    commit = checkout.head
    is_modified = bool(commit and checkout.has_work_tree) and has_uncommitted_memory(checkout)
    memory = checkout.memory()

    opened = cache(lambda: Drift.of(checkout))
    waiting = set(citing(memory) if checkout.is_git else ())
    states: dict[str, list[PinDrift]] = {}
    requests = count()

    def drift(records: Sequence[Record]) -> dict[str, list[PinDrift]]:
        if wanted := waiting.intersection(filter(None, (memory.get(r.key) for r in records))):
            # A view that asks for many, one by one, is served faster by comparing all at once.
            wanted = wanted if next(requests) < _MOST_COMPARED_SINGLY else set(waiting)
            states.update(opened().states(list(wanted)))
            waiting.difference_update(wanted)
        return states

    return Snapshot(memory, checkout.config, today, commit, is_modified, drift=drift)


def snapshot_of_other(folder: Path, today: date) -> Snapshot:
    if not folder.is_dir():
        raise CannotRun(f"{folder} is not a folder.")
    # A plain folder inside this checkout is not to be mistaken for this checkout.
    checkout = Checkout(folder.resolve())
    snapshot = snapshot_of(checkout, today)
    if not snapshot.memory.files:
        raise CannotRun(f"No memory file was found in {folder}. Name the root of a checkout.")
    return replace(snapshot, name=checkout.root.name)


def damage(snapshot: Snapshot) -> list[Finding]:
    findings = check_memory(snapshot.memory, _ONLY_DAMAGE, Facts(snapshot.today)).findings
    for finding in findings if snapshot.name else ():
        finding.path = f"{snapshot.name}/{finding.path}"
    return findings


def damage_line(findings: Sequence[Finding]) -> str:
    """Say in one line that the memory is damaged, for a reader who goes on all the same."""
    if not findings:
        return ""
    first = f"{findings[0].rule} in {code(findings[0].path or '')}"
    return (
        f"The memory is damaged ({first}), so records may be missing or out of date. "
        "`onrecord check` says how to fix it."
    )


def refuse_damage(snapshots: Iterable[Snapshot]) -> None:
    """Refuse a damaged checkout. Damage in a shared memory is for others to fix."""
    if findings := [finding for each in snapshots if not each.shared for finding in damage(each)]:
        raise Refusal("Fix this first. It hides which records are current.", findings)


def only_public(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """Keep the public records, but none of a damaged memory: private text may be under them."""
    refuse_damage(snapshots)
    public = zip(snapshots, public_snapshots(snapshots), strict=True)
    return [
        replace(it, memory=Memory()) if was.shared and damage(was) else it for was, it in public
    ]


def changed_paths(checkout: Checkout, base: str) -> list[str]:
    """List the files outside the memory that differ from where the branch left `base`."""
    start, root = checkout.merge_base(checkout.commit(base)), checkout.root
    names = git(
        root, "--no-optional-locks", "diff", "--name-only", "--no-renames", "-z", start, "--"
    )
    names += git(root, "ls-files", "--others", "--exclude-standard", "-z")
    paths = sorted(os.fsdecode(names).split("\0")[:-1])
    return [path for path in paths if not is_memory_path(path, checkout.config.memory)]
