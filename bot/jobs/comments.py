"""Saying a thing once."""

import re
from collections.abc import Sequence

from bot.contract.text import normalise
from bot.forge.values import Comment
from bot.jobs.context import Visit
from bot.views.markers import marked

_COMMIT_IN_LINK = re.compile(r"/[0-9a-f]{40,64}/")


def own_comments(visit: Visit, comments: Sequence[Comment], kind: str) -> list[Comment]:
    return [comment for comment in comments if visit.wrote(comment.author, comment.body, kind)]


def keep_comment(
    visit: Visit,
    number: int,
    comments: Sequence[Comment],
    kind: str,
    text: str,
    *,
    may_start: bool = True,
) -> Comment | None:
    """Leaves one comment of this kind, saying this; or none, if none is there and none may be."""
    body = marked(kind, text)
    own = own_comments(visit, comments, kind)
    if not own:
        return visit.repo.create_comment(number, body) if may_start else None
    # A POST that timed out can still take effect after its retry has.
    for twin in own[1:]:
        visit.repo.delete_comment(twin.id)
    if _gist(own[0].body) != _gist(body):
        visit.repo.edit_comment(own[0].id, body)
    return own[0]


def _gist(body: str) -> str:
    """A push that changes nothing but the commit in the links is no news."""
    return _COMMIT_IN_LINK.sub("/", normalise(body)).strip()
