"""Check a checkout's memory, by itself or as a change from a base, and a handoff beside it."""

import glob
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from bot.check.change import ChangeCheck, Commits
from bot.check.clone_pins import ClonePins
from bot.contract.checker import Report, check_handoff, check_memory, in_order
from bot.contract.config import Config
from bot.contract.editor import with_fixes
from bot.contract.evidence import cited_paths
from bot.contract.findings import Finding, FollowMoves, correcting, finding_on
from bot.contract.handoff import Handoff
from bot.contract.memory import Memory
from bot.contract.paths import concerns, governing, is_project_wide
from bot.contract.rules.structure import config_findings
from bot.contract.rules.subjects import Facts
from bot.contract.text import Unreadable
from bot.repository.checkout import Checkout
from bot.repository.clone import WORK_TREE, CloneReader
from bot.repository.drift import Drift
from bot.repository.files import replace_file
from bot.scanner import load_meanwhile, scan


@dataclass(frozen=True)
class CheckOutcome:
    report: Report
    # What was asked for, of all that was read.
    memory: Memory
    patterns: Sequence[str]


@dataclass
class WorkTreeCheck(ChangeCheck):
    """This checks the work tree as a change. Files that are asked for count as memory files."""

    files: CloneReader
    checkout: Checkout
    paths: Sequence[Path] = ()
    is_strict: bool = False

    @classmethod
    def since(cls, checkout: Checkout, base: str, owners: Config | None = None) -> "WorkTreeCheck":
        tip, files = checkout.commit(base), checkout.reader()
        own = frozenset(files.git.lines("rev-list", "HEAD", f"^{tip}"))
        commits = Commits(checkout.merge_base(tip), WORK_TREE, tip, tip, own)
        return cls(files, commits, owners or Config(), checkout)

    @cached_property
    def config(self) -> Config:
        return super().config.made_strict(self.is_strict)

    @cached_property
    def touches_memory(self) -> bool:
        # The whole memory is judged, so that the terminal can say what was there already.
        return True

    def _memory_at(self, commit: str | None) -> Memory:
        checkout, patterns = self.checkout, self.config.memory
        if commit == WORK_TREE:
            entries = checkout.memory_entries(patterns) | checkout.entries_under(self.paths)
            return checkout.load(entries, scan)
        asked = [_pattern(checkout, path) for path in self.paths]
        return self.files.memory_at(commit, [*patterns, *asked], scan)

    def run(self, facts: Facts) -> Report:
        bases = list(filter(None, (self.commits.tip, self.commits.merge_base)))
        pins = ClonePins(self.checkout, facts, self.files, bases, self.commits.own)
        return self.report(facts, pins, lambda _: self.files)


def check_checkout(
    checkout: Checkout,
    paths: Sequence[Path],
    base: str | None,
    facts: Facts,
    *,
    strict: bool,
    owners: Config | None = None,
) -> CheckOutcome:
    """Check the memory, or these paths. `owners` is the owner's config, which a change heeds."""
    try:
        config = checkout.read_config()
    except Unreadable as error:
        if base is None:
            return _broken_config(replace(facts, config_problem=(str(error), "")))
        # The change's check reports it.
        checkout, config = replace(checkout, is_lenient=True), Config()
    facts = replace(facts, is_public=facts.is_public or config.public)
    if base is None:
        outcome = _check_alone(checkout, paths, config.made_strict(strict), facts)
    else:
        check = replace(WorkTreeCheck.since(checkout, base, owners), is_strict=strict)
        outcome = _check_change(check, paths, facts)
    return _only_about(checkout, paths, outcome) if paths else outcome


def _check_alone(
    checkout: Checkout, paths: Sequence[Path], config: Config, facts: Facts
) -> CheckOutcome:
    entries = checkout.memory_entries(config.memory)
    asked = checkout.entries_under(paths) if paths else entries
    if asked:
        load_meanwhile()
    # Some of the memory's files are judged with the rest, which their links may name.
    memory = checkout.load(asked if asked.keys().isdisjoint(entries) else entries | asked, scan)
    report = check_memory(memory, config, facts, ClonePins(checkout, facts))
    return CheckOutcome(report, memory, config.memory)


