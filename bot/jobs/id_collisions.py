"""Store the ids that each open pull request adds, so that none has to read the others."""

from collections.abc import Iterable, Mapping

from bot.context.repo import RepoContext
from bot.contract.change import statement_hash
from bot.contract.records import Record
from bot.store.values import Stored

# By pull request: the hash of each statement that it adds, by the record's key.
_ADDS = Stored[dict[str, str]]("adds/", dict[str, str])

# Pull requests' numbers, by a record's key.
Taken = dict[str, list[int]]


def declare(context: RepoContext, number: int, added: Iterable[Record] = ()) -> None:
    """Store the ids that a pull request adds.

    Call it before reading the others', so that of two jobs that run at once one sees the other.
    """
    adds = {record.key: statement_hash(record) for record in added}
    if adds:
        _ADDS.put(context.store, adds, number)
    else:
        _ADDS.delete(context.store, number)


class OpenPullIds:
    def __init__(self, context: RepoContext) -> None:
        self._adds: Mapping[int, Mapping[str, str]] = {
            int(number): adds for number, adds in _ADDS.all(context.store).items()
        }
        self._by_key: Taken = {}
        for number in sorted(self._adds):
            for key in self._adds[number]:
                self._by_key.setdefault(key, []).append(number)

    @property
    def numbers(self) -> set[int]:
        return set(self._adds)

    def adding(self, keys: Iterable[str]) -> list[tuple[str, int]]:
        """Pair each of these ids with every open pull request that adds it."""
        return [(key, number) for key in keys for number in self._by_key.get(key, ())]

    def collisions_of(self, number: int) -> Taken:
        """Map a pull request's ids to the others that give them to a different record."""
        others = {
            key: [other for other in self._by_key[key] if self._adds[other][key] != own]
            for key, own in self._adds.get(number, {}).items()
        }
        return {key: numbers for key, numbers in others.items() if numbers}

    def taken_from(self, number: int) -> Taken:
        """Map each id that this pull request cannot use to the pull requests that add it."""
        own = self._adds.get(number, {})
        elsewhere = {key: numbers for key, numbers in self._by_key.items() if key not in own}
        return elsewhere | self.collisions_of(number)
