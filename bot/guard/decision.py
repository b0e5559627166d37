"""Decide the guard's next state and action. docs/architecture.md draws the transitions."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot.contract.text import content_hash
from bot.forge.values import Visibility
from bot.guard.state import (
    LEFT_ALONE,
    Assessment,
    Decision,
    Failure,
    Flip,
    Look,
    Observation,
    Outcome,
    Phase,
    Posted,
    Run,
    Sighting,
    State,
)

# After so long in public a repository may have stars, which a revert would erase.
REVERT_WITHIN = timedelta(hours=72)
# GitHub can deliver an event again for so long, and it does not say when it happened.
REDELIVERED_WITHIN = timedelta(days=3)
# A webhook can be ahead of the API. These are the seconds between further looks.
_DOUBTS = (1, 2, 4)
# Storing every sighting would be a write for each repository every few seconds.
_STORED_EVERY = timedelta(minutes=1)
_REASONS = {
    "blocked": "It holds private records, handoffs or other private text.",
    **dict.fromkeys(("unknown", "unread"), "Not all of it could be read, so some may be private."),
}
_LEFT_ALONE: dict[str, tuple[Outcome, str]] = {
    "clear": ("clear", "The audit is clear."),
    "off": ("unguarded", "`guard.mode` is `off`."),
    "unguarded": ("unguarded", "The repository shows no sign of the contract."),
    "unread": ("unknown", "It shows no sign of the contract, but its history was not read."),
    "unknown": ("clear", "It was clear when it went public, and nothing private was found since."),
}


def decide(state: State, observation: Observation, now: datetime) -> Decision:
    match observation:
        case Sighting():
            return _on_sighting(state, observation, now)
        case Posted():
            return _at_rest(_posted(state, observation), "A report was posted.")
    return _on_run(state, observation, now)


def _on_sighting(state: State, seen: Sighting, now: datetime) -> Decision:
    if state.phase == "flipping":
        return Decision(state, "look", "A flip is being judged.")
    if state.since and seen.asked_at < state.since < now:
        return _at_rest(state, "The sighting is older than what the guard knows.")
    if seen.visibility != "public":
        if state.open_flip:
            return _seen_closed(state, seen.visibility, now)
        return _at_rest(_closed(state, seen.visibility, seen.asked_at), "It is not public.")
    if state.phase == "closed":
        closed_at = max(filter(None, (state.closed_at, seen.closed_at)), default=None)
        return Decision(_begun(replace(state, closed_at=closed_at), now), "look", "It went public.")
    if state.open_flip and state.open_flip.outcome in ("failing", "not-serving"):
        return Decision(state, "look", "A revert is still owed.")
    return _at_rest(state, "It was public already.")


def _on_run(state: State, run: Run, now: datetime) -> Decision:
    if state.not_before and now < state.not_before:
        seconds = (state.not_before - now).total_seconds()
        return Decision(state, "wait", "The forge has asked for a pause.", seconds=seconds)
    if not (state.open_flip or run.is_signed):
        return _at_rest(state, "There is no flip to judge.")
    if run.revert and state.open_flip:
        return _after_revert(state, state.open_flip, run, now)
    if run.revert:
        why = run.revert if isinstance(run.revert, Failure) else Failure()
        return _wait(state, why, now, "Whether it had gone public is still not known.")
    if isinstance(run.audit, Failure):
        return _wait(state, run.audit, now, "The audit failed.")
    if run.look is None:
        return Decision(state, "look", "The guard looks before it acts.")
    if not state.open_flip:
        return _without_a_flip(state, run, now)
    state = _credited(state, run.sender)
    assert state.flip
    if isinstance(run.look, Failure):
        return _without_a_look(state, state.flip, run, run.look, now)
    return _judge(state, state.flip, run, run.look, now)


def _without_a_flip(state: State, run: Run, now: datetime) -> Decision:
    """Decide whether a signed event tells of a new flip."""
    seen = run.look.visibility if isinstance(run.look, Look) else None
    last = state.flip if state.flip and now - state.flip.noticed_at < REDELIVERED_WITHIN else None
    if isinstance(run.look, Failure) and last and state.phase == "closed":
        # It is probably the last flip's second webhook, so it begins no flip and gets no report.
        is_harmless = state.closed_as == "private" and not run.look.retry_after
        if is_harmless and _is_revert_due(last, run, now):
            return Decision(state, "revert", "The forge could not be asked, so it is made sure.")
        return _wait(state, run.look, now, "The forge could not be asked.")
    if seen and seen != "public" and state.doubts < len(_DOUBTS):
        doubting, reason = replace(state, doubts=state.doubts + 1), "The API says otherwise so far."
        return Decision(doubting, "wait", reason, seconds=_DOUBTS[state.doubts])
    state = replace(state, doubts=0)
    if seen and seen != "public" and last:
        return _at_rest(
            _closed(_credited(state, run.sender), seen, now),
            "The event is for a flip that is over.",
        )
    if last and state.phase == "settled":
        # The event may be for the last flip, or for a new one after a short time in private.
        again = replace(state, phase="flipping", since=now).with_flip(was_settled=True)
        return _on_run(again, run, now)
    return _on_run(_begun(state, now), run, now)


def _without_a_look(state: State, flip: Flip, run: Run, why: Failure, now: datetime) -> Decision:
    if _is_revert_due(flip, run, now):
        # Private is the one visibility that cannot be more than it has now.
        reason = "The forge could not be asked, and it held private items when it was last read."
        return _revert(state, "private", reason)
    return _wait(state, why, now, "The forge could not be asked.")


def _judge(state: State, flip: Flip, run: Run, look: Look, now: datetime) -> Decision:
    is_public = look.visibility == "public"
    if not is_public and (flip.reverts_sent or state.phase == "exposed"):
        return _seen_closed(state, look.visibility, now)
    if isinstance(run.audit, Assessment):
        found, reason = run.audit, _REASONS.get(run.audit.result, "Nothing private was found.")
    elif look.is_still_blocked and run.blocked_mode:
        found, reason = Assessment("blocked", run.blocked_mode), _REASONS["blocked"]
    else:
        return Decision(state, "audit", "No cached verdict is known to hold.")
    objects = _objects(flip, found)
    state = state.with_flip(unread=found.unread, reverts_sent=0)
    is_silent = not objects and (flip.is_silent or not flip.outcome)
    if not is_public:
        return _ended(state, "closed", reason, now, look.visibility, is_silent=is_silent)
    if not objects:
        outcome, reason = _LEFT_ALONE["off" if found.mode == "off" else found.result]
        return _ended(state, outcome, reason, now, is_silent=is_silent)
    if found.mode == "alert":
        return _ended(state, "alert", reason, now)
    if late := _is_too_late(flip, now):
        return _ended(state, "stale", f"{reason} {late}", now)
    if not run.can_revert:
        return _ended(state, "not-serving", reason, now)
    return _revert(state, state.closed_as, reason)


def _after_revert(state: State, flip: Flip, run: Run, now: datetime) -> Decision:
    failure = run.revert if isinstance(run.revert, Failure) else None
    if run.look is None and not (failure and failure.retry_after):
        return Decision(state, "look", "Only reading the visibility back tells what a revert did.")
    # An accepted revert is believed if it cannot be read back.
    after = run.look if isinstance(run.look, Look) else run.revert
    if failure and (failure.is_lasting or failure.retry_after or after == Look("public")):
        state = state.with_flip(reverts_sent=flip.reverts_sent - 1)
    if isinstance(after, Look) and after.visibility != "public":
        return _seen_closed(state, after.visibility, now)
    state = state.with_flip(tries=flip.tries + 1)
    if failure and failure.retry_after:
        return _wait(state, failure, now, "The revert was rate limited.")
    if failure and failure.is_lasting:
        return _ended(state, "refused", flip.reason, now)
    if run.is_last_try or state.phase == "exposed":
        return _ended(state, "failing", flip.reason, now)
    return Decision(state, "wait", "The revert has not taken effect.")


def _objects(flip: Flip, found: Assessment) -> bool:
    """Tell whether the guard objects to the repository being public, given this audit.

    A leak cannot be undone, so `unknown` counts too, unless the flip was judged before.
    """
    is_unsafe = found.result == "blocked" or (found.result == "unknown" and not flip.was_settled)
    return is_unsafe and found.mode != "off"


def _is_revert_due(flip: Flip, run: Run, now: datetime) -> bool:
    """Tell whether the latest audit calls for a revert, and this run may make one."""
    mode = run.blocked_mode
    if isinstance(run.audit, Assessment):
        mode = run.audit.mode if _objects(flip, run.audit) else None
    return mode == "revert" and run.can_revert and not _is_too_late(flip, now)


def _is_too_late(flip: Flip, now: datetime) -> str:
    """Give the reason why a revert would now do harm, or nothing."""
    if flip.was_settled:
        return "It had already been public with no objection."
    if now - (flip.closed_at or flip.noticed_at) > REVERT_WITHIN:
        return "onrecord last saw it closed more than 72 hours ago."
    return ""


def _begun(state: State, now: datetime) -> State:
    spell = state.since.isoformat() if state.since else now.date().isoformat()
    flip = Flip(
        id=content_hash(spell, *([state.flip.id] if state.flip else []))[:12],
        noticed_at=now,
        closed_at=state.closed_at if state.phase == "closed" else None,
    )
    unfinished = (old for old in state.ended_flips if not old.is_reported or old.awaits_audit)
    return replace(state, phase="flipping", since=now, flip=flip, earlier=tuple(unfinished))


def _credited(state: State, sender: str) -> State:
    """Note who made the flip. Only its event says so, and the poll may have been quicker."""
    if not (sender and state.flip) or state.flip.by:
        return state
    return state.with_flip(by=sender, is_reported=state.flip.is_silent)


def _closed(state: State, visibility: Visibility, at: datetime) -> State:
    if state.phase != "closed":
        return replace(state, phase="closed", since=at, closed_as=visibility, closed_at=at)
    is_recent = state.closed_at is not None and abs(at - state.closed_at) < _STORED_EVERY
    if is_recent and state.closed_as == visibility:
        return state
    return replace(state, closed_as=visibility, closed_at=at)


def _seen_closed(state: State, visibility: Visibility, now: datetime) -> Decision:
    assert state.flip
    outcome: Outcome = "reverted" if state.flip.reverts_sent else "closed"
    # The first release stored no reason.
    return _ended(state, outcome, state.flip.reason or "The audit was not clear.", now, visibility)


def _ended(
    state: State,
    outcome: Outcome,
    reason: str,
    now: datetime,
    closed_as: Visibility | None = None,
    *,
    is_silent: bool = False,
) -> Decision:
    assert state.flip
    if state.flip.outcome != outcome:
        state = state.with_flip(
            outcome=outcome,
            reason=reason,
            ended_at=now,
            ended_as=closed_as or "public",
            is_silent=is_silent,
            is_reported=is_silent,
        )
    if closed_as:
        return _at_rest(_closed(state, closed_as, now), reason)
    phase: Phase = "settled" if outcome in LEFT_ALONE else "exposed"
    since = state.since if state.phase == phase else now
    return _at_rest(replace(state, phase=phase, since=since), reason)


def _revert(state: State, visibility: Visibility, reason: str) -> Decision:
    assert state.flip
    sending = state.with_flip(reverts_sent=state.flip.reverts_sent + 1, reason=reason)
    return Decision(sending, "revert", reason, visibility)


def _wait(state: State, why: Failure, now: datetime, reason: str) -> Decision:
    if why.retry_after:
        state = replace(state, not_before=now + timedelta(seconds=why.retry_after))
    return Decision(state, "wait", reason, seconds=why.retry_after)


def _at_rest(state: State, reason: str) -> Decision:
    is_due = any(not flip.is_reported for flip in state.ended_flips)
    return Decision(state, "report" if is_due else "nothing", reason)


def _posted(state: State, posted: Posted) -> State:
    def updated(flip: Flip) -> Flip:
        if flip.id != posted.flip.id:
            return flip
        # If the flip has changed while its report was written, the report is out of date.
        is_true = (flip.outcome, flip.by) == (posted.flip.outcome, posted.flip.by)
        return replace(flip, is_reported=is_true, awaits_audit=not posted.has_audit)

    return replace(
        state, flip=state.flip and updated(state.flip), earlier=tuple(map(updated, state.earlier))
    )
