"""Wrap a forge's repositories, to override a few methods and pass the rest on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from bot.forge.protocol import Forge, Repo
from bot.forge.values import RepoKey


@dataclass
class Proxy:
    real: Any

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)


@dataclass
class _Forge(Proxy):
    wrap: Callable[[Repo], Proxy]

    def open(self, key: RepoKey, full_name: str | None = None) -> Repo:
        return cast(Repo, self.wrap(self.real.open(key, full_name)))


def with_repos_wrapped(forge: Forge, wrap: Callable[[Repo], Proxy]) -> Forge:
    return cast(Forge, _Forge(forge, wrap))
