"""Read an owner's config once for all of its repositories, and keep it in the database.

Jobs take it from there at no cost. A push to the owner's `.github`, and every sweep, renew it.
"""

import json
from typing import Any

import structlog
from pydantic import BaseModel

from bot.contract.config import Config
from bot.contract.inheritance import OWNERS_REPOSITORY, given_in, is_owners_repository
from bot.contract.text import content_hash
from bot.forge.errors import NotFound, Refused, RepositoryGone
from bot.forge.protocol import Forge
from bot.forge.values import Repository, User
from bot.repository.forge import FileCaches, ForgeReader
from bot.store.key_value import GLOBAL, Store
from bot.store.values import Stored

log = structlog.get_logger()


class OwnerConfig(BaseModel):
    """This is an owner's config as it was last read. It is stored, so new fields need defaults."""

    # The keys in force. With a `problem`, they are those of an earlier version.
    given: dict[str, Any] = {}
    # This continues a sentence about the file.
    problem: str = ""
    # Whether the bot served the repository, and the commit that it read there.
    is_served: bool = False
    tip: str = ""
    # The keys for which the repositories have been checked again.
    applied: dict[str, Any] = {}

    @property
    def config(self) -> Config:
        return Config.model_validate(self.given)

    @property
    def stamp(self) -> str:
        return content_hash(json.dumps(self.given, sort_keys=True)) if self.given else ""


_BY_OWNER = Stored[OwnerConfig]("owner/", OwnerConfig)


class OwnerConfigs:
    def __init__(self, forge: Forge, store: Store, caches: FileCaches) -> None:
        self._forge, self._store, self._caches = forge, store.of(GLOBAL), caches

    def stored(self, owner: User) -> OwnerConfig | None:
        return _BY_OWNER.get(self._store, owner.id)

    def of(self, owner: User) -> OwnerConfig:
        """Give the stored config, or read it if there is none. A temporary failure raises."""
        if found := self.stored(owner):
            return found
        with self._store.lock(f"owner-{owner.id}"):
            return self.stored(owner) or self._save(owner, self._read(owner, None, None))

    def renew(
        self, owner: User, repository: Repository | None = None, *, is_absent: bool = False
    ) -> OwnerConfig:
        """Read an owner's config again. Passing the `.github` repository saves looking for it."""
        with self._store.lock(f"owner-{owner.id}"):
            last = self.stored(owner)
            if is_absent and not (last and last.is_served):
                return last or self._save(owner, OwnerConfig())
            now = self._read(owner, repository, last)
            if now.problem and now != last:
                log.warning("owner's config not usable", owner=owner.id)
            return now if now == last else self._save(owner, now)

    def copy_from(self, other: Store) -> None:
        """Start from what another database knows, such as the last version that was not broken."""
        for owner_id, found in _BY_OWNER.all(other.of(GLOBAL)).items():
            _BY_OWNER.put(self._store, found, owner_id)

    def note_applied(self, owner: User, given: dict[str, Any]) -> None:
        with self._store.lock(f"owner-{owner.id}"):
            if found := self.stored(owner):
                self._save(owner, found.model_copy(update={"applied": given}))

    def _save(self, owner: User, found: OwnerConfig) -> OwnerConfig:
        _BY_OWNER.put(self._store, found, owner.id)
        return found

    def _read(
        self, owner: User, repository: Repository | None, last: OwnerConfig | None
    ) -> OwnerConfig:
        applied = last.applied if last else {}
        try:
            repository = repository or self._find(owner)
            api = self._forge.open(repository.key, repository.full_name)
            tip = api.branch_tip(repository.default_branch)
            if last and tip == last.tip:
                return last
            reading = ForgeReader(api, self._caches).config_at(tip)
        except RepositoryGone:
            # The forge answers alike for a deleted repository and for one that is now hidden.
            kept = _guarding(last) if last else {}
            problem = "is gone or hidden, and its keys for the guard still count" if kept else ""
            return OwnerConfig(given=kept, problem=problem, applied=applied)
        except Refused as error:
            tip, reading = None, f"cannot be read: {error}"
        if isinstance(reading, Config):
            given, problem = given_in(reading), ""
        else:
            # With no earlier version to go by, it may be one that forbids switching a guard off.
            given, problem = last.given if last else {"locked": ["guard.mode"]}, reading
        return OwnerConfig(
            given=given, problem=problem, is_served=True, tip=tip or "", applied=applied
        )

    def _find(self, owner: User) -> Repository:
        try:
            found = self._forge.find(f"{owner.login}/{OWNERS_REPOSITORY}")
        except NotFound as error:
            raise RepositoryGone(str(error)) from None
        # The old name of a renamed or transferred repository still leads to it.
        if found.owner.id != owner.id or not is_owners_repository(found.full_name):
            raise RepositoryGone("The owner's repository has moved")
        return found


def _guarding(last: OwnerConfig) -> dict[str, Any]:
    """Give the keys and locks without which a guard would miss something, or not act."""
    names = {"memory", "handoff"} | (set() if last.config.guard.mode == "off" else {"guard"})
    kept = {name: value for name, value in last.given.items() if name in names}
    locks = [key for key in last.config.locked if key.partition(".")[0] in names]
    return kept | {"locked": locks} if locks else kept