def _check_change(check: WorkTreeCheck, paths: Sequence[Path], facts: Facts) -> CheckOutcome:
    facts = replace(facts, is_public=facts.is_public or check.config.public)
    report = check.run(facts)
    if paths:
        # Being asked for does not make a file a memory file, to which a record may move.
        deleted = [finding for finding in report.findings if finding.rule == "record-deleted"]
        check = replace(check, paths=paths)
        report = check.run(facts)
        told = {f.about for f in report.findings if f.rule == "record-deleted"}
        untold = [finding for finding in deleted if finding.about not in told]
        report = replace(report, findings=in_order([*report.findings, *untold]))
    return CheckOutcome(report, check.at_head, check.config.memory)


def _only_about(checkout: Checkout, paths: Sequence[Path], outcome: CheckOutcome) -> CheckOutcome:
    asked, report = checkout.entries_under(paths), outcome.report
    folders = tuple(f"{checkout.name_of(path)}/".removeprefix("./") for path in paths)
    kept = [
        f
        for f in report.findings
        if f.path in asked or f"{f.path}/".startswith(folders) or f.rule == "invalid-config"
    ]
    memory = Memory(file for file in outcome.memory.files if file.path in asked)
    return replace(outcome, report=replace(report, findings=kept), memory=memory)


def check_handoff_in(checkout: Checkout, handoff: Handoff, facts: Facts, *, strict: bool) -> Report:
    """Check a handoff. Its ids are judged only in a checkout that has memory files."""
    memory, config = checkout.memory(), checkout.config.made_strict(strict)
    facts = replace(facts, is_public=facts.is_public or config.public)
    return check_handoff(
        handoff, memory if memory.files else None, config, facts, ClonePins(checkout, facts)
    )


def _broken_config(facts: Facts) -> CheckOutcome:
    findings = list(config_findings(facts))
    for finding in findings:
        finding.rule, finding.level = "invalid-config", "error"
    return CheckOutcome(Report(findings), Memory(), ())


def _pattern(checkout: Checkout, path: Path) -> str:
    name = glob.escape(checkout.name_of(path))
    return f"{name}/**/*.md".removeprefix("./") if path.is_dir() else name


def earlier_moves(checkout: Checkout, memory: Memory) -> list[Finding]:
    """Find the paths that have moved since each record's baseline, as findings with a fix."""
    records = list(filter(memory.is_active, memory.records)) if checkout.is_git else []
    moves = Drift.of(checkout).moves(records) if records else {}
    return [
        replace(finding_on(record, "names a path that has moved."), fix=FollowMoves(record, found))
        for record, found in moves.items()
    ]


def moves_in_documents(checkout: Checkout, memory: Memory) -> list[Finding]:
    """Find the moved paths that instructions and notes name, as findings with a fix."""
    from bot.repository.documents import Documents

    gone = Documents.of(checkout, memory).gone().found if checkout.is_git else ()
    return [Finding("A path has moved.", it.file, it.line, fix=correcting([it])) for it in gone]


def count_documents(checkout: Checkout) -> int:
    from bot.repository.documents import Documents

    lenient = replace(checkout, is_lenient=True)
    return len(Documents.of(lenient, Memory()).sorts) if checkout.is_git else 0


def concerned_since(checkout: Checkout, memory: Memory, base: str) -> set[str]:
    """Give the keys of the records that govern or cite what has changed since a commit."""
    check = WorkTreeCheck.since(checkout, base)
    code = check.effects_on_code(lambda _: check.files)
    wide = filter(is_project_wide, memory.records) if code.paths else ()
    cite_it = (record for record in check.change.added if concerns(cited_paths(record), code.paths))
    return {r.key for r in (*governing(memory.records, code.paths), *wide, *cite_it)} | {*code.pins}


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
