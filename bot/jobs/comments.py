"""Create or update the bot's comments, so that each thing is said once."""

import re
from collections.abc import Sequence

from bot.contract.text import normalise
from bot.forge.values import Comment
from bot.jobs.context import RepoContext
from bot.views.post_markers import with_marker

# A commit in a link, and the date in a line that a remedy suggests.
_NO_NEWS = re.compile(r"/[0-9a-f]{40,64}/|(?<=`- verified: )[0-9-]{10}( [0-9:]{8})?")


def own_comments(
    context: RepoContext, comments: Sequence[Comment], kind: str | None = None
) -> list[Comment]:
    return [
        comment for comment in comments if context.is_own_post(comment.author, comment.body, kind)
    ]


def upsert_comment(
    context: RepoContext,
    number: int,
    comments: Sequence[Comment],
    kind: str,
    text: str,
    *,
    may_start: bool = True,
) -> Comment | None:
    """Create or update the one comment of this kind. It is created only if `may_start`."""
    body = with_marker(kind, text)
    own = own_comments(context, comments, kind)
    if not own:
        return context.api.create_comment(number, body) if may_start else None
    # A POST that timed out can still take effect after its retry has.
    for twin in own[1:]:
        context.api.delete_comment(twin.id)
    if not says_the_same(own[0].body, body):
        context.api.edit_comment(own[0].id, body)
    return own[0]


def says_the_same(one: str, other: str) -> bool:
    """Compare two posts without their commits and days, since a new one of those is no news."""
    return len({_NO_NEWS.sub("/", normalise(body)).strip() for body in (one, other)}) == 1
