"""Ask who has approved a pull request, and which of its errors an admin has accepted."""

from collections.abc import Sequence
from functools import cached_property

from bot.context.repo import RepoContext
from bot.contract.checker import Report
from bot.contract.commands import Command, read_commands
from bot.contract.signing import Account, Signers
from bot.forge.errors import Refused
from bot.forge.values import Comment, PullRequest, User
from bot.store.values import Stored

# The hashes of the accepted errors, by pull request.
_ACCEPTED = Stored[list[str]]("accepted/", list[str])


def apply(context: RepoContext, number: int, report: Report, comments: Sequence[Comment]) -> Report:
    """Drop the errors that an admin's comment accepts, and store them for the merged commit."""
    code = report.acceptance_code
    if code and any(_accepts(context, comment, code) for comment in comments):
        hashes = sorted(report.acceptable.values())
        _ACCEPTED.put(context.store, hashes, number)
        return report.without(set(hashes))
    _ACCEPTED.delete(context.store, number)
    return report


def carry_over(context: RepoContext, report: Report) -> Report:
    """Drop the errors accepted in any pull request, for a merge group or a merge's push."""
    return report.without(
        {each for hashes in _ACCEPTED.all(context.store).values() for each in hashes}
    )


def _accepts(context: RepoContext, comment: Comment, code: str) -> bool:
    if Command("accept", code, has_reason=True) not in read_commands(comment.body):
        return False
    if comment.author.is_bot or context.is_own_post(comment.author, comment.body):
        return False
    try:
        is_admin = context.api.permission(comment.author) == "admin"
    except Refused:
        # The commands job says that the bot may not ask.
        return False
    return is_admin and not context.api.was_edited(comment)


class PullSigners:
    def __init__(self, context: RepoContext, pull: PullRequest) -> None:
        self._context, self._pull = context, pull
        self._users: dict[Account, User] = {}
        # The result then depends on reviews or rights, which can change while the commits do not.
        self.was_asked = False

    def signers(self) -> Signers:
        author, identities = self._account(self._pull.author), self._context.config.identities
        return Signers(author, identities, lambda: self._approvers, self._is_admin)

    def _account(self, user: User) -> Account:
        account = Account(user.login, user.is_bot)
        self._users[account] = user
        return account

    @cached_property
    def _approvers(self) -> list[Account]:
        """List those whose last word is an approval of the present head."""
        self.was_asked = True
        latest = {each.author.id: each for each in self._context.api.reviews(self._pull.number)}
        return [
            self._account(review.author)
            for review in latest.values()
            if review.approves and review.commit == self._pull.head
        ]

    def _is_admin(self, account: Account) -> bool:
        self.was_asked = True
        try:
            return self._context.api.permission(self._users[account]) == "admin"
        except Refused:
            # A token that may not ask has not shown anyone to be an admin.
            return False
