"""Define what `onrecord doctor` asks of a forge. Each adapter's `doctor.py` answers it."""

from dataclasses import dataclass
from importlib import import_module
from typing import Literal, Protocol

import httpx

from bot.forge.values import Repository
from bot.settings import Settings

# `warning`: the bot works, and does less. `manual`: no API shows it, so a person has to look.
# `unknown`: the forge was asked, and did not tell.
State = Literal["ok", "warning", "error", "manual", "unknown"]


@dataclass(frozen=True, slots=True)
class Diagnosis:
    state: State
    message: str
    remedy: str | None = None


class Inspector(Protocol):
    """An inspector diagnoses the bot's set-up on one forge.

    Given no repository, a method speaks of the bot as a whole, or returns None if it cannot.
    """

    def permissions(self, repository: Repository | None) -> Diagnosis | None: ...

    def events(self, repository: Repository | None) -> Diagnosis | None: ...

    def webhook(self, repository: Repository | None) -> Diagnosis | None: ...

    def install_url(self) -> str | None:
        """Give the address at which the App is installed on repositories. A token has none."""

    def labels(self, repository: Repository) -> set[str]: ...

    def required_check(self, repository: Repository) -> Diagnosis: ...

    def policy(self, repository: Repository, property: str | None) -> Diagnosis:
        """Diagnose whether the forge itself would refuse to make the repository public."""

    def revert(self, repository: Repository) -> Diagnosis:
        """Diagnose whether the forge would let the bot make the repository private again."""

    def create_webhook(self, place: Repository | str, url: str, secret: str) -> None:
        """Give a repository, or the organisation of this name, its one webhook to this URL."""

    def close(self) -> None: ...


def inspect(settings: Settings) -> Inspector:
    """Build the inspector for settings that `connect` has accepted."""
    inspector: Inspector = import_module(f"bot.forge.{settings.forge}.doctor").inspect(settings)
    return inspector


def host_of(url: str) -> str:
    """Give the host of a webhook's URL. The rest is never shown, since it may be a secret."""
    try:
        return httpx.URL(url).netloc.decode()
    except httpx.InvalidURL:
        return "an address that is not valid"


def is_the_bots(url: str) -> bool:
    """Tell the bot's webhook by its path, since the bot does not know its own address."""
    return url.partition("?")[0].endswith("/webhook")


def subscription(missing: set[str], remedy: str) -> Diagnosis:
    if not missing:
        return Diagnosis("ok", "Every event that the bot reads is subscribed to.")
    message = f"Only a sweep notices these, which are not sent: {', '.join(sorted(missing))}."
    return Diagnosis("warning", message, remedy)
