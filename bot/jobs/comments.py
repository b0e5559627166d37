"""Saying a thing once."""

from collections.abc import Sequence

from bot.contract.text import normalise
from bot.forge.values import Comment
from bot.jobs.context import Visit
from bot.views.markers import marked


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
    if normalise(own[0].body).strip() != normalise(body).strip():
        visit.repo.edit_comment(own[0].id, body)
    return own[0]
