"""The flip job: judges a repository that has gone public, restores it, and reports."""

from datetime import datetime, timedelta

import structlog

from bot.forge.errors import RateLimited, Refused, RepositoryGone, Unavailable
from bot.forge.values import Visibility
from bot.jobs.context import Visit
from bot.jobs.guard import reports
from bot.jobs.guard.assessing import assess, is_being_released
from bot.jobs.guard.auditor import audit_in_full
from bot.jobs.guard.gits import forget
from bot.jobs.guard.metrics import FLIPS, REVERTS
from bot.jobs.guard.state import LEFT_ALONE, REVERT_WITHIN, Flip, Outcome, Standing, State
from bot.jobs.job import Job, Postponed

log = structlog.get_logger()

# GitHub can deliver an event again for so long, and it does not say when it happened.
_REDELIVERED_WITHIN = timedelta(days=3)
# After a longer silence the bot was down, and its verdict may be out of date.
_VERDICT_HOLDS = timedelta(minutes=15)
_LATE_BY = timedelta(minutes=10)
# A webhook can be ahead of the API. These are the seconds between further looks.
_DOUBTS = (1, 2, 4)


def flip(visit: Visit, job: Job) -> None:
    if not visit.bot.may_change_visibility:
        _only_look(visit, job)
        return
    state, standing = State.of(visit.notes), Standing.of(visit.notes)
    is_unclaimed = state.phase in ("unseen", "closed")
    is_doubtful = is_unclaimed and not _is_believed(visit, job, state, standing)
    # All in one write, since a revert waits for it.
    with State.changing(visit.notes) as state:
        if job.is_signed and not is_doubtful:
            state.claim(visit.bot.now())
        if job.sender and state.flip and not state.flip.by:
            _note_sender(visit, state.flip, job.sender.login)
        if due := state.unfinished_flip:
            due.tries += 1
            if due.tries == 1 and not standing.was_offered:
                due.must_revert = _is_known_blocked(visit, standing, due.closed_at)
    if due:
        _deal_with(visit, state, standing, due)
    _report(visit)
    if is_doubtful and job.is_signed:
        _look_again_soon(visit)


def _note_sender(visit: Visit, flip: Flip, login: str) -> None:
    """The poll may have been quicker than the event, which alone says who it was."""
    if not flip.ended_at:
        flip.by = login
    elif flip.must_revert and visit.bot.now() - flip.ended_at < _LATE_BY:
        flip.by, flip.is_reported = login, False


def _is_believed(visit: Visit, job: Job, state: State, standing: Standing) -> bool:
    """A poll or a job that saw the flip has claimed it. An event may be an old one."""
    if not job.is_signed:
        return False
    last = state.flip
    may_be_old = last is not None and visit.bot.now() - last.noticed_at < _REDELIVERED_WITHIN
    is_blocked = state.phase == "closed" and _is_known_blocked(visit, standing, state.closed_at)
    return (is_blocked and not may_be_old) or visit.is_public


def _is_known_blocked(visit: Visit, standing: Standing, closed_at: datetime | None) -> bool:
    holds = _VERDICT_HOLDS + timedelta(seconds=visit.bot.settings.poll_interval)
    is_fresh = closed_at is not None and visit.bot.now() - closed_at < holds
    return is_fresh and standing.verdict == "blocked" and standing.mode == "revert"


def _look_again_soon(visit: Visit) -> None:
    with State.changing(visit.notes) as state:
        doubts = state.doubts
        state.doubts = (doubts + 1) % (len(_DOUBTS) + 1)
    if doubts < len(_DOUBTS):
        raise Postponed("An event says public, and the API does not.", _DOUBTS[doubts])


