"""Look pins up on the forge: each once, in one batch, under a cap."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.contract.limits import MAX_LOOKUPS
from bot.contract.paths import PathIndex
from bot.contract.pins import Pin, PinStatus, as_local_pin
from bot.drift.pin_states import symbol_status
from bot.forge.errors import Unavailable
from bot.forge.values import Lookup, LookupResult, ResolvedObject
from bot.jobs.context import RepoContext
from bot.jobs.shared_pins import SharedPins

# Trees of other commits that one check reads, to find paths in them.
_MAX_TREES = 3


@dataclass
class ForgePins:
    context: RepoContext
    # The commits in which a path is expected.
    commits: Sequence[str | None]
    # The commits that only the pull request's branch has.
    own_commits: frozenset[str] = frozenset()
    # A lookup failed that may well work a little later.
    had_transient_failure: bool = False
    _answers: Mapping[Lookup, LookupResult] = field(default_factory=dict)
    _indexes: dict[str | None, PathIndex] = field(default_factory=dict)
    _symbols: set[Pin] = field(default_factory=set)

    def __call__(self, pins: Sequence[Pin]) -> Mapping[Pin, PinStatus]:
        repository = self.context.info
        local = {pin: as_local_pin(pin, repository.full_name, repository.url) for pin in pins}
        wanted = list(dict.fromkeys(filter(None, map(_lookup, local.values()))))[:MAX_LOOKUPS]
        self._look_up(wanted)
        found = {pin: self._status(own) for pin, own in local.items() if own.kind != "elsewhere"}
        self.had_transient_failure |= self.shared.had_transient_failure
        return {pin: status for pin, status in found.items() if status}

    @cached_property
    def shared(self) -> SharedPins:
        return SharedPins(self.context)

    def open_pulls_among(self, numbers: Sequence[str]) -> list[int]:
        wanted = [Lookup("number", number) for number in numbers[:MAX_LOOKUPS]]
        self._look_up(wanted)
        answers = (self._answers.get(lookup) for lookup in wanted)
        issues = (answer.issue for answer in answers if isinstance(answer, ResolvedObject))
        return [issue.number for issue in issues if issue and issue.is_pull and issue.is_open]

    def _look_up(self, wanted: list[Lookup]) -> None:
        if new := [lookup for lookup in wanted if lookup not in self._answers]:
            self._answers = {**self._answers, **self.context.api.look_up(new)}
        # Runs take a permission that many tokens lack, so that failure is usually a lasting one.
        self.had_transient_failure = any(
            a == "unchecked" and q.kind != "run" for q, a in self._answers.items()
        )

    def raise_if_transient(self) -> None:
        """Have the job run again if a lookup failed for now. Call it after posting the result."""
        if self.had_transient_failure and not self.context.is_last_try:
            raise Unavailable("A source could not be looked up.")

    def _status(self, pin: Pin) -> PinStatus | None:
        if pin.kind == "shared":
            return self.shared.status(pin)
        lookup = _lookup(pin)
        if lookup is None:
            return self._path_anywhere(pin)
        answer = self._answers.get(lookup)
        if not isinstance(answer, ResolvedObject):
            return answer or "over-cap"
        if answer.issue:
            return _mismatch(pin, answer) or self._readability(answer)
        if pin.kind == "path" and answer.commit:
            status = self._path_in(pin, answer.commit)
            if status != "found":
                return status
        return "on-branch" if answer.commit in self.own_commits else "found"

    def _readability(self, found: ResolvedObject) -> PinStatus:
        handoff = self.context.handoff_in(found.issue) if found.issue else None
        return "private-handoff" if handoff and not handoff.is_public else "found"

    def _path_anywhere(self, pin: Pin) -> PinStatus:
        is_here = any(self._index(commit).has(pin.name) for commit in self.commits)
        status = self._symbol_in(pin, self.commits) if is_here else "missing"
        for commit in () if pin.is_doubtful or status != "missing" else self._cited_commits():
            status = self._path_in(pin, commit)
            if status != "missing":
                break
        return status

    def _cited_commits(self) -> Iterator[str]:
        """Yield the cited commits and pull requests' heads, where a cited file may be too."""
        for answer in self._answers.values():
            if isinstance(answer, ResolvedObject) and answer.commit:
                yield answer.commit
            elif isinstance(answer, ResolvedObject) and answer.issue and answer.issue.is_pull:
                yield self.context.pull(answer.issue.number).head

    def _path_in(self, pin: Pin, commit: str) -> PinStatus:
        others = self._indexes.keys() - set(self.commits)
        if commit not in (*self.commits, *others) and len(others) >= _MAX_TREES:
            return "unchecked"
        return self._symbol_in(pin, [commit]) if self._index(commit).has(pin.name) else "missing"

    def _symbol_in(self, pin: Pin, commits: Sequence[str | None]) -> PinStatus:
        if not pin.symbol:
            return "found"
        self._symbols.add(pin)
        if len(self._symbols) > MAX_LOOKUPS:
            return "over-cap"
        files = self.context.files
        return symbol_status(pin, list(map(files.listing, commits)), files.texts)

    def _index(self, commit: str | None) -> PathIndex:
        if commit not in self._indexes:
            self._indexes[commit] = PathIndex(self.context.files.tree(commit))
        return self._indexes[commit]


def _lookup(pin: Pin) -> Lookup | None:
    match pin.kind:
        case "pull" | "issue" | "number":
            return Lookup("number", pin.name)
        case "commit" | "run":
            return Lookup(pin.kind, pin.name)
        case "path" if pin.commit:
            return Lookup("commit", pin.commit)
    return None


def _mismatch(pin: Pin, found: ResolvedObject) -> PinStatus | None:
    is_pull = found.issue is not None and found.issue.is_pull
    if pin.kind == "issue" and is_pull:
        return "not-an-issue"
    if pin.kind == "pull" and not is_pull:
        return "not-a-pull"
    if pin.commit and not found.commit:
        return "not-merged"
    return None if (found.commit or "").startswith(pin.commit) else "other-merge"
