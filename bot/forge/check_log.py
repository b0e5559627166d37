"""Wrap a forge to keep each check's result, for an Action whose token may not write it."""

from dataclasses import dataclass, field

from bot.forge.errors import NotFound, Refused
from bot.forge.protocol import Forge
from bot.forge.proxy import Proxy, with_repos_wrapped
from bot.forge.values import CheckResult


@dataclass
class CheckLog:
    # By commit.
    results: dict[str, CheckResult] = field(default_factory=dict)
    refused: set[str] = field(default_factory=set)

    def recording(self, forge: Forge) -> Forge:
        return with_repos_wrapped(forge, lambda repo: _Recording(repo, self))


@dataclass
class _Recording(Proxy):
    checks: CheckLog

    def set_check(self, commit: str, result: CheckResult, *, again: bool = False) -> None:
        self.checks.results[commit] = result
        try:
            self.real.set_check(commit, result, again=again)
        except NotFound:
            raise
        except Refused:
            self.checks.refused.add(commit)
