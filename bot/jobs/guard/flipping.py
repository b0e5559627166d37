"""The flip job: judges a repository that has gone public, restores it, and reports."""

from datetime import datetime, timedelta

import structlog

from bot.forge.errors import RateLimited, Refused, Unavailable
from bot.forge.values import Visibility
from bot.jobs.audit.auditor import audit_in_full
from bot.jobs.audit.git_audit import forget
from bot.jobs.context import RepoContext
from bot.jobs.guard import reports
from bot.jobs.guard.assessing import assess, is_being_waived
from bot.jobs.guard.metrics import FLIPS, REVERTS
from bot.jobs.guard.state import LEFT_ALONE, REVERT_WITHIN, CachedVerdict, Flip, Outcome, State
from bot.jobs.job import Job, Postponed

log = structlog.get_logger()

# GitHub can deliver an event again for so long, and it does not say when it happened.
_REDELIVERED_WITHIN = timedelta(days=3)
# After a longer silence the bot was down, and its verdict may be out of date.
_VERDICT_HOLDS = timedelta(minutes=15)
_LATE_BY = timedelta(minutes=10)
# A webhook can be ahead of the API. These are the seconds between further looks.
_DOUBTS = (1, 2, 4)


def flip(context: RepoContext, job: Job) -> None:
    if not context.bot.may_change_visibility:
        _only_look(context, job)
        return
    state, cached = State.load(context.store), CachedVerdict.load(context.store)
    is_new_flip = state.phase in ("unseen", "closed")
    is_doubtful = is_new_flip and not _is_believed(context, job, state, cached)
    # All in one write, since a revert waits for it.
    with State.updating(context.store) as state:
        if job.is_signed and not is_doubtful:
            state.begin_flip(context.bot.now())
        if job.sender and state.flip and not state.flip.by:
            _note_sender(context, state.flip, job.sender.login)
        if due := state.unfinished_flip:
            due.tries += 1
            if due.tries == 1 and not cached.was_offered:
                due.must_revert = _is_known_blocked(context, cached, due.closed_at)
    if due:
        _handle_flip(context, state, cached, due)
    _report(context)
    if is_doubtful and job.is_signed:
        _look_again_soon(context)


def _note_sender(context: RepoContext, flip: Flip, login: str) -> None:
    """The poll may have been quicker than the event, which alone says who it was."""
    if not flip.ended_at:
        flip.by = login
    elif flip.must_revert and context.bot.now() - flip.ended_at < _LATE_BY:
        flip.by, flip.is_reported = login, False


def _is_believed(context: RepoContext, job: Job, state: State, cached: CachedVerdict) -> bool:
    """A poll or a job that saw the flip has claimed it. An event may be an old one."""
    if not job.is_signed:
        return False
    last = state.flip
    may_be_old = last is not None and context.bot.now() - last.noticed_at < _REDELIVERED_WITHIN
    is_blocked = state.phase == "closed" and _is_known_blocked(context, cached, state.closed_at)
    return (is_blocked and not may_be_old) or context.is_public


def _is_known_blocked(
    context: RepoContext, cached: CachedVerdict, closed_at: datetime | None
) -> bool:
    holds = _VERDICT_HOLDS + timedelta(seconds=context.bot.settings.poll_interval)
    is_fresh = closed_at is not None and context.bot.now() - closed_at < holds
    return is_fresh and cached.verdict == "blocked" and cached.mode == "revert"


def _look_again_soon(context: RepoContext) -> None:
    with State.updating(context.store) as state:
        doubts = state.doubts
        state.doubts = (doubts + 1) % (len(_DOUBTS) + 1)
    if doubts < len(_DOUBTS):
        raise Postponed("An event says public, and the API does not.", _DOUBTS[doubts])


