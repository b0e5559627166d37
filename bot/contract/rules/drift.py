"""These rules tell a change which records it puts in doubt. None of them changes a status."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import TypedDict

from bot.contract.change import Change
from bot.contract.claims import claim_of
from bot.contract.evidence import (
    CodeChange,
    Moves,
    PinDrift,
    beyond_verifying,
    has_drifted,
    is_verified_again,
    path_pins,
)
from bot.contract.findings import Finding, FollowMoves, finding_on, ids
from bot.contract.ids import id_key
from bot.contract.memory import Memory
from bot.contract.paths import governing, scope_paths
from bot.contract.pins import Pin
from bot.contract.records import Record
from bot.contract.rules.rule import OLD, REPLACED, Example, Rule, record
from bot.contract.rules.steps import drift_remedy, following, free_ids, replacing, verifying
from bot.contract.rules.subjects import Facts
from bot.contract.secrets import Redactor
from bot.contract.text import code, listed

# A comment shows no more findings, and working out a fingerprint reads the code.
_MOST_WITH_STEPS = 20


class _Doubts:
    """This picks the records that a change has not verified again, and writes their findings."""

    def __init__(self, change: Change, facts: Facts) -> None:
        self._change, self._facts = change, facts
        self.memory: Memory = facts.code.memory or change.merged
        self._hide = Redactor([*self.memory.secrets, *change.before.secrets])

    def is_verified(self, r: Record) -> bool:
        old, new = self._change.before.get(r.key), self._change.after.get(r.key)
        return bool(old and new and is_verified_again(old, new))

    def among(self, records: Sequence[Record | None]) -> Iterator[Record]:
        change = self._change
        for r in filter(None, records):
            is_added = change.after.get(r.key) and not change.before.get(r.key)
            if self.memory.is_active(r) and not (is_added or self.is_verified(r)):
                yield r

    def finding(self, r: Record, says: str, field: str, remedy: str | None = None) -> Finding:
        name = self._hide.word(r.id)
        claim = claim_of(r, self._hide, public=self._facts.is_public)
        remedy = drift_remedy(name) if remedy is None else remedy
        finding = finding_on(r, "", field, says)
        if r.key in self._facts.code.only_on_base:
            remedy = f"The record is newer than this branch, so merge the base in first. {remedy}"
            finding.line = None
        opening = f"{code(name)} says {claim}" if claim else code(name)
        stop = "" if claim.rstrip("”` ").endswith((".", "?", "!")) else "."
        subject = f"{stop} It" if claim else ""
        finding.message = f"{opening}{subject} {self._hide.spans(says)}. {remedy}".rstrip()
        finding.record, finding.quotes = name, r if claim else None
        return finding

    def on_pins(
        self,
        states: Mapping[str, Sequence[PinDrift]],
        is_meant: Callable[[PinDrift], bool],
        which: str,
        *,
        first: str = "",
        has_steps: bool = True,
    ) -> Iterator[Finding]:
        """Write a finding for each record that has such pins. `first` starts its remedy."""
        free_id, facts = free_ids(self._change, self._facts), self._facts
        meant = {key: own for key, pins in states.items() if (own := list(filter(is_meant, pins)))}
        for count, r in enumerate(filter(None, map(self.memory.get, meant))):
            says = f"cites {listed([code(str(state.pin)) for state in meant[r.key]])}, {which}"
            gets_steps = has_steps and count < _MOST_WITH_STEPS
            seen = facts.code.fingerprint(r) if gets_steps else None
            remedy = first + drift_remedy(self._hide.word(r.id), states[r.key], seen)
            finding = self.finding(r, says, "sources", remedy)
            if gets_steps and finding.line:
                finding.steps = (replacing(r, free_id),)
                if not beyond_verifying(states[r.key], seen):
                    now = datetime.combine(facts.today, facts.time_of_day)
                    finding.steps = (verifying(r, seen, now), *finding.steps)
            yield finding


def _on_pins(rule: Rule, is_meant: Callable[[PinDrift], bool], does: str, done: str) -> None:
    @rule.on_change
    def check(change: Change, facts: Facts) -> Iterator[Finding]:
        doubts, effects, has_steps = _Doubts(change, facts), facts.code, rule.level != "note"
        unanswered = doubts.among([doubts.memory.get(key) for key in effects.pins])
        states = {r.key: effects.pins[r.key] for r in unanswered}
        yield from doubts.on_pins(
            states, is_meant, f"which this change {does}", has_steps=has_steps
        )
        since = "since the record was written or verified"
        which = f"which has been {done} {since}"
        yield from doubts.on_pins(effects.outdated, is_meant, which, has_steps=has_steps)
        on_base = {k: it for k, it in effects.outdated_on_base.items() if not effects.outdated[k]}
        which, first = f"which the base branch has {done} meanwhile", "Merge the base in first. "
        yield from doubts.on_pins(on_base, is_meant, which, first=first, has_steps=False)


def _is_whole(state: PinDrift) -> bool:
    return not (state.pin.symbol or state.pin.lines)


class _Examples(TypedDict):
    bad: Example
    good: Example


def _examples(sources: str, given: str, effects: CodeChange) -> _Examples:
    """Show a change that does this to the code, and the same one with the record withdrawn."""
    before, facts = record(sources=sources), {"code": effects}
    ended = record("decision · D-31 · withdrawn", sources=sources, reason="It no longer holds.")
    return {
        "bad": Example(before, before, given=given, facts=facts),
        "good": Example(ended, before, facts=facts),
    }


_FILE = Pin("path", "services/invoices/numbers.py")
_SYMBOL = Pin("path", _FILE.name, symbol="next_number")
_RENAMED = Pin("path", "services/invoices/sequence.py")
_KEY = id_key("D-31")

evidence_changed = Rule(
    "evidence-changed",
    "warning",
    when="A change alters a symbol or a line that a record cites. Or it adds or verifies a record, "
    "and the code after the merge would not be what its author saw.",
    why="The record may no longer be true, and the reviewer is best placed to tell.",
    **_examples(
        str(_SYMBOL),
        "The change edits `next_number`.",
        CodeChange(pins={_KEY: [PinDrift(_SYMBOL, "changed")]}),
    ),
)
_on_pins(evidence_changed, lambda s: s.state == "changed" and not _is_whole(s), "alters", "altered")


@evidence_changed.on_change
def _not_compared(change: Change, facts: Facts) -> Iterator[Finding]:
    doubts, states = _Doubts(change, facts), facts.code.pins
    for r in doubts.among([doubts.memory.get(key) for key in states]):
        for state in states[r.key]:
            if state.state == "unknown":
                says = f"cites {code(str(state.pin))}, which could not be compared: the file "
                finding = doubts.finding(r, says + state.reason, "sources")
                finding.at_most = "note"
                yield finding


evidence_gone = Rule(
    "evidence-gone",
    "warning",
    when="A change removes a file or a symbol that a record cites, or a file in its scope.",
    why="Nobody could check the record any more, and it may be about code that is gone.",
    **_examples(
        str(_SYMBOL),
        "The change deletes `next_number`.",
        CodeChange(pins={_KEY: [PinDrift(_SYMBOL, "gone")]}),
    ),
)
_on_pins(evidence_gone, lambda state: state.state == "gone", "removes", "removed")


@evidence_gone.on_change
def _scope_removed(change: Change, facts: Facts) -> Iterator[Finding]:
    doubts, effects, free_id = _Doubts(change, facts), facts.code, free_ids(change, facts)
    for r in doubts.among([doubts.memory.get(key) for key in effects.removed_scopes]):
        if all(state.state != "gone" for state in effects.pins.get(r.key, ())):
            paths = listed(list(map(code, effects.removed_scopes[r.key])))
            finding = doubts.finding(r, f"governs {paths}, which this change removes", "scope")
            finding.steps = (replacing(r, free_id),) if finding.line else ()
            yield finding


_ALTERED = {"code": CodeChange(pins={_KEY: [PinDrift(_SYMBOL, "changed")]})}
_VOUCHED = record(sources=str(_SYMBOL), verified="2026-11-04", verified_by="build-agent (agent)")
evidence_verified = Rule(
    "evidence-verified",
    "note",
    when="A change alters what a record cites, and also verifies the record.",
    why="The reviewer should see the claim, and who says that it still holds. It asks for nothing.",
    bad=Example(
        _VOUCHED, record(sources=str(_SYMBOL)), given="It edits `next_number`.", facts=_ALTERED
    ),
    good=Example(_VOUCHED, record(sources=str(_SYMBOL)), given="It leaves the code as it is."),
    is_always_shown=True,
)


@evidence_verified.on_change
def _vouched_for(change: Change, facts: Facts) -> Iterator[Finding]:
    doubts, effects = _Doubts(change, facts), facts.code
    for r in filter(doubts.is_verified, filter(None, map(doubts.memory.get, effects.pins))):
        pins = [code(str(state.pin)) for state in effects.pins[r.key] if has_drifted([state])]
        if pins and not effects.outdated.get(r.key):
            who = code(str(r.verified_by)) if r.verified_by else "The change, which names nobody,"
            says = f"cites {listed(pins)}, which this change alters"
            yield doubts.finding(r, says, "verified", f"{who} says that the record still holds.")


_on_pins(
    Rule(
        "cited-file-changed",
        "note",
        when="A change alters a file that a record cites as a whole.",
        why="Most changes to a file leave a claim true. Citing a symbol says which ones matter.",
        **_examples(
            str(_FILE),
            "The change edits that file.",
            CodeChange(pins={_KEY: [PinDrift(_FILE, "changed")]}),
        ),
    ),
    lambda state: state.state == "changed" and _is_whole(state),
    "alters",
    "altered",
)

_MOVED = {"code": CodeChange(moves={_KEY: Moves({_FILE: _RENAMED})})}

path_moved = Rule(
    "path-moved",
    "warning",
    when="A change moves a path that is in a record's `scope` or `sources`.",
    why="People who edit that code would no longer be shown the record.",
    bad=Example(
        record(sources=str(_FILE)),
        record(sources=str(_FILE)),
        given="The change renames `numbers.py` to `sequence.py`.",
        facts=_MOVED,
    ),
    good=Example(record(sources=str(_RENAMED)), record(sources=str(_FILE)), facts=_MOVED),
    comes_last=True,
)


@path_moved.on_change
def _left_behind(change: Change, facts: Facts) -> Iterator[Finding]:
    doubts = _Doubts(change, facts)
    for r in filter(None, map(doubts.memory.get, facts.code.moves)):
        moves = facts.code.moves[r.key]
        sources = {old: new for old, new in moves.sources.items() if old in path_pins(r)}
        scope = {old: new for old, new in moves.scope.items() if old in scope_paths(r)}
        pairs = {str(old): str(new) for old, new in sources.items()} | scope
        if pairs:
            moved = listed([f"{code(old)} to {code(new)}" for old, new in pairs.items()])
            says = (
                f"names a path that has moved: {moved}. Correct the path in the record. That does "
                "not count as a rewrite."
            )
            finding = finding_on(r, says, "sources" if sources else "scope", moved)
            if r.key in facts.code.only_on_base:
                finding.message += (
                    " The record is newer than this branch, so merge the base in first."
                )
                finding.line = None
            else:
                finding.fix = FollowMoves(r, Moves(sources, scope))
                finding.steps = (following(r, finding.fix.moves),)
            yield finding


scope_not_found = Rule(
    "scope-not-found",
    "warning",
    when="A change adds a record with a path in its scope that matches no file, unless it is a "
    "proposal or a question.",
    why="Nobody who edits the code that it was meant for would be shown the record.",
    bad=Example(
        record(scope="path service/invoices/"),
        "",
        given="The folder is called `services`.",
        facts={"code": CodeChange(unmatched_scopes=frozenset(["service/invoices"]))},
    ),
)


@scope_not_found.on_change
def _matches_nothing(change: Change, facts: Facts) -> Iterator[Finding]:
    for r in change.added if facts.code.unmatched_scopes else ():
        paths = [code(path) for path in scope_paths(r) if path in facts.code.unmatched_scopes]
        # What is only proposed may well be about a folder that is yet to be made.
        if paths and change.after.is_active(r) and r.kind not in ("proposal", "open-question"):
            says = f"has {listed(paths)} in its scope, which matches no file. Correct the path."
            yield finding_on(r, says, "scope")


_CITER = record("fact · F-4 · current", "Two invoices can share a number.", sources="D-17")
source_superseded = Rule(
    "source-superseded",
    "warning",
    when="A change supersedes or withdraws a record that a current one cites.",
    why="A conclusion that was drawn from the old record may no longer hold.",
    bad=Example(f"{REPLACED}\n{record(supersedes='D-17')}\n{_CITER}", f"{OLD}\n{_CITER}"),
)


@source_superseded.on_change
def _rests_on_the_past(change: Change, facts: Facts) -> Iterator[Finding]:
    ended = [*change.became("superseded"), *change.became("withdrawn")]
    keys = {r.key for r in ended if (old := change.tip.get(r.key)) and change.tip.is_active(old)}
    doubts, memory = _Doubts(change, facts), change.merged
    for r in doubts.among(memory.records if keys else []):
        cited = memory.cited(r.sources.text) if r.sources else []
        # A dispute's question cites its sides, and a successor what it replaces.
        own = {*memory.sides(r), *memory.predecessors(r)}
        if gone := [each for each in cited if each.key in keys and each not in own]:
            does = "withdraws" if memory.status(gone[0]) == "withdrawn" else "supersedes"
            yield doubts.finding(
                r, f"cites {listed(ids(gone))}, which this change {does}", "sources"
            )


governed = Rule(
    "governed",
    "note",
    when="A change touches a path in a record's scope.",
    why="The reviewer should know what was decided about this code. To get a comment, make the "
    "rule a warning in the config.",
    **_examples("PR 88", "The change edits a file in that folder.", CodeChange(paths=[_FILE.name])),
)


@governed.on_change
def _in_scope(change: Change, facts: Facts) -> Iterator[Finding]:
    doubts = _Doubts(change, facts)
    for r in doubts.among(governing(doubts.memory.records, facts.code.paths)):
        if r.is_public or not facts.is_public:
            yield doubts.finding(r, "governs code that this change touches", "scope")
