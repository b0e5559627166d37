"""The commands job: carries out the new `/onrecord` comments of one issue or pull request."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from bot.contract.commands import Command, read_commands
from bot.forge.errors import Refused, RepositoryGone
from bot.forge.values import Comment, Issue
from bot.jobs import guard, pull
from bot.jobs.comments import keep_comment
from bot.jobs.context import OVERLAP, Visit
from bot.jobs.job import Job
from bot.views.templates import render

# The ids of the comments that have been dealt with.
_DONE = "commands/"
_SWEPT = "commands_swept"
# How far back a first sweep looks: as long as GitHub itself keeps a failed delivery.
_LOOKBACK = timedelta(days=3)


def reconcile(visit: Visit, job: Job) -> None:
    issue = visit.repo.issue(job.number)
    comments = visit.repo.comments(job.number)
    done = visit.notes.get(f"{_DONE}{job.number}", [])
    for comment in comments:
        if comment.id not in done and (commands := _commands_in(visit, comment)):
            # Any writer can edit anyone's comment, so an edited one proves nothing.
            if not visit.repo.was_edited(comment):
                _carry_out(visit, issue, comments, comment, commands)
            done.append(comment.id)
            note_done(visit, job.number, done)


def note_done(visit: Visit, number: int, comment_ids: list[int]) -> None:
    visit.notes.put(f"{_DONE}{number}", comment_ids)


def _commands_in(visit: Visit, comment: Comment) -> list[Command]:
    return [] if visit.wrote(comment.author, comment.body) else read_commands(comment.body)


def _carry_out(
    visit: Visit,
    issue: Issue,
    all_comments: Sequence[Comment],
    comment: Comment,
    commands: list[Command],
) -> None:
    refusals = [_obey(visit, issue, comment, command) for command in commands]
    if any(refusals) and visit.uses_contract:
        text = render("refusal.md", causes=dict.fromkeys(filter(None, refusals)), url=comment.url)
        keep_comment(visit, issue.number, all_comments, f"refusal:{comment.id}", text)


def _obey(visit: Visit, issue: Issue, comment: Comment, command: Command) -> str | None:
    """Or else returns why not, if the commenter is owed an answer."""
    recheck = Job("pull" if issue.is_pull else "handoff", visit.key, issue.number, again=True)
    if command.name == "recheck" and comment.author.id == issue.author.id:
        visit.bot.schedule(recheck)
        return None
    try:
        permission = visit.repo.permission(comment.author)
    except RepositoryGone:
        raise
    except Refused:
        return "cannot-ask"
    # A passer-by cannot make the bot speak.
    if permission not in ("admin", "write"):
        return None
    if command.name == "recheck":
        visit.bot.schedule(recheck)
    elif not visit.uses_contract:
        return None
    elif command.name == "audit":
        guard.answer_audit(visit, issue, comment)
    elif command.name not in ("accept", "release"):
        return "unknown"
    elif permission != "admin" or comment.author.is_bot:
        return "not-admin"
    elif not (command.argument and command.has_reason):
        return f"incomplete-{command.name}"
    elif command.name == "release":
        guard.answer_release(visit, issue, comment, command)
    elif not issue.is_pull:
        return "not-a-pull"
    elif pull.shown_code(visit, issue.number) not in (None, command.argument):
        return "other-code"
    else:
        visit.bot.schedule(recheck)
    return None


def schedule_missed(visit: Visit) -> None:
    if not visit.uses_contract:
        return
    now, swept = visit.bot.now(), visit.notes.get(_SWEPT)
    since = datetime.fromisoformat(swept) - OVERLAP if swept else now - _LOOKBACK
    done = visit.notes.all(_DONE)
    waiting = [
        (number, comment)
        for number, comment in visit.repo.recent_comments(since)
        if comment.id not in done.get(str(number), ()) and _commands_in(visit, comment)
    ]
    for number in dict(waiting):
        visit.bot.schedule(Job("commands", visit.key, number))
    # Should one of those jobs be given up, the next sweep must find its comment again.
    reached = min((comment.updated_at for _, comment in waiting), default=now)
    visit.notes.put(_SWEPT, max(reached, now - _LOOKBACK).isoformat())
