"""The commands job carries out the new `/onrecord` comments of one issue or pull request."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from bot.contract.commands import Command, has_command_in_code, read_commands
from bot.forge.errors import Refused
from bot.forge.values import Comment, Issue
from bot.jobs import pull
from bot.jobs.audit.commands import answer_audit, answer_release
from bot.jobs.comments import upsert_comment
from bot.jobs.context import CLOCK_MARGIN, RepoContext
from bot.jobs.job import Job
from bot.views.templates import render

# The ids of the comments that have been dealt with.
_DONE = "commands/"
_SWEPT = "commands_swept"
# How far back a first sweep looks: as long as GitHub itself keeps a failed delivery.
_LOOKBACK = timedelta(days=3)


def reconcile(context: RepoContext, job: Job) -> None:
    issue = context.api.issue(job.number)
    comments = context.api.comments(job.number)
    done = context.store.get(f"{_DONE}{job.number}", [])
    for comment in comments:
        if comment.id not in done and _is_for_the_bot(context, comment):
            _run_commands(context, issue, comments, comment)
            done.append(comment.id)
            note_done(context, job.number, done)


def note_done(context: RepoContext, number: int, comment_ids: list[int]) -> None:
    context.store.put(f"{_DONE}{number}", comment_ids)


def _is_for_the_bot(context: RepoContext, comment: Comment) -> bool:
    if context.is_own_post(comment.author, comment.body):
        return False
    return bool(read_commands(comment.body)) or has_command_in_code(comment.body)


def _run_commands(
    context: RepoContext, issue: Issue, all_comments: Sequence[Comment], comment: Comment
) -> None:
    if not (commands := read_commands(comment.body)):
        refusals = ["in-code" if _is_by_a_writer(context, comment) else None]
    # Any writer can edit anyone's comment, so an edited one proves nothing.
    elif context.api.was_edited(comment):
        refusals = ["edited" if _is_by_a_writer(context, comment) else None]
    else:
        refusals = [_run_command(context, issue, comment, command) for command in commands]
    if any(refusals) and context.uses_contract:
        text = render("refusal.md", causes=dict.fromkeys(filter(None, refusals)), url=comment.url)
        upsert_comment(context, issue.number, all_comments, f"refusal:{comment.id}", text)


def _is_by_a_writer(context: RepoContext, comment: Comment) -> bool:
    try:
        return context.api.permission(comment.author) in ("admin", "write")
    except Refused:
        return False


def _run_command(
    context: RepoContext, issue: Issue, comment: Comment, command: Command
) -> str | None:
    """Run one command. If it is refused and the commenter is owed an answer, return why."""
    recheck = Job("pull" if issue.is_pull else "handoff", context.key, issue.number, again=True)
    if command.name == "recheck" and comment.author.id == issue.author.id:
        context.bot.schedule(recheck)
        return None
    try:
        permission = context.api.permission(comment.author)
    except Refused:
        return "cannot-ask"
    # A passer-by cannot make the bot speak.
    if permission not in ("admin", "write"):
        return None
    if command.name == "recheck":
        context.bot.schedule(recheck)
    elif not context.uses_contract:
        return None
    elif command.name == "audit":
        answer_audit(context, issue, comment)
    elif command.name not in ("accept", "release"):
        return "unknown"
    elif permission != "admin" or comment.author.is_bot:
        return "not-admin"
    elif not (command.argument and command.has_reason):
        return f"incomplete-{command.name}"
    elif command.name == "release":
        answer_release(context, issue, comment, command)
    elif not issue.is_pull:
        return "not-a-pull"
    elif pull.shown_code(context, issue.number) not in (None, command.argument):
        return "other-code"
    else:
        context.bot.schedule(recheck)
    return None


def schedule_missed(context: RepoContext) -> None:
    if not context.uses_contract:
        return
    now, swept = context.bot.now(), context.store.get(_SWEPT)
    since = datetime.fromisoformat(swept) - CLOCK_MARGIN if swept else now - _LOOKBACK
    done = context.store.all(_DONE)
    waiting = [
        (number, comment)
        for number, comment in context.api.recent_comments(since)
        if comment.id not in done.get(str(number), ()) and _is_for_the_bot(context, comment)
    ]
    for number in dict(waiting):
        context.bot.schedule(Job("commands", context.key, number))
    # Should one of those jobs be given up, the next sweep must find its comment again.
    reached = min((comment.updated_at for _, comment in waiting), default=now)
    context.store.put(_SWEPT, max(reached, now - _LOOKBACK).isoformat())
