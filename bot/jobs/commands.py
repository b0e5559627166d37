"""The commands job carries out the new `/onrecord` comments of one issue or pull request."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from bot.audit import waivers
from bot.audit.auditor import audit_in_full
from bot.audit.freshness import fresh_verdict
from bot.audit.issue import AuditIssue, post_report
from bot.audit.verdict import Audit
from bot.context.job import Job
from bot.context.posts import upsert_comment
from bot.context.repo import CLOCK_MARGIN, JobType, RepoContext
from bot.contract.commands import Command, has_command_in_code, read_commands
from bot.forge.errors import Refused
from bot.forge.values import Comment, Issue
from bot.jobs import pull
from bot.store.values import Stored, Time
from bot.views.templates import render

# The ids of the comments that have been dealt with.
_DONE = Stored[list[int]]("commands/", list[int])
_SWEPT = Stored[datetime]("commands_swept", Time)
# How far back a first sweep looks: as long as GitHub itself keeps a failed delivery.
_LOOKBACK = timedelta(days=3)


def reconcile(context: RepoContext, job: Job) -> None:
    issue = context.api.issue(job.number)
    comments = context.api.comments(job.number)
    done = _DONE.get(context.store, job.number) or []
    for comment in comments:
        if comment.id not in done and _is_for_the_bot(context, comment):
            _run_commands(context, issue, comments, comment)
            done.append(comment.id)
            note_done(context, job.number, done)


def note_done(context: RepoContext, number: int, comment_ids: list[int]) -> None:
    _DONE.put(context.store, comment_ids, number)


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
        _answer_audit(context, comment)
    elif command.name in ("verify", "supersede", "withdraw", "dispute", "reinforce", "add", "fill"):
        return "changes-a-record"
    elif command.name not in ("accept", "release"):
        return "unknown"
    elif permission != "admin" or comment.author.is_bot:
        return "not-admin"
    elif not (command.argument and command.has_reason):
        return f"incomplete-{command.name}"
    elif command.name == "release":
        _answer_release(context, issue, comment, command)
    elif not issue.is_pull:
        return "not-a-pull"
    elif pull.shown_code(context, issue.number) not in (None, command.argument):
        return "other-code"
    else:
        context.bot.schedule(recheck)
    return None


def _missed(context: RepoContext, everything: bool) -> Iterator[Job]:
    if not context.uses_contract:
        return
    now, swept = context.bot.now(), _SWEPT.get(context.store)
    since = swept - CLOCK_MARGIN if swept else now - _LOOKBACK
    done = _DONE.all(context.store)
    waiting = [
        (number, comment)
        for number, comment in context.api.recent_comments(since)
        if comment.id not in done.get(str(number), ()) and _is_for_the_bot(context, comment)
    ]
    yield from (Job("commands", context.key, number) for number in dict(waiting))
    # Should one of those jobs be given up, the next sweep must find its comment again.
    reached = min((comment.updated_at for _, comment in waiting), default=now)
    _SWEPT.put(context.store, max(reached, now - _LOOKBACK))


def _answer_audit(context: RepoContext, comment: Comment) -> None:
    if not AuditIssue(context).has(f"reply:{comment.id}"):
        waivers.rebuild(context)
        _reply(context, comment, audit_in_full(context))


def _answer_release(context: RepoContext, issue: Issue, comment: Comment, command: Command) -> None:
    with context.store.lock("guard-release"):
        thread = context.api.comments(issue.number)
        request = waivers.WaiverRequest(context, issue.number, thread, comment, command.argument)
        if request.was_declined:
            return
        if not AuditIssue(context).is_audit_issue(issue):
            request.decline("elsewhere")
            return
        if not request.hashes:
            waivers.rebuild(context)
            audit = audit_in_full(context)
            if not audit.items:
                request.decline("clear")
                return
            if audit.fingerprint != request.fingerprint:
                _reply(context, comment, audit)
                request.decline("changed", audit.fingerprint)
                return
            request.grant(audit)
        waivers.rebuild(context)
    if not context.is_public:
        fresh_verdict(context)
    context.bot.schedule(Job("sweep", context.key))


def _reply(context: RepoContext, asked: Comment, audit: Audit) -> None:
    post_report(
        context,
        f"reply:{asked.id}",
        "audit_reply.md",
        audit,
        is_alarm=bool(audit.items),
        asked=asked,
    )


JOB = JobType(
    "commands",
    reconcile,
    events={"command": lambda event: Job("commands", event.repository, event.number)},
    outdated=_missed,
)
