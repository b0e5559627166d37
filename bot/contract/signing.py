"""Describe a pull request's author and approvers, and match names in records to their logins.

The rules use this to tell whether a person has agreed to a record that bears their name.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol


class ListedAccount(Protocol):
    @property
    def kind(self) -> Literal["human", "agent"]: ...

    @property
    def names(self) -> Sequence[str]: ...


@dataclass(frozen=True, slots=True)
class Account:
    login: str
    # Whether the forge calls it a bot.
    is_bot: bool = False


def name_key(name: str) -> str:
    """Reduce a login or a name to what its spellings have in common."""
    return " ".join(name.removeprefix("@").removesuffix("[bot]").casefold().split())


def login_of(name: str, identities: Mapping[str, ListedAccount]) -> str | None:
    """Find the listed login that goes by this name."""
    key = name_key(name)
    by_login = (login for login in identities if name_key(login) == key)
    by_name = (login for login, who in identities.items() if key in map(name_key, who.names))
    return next(by_login, None) or next(by_name, None)


@dataclass(frozen=True)
class Signers:
    author: Account
    identities: Mapping[str, ListedAccount] = field(default_factory=dict)
    # These two ask the forge, so a rule calls them only when it would otherwise report.
    approvers: Callable[[], Sequence[Account]] = tuple
    is_admin: Callable[[Account], bool] = lambda account: False

    def identity(self, account: Account) -> ListedAccount | None:
        listed = self.identities.items()
        return next((who for login, who in listed if is_same(login, account.login)), None)

    def is_agent(self, account: Account) -> bool:
        identity = self.identity(account)
        return account.is_bot or (identity is not None and identity.kind == "agent")


def is_same(one: str, other: str) -> bool:
    return name_key(one) == name_key(other)
