"""`/onrecord audit` and `/onrecord release`. The commenter's rights have been checked."""

from bot.contract.commands import Command
from bot.forge.values import Comment, Issue
from bot.jobs.audit import waivers
from bot.jobs.audit.audit_issue import AuditIssue
from bot.jobs.audit.auditor import audit_in_full
from bot.jobs.context import RepoContext
from bot.jobs.guard.freshness import fresh_verdict
from bot.jobs.guard.reports import offer, report_audit
from bot.jobs.guard.state import State
from bot.jobs.job import Job


def answer_audit(context: RepoContext, issue: Issue, comment: Comment) -> None:
    kind = f"reply:{comment.id}"
    if not AuditIssue(context).has(kind):
        waivers.rebuild(context)
        report_audit(context, kind, audit_in_full(context), comment)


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
            offer(context, audit)
            if not audit.items:
                request.decline("clear")
                return
            if audit.fingerprint != request.fingerprint:
                report_audit(context, f"reply:{comment.id}", audit, comment)
                request.decline("changed", audit.fingerprint)
                return
            request.grant(audit)
        waivers.rebuild(context)
    if not context.is_public:
        fresh_verdict(context)
    with State.updating(context.store) as state:
        if state.phase == "exposed" and state.flip:
            state.flip.is_reported = state.flip.must_revert = False
    context.bot.schedule(Job("sweep", context.key))
