"""Look pins up on the forge: each once, in one batch, under a cap."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from bot.check.pins import PinLookup, commit_lookup
from bot.context.repo import RepoContext
from bot.contract.limits import MAX_LOOKUPS
from bot.contract.pins import Pin, PinStatus, as_local_pin
from bot.forge.errors import NotFound, Unavailable
from bot.forge.values import Lookup, ResolvedObject
from bot.jobs.shared_pins import SharedPins

# Trees of other commits that one check reads, to find paths in them.
_MAX_TREES = 3


class ForgePins(PinLookup):
    """This also judges what only a forge knows: issues, pull requests and runs."""

    def __init__(
        self,
        context: RepoContext,
        commits: Sequence[str | None],
        own_commits: Collection[str] = (),
        written_at: str | None = None,
    ) -> None:
        super().__init__(context.files, commits, own_commits)
        self._context, self.shared, self._written_at = context, SharedPins(context), written_at
        # A lookup failed that may well work a little later.
        self.had_transient_failure = False
        self._other_trees: set[str | None] = set()
        self._symbols: set[Pin] = set()

    def __call__(self, pins: Sequence[Pin]) -> Mapping[Pin, PinStatus]:
        repository = self._context.info
        local = {pin: as_local_pin(pin, repository.full_name, repository.url) for pin in pins}
        self._look_up(list(dict.fromkeys(filter(None, map(_lookup, local.values())))))
        found = {pin: self._judge(own) for pin, own in local.items() if own.kind != "elsewhere"}
        self.had_transient_failure |= self.shared.had_transient_failure
        return {pin: status for pin, status in found.items() if status}

    def open_pulls_among(self, numbers: Sequence[str]) -> list[int]:
        wanted = [Lookup("number", number) for number in numbers]
        self._look_up(wanted)
        answers = map(self._answers.get, wanted)
        issues = (answer.issue for answer in answers if isinstance(answer, ResolvedObject))
        return [issue.number for issue in issues if issue and issue.is_pull and issue.is_open]

    def _look_up(self, wanted: list[Lookup]) -> None:
        if new := [lookup for lookup in wanted[:MAX_LOOKUPS] if lookup not in self._answers]:
            self._answers.update(self._context.api.look_up(new))
        # Runs take a permission that many tokens lack, so that failure is usually a lasting one.
        self.had_transient_failure = any(
            a == "unchecked" and q.kind != "run" for q, a in self._answers.items()
        )

    def raise_if_transient(self) -> None:
        """Have the job run again if a lookup failed for now. Call it after posting the result."""
        if self.had_transient_failure and not self._context.is_last_try:
            raise Unavailable("A source could not be looked up.")

    def _judge(self, pin: Pin) -> PinStatus | None:
        if pin.kind == "shared":
            return self.shared.status(pin)
        if pin.kind in ("path", "commit") or not (lookup := _lookup(pin)):
            return self._status(pin)
        answer = self._answers.get(lookup)
        if not isinstance(answer, ResolvedObject):
            return answer or "over-cap"
        if not answer.issue:
            return "found"
        handoff = self._context.handoff_in(answer.issue)
        is_private = handoff is not None and not handoff.is_public
        return _mismatch(pin, answer) or ("private-handoff" if is_private else "found")

    def _path_anywhere(self, pin: Pin) -> PinStatus:
        """Also look in the commit of the time of writing, since what was true then stays so."""
        status = super()._path_anywhere(pin)
        if status == "missing" and self._written_at and not pin.is_doubtful:
            # A forced push may have taken that commit away.
            with suppress(NotFound):
                return self._path_in(pin, self._written_at)
        return status

    def _cited_commits(self) -> Iterator[str]:
        """Also yield the heads of the cited pull requests that have not been merged."""
        yield from super()._cited_commits()
        for it in self._answers.values():
            if isinstance(it, ResolvedObject) and it.issue and it.issue.is_pull and not it.commit:
                yield self._context.pull(it.issue.number).head

    def _path_in(self, pin: Pin, commit: str | None) -> PinStatus:
        if commit not in (*self._commits, *self._other_trees):
            if len(self._other_trees) >= _MAX_TREES:
                return "unchecked"
            self._other_trees.add(commit)
        return super()._path_in(pin, commit)

    def _symbol_in(self, pin: Pin, commits: Sequence[str | None]) -> PinStatus:
        if pin.symbol:
            self._symbols.add(pin)
            if len(self._symbols) > MAX_LOOKUPS:
                return "over-cap"
        return super()._symbol_in(pin, commits)


def _lookup(pin: Pin) -> Lookup | None:
    if pin.kind in ("pull", "issue", "number"):
        return Lookup("number", pin.name)
    return Lookup("run", pin.name) if pin.kind == "run" else commit_lookup(pin)


def _mismatch(pin: Pin, found: ResolvedObject) -> PinStatus | None:
    is_pull = found.issue is not None and found.issue.is_pull
    if pin.kind == "issue" and is_pull:
        return "not-an-issue"
    if pin.kind == "pull" and not is_pull:
        return "not-a-pull"
    if pin.commit and not found.commit:
        return "not-merged"
    return None if (found.commit or "").startswith(pin.commit) else "other-merge"
