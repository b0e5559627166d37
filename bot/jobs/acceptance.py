"""Errors that an admin has passed with `/onrecord accept`."""

from collections.abc import Sequence

from bot.contract.checker import Report
from bot.contract.commands import Command, read_commands
from bot.forge.errors import Refused, RepositoryGone
from bot.forge.values import Comment
from bot.jobs.context import Visit

_ACCEPTED = "accepted/"


def apply(visit: Visit, number: int, report: Report, comments: Sequence[Comment]) -> Report:
    """The comments are the record of it. The note only carries it to the merged commit."""
    code, name = report.acceptance_code, f"{_ACCEPTED}{number}"
    if code and any(_accepts(visit, comment, code) for comment in comments):
        hashes = sorted(report.acceptable.values())
        visit.notes.put(name, hashes)
        return report.without(set(hashes))
    if visit.notes.get(name):
        visit.notes.delete(name)
    return report


def carry_over(visit: Visit, report: Report) -> Report:
    """For a merge group, which may hold several pull requests, and for the push of a merge."""
    return report.without(
        {each for hashes in visit.notes.all(_ACCEPTED).values() for each in hashes}
    )


def _accepts(visit: Visit, comment: Comment, code: str) -> bool:
    if Command("accept", code, has_reason=True) not in read_commands(comment.body):
        return False
    if comment.author.is_bot or visit.wrote(comment.author, comment.body):
        return False
    try:
        is_admin = visit.repo.permission(comment.author) == "admin"
    except RepositoryGone:
        raise
    except Refused:
        # The commands job says that the bot may not ask.
        return False
    return is_admin and not visit.repo.was_edited(comment)
