"""`/onrecord audit` and `/onrecord release`. The commenter's rights have been checked."""

from bot.contract.commands import Command
from bot.forge.values import Comment, Issue
from bot.jobs.context import Visit
from bot.jobs.guard import releases
from bot.jobs.guard.audit_issue import AuditIssue
from bot.jobs.guard.auditor import audit_in_full
from bot.jobs.guard.freshness import fresh_verdict
from bot.jobs.guard.reports import offer, report_audit
from bot.jobs.guard.state import State
from bot.jobs.job import Job


def answer_audit(visit: Visit, issue: Issue, comment: Comment) -> None:
    kind = f"reply:{comment.id}"
    if not AuditIssue(visit).has(kind):
        releases.rebuild(visit)
        report_audit(visit, kind, audit_in_full(visit), comment)


def answer_release(visit: Visit, issue: Issue, comment: Comment, command: Command) -> None:
    with visit.notes.lock("guard-release"):
        thread = visit.repo.comments(issue.number)
        request = releases.Request(visit, issue.number, thread, comment, command.argument)
        if request.was_declined:
            return
        if not AuditIssue(visit).is_it(issue):
            request.decline("elsewhere")
            return
        if not request.hashes:
            releases.rebuild(visit)
            audit = audit_in_full(visit)
            offer(visit, audit)
            if not audit.items:
                request.decline("clear")
                return
            if audit.fingerprint != request.fingerprint:
                report_audit(visit, f"reply:{comment.id}", audit, comment)
                request.decline("changed", audit.fingerprint)
                return
            request.grant(audit)
        releases.rebuild(visit)
    if not visit.is_public:
        fresh_verdict(visit)
    with State.changing(visit.notes) as state:
        if state.phase == "exposed" and state.flip:
            state.flip.is_reported = state.flip.must_revert = False
    visit.bot.schedule(Job("sweep", visit.key))
