"""These rules tell a change which records it puts in doubt. None of them changes a status."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypedDict

from bot.contract.change import Change
from bot.contract.claims import claim_of
from bot.contract.evidence import CodeChange, Moves, PinDrift, path_pins, verification
from bot.contract.findings import Finding, FollowMoves, finding_on, ids
from bot.contract.ids import id_key
from bot.contract.memory import Memory
from bot.contract.paths import governing, scope_paths
from bot.contract.pins import Pin
from bot.contract.records import Record
from bot.contract.rules.examples import OLD, REPLACED, Example, record
from bot.contract.rules.rule import Rule
from bot.contract.rules.steps import drift_remedy
from bot.contract.rules.subjects import Facts
from bot.contract.secrets import Redactor
from bot.contract.text import code, listed


class _Doubts:
    """This picks the records that a change has not verified again, and writes their findings."""

    def __init__(self, change: Change, facts: Facts) -> None:
        self._change, self._facts = change, facts
        self.memory: Memory = facts.code.memory or change.merged
        self._hide = Redactor([*self.memory.secrets, *change.before.secrets])

    def among(self, records: Sequence[Record | None]) -> Iterator[Record]:
        change = self._change
        for r in filter(None, records):
            old, new = change.before.get(r.key), change.after.get(r.key)
            is_looked_at = new and (not old or verification(old) != verification(new))
            if self.memory.is_active(r) and not is_looked_at:
                yield r

    def finding(
        self, r: Record, says: str, field: str, pins: Sequence[PinDrift] = (), remedy: str = ""
    ) -> Finding:
        name = self._hide.word(r.id)
        claim = claim_of(r, self._hide, public=self._facts.is_public)
        remedy = remedy or drift_remedy(name, pins)
        finding = finding_on(r, "", field, says)
        if r.key in self._facts.code.only_on_base:
            remedy = f"The record is newer than this branch, so merge the base in first. {remedy}"
            finding.line = None
        opening = f"{code(name)} says {claim}" if claim else code(name)
        stop = "" if claim.rstrip("”` ").endswith((".", "?", "!")) else "."
        subject = f"{stop} It" if claim else ""
        finding.message = f"{opening}{subject} {self._hide.spans(says)}. {remedy}"
        finding.record, finding.quotes = name, r if claim else None
        return finding


def _on_pins(rule: Rule, is_meant: Callable[[PinDrift], bool], does: str) -> None:
    @rule.on_change
    def check(change: Change, facts: Facts) -> Iterator[Finding]:
        doubts, states = _Doubts(change, facts), facts.code.pins
        for r in doubts.among([doubts.memory.get(key) for key in states]):
            if pins := [code(str(state.pin)) for state in states[r.key] if is_meant(state)]:
                says = f"cites {listed(pins)}, which this change {does}"
                yield doubts.finding(r, says, "sources", states[r.key])


def _is_whole(state: PinDrift) -> bool:
    return not (state.pin.symbol or state.pin.lines)


class _Examples(TypedDict):
    bad: Example
    good: Example


def _examples(sources: str, given: str, effects: CodeChange) -> _Examples:
    """Show a change that does this to the code, and the same one with the record verified."""
    before, facts = record(sources=sources), {"code": effects}
    verified = record(sources=sources, verified="2026-11-04")
    return {
        "bad": Example(before, before, given=given, facts=facts),
        "good": Example(verified, before, facts=facts),
    }


_FILE = Pin("path", "services/invoices/numbers.py")
_SYMBOL = Pin("path", _FILE.name, symbol="next_number")
_RENAMED = Pin("path", "services/invoices/sequence.py")
_KEY = id_key("D-31")

evidence_changed = Rule(
    "evidence-changed",
    "warning",
    when="A change alters a symbol or a line that a record cites.",
    why="The record may no longer be true, and the reviewer is best placed to tell.",
    **_examples(
        str(_SYMBOL),
        "The change edits `next_number`.",
        CodeChange(pins={_KEY: [PinDrift(_SYMBOL, "changed")]}),
    ),
)
_on_pins(evidence_changed, lambda s: s.state == "changed" and not _is_whole(s), "alters")


@evidence_changed.on_change
def _not_compared(change: Change, facts: Facts) -> Iterator[Finding]:
    doubts, states = _Doubts(change, facts), facts.code.pins
    for r in doubts.among([doubts.memory.get(key) for key in states]):
        for state in states[r.key]:
            if state.state == "unknown":
                says = f"cites {code(str(state.pin))}, which could not be compared: the file "
                finding = doubts.finding(r, says + state.reason, "sources", states[r.key])
                finding.at_most = "note"
                yield finding


_on_pins(
    Rule(
        "evidence-gone",
        "warning",
        when="A change removes a file or a symbol that a record cites.",
        why="Nobody could check the record any more, and it may be about code that is gone.",
        **_examples(
            str(_SYMBOL),
            "The change deletes `next_number`.",
            CodeChange(pins={_KEY: [PinDrift(_SYMBOL, "gone")]}),
        ),
    ),
    lambda state: state.state == "gone",
    "removes",
)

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
)


@path_moved.on_change
def _left_behind(change: Change, facts: Facts) -> Iterator[Finding]:
    doubts = _Doubts(change, facts)
    for r in doubts.among([doubts.memory.get(key) for key in facts.code.moves]):
        moves = facts.code.moves[r.key]
        sources = {old: new for old, new in moves.sources.items() if old in path_pins(r)}
        scope = {old: new for old, new in moves.scope.items() if old in scope_paths(r)}
        pairs = {str(old): str(new) for old, new in sources.items()} | scope
        if pairs:
            moved = listed([f"{code(old)} to {code(new)}" for old, new in pairs.items()])
            finding = doubts.finding(
                r,
                f"names a path that has moved: {moved}",
                "sources" if sources else "scope",
                remedy="Correct the path in the record. That does not count as a rewrite.",
            )
            finding.fix = FollowMoves(r, Moves(sources, scope)) if finding.line else None
            yield finding


scope_not_found = Rule(
    "scope-not-found",
    "warning",
    when="A change adds a record with a path in its scope that matches no file.",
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
        if paths and change.after.is_active(r):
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