def _handle_flip(context: RepoContext, state: State, cached: CachedVerdict, flip: Flip) -> None:
    is_blocked = _is_known_blocked(context, cached, flip.closed_at)
    if flip.tries == 1 and is_blocked and not is_being_waived(context, cached):
        _revert(context, state, flip)
    elif not context.is_public:
        outcome: Outcome = "reverted" if flip.must_revert else "closed"
        _end(context, outcome, context.info.visibility, is_told=flip.must_revert or is_blocked)
    elif (result := "revert" if flip.must_revert else assess(context, flip)) in LEFT_ALONE:
        _end(context, result, is_told=False)
        with context.store.lock("guard-audit"):
            forget(context.bot, context.key)
    elif context.bot.now() - (flip.closed_at or flip.noticed_at) > REVERT_WITHIN:
        _end(context, "stale")
    elif result == "alert":
        _end(context, "alert")
    elif state.closed_as == "internal" and context.api.describe().visibility == "private":
        _end(context, "closed", "private")  # Restoring it now would open it up.
    else:
        _revert(context, state, flip)


def _revert(context: RepoContext, state: State, flip: Flip) -> None:
    if not flip.must_revert:
        with State.updating(context.store) as stored:
            (stored.flip or flip).must_revert = True
    failure: Refused | Unavailable | None = None
    try:
        context.api.set_visibility(state.closed_as)
    except (Refused, Unavailable) as error:
        failure = error
    is_lasting = isinstance(failure, Refused)
    REVERTS.labels("refused" if is_lasting else "failed" if failure else "accepted").inc()
    if failure:
        log.error("revert failed", repository=context.key.id, error=str(failure))
    if isinstance(failure, RateLimited):
        raise failure
    # Whatever the answer was, only reading it back tells.
    context.info = context.api.describe()
    if not context.is_public:
        _end(context, "closed" if is_lasting else "reverted", context.info.visibility)
    elif is_lasting or context.is_last_try:
        _end(context, "refused" if is_lasting else "failing")
    elif state.phase == "flipping":
        raise failure or Unavailable("The repository still reads as public.")


def _end(
    context: RepoContext,
    outcome: Outcome,
    closed_as: Visibility | None = None,
    *,
    is_told: bool = True,
) -> None:
    now = context.bot.now()
    with State.updating(context.store) as state:
        if state.flip and state.flip.outcome == outcome:
            return
        # A report that says "still public" must be put right, whatever the outcome.
        state.end_flip(outcome, now, is_told=is_told or state.phase == "exposed")
        if closed_as:
            state.close(closed_as, now)
        else:
            state.phase, state.since = "settled" if outcome in LEFT_ALONE else "exposed", now
    FLIPS.labels(outcome).inc()
    if state.phase == "exposed":
        log.error("STILL PUBLIC with private items", repository=context.key.id, outcome=outcome)
    else:
        tell = log.warning if is_told else log.info
        tell("flip to public ended", repository=context.key.id, outcome=outcome)


def _report(context: RepoContext) -> None:
    state = State.load(context.store)
    if not state.flip or state.flip.is_reported or not state.flip.outcome:
        return
    # A report that names an unread part is better than none.
    context.is_last_try = True
    audit = audit_in_full(context)
    if state.phase == "exposed" and not audit.items:
        _end(context, "clear")
    context.info = context.api.describe()
    with State.updating(context.store) as state:
        if state.phase == "closed" and context.is_public:
            state.begin_flip(context.bot.now())
        elif state.phase == "exposed" and not context.is_public:
            state.end_flip("closed", context.bot.now())
            state.close(context.info.visibility, context.bot.now())
    if not (told := state.flip) or state.phase == "flipping":
        raise Postponed("The repository has gone public again.", 0)
    reports.report_flip(context, told, audit)
    with State.updating(context.store) as state:
        if state.flip == told:
            state.flip.is_reported = True


def _only_look(context: RepoContext, job: Job) -> None:
    """Leaves the flip unclaimed, so that a server can still revert it and take over the report."""
    state, now = State.load(context.store), context.bot.now()
    if state.phase not in ("unseen", "closed") or not context.is_public:
        return
    flip = state.new_flip(now)
    if assess(context, flip) not in LEFT_ALONE:
        flip.outcome, flip.by = "not-serving", job.sender.login if job.sender else ""
        log.error(
            "STILL PUBLIC with private items", repository=context.key.id, outcome=flip.outcome
        )
        reports.report_flip(context, flip, audit_in_full(context))
        return
    with State.updating(context.store) as stored:
        if stored.since == state.since:
            stored.phase, stored.since = "settled", now
    forget(context.bot, context.key)
