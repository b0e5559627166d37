"""Keeping the verdict ready for a flip."""

from datetime import timedelta

import structlog

from bot.forge.errors import Refused, RepositoryGone
from bot.jobs.context import Visit
from bot.jobs.guard.auditor import auditing
from bot.jobs.guard.flipping import flip
from bot.jobs.guard.gits import forget
from bot.jobs.guard.ledger import Cursor
from bot.jobs.guard.reports import report_public_access
from bot.jobs.guard.state import Openness, Standing, State
from bot.jobs.job import Job
from bot.publication.verdict import Verdict

log = structlog.get_logger()

# Often enough that the audit behind a flip's report has little left to read.
_BLOCKED_READ_EVERY = timedelta(days=1)


def refresh(visit: Visit, job: Job) -> None:
    if not Openness.of(visit.notes).is_reported and visit.bot.may_change_visibility:
        report_public_access(visit)
    if visit.is_public:
        # No poll runs beside `sync` to tell of a flip.
        if not visit.bot.may_change_visibility and State.of(visit.notes).phase == "closed":
            flip(visit, Job("flip", visit.key))
        return
    if not visit.uses_contract:
        return
    # Before the audit, which may take long.
    guard = visit.config.guard
    with Standing.changing(visit.notes) as standing:
        standing.mode = guard.mode
        if is_off := guard.mode == "off" and not guard.property:
            standing.verdict, standing.basis = None, ""
    if is_off:
        with visit.notes.lock("guard-audit"):
            forget(visit.bot, visit.key)
        return
    is_sure = _stays_blocked(visit, standing)
    verdict, failure = ("blocked", None) if is_sure else _brought_up_to_date(visit)
    if guard.property:
        _keep_property(visit, guard.property, verdict)
    if failure:
        raise failure


def fresh_verdict(visit: Visit) -> str:
    verdict, failure = _brought_up_to_date(visit)
    if failure and verdict != "blocked" and not visit.is_last_try:
        raise failure
    return verdict


def _stays_blocked(visit: Visit, standing: Standing) -> bool:
    """What git holds is cleared only by the default branch or a release, which audits by itself.

    An audit for every event would use up a busy installation's rate limit, and a revert needs it.
    """
    if not (standing.verdict == "blocked" and standing.basis and standing.tip == visit.default_tip):
        return False
    read_at = Cursor.of(visit.notes).texts_at
    is_recent = read_at is not None and visit.bot.now() - read_at < _BLOCKED_READ_EVERY
    # Where edits leave no revisions, a private handoff must be seen while it is there.
    return is_recent and visit.repo.exposure.shows_revisions


def _brought_up_to_date(visit: Visit) -> tuple[Verdict, Exception | None]:
    with auditing(visit) as auditor:
        auditor.read_code()
        auditor.read_wiki()
        auditor.read_texts()
        standing = Standing.of(visit.notes)
        is_same = standing.basis == auditor.basis and not auditor.ledger.has_news
        if standing.verdict and is_same:
            auditor.ledger.save()
            return standing.verdict, auditor.passing_failure
        audit = auditor.result()
        auditor.save(audit)
        return audit.verdict, auditor.passing_failure


def _keep_property(visit: Visit, name: str, verdict: str) -> None:
    try:
        visit.repo.set_property(name, verdict)
    except RepositoryGone:
        raise
    except Refused as error:
        log.warning("guard.property not set", error=str(error))
