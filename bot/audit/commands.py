"""Answer `/onrecord audit` and `/onrecord release`, once the commenter's rights are checked."""

from bot.audit import waivers
from bot.audit.auditor import audit_in_full
from bot.audit.freshness import fresh_verdict
from bot.audit.issue import AuditIssue, post_report
from bot.audit.verdict import Audit
from bot.context.job import Job
from bot.context.repo import RepoContext
from bot.contract.commands import Command
from bot.forge.values import Comment, Issue


def answer_audit(context: RepoContext, issue: Issue, comment: Comment) -> None:
    if not AuditIssue(context).has(f"reply:{comment.id}"):
        waivers.rebuild(context)
        _reply(context, comment, audit_in_full(context))


def answer_release(context: RepoContext, issue: Issue, comment: Comment, command: Command) -> None:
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
