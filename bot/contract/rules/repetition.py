"""These rules find a new record that says what a current one says, or nearly so.

They only show neighbours. Whether two records contradict each other is for people to judge.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from bot.contract.change import Change
from bot.contract.findings import Finding, finding_on
from bot.contract.records import Record
from bot.contract.rules.rule import Example, Rule, record
from bot.contract.rules.subjects import Facts
from bot.contract.terms import telling_terms
from bot.contract.text import code, listed, search_form, unwrap

_MOST_NEIGHBOURS = 3
# Nobody reads the neighbours of each record in a large import.
_MOST_COMPARED = 50
# The cosine of two statements' sets of terms.
_LEAST_LIKENESS = 0.4
_THREE = record("decision · D-17 · current", "A failed payment is retried at most 3 times.")
_FIVE = "A failed payment is retried at most 5 times."


def _current(change: Change, facts: Facts) -> tuple[list[Record], list[Record]]:
    """List the standing records that readers may be told of, and those that the change adds."""
    memory, new = change.merged, {each.key for each in change.added}
    shown = (r for r in memory.records if new and (r.is_public or not facts.is_public))
    current = [each for each in shown if each.statement and memory.is_active(each)]
    return current, [each for each in current if each.key in new]


def _claim(of: Record) -> tuple[object, ...]:
    scope = frozenset(str(each).rstrip("/") for each in of.scope)
    return search_form(unwrap(of.statement)).rstrip("."), scope, of.disputes


duplicate_record = Rule(
    "duplicate-record",
    "warning",
    when="A change adds the statement and the scope of a current record again.",
    why="When one of the two is superseded, the other still reads as current.",
    bad=Example(f"{_THREE}\n{_THREE.replace('D-17', 'D-31')}", _THREE),
    good=Example(f"{_THREE}\n{record()}", _THREE),
)


@duplicate_record.on_change
def _said_again(change: Change, facts: Facts) -> Iterator[Finding]:
    current, added = _current(change, facts)
    new = set(added)
    first = {_claim(each): each for each in reversed(current) if each not in new}
    for r in added:
        if (earlier := first.setdefault(_claim(r), r)).key != r.key:
            says = (
                f"has the statement and the scope of {code(earlier.id)}. Remove it and add today "
                f"to that record's `reinforced`, or add `- supersedes: {earlier.id}` to it."
            )
            yield finding_on(r, says, "statement")


similar_record = Rule(
    "similar-record",
    "note",
    when="A change adds a record that is close to a current one, by its words or its sources.",
    why="It may replace that record, contradict it or repeat it, and only its author can tell.",
    bad=Example(f"{_THREE}\n{record(statement=_FIVE)}", _THREE),
    good=Example(f"{_THREE}\n{record()}", _THREE),
)


@similar_record.on_change
def _close_to_others(change: Change, facts: Facts) -> Iterator[Finding]:
    current, added = _current(change, facts)
    terms = {each: telling_terms(f"{each.descriptor or ''} {each.statement}") for each in current}
    holders = defaultdict(list)
    for each, found in terms.items():
        for term in found:
            holders[term].append(each)
    memory = change.merged
    for r in added[:_MOST_COMPARED]:
        # Its author knows of the disputes that it is in, or that what it replaces is in.
        disputes = [
            r,
            *(q for it in (r, *memory.predecessors(r)) for q in memory.questions_about(it)),
        ]
        known = {party for each in disputes for party in (each, *memory.sides(each))}
        common = Counter(other for term in sorted(terms[r]) for other in holders[term])
        closeness = {
            other: nearness
            for other, count in common.items()
            if other not in known
            and other.key != r.key
            and (nearness := _closeness(r, other, count, terms))
        }
        if close := sorted(closeness, key=closeness.__getitem__, reverse=True)[:_MOST_NEIGHBOURS]:
            says = (
                f"is close to {listed([code(other.id) for other in close])}. If it replaces, "
                "contradicts or repeats one, `supersede`, `dispute` or `reinforce` may be meant."
            )
            yield replace(finding_on(r, says, "statement"), records=(r, *close))


def _closeness(
    one: Record, other: Record, common: int, terms: dict[Record, set[str]]
) -> tuple[bool, float] | None:
    """Tell whether two records share a pin, and how alike they are. Give None if unrelated."""
    likeness = common / math.sqrt(len(terms[one]) * len(terms[other]))
    kinds = {kind for kind, _ in _pinned(one) & _pinned(other)}
    # One pull request or page can be the source of unrelated facts. One file seldom is.
    is_close = (
        "path" in kinds or likeness == 1 or (common > 1 and (kinds or likeness >= _LEAST_LIKENESS))
    )
    return (bool(kinds), likeness) if is_close else None


def _pinned(of: Record) -> set[tuple[str, str]]:
    return {(pin.kind, pin.name) for pin in of.sources.pins} if of.sources else set()
