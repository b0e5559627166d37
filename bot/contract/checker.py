"""Run the rules on a memory, a change or a handoff."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

from bot.contract.change import Change
from bot.contract.findings import LEVELS, Finding, Level
from bot.contract.handoff import DECISIONS, EVIDENCE, SECTIONS, Handoff
from bot.contract.limits import MAX_PINS
from bot.contract.marks import prose_hash, unmarked
from bot.contract.memory import Memory
from bot.contract.pins import Pin, PinStatus
from bot.contract.records import Record
from bot.contract.rules import RULES, Rule
from bot.contract.rules.subjects import Facts, HandoffSubject, MemorySubject
from bot.contract.secrets import Redactor
from bot.contract.shared import SharedIds
from bot.contract.text import content_hash, listed

if TYPE_CHECKING:
    from bot.contract.config import Config

# Looks the pins up, all at once. It leaves out those that it has no way to judge.
Verify = Callable[[Sequence[Pin]], Mapping[Pin, PinStatus]]

_ESCAPED = (
    "The body is one line, with `\\n` typed out where the line breaks should be. Send it again "
    "with real line breaks, such as by `--body-file`."
)


def no_lookups(pins: Sequence[Pin]) -> Mapping[Pin, PinStatus]:
    return {}


@dataclass(frozen=True)
class Report:
    # Errors first, then by place.
    findings: list[Finding]
    # Findings that the change did not introduce.
    already_there: int = 0
    # Errors that an admin has passed, and that are no longer among the findings.
    accepted: int = 0

    def at(self, level: Level) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == level]

    @property
    def problems(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level != "note"]

    @property
    def shown(self) -> list[Finding]:
        """List what a comment shows: the problems, and the notes that nobody should miss."""
        return [f for f in self.findings if f.level != "note" or RULES[f.rule].is_always_shown]

    @property
    def acceptable(self) -> dict[Finding, str]:
        """Map each error that an admin can accept to a hash of it and its records' text.

        The hash holds no line or commit, so a rebase keeps it.
        """
        return {
            f: content_hash(f.rule, f.field or "", f.about, *(r.hash for r in f.records))
            for f in self.at("error")
            if RULES[f.rule].can_be_accepted
        }

    @property
    def acceptance_code(self) -> str | None:
        hashes = sorted(self.acceptable.values())
        return content_hash(*hashes)[:16] if hashes else None

    def without(self, accepted: Collection[str]) -> "Report":
        passed = {finding for finding, hashed in self.acceptable.items() if hashed in accepted}
        kept = [finding for finding in self.findings if finding not in passed]
        return replace(self, findings=kept, accepted=len(passed))


def check_memory(
    memory: Memory, config: "Config", facts: Facts, verify: Verify = no_lookups
) -> Report:
    findings = _on_memory(memory.sharing(config.shared), config, facts, memory.records, verify)
    return Report(_finished(findings, redactor(memory)))


def check_change(
    change: Change, config: "Config", facts: Facts, verify: Verify = no_lookups
) -> Report:
    change = change.sharing(config.shared)
    facts = replace(facts, waived=facts.waived | _released_prose(change, facts.waived))
    after = _on_memory(change.merged, config, facts, change.newly_sourced, verify)
    introduced, earlier = after, replace(facts, config_problem=None)
    for memory in (change.before, change.tip) if change.base_has_moved else (change.before,):
        if introduced:
            there = _on_memory(memory, config, earlier, (), no_lookups)
            new = set(_not_among(after, there))
            introduced = [finding for finding in introduced if finding in new]
    for finding in introduced:
        # A record that only the base branch has cannot be marked in the change's files.
        if finding.fix and finding.record and not change.after.get(finding.record):
            finding.fix = None
    by_change = _run(config, lambda rule: (check(change, facts) for check in rule.change_checks))
    findings = _finished(introduced + by_change, redactor(change.before, change.after, change.tip))
    return Report(findings, already_there=len(after) - len(introduced))


def _released_prose(change: Change, waived: frozenset[str]) -> set[str]:
    """Extend a release to the later versions of its records that add no private text."""
    earlier = (*change.before.records, *change.tip.records) if waived else ()
    return {prose_hash(r) for r in earlier if r.hash in waived or unmarked(r).hash in waived}


def check_handoff(
    handoff: Handoff,
    memory: Memory | None,
    config: "Config",
    facts: Facts,
    verify: Verify = no_lookups,
) -> Report:
    shared = SharedIds(config.shared)
    pins = shared.pins(handoff.text(EVIDENCE), handoff.pins)
    memory = memory and memory.sharing(config.shared)
    decisions = shared.pins(handoff.text(DECISIONS))
    wanted = [*pins[:MAX_PINS], *decisions[:MAX_PINS]]
    statuses = verify(wanted) if wanted and not handoff.is_escaped else {}
    subject = HandoffSubject(handoff, memory, facts, pins, statuses, decisions)
    findings = _run(config, lambda rule: (check(subject) for check in rule.handoff_checks))
    order: list[str | None] = [None, *SECTIONS]
    findings.sort(key=lambda finding: order.index(finding.field))
    if handoff.is_escaped:
        # Nobody can read it as it stands, so only what endangers someone is worth adding.
        findings = [f for f in findings if f.rule in ("secret", "private-in-public")]
        findings += _levelled(RULES["missing-field"], config, [Finding(_ESCAPED, line=1)])
    return Report(_finished(findings, Redactor(handoff.secrets)))


def redactor(*memories: Memory) -> Redactor:
    return Redactor(secret for memory in memories for secret in memory.secrets)


def _on_memory(
    memory: Memory, config: "Config", facts: Facts, to_verify: Sequence[Record], verify: Verify
) -> list[Finding]:
    pins = dict.fromkeys(pin for r in to_verify for pin in memory.pins_in(r.sources))
    statuses = verify(list(pins)) if pins else {}
    subject = MemorySubject(memory, facts, config.unexamined_after_days, to_verify, statuses)
    return _run(config, lambda rule: (check(subject) for check in rule.memory_checks))


def _run(config: "Config", checks: Callable[[Rule], Iterable[Iterable[Finding]]]) -> list[Finding]:
    return [
        finding
        for rule in RULES.values()
        for finding in _levelled(rule, config, chain.from_iterable(checks(rule)))
    ]


def _levelled(rule: Rule, config: "Config", findings: Iterable[Finding]) -> list[Finding]:
    level = config.level(rule)
    if level == "off":
        return []
    found = list(findings)
    for finding in found:
        finding.rule, finding.level = rule.name, max(level, finding.at_most, key=LEVELS.index)
    return found


def _not_among(findings: list[Finding], earlier: list[Finding]) -> list[Finding]:
    """Drop the findings that were there before, also if their text has been edited since."""
    findings, earlier = _unmatched(findings, earlier, lambda f: (f.rule, f.field, f.about))
    editable = [finding for finding in earlier if finding.loosely_about is not None]
    return _unmatched(findings, editable, lambda f: (f.rule, f.loosely_about))[0]


def _unmatched(
    left: list[Finding], right: list[Finding], key: Callable[[Finding], object]
) -> tuple[list[Finding], list[Finding]]:
    def beyond(own: list[Finding], others: list[Finding]) -> list[Finding]:
        remaining = Counter(map(key, others))
        kept = []
        for finding in own:
            remaining[key(finding)] -= 1
            if remaining[key(finding)] < 0:
                kept.append(finding)
        return kept

    return beyond(left, right), beyond(right, left)


def _finished(findings: list[Finding], hide: Redactor) -> list[Finding]:
    for finding in findings:
        message = hide.spans(finding.message)
        finding.steps = tuple(map(hide.spans, finding.steps))
        if message != finding.message:
            finding.message, finding.fix = message, None
            finding.record = finding.record and hide.word(finding.record)
            finding.field = finding.field and hide.word(finding.field)
    return in_order(_with_old_gaps_as_one(findings))


def _with_old_gaps_as_one(findings: list[Finding]) -> list[Finding]:
    """Tell once of the fields that imported records lack because no older file has them."""
    gaps = [f for f in findings if f.records and f.field in f.records[0].unimportable]
    gaps = [f for f in gaps if RULES[f.rule].is_gap]
    if len(records := tuple(dict.fromkeys(f.records[0] for f in gaps))) < 2:
        return findings
    names = listed(sorted({f"`{f.field}`" for f in gaps}))
    message = (
        f"{len(records):,} imported records lack {names}, which their sources did not give. "
        "`onrecord list --incomplete` lists them, and `onrecord fill` adds what you know."
    )
    one = replace(in_order(gaps)[0], message=message, record=None, records=records)
    told = set(gaps)
    return [one, *(finding for finding in findings if finding not in told)]


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    def place(f: Finding) -> tuple[int, bool, str, int]:
        return LEVELS.index(f.level), RULES[f.rule].comes_last, f.path or "", f.line or 10**9

    return sorted(findings, key=place)
