"""Look up the pins of a record or a handoff. A clone and a forge each supply the lookups."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence

from bot.contract.pins import Pin, PinStatus
from bot.drift.pin_states import symbol_status
from bot.forge.values import Lookup, LookupResult, ResolvedObject
from bot.repository.reader import Reader


class PinLookup(ABC):
    """This judges commits and paths, which every repository can answer for."""

    def __init__(
        self, files: Reader, commits: Sequence[str | None], own_commits: Collection[str] = ()
    ) -> None:
        self._files = files
        # The commits in which a path is expected.
        self._commits = commits
        # The commits that only the change's branch has.
        self._own_commits = own_commits
        self._answers: dict[Lookup, LookupResult] = {}

    @abstractmethod
    def __call__(self, pins: Sequence[Pin]) -> Mapping[Pin, PinStatus]:
        """Look these up, and leave out those that there is no way to judge."""

    def _status(self, pin: Pin) -> PinStatus:
        """Judge a path or a commit, once its lookup is among the answers."""
        lookup = commit_lookup(pin)
        if lookup is None:
            return self._path_anywhere(pin)
        answer = self._answers.get(lookup)
        if not isinstance(answer, ResolvedObject):
            return answer or "over-cap"
        status = self._path_in(pin, answer.commit) if pin.kind == "path" else "found"
        return "on-branch" if status == "found" and answer.commit in self._own_commits else status

    def _path_anywhere(self, pin: Pin) -> PinStatus:
        is_here = any(self._files.paths(commit).has(pin.name) for commit in self._commits)
        return self._symbol_in(pin, self._commits) if is_here else self._path_elsewhere(pin)

    def _path_elsewhere(self, pin: Pin) -> PinStatus:
        commits = () if pin.is_doubtful else self._cited_commits()
        statuses = (self._path_in(pin, commit) for commit in commits)
        return next((status for status in statuses if status != "missing"), "missing")

    def _cited_commits(self) -> Iterator[str]:
        """Yield the cited commits, where a cited file may be too."""
        for answer in self._answers.values():
            if isinstance(answer, ResolvedObject) and answer.commit:
                yield answer.commit

    def _path_in(self, pin: Pin, commit: str | None) -> PinStatus:
        is_here = self._files.paths(commit).has(pin.name)
        return self._symbol_in(pin, [commit]) if is_here else "missing"

    def _symbol_in(self, pin: Pin, commits: Sequence[str | None]) -> PinStatus:
        if not pin.symbol:
            return "found"
        return symbol_status(pin, map(self._files.listing, commits), self._files.texts)


def commit_lookup(pin: Pin) -> Lookup | None:
    name = pin.name if pin.kind == "commit" else pin.commit if pin.kind == "path" else ""
    return Lookup("commit", name) if name else None
