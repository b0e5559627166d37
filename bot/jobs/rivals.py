"""The ids that each open pull request adds, so that none has to read the others."""

from collections.abc import Mapping

from bot.contract.change import Change, claim
from bot.jobs.context import Visit

_ADDS = "adds/"

# Pull requests' numbers, by a record's key.
Taken = dict[str, list[int]]


def declare(visit: Visit, number: int, change: Change | None) -> None:
    """Before reading the others': of two that run at once, one then sees the other."""
    adds = {record.key: claim(record) for record in change.added} if change else {}
    if adds:
        visit.notes.put(f"{_ADDS}{number}", adds)
    elif visit.notes.get(f"{_ADDS}{number}"):
        visit.notes.delete(f"{_ADDS}{number}")


class Rivals:
    def __init__(self, visit: Visit) -> None:
        self._adds: Mapping[int, Mapping[str, str]] = {
            int(number): adds for number, adds in visit.notes.all(_ADDS).items()
        }
        self._by_key: Taken = {}
        for number in sorted(self._adds):
            for key in self._adds[number]:
                self._by_key.setdefault(key, []).append(number)

    @property
    def numbers(self) -> set[int]:
        return set(self._adds)

    def collisions_of(self, number: int) -> Taken:
        """A stacked branch adds the very same record, and is no rival."""
        others = {
            key: [other for other in self._by_key[key] if self._adds[other][key] != own]
            for key, own in self._adds.get(number, {}).items()
        }
        return {key: numbers for key, numbers in others.items() if numbers}

    def taken_from(self, number: int) -> Taken:
        """Its collisions, and every other id that it had better not switch to."""
        own = self._adds.get(number, {})
        elsewhere = {key: numbers for key, numbers in self._by_key.items() if key not in own}
        return elsewhere | self.collisions_of(number)
