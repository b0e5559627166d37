"""Check a checkout's memory, by itself or as a change from a base, and a handoff beside it."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from bot.check.changed_code import code_change
from bot.check.local_pins import LocalPins
from bot.contract.change import Change
from bot.contract.checker import Report, check_change, check_handoff, check_memory, in_order
from bot.contract.config import Config, read_config
from bot.contract.findings import Finding, FollowMoves, finding_on
from bot.contract.fixes import with_fixes
from bot.contract.handoff import Handoff
from bot.contract.limits import MAX_MEMORY_FILE_BYTES
from bot.contract.memory import Memory
from bot.contract.paths import CONFIG_PATH
from bot.contract.rules.structure import config_findings
from bot.contract.rules.subjects import EditedEntry, Facts
from bot.contract.text import Unreadable
from bot.git.objects import blob_id
from bot.git.run import GitFailed
from bot.repository.checkout import Checkout
from bot.repository.drift import drift_in
from bot.repository.files import replace_file
from bot.scanner import load_meanwhile, scan


@dataclass(frozen=True)
class CheckOutcome:
    report: Report
    # What was asked for, of all that was read.
    memory: Memory
    patterns: Sequence[str]


def check_checkout(
    checkout: Checkout, paths: Sequence[Path], base: str | None, facts: Facts, *, strict: bool
) -> CheckOutcome:
    try:
        config = checkout.read_config()
    except Unreadable as error:
        return _broken_config(replace(facts, config_problem=(str(error), "")))
    tip = None if base is None else checkout.commit(base)
    is_public = facts.is_public or config.public
    if tip:
        config = (_config_at(checkout, tip) or config).with_shared_of(config)
    facts = replace(facts, is_public=is_public or config.public)
    config = config.made_strict(strict)
    entries = checkout.memory_entries(config.memory)
    asked = checkout.entries_under(paths) if paths else entries
    # Some of the memory's files are judged with the rest, which their links may name.
    is_part = not asked.keys().isdisjoint(entries) or tip is not None
    if asked:
        load_meanwhile()
    memory = checkout.load(entries | asked if is_part else asked, scan)
    pins = LocalPins(checkout, facts, tip)
    if tip:
        patterns = [*config.memory, *(_pattern(checkout, path) for path in paths)]
        change = _change(checkout, tip, memory, patterns)
        facts = replace(facts, edited_entries=list(_edited_entries(checkout, tip, change.merged)))
        with code_change(checkout, change, checkout.merge_base(tip), tip, config.memory) as code:
            report = check_change(change, config, replace(facts, code=code), pins)
        if asked.keys() - entries.keys():
            # Being asked for does not make a file a memory file, to which a record may move.
            own = Memory(file for file in memory.files if file.path in entries)
            narrow = check_change(_change(checkout, tip, own, config.memory), config, facts)
            report = _with_deletions(report, narrow)
    else:
        report = check_memory(memory, config, facts, pins)
    if paths:
        folders = tuple(f"{checkout.name_of(path)}/".removeprefix("./") for path in paths)
        kept = [f for f in report.findings if f.path in asked or f"{f.path}/".startswith(folders)]
        report = replace(report, findings=kept)
        memory = Memory(file for file in memory.files if file.path in asked)
    return CheckOutcome(report, memory, config.memory)


def check_handoff_in(checkout: Checkout, handoff: Handoff, facts: Facts, *, strict: bool) -> Report:
    """Check a handoff. Its ids are judged only in a checkout that has memory files."""
    memory, config = checkout.memory(), checkout.config.made_strict(strict)
    facts = replace(facts, is_public=facts.is_public or config.public)
    return check_handoff(
        handoff, memory if memory.files else None, config, facts, LocalPins(checkout, facts)
    )


def _broken_config(facts: Facts) -> CheckOutcome:
    findings = list(config_findings(facts))
    for finding in findings:
        finding.rule, finding.level = "invalid-config", "error"
    return CheckOutcome(Report(findings), Memory(), ())


def _config_at(checkout: Checkout, commit: str) -> Config | None:
    """Read the base's config, or None if it is broken. A change cannot set its own rules."""
    entry = checkout.tree_at(commit).get(CONFIG_PATH)
    try:
        if entry:
            return read_config(checkout.blob(entry))
    except Unreadable:
        return None
    # A first config says where the memory is, and adds to the default place.
    return Config().with_memory_of(checkout.config)


def _pattern(checkout: Checkout, path: Path) -> str:
    name = glob.escape(checkout.name_of(path))
    return f"{name}/**/*.md".removeprefix("./") if path.is_dir() else name


def _with_deletions(report: Report, other: Report) -> Report:
    deleted = {
        f.about: f for f in (*other.findings, *report.findings) if f.rule == "record-deleted"
    }
    rest = [f for f in report.findings if f.rule != "record-deleted"]
    return replace(report, findings=in_order([*rest, *deleted.values()]))


def _edited_entries(checkout: Checkout, tip: str, memory: Memory) -> Iterator[EditedEntry]:
    sources = {record.source_file for record in memory.records if record.source_file}
    if not sources:
        return
    # The readers take time to load, and most memories have nothing imported.
    from bot.freeform.edits import edited_entries

    before = checkout.tree_at(checkout.merge_base(tip))
    for name in sorted(sources & before.keys()):
        path, old = checkout.root / name, before[name]
        if path.resolve() == path and path.is_file():
            is_readable = max(old.size, path.stat().st_size) <= MAX_MEMORY_FILE_BYTES
            if is_readable and blob_id(data := path.read_bytes(), len(old.blob)) != old.blob:
                yield from edited_entries(memory, name, checkout.blob(old), data)


def _change(checkout: Checkout, tip: str, after: Memory, patterns: Sequence[str]) -> Change:
    merge_base = checkout.merge_base(tip)
    before = checkout.memory_at(merge_base, patterns, scan)
    latest = before if merge_base == tip else checkout.memory_at(tip, patterns, scan)
    return Change(before, after, latest)


def earlier_moves(checkout: Checkout, memory: Memory) -> list[Finding]:
    """Find the paths that have moved since each record's baseline, as findings with a fix."""
    records = list(filter(memory.is_active, memory.records)) if checkout.is_git else []
    findings: list[Finding] = []
    if not records:
        return findings
    # A partial clone may lack the history, and the other fixes need none.
    with suppress(GitFailed), drift_in(checkout, records) as drift:
        for record in records:
            if (moves := drift.moves(record)).sources or moves.scope:
                findings.append(finding_on(record, "names a path that has moved."))
                findings[-1].fix = FollowMoves(record, moves)
    return findings


def apply_fixes(checkout: Checkout, findings: Sequence[Finding]) -> int:
    fixable = sorted((f for f in findings if f.fix), key=lambda f: f.path or "")
    total = 0
    for name, group in groupby(fixable, key=lambda f: f.path or ""):
        path = checkout.root / name
        text, count = with_fixes(path.read_bytes().decode(), list(group))
        if count:
            replace_file(path, text.encode())
        total += count
    return total
