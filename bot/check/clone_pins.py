"""Look pins up in a checkout, which knows commits, paths and shared records."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from bot.check.pins import PinLookup, commit_lookup
from bot.contract.paths import PathIndex
from bot.contract.pins import Pin, PinStatus
from bot.contract.rules.subjects import Facts
from bot.forge.values import LookupResult, ResolvedObject
from bot.git.run import GitFailed, git
from bot.repository.checkout import Checkout
from bot.repository.clone import WORK_TREE, CloneReader


class ClonePins(PinLookup):
    """This looks in the work tree. For a change it also looks in the base, and else in the past."""

    def __init__(
        self,
        checkout: Checkout,
        facts: Facts,
        files: CloneReader | None = None,
        bases: Sequence[str] = (),
        own_commits: Collection[str] = (),
    ) -> None:
        self._clone = files or checkout.reader()
        super().__init__(self._clone, [WORK_TREE, *bases], own_commits)
        self._checkout, self._facts, self._is_a_change = checkout, facts, bool(bases)

    def __call__(self, pins: Sequence[Pin]) -> Mapping[Pin, PinStatus]:
        # Pins of one commit and one file follow each other, so that each is read once.
        own = sorted((p for p in pins if p.kind in ("commit", "path")), key=_place)
        shared = self._shared([pin for pin in pins if pin.kind == "shared"])
        try:
            lookups = list(filter(None, map(commit_lookup, own)))
            found = self._clone.git.resolve([lookup.name for lookup in lookups])
            self._answers.update(zip(lookups, (self._answer(*it) for it in found), strict=True))
            if cited := [pin.name for pin in own if pin.symbol]:
                self._files.texts.load(map(self._files.listing(WORK_TREE).blob, cited))
            return shared | {pin: self._status(pin) for pin in own}
        except GitFailed:
            return shared | dict.fromkeys(own, "unchecked")

    def _answer(self, name: str, kind: str) -> LookupResult:
        if kind == "commit":
            return ResolvedObject(name)
        return "unchecked" if kind == "ambiguous" or self._clone.is_shallow else "missing"

    def _shared(self, pins: list[Pin]) -> dict[Pin, PinStatus]:
        if not pins:
            return {}
        # The views are slow to load, and most checks cite no shared record.
        from bot.reading.shared import shared_statuses

        facts = self._facts
        return shared_statuses(self._checkout, pins, facts.today, is_public=facts.is_public)

    def _path_elsewhere(self, pin: Pin) -> PinStatus:
        if self._is_a_change:
            return super()._path_elsewhere(pin)
        # An old record may well cite a file that has since been removed.
        if self._removed.has(pin.name):
            return "found"
        return "unchecked" if self._clone.is_shallow else "missing"

    @cached_property
    def _removed(self) -> PathIndex:
        options = ("-z", "--all", "--name-only", "--no-renames", "--diff-filter=D", "--format=")
        names = git(self._checkout.root, "log", *options).decode(errors="replace")
        return PathIndex(names.split("\0"))


def _place(pin: Pin) -> tuple[str, str]:
    return pin.commit, pin.name
