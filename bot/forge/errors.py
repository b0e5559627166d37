"""How a forge call fails. Messages name the call and the status, never a body or a token."""

from bot.errors import CannotRun
from bot.forge.values import Repository


class ForgeError(CannotRun):
    """The bot could not look, or could not write."""


class Unavailable(ForgeError):
    """Passing: a 5xx, a time-out, an unreadable answer. A write may have taken effect."""


class RateLimited(Unavailable):
    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class PartlyListed(Unavailable):
    """Some installations answered. The others' failures, by installation, need not hold them up."""

    def __init__(self, listed: list[Repository], failures: dict[int, ForgeError]) -> None:
        installation, first = next(iter(failures.items()))
        super().__init__(f"Installation {installation} could not be listed: {first}")
        self.listed, self.failures = listed, failures


class Refused(ForgeError):
    """Lasting: a missing permission, an archived repository, a policy, bad credentials."""


class NotFound(Refused):
    """404 or 410. The forge also answers so for what the bot may not see."""


class RepositoryGone(NotFound):
    """Deleted, or the bot was uninstalled, suspended or removed from it."""