def _deal_with(visit: Visit, state: State, standing: Standing, flip: Flip) -> None:
    is_blocked = _is_known_blocked(visit, standing, flip.closed_at)
    if flip.tries == 1 and is_blocked and not is_being_released(visit, standing):
        _revert(visit, state, flip)
    elif not visit.is_public:
        outcome: Outcome = "reverted" if flip.must_revert else "closed"
        _end(visit, outcome, visit.repository.visibility, is_told=flip.must_revert or is_blocked)
    elif (result := "revert" if flip.must_revert else assess(visit, flip)) in LEFT_ALONE:
        _end(visit, result, is_told=False)
        with visit.notes.lock("guard-audit"):
            forget(visit.bot, visit.key)
    elif visit.bot.now() - (flip.closed_at or flip.noticed_at) > REVERT_WITHIN:
        _end(visit, "stale")
    elif result == "alert":
        _end(visit, "alert")
    elif state.closed_as == "internal" and visit.repo.describe().visibility == "private":
        _end(visit, "closed", "private")  # Restoring it now would open it up.
    else:
        _revert(visit, state, flip)


def _revert(visit: Visit, state: State, flip: Flip) -> None:
    if not flip.must_revert:
        with State.changing(visit.notes) as stored:
            (stored.flip or flip).must_revert = True
    failure: Refused | Unavailable | None = None
    try:
        visit.repo.set_visibility(state.closed_as)
    except RepositoryGone:
        raise
    except (Refused, Unavailable) as error:
        failure = error
    is_lasting = isinstance(failure, Refused)
    REVERTS.labels("refused" if is_lasting else "failed" if failure else "accepted").inc()
    if failure:
        log.error("revert failed", repository=visit.key.id, error=str(failure))
    if isinstance(failure, RateLimited):
        raise failure
    # Whatever the answer was, only reading it back tells.
    visit.repository = visit.repo.describe()
    if not visit.is_public:
        _end(visit, "closed" if is_lasting else "reverted", visit.repository.visibility)
    elif is_lasting or visit.is_last_try:
        _end(visit, "refused" if is_lasting else "failing")
    elif state.phase == "flipping":
        raise failure or Unavailable("The repository still reads as public.")


def _end(
    visit: Visit, outcome: Outcome, closed_as: Visibility | None = None, *, is_told: bool = True
) -> None:
    now = visit.bot.now()
    with State.changing(visit.notes) as state:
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
        log.error("STILL PUBLIC with private items", repository=visit.key.id, outcome=outcome)
    else:
        tell = log.warning if is_told else log.info
        tell("flip to public ended", repository=visit.key.id, outcome=outcome)


def _report(visit: Visit) -> None:
    state = State.of(visit.notes)
    if not state.flip or state.flip.is_reported or not state.flip.outcome:
        return
    # A report that names an unread part is better than none.
    visit.is_last_try = True
    audit = audit_in_full(visit)
    if state.phase == "exposed" and not audit.items:
        _end(visit, "clear")
    visit.repository = visit.repo.describe()
    with State.changing(visit.notes) as state:
        if state.phase == "closed" and visit.is_public:
            state.claim(visit.bot.now())
        elif state.phase == "exposed" and not visit.is_public:
            state.end_flip("closed", visit.bot.now())
            state.close(visit.repository.visibility, visit.bot.now())
    if not (told := state.flip) or state.phase == "flipping":
        raise Postponed("The repository has gone public again.", 0)
    reports.report_flip(visit, told, audit)
    with State.changing(visit.notes) as state:
        if state.flip == told:
            state.flip.is_reported = True


def _only_look(visit: Visit, job: Job) -> None:
    """Leaves the flip unclaimed, so that a server can still revert it and take over the report."""
    state, now = State.of(visit.notes), visit.bot.now()
    if state.phase not in ("unseen", "closed") or not visit.is_public:
        return
    flip = state.new_flip(now)
    if assess(visit, flip) not in LEFT_ALONE:
        flip.outcome, flip.by = "not-serving", job.sender.login if job.sender else ""
        log.error("STILL PUBLIC with private items", repository=visit.key.id, outcome=flip.outcome)
        reports.report_flip(visit, flip, audit_in_full(visit))
        return
    with State.changing(visit.notes) as stored:
        if stored.since == state.since:
            stored.phase, stored.since = "settled", now
    forget(visit.bot, visit.key)
