"""Look pins up in a local clone, which knows commits, paths and shared records."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from bot.contract.paths import PathIndex
from bot.contract.pins import Pin, PinStatus
from bot.contract.rules.subjects import Facts
from bot.drift.files import Files
from bot.drift.pin_states import symbol_status
from bot.git.run import GitFailed, git, git_line
from bot.repository.checkout import Checkout
from bot.repository.drift import drift_in


class LocalPins:
    def __init__(self, checkout: Checkout, facts: Facts, base: str | None = None) -> None:
        self._facts = facts
        self._checkout = checkout
        self._root = checkout.root
        self._base = base

    def __call__(self, pins: Sequence[Pin]) -> Mapping[Pin, PinStatus]:
        commits = [pin for pin in pins if pin.kind == "commit"]
        paths = [pin for pin in pins if pin.kind == "path"]
        shared = self._shared([pin for pin in pins if pin.kind == "shared"])
        try:
            return shared | self._commits(commits) | self._paths(paths)
        except GitFailed:
            return shared | dict.fromkeys([*commits, *paths], "unchecked")

    def _shared(self, pins: list[Pin]) -> dict[Pin, PinStatus]:
        if not pins:
            return {}
        # The views are slow to load, and most checks cite no shared record.
        from bot.reading.shared import shared_statuses

        facts = self._facts
        return shared_statuses(self._checkout, pins, facts.today, is_public=facts.is_public)

    def _commits(self, pins: list[Pin]) -> dict[Pin, PinStatus]:
        statuses: dict[Pin, PinStatus] = {}
        for pin, answer in zip(pins, self._ask([pin.name for pin in pins]), strict=True):
            if answer[-1] == "ambiguous":
                statuses[pin] = "unchecked"
            elif answer[-1] != "commit":
                statuses[pin] = self._absent
            else:
                statuses[pin] = "on-branch" if answer[0] in self._own_commits else "found"
        return statuses

    def _paths(self, pins: list[Pin]) -> dict[Pin, PinStatus]:
        statuses: dict[Pin, PinStatus] = {}
        dated = [pin for pin in pins if pin.commit]
        answers = self._ask([f"{pin.commit}:{pin.name.strip('./') and pin.name}" for pin in dated])
        for pin, answer in zip(dated, answers, strict=True):
            statuses[pin] = "found" if answer[-1] in ("blob", "tree") else self._absent
        for pin in pins:
            if not pin.commit:
                # An old record may well cite a file that has since been removed.
                is_known = self._present.has(pin.name) or (
                    self._base is None and self._past.has(pin.name)
                )
                is_final = self._base is not None
                statuses[pin] = "found" if is_known else "missing" if is_final else self._absent
        cited = [pin for pin in pins if pin.symbol and statuses[pin] == "found"]
        return statuses | (self._symbols(cited) if cited else {})

    def _symbols(self, pins: list[Pin]) -> dict[Pin, PinStatus]:
        with drift_in(self._checkout, ()) as drift:
            timeline = drift.timeline
            named = timeline.resolve(list({pin.commit for pin in pins if pin.commit}))
            files = {name: Files.of(timeline.listing(commit)) for name, commit in named.items()}
            return {
                pin: symbol_status(pin, [files.get(pin.commit, drift.work.files)], drift.texts)
                for pin in sorted(pins, key=lambda pin: pin.name)
            }

    def _ask(self, names: list[str]) -> list[list[str]]:
        if not names:
            return []
        question = "".join(f"{name}\n" for name in names).encode()
        form = "--batch-check=%(objectname) %(objecttype)"
        output = git(self._root, "cat-file", form, stdin=question).decode(errors="replace")
        return [line.split(" ") for line in output.split("\n")[:-1]]

    @cached_property
    def _absent(self) -> PinStatus:
        return "unchecked" if self._checkout.is_shallow else "missing"

    @cached_property
    def _own_commits(self) -> set[str]:
        return set(
            git_line(self._root, "rev-list", "HEAD", f"^{self._base}").split() if self._base else ()
        )

    @cached_property
    def _present(self) -> PathIndex:
        return self._index("ls-files", "-z", "--cached", "--others", "--exclude-standard")

    @cached_property
    def _past(self) -> PathIndex:
        return self._index(
            "log", "-z", "--all", "--name-only", "--no-renames", "--diff-filter=D", "--format="
        )

    def _index(self, *arguments: str) -> PathIndex:
        return PathIndex(git(self._root, *arguments).decode(errors="replace").split("\0"))
