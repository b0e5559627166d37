"""Say what a change does to the memory, and which records govern the code that it touches."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from bot.contract.change import Change
from bot.contract.checker import redactor
from bot.contract.claims import claim_of
from bot.contract.file_tags import private_tag
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.secrets import Redactor
from bot.search.ranking import Task, rank
from bot.search.records import entry_of, index_of

_MAX_EDGES = 30
_MOST_GOVERNING = 5


@dataclass(frozen=True)
class Summary:
    memory: Memory
    added: list[Record]
    superseded: list[Record]
    withdrawn: list[Record]
    # Those closest to the code that it changes, best first.
    governing: list[Record]
    # Pairs of an old record and a new one, nearest to the change first.
    chain: list[tuple[Record, Record]]
    hide: Redactor

    def claim(self, record: Record) -> str:
        """Quote one of these records after its id, with the tag if it is private."""
        claim = claim_of(record, self.hide, public=False)
        tag = "" if record.is_public else f" <!-- {private_tag([record.id])} -->"
        return f" {claim}{tag}" if claim else ""

    @property
    def is_empty(self) -> bool:
        return not (self.added or self.superseded or self.withdrawn or self.governing)

    @property
    def nodes(self) -> dict[Record, int]:
        in_order = dict.fromkeys(record for edge in reversed(self.chain) for record in edge)
        return {record: number for number, record in enumerate(in_order)}


def summarise(change: Change, memory: Memory, paths: Sequence[str], *, public: bool) -> Summary:
    """Summarise a change. `memory` is as the merge would leave it."""
    hide = redactor(memory, change.after)

    def shown(records: list[Record]) -> list[Record]:
        return [r for r in records if (r.is_public or not public) and hide.word(r.id) == r.id]

    added = shown(change.added)
    governed = _closest(memory, shown(memory.records), paths, {record.key for record in added})
    chain: list[tuple[Record, Record]] = []
    waiting, seen = deque(added), set(added)
    while waiting and len(chain) < _MAX_EDGES:
        record = waiting.popleft()
        for old in shown(memory.predecessors(record)):
            chain.append((old, record))
            if old not in seen:
                seen.add(old)
                waiting.append(old)
    superseded, withdrawn = shown(change.became("superseded")), shown(change.became("withdrawn"))
    return Summary(memory, added, superseded, withdrawn, governed, chain[:_MAX_EDGES], hide)


def _closest(
    memory: Memory, records: list[Record], paths: Sequence[str], new: set[str]
) -> list[Record]:
    if not paths:
        return []
    entries = (entry_of(memory, record) for record in records)
    # The change's own records have a row of their own, so they are passed over as past ones are.
    with index_of(e._replace(is_active=False) if e.key in new else e for e in entries) as index:
        ranking = rank(index, Task(paths=paths), _MOST_GOVERNING, only_close=True)
    return [records[match.number - 1] for match in ranking.matches]
