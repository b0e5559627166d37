"""Tell what has become of the pull requests and files that a handoff cites."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache

from bot.contract.handoff import Handoff
from bot.contract.limits import MAX_LOOKUPS
from bot.contract.paths import PathIndex
from bot.contract.text import code, listed
from bot.forge.errors import ForgeError
from bot.forge.protocol import Repo
from bot.forge.values import Lookup, Repository, ResolvedObject


class EvidenceChanges:
    def __init__(self, api: Repo, repository: Repository) -> None:
        self._api, self._repository = api, repository
        self._tree, self._tip = cache(api.tree), cache(api.branch_tip)

    def since(self, handoff: Handoff, filed: datetime) -> list[str]:
        """Say what has happened since the handoff was filed, a sentence each."""
        lines: list[str] = []
        for subject, look in (("pull requests", self._pulls), ("files", self._files)):
            try:
                lines += look(handoff, filed)
            except ForgeError as error:
                lines.append(f"The cited {subject} could not be looked up ({error}).")
        return lines

    def _pulls(self, handoff: Handoff, filed: datetime) -> Iterator[str]:
        numbers = handoff.cited_numbers(self._repository.full_name, self._repository.url)
        wanted = [Lookup("number", number) for number in numbers[:MAX_LOOKUPS]]
        answers = self._api.look_up(wanted) if wanted else {}
        for lookup in wanted:
            found = answers.get(lookup, "unchecked")
            if found == "unchecked":
                yield f"`#{lookup.name}` could not be looked up."
            if not (isinstance(found, ResolvedObject) and (pull := found.issue)):
                continue
            if pull.is_pull and not pull.is_open and pull.updated_at >= filed:
                yield f"PR {pull.number} was {'merged' if found.commit else 'closed unmerged'}."

    def _files(self, handoff: Handoff, filed: datetime) -> Iterator[str]:
        paths = dict.fromkeys(pin.name for pin in handoff.pins if pin.kind == "path")
        branch = self._repository.default_branch
        tip = self._tip(branch) if paths else None
        earlier = self._api.commit_before(branch, filed) if tip else None
        if not tip or earlier == tip:
            return
        then, now = self._tree(earlier) if earlier else {}, self._tree(tip)
        changed = PathIndex(path for path in {*then, *now} if then.get(path) != now.get(path))
        if names := [code(path) for path in paths if changed.has(path)]:
            yield f"{listed(names)} changed on {code(branch)}."
