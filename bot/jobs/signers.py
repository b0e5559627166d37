"""Ask the forge who has approved a pull request and who is an admin, but only if a rule asks."""

from functools import cached_property

from bot.contract.signing import Account, Signers
from bot.forge.errors import Refused
from bot.forge.values import PullRequest, User
from bot.jobs.context import RepoContext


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
