"""Tell which authors are strangers to a public repository. What they write is not acted on."""

from collections.abc import Iterable
from functools import cache

from bot.contract.pickups import Pickup, holder_of, is_pickup
from bot.forge.protocol import Repo
from bot.forge.values import Comment, User


class Strangers:
    """`user in strangers` tells whether a user is one. The forge is asked once for each."""

    def __init__(self, api: Repo, *, is_public: bool) -> None:
        self._is_member, self._is_public = cache(api.is_member), is_public

    def __contains__(self, user: User) -> bool:
        # An App can write only where an admin has installed it.
        return self._is_public and not user.is_bot and not self._is_member(user)


def holder_among(comments: Iterable[Comment], strangers: Strangers) -> Pickup | None:
    """Find who holds a handoff. A stranger's pickup does not count."""
    pickups = (c for c in comments if is_pickup(c.body) and c.author not in strangers)
    return holder_of((c.id, c.author.login, c.body) for c in pickups)
