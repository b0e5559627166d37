"""A forge that keeps each check's result, for a caller whose token may be unable to write it."""

from dataclasses import dataclass, field
from typing import Any, cast

from bot.forge.errors import NotFound, Refused
from bot.forge.protocol import Forge, Repo
from bot.forge.values import CheckResult, RepoKey


@dataclass
class Checks:
    # By commit.
    results: dict[str, CheckResult] = field(default_factory=dict)
    refused: set[str] = field(default_factory=set)

    def recording(self, forge: Forge) -> Forge:
        return cast(Forge, _Forge(forge, self))


@dataclass
class _Forge:
    real: Forge
    checks: Checks

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def open(self, key: RepoKey, full_name: str | None = None) -> Repo:
        return cast(Repo, _Repo(self.real.open(key, full_name), self.checks))


@dataclass
class _Repo:
    real: Repo
    checks: Checks

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def set_check(self, commit: str, result: CheckResult, *, again: bool = False) -> None:
        self.checks.results[commit] = result
        try:
            self.real.set_check(commit, result, again=again)
        except NotFound:
            raise
        except Refused:
            self.checks.refused.add(commit)
