"""Define how a forge call fails. Messages name the call and status, never a body or a token."""

from bot.errors import CannotRun
from bot.forge.values import Repository


class ForgeError(CannotRun):
    """The bot could not look, or could not write."""


class Unavailable(ForgeError):
    """The failure is temporary, as a 5xx or a time-out is. A write may have taken effect."""


class RateLimited(Unavailable):
    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Untrusted(Unavailable):
    """The forge's TLS certificate could not be verified."""


class PartlyListed(Unavailable):
    """Some installations were listed and others failed, which need not hold up the rest."""

    def __init__(self, listed: list[Repository], failures: dict[int, ForgeError]) -> None:
        installation, first = next(iter(failures.items()))
        super().__init__(f"Installation {installation} could not be listed: {first}")
        self.listed, self.failures = listed, failures


class Refused(ForgeError):
    """The failure is lasting, as a missing permission, a policy or a bad token is."""


class TooOld(Refused):
    """The forge's version lacks something that the bot needs."""


class NotFound(Refused):
    """The forge answered 404 or 410, as it also does for what the bot may not see."""


class RepositoryGone(ForgeError):
    """The repository was deleted, or the bot was uninstalled, suspended or removed from it."""
