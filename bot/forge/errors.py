"""How a forge call fails. Messages name the call and the status, never a body or a token."""

from bot.errors import CannotRun


class ForgeError(CannotRun):
    """The bot could not look, or could not write."""


class Unavailable(ForgeError):
    """Passing: a 5xx, a time-out, an unreadable answer. A write may have taken effect."""


class RateLimited(Unavailable):
    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Refused(ForgeError):
    """Lasting: a missing permission, an archived repository, a policy, bad credentials."""


class NotFound(Refused):
    """404 or 410. The forge also answers so for what the bot may not see."""


class RepositoryGone(NotFound):
    """Deleted, or the bot was uninstalled, suspended or removed from it."""
