"""Record and look up the errors that an admin has accepted with `/onrecord accept`."""

from collections.abc import Sequence

from bot.contract.checker import Report
from bot.contract.commands import Command, read_commands
from bot.forge.errors import Refused
from bot.forge.values import Comment
from bot.jobs.context import RepoContext
from bot.store.model import Stored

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
