"""The audit job refreshes the cached verdict and the audit issue after events and sweeps.

It also does what would hold up a revert in the flip job: it adds the audit's details to a flip's
report. It reports Gitea's Public Access too.
"""

from contextlib import suppress

from bot.audit.cached_verdict import CachedVerdict
from bot.audit.freshness import delete_clones, refresh_verdict
from bot.audit.issue import keep_issue_true
from bot.context.job import Job
from bot.context.repo import JobType, RepoContext
from bot.forge.errors import Refused
from bot.forge.values import Event
from bot.guard.public_access import report_public_access
from bot.guard.reports import add_audits
from bot.guard.transitions import load_state


def reconcile(context: RepoContext, job: Job) -> None:
    state = load_state(context.store)
    if state.phase == "exposed":
        # A push, a waiver or an edit may have ended the objection, or made a revert possible.
        context.bot.schedule(Job("flip", context.key))
    add_audits(context)
    report_public_access(context)
    if context.info.archived:
        return
    if not context.is_public:
        refresh_verdict(context, job.focus)
        is_clear = CachedVerdict.load(context.store).verdict == "clear"
    elif not state.open_flip:
        delete_clones(context)
        is_clear = bool(state.flip and state.flip.outcome == "clear")
    else:
        is_clear = False
    with suppress(Refused):
        keep_issue_true(context, is_clear=is_clear)


def _job_for(event: Event) -> Job:
    return Job("audit", event.repository, focus=event.focus)


JOB = JobType(
    "audit",
    reconcile,
    events=dict.fromkeys(("issue", "command", "pull", "pull_closed", "push", "content"), _job_for),
    # An archived repository may be owed a report, which goes elsewhere.
    runs_if_archived=True,
)
