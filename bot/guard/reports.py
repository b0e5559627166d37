"""Report each flip: at once with what happened, and then again with the audit's details."""

from datetime import UTC, datetime, timedelta

from bot.audit.auditor import audit_in_full
from bot.audit.issue import post_report
from bot.audit.verdict import Audit
from bot.context.job import Job
from bot.context.repo import RepoContext, RunMode
from bot.contract.text import counted
from bot.forge.errors import ForgeError
from bot.forge.exposure import Forks
from bot.guard.state import Flip, Posted
from bot.guard.transitions import UNDELIVERED, load_state, step


def announce_flips(context: RepoContext) -> None:
    """Post the reports that are due, and leave their audit to a job that holds up no revert."""
    for flip in load_state(context.store).ended_flips:
        if not flip.is_reported:
            _post(context, flip, None)
    if context.bot.mode is RunMode.SERVER:
        context.bot.schedule(Job("audit", context.key))
    else:
        add_audits(context)


def add_audits(context: RepoContext) -> None:
    """Add the audit to the reports that still lack it."""
    if any(flip.awaits_audit for flip in load_state(context.store).ended_flips):
        audit = audit_in_full(context)
        for flip in load_state(context.store).ended_flips:
            if flip.awaits_audit:
                _post(context, flip, audit)


def _post(context: RepoContext, flip: Flip, audit: Audit | None) -> None:
    is_delivered = post_report(
        context,
        f"flip:{flip.id}",
        "flip_report.md",
        audit,
        is_alarm=not flip.is_left_alone,
        flip=flip,
        is_github=context.bot.settings.forge == "github",
        forks=_forks(context, flip),
        time=_time,
        after=_duration(flip.noticed_at, flip.ended_at),
        longest=_duration(flip.closed_at, flip.ended_at),
    )
    if not is_delivered:
        UNDELIVERED.inc()
    is_whole = flip.is_left_alone or not is_delivered or bool(audit and not audit.may_improve)
    if step(context.bot, context.key, Posted(flip, is_whole)).action == "report":
        context.bot.schedule(Job("flip", context.key))


def _forks(context: RepoContext, flip: Flip) -> Forks | None:
    """List the forks made since the flip, or return None if that fails."""
    try:
        return context.api.exposure.forks(flip.closed_at or flip.earliest)
    except ForgeError:
        return None


def _time(when: datetime) -> str:
    return f"{when.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _duration(start: datetime | None, end: datetime | None) -> str:
    """Spell a span of time, rounded up since it is shown as an upper bound."""
    if not (start and end):
        return ""
    seconds = max(end - start, timedelta(seconds=1)).total_seconds()
    unit, length = next(
        (unit, length)
        for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))
        if seconds >= 2 * length or length == 1
    )
    return counted(int(-(-seconds // length)), unit)
