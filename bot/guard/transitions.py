"""Apply one decision to a repository's stored guard state, and log and count it."""

from datetime import datetime

import structlog
from prometheus_client import Counter

from bot.audit import cached_verdict
from bot.context.job import Job
from bot.context.repo import Bot
from bot.forge.values import RepoKey
from bot.guard.decision import decide
from bot.guard.state import Decision, Observation, State
from bot.store.key_value import RepoStore
from bot.store.values import Stored

FLIPS = Counter("onrecord_flips", "Changes to public, by what came of them.", ["outcome"])
REVERTS = Counter("onrecord_reverts", "Attempts to restore a visibility.", ["result"])
UNDELIVERED = Counter("onrecord_reports_undelivered", "Guard reports that no issue could take.")

log = structlog.get_logger()

STATE = Stored[State]("guard/state", State)


def load_state(store: RepoStore) -> State:
    return STATE.get(store) or State()


def exposed_since(store: RepoStore) -> datetime | None:
    """Give the time at which a flip was noticed, if it has left private items in public."""
    state = load_state(store)
    return state.flip.noticed_at if state.phase == "exposed" and state.flip else None


def step(bot: Bot, key: RepoKey, observation: Observation) -> Decision:
    store = bot.store.of(key.id)
    with store.lock("guard-state"):
        before = load_state(store)
        decision = decide(before, observation, bot.now())
        after = decision.state
        if after != before:
            STATE.put(store, after)
    if after.phase != before.phase or decision.action != "nothing":
        details = {"phase": after.phase, "action": decision.action, "reason": decision.reason}
        log.info("guard decided", repository=key.id, **details)
    _count_outcome(key, before, after)
    if before.phase in ("settled", "exposed") and after.phase == "closed":
        # Nobody kept the verdict fresh while the repository was public.
        cached_verdict.forget(store)
        bot.schedule(Job("audit", key))
    elif before.open_flip and after.phase == "settled":
        bot.schedule(Job("audit", key))  # That job deletes the clones.
    return decision


def _count_outcome(key: RepoKey, before: State, after: State) -> None:
    flip, old = after.flip, before.flip
    if not (flip and flip.outcome) or (old and (old.id, old.outcome) == (flip.id, flip.outcome)):
        return
    if flip.was_settled and flip.is_silent:
        return  # It was the second webhook of a flip that has been counted.
    FLIPS.labels(flip.outcome).inc()
    details = {"repository": key.id, "outcome": flip.outcome, "reason": flip.reason}
    if after.phase == "exposed":
        log.error("STILL PUBLIC with private items", **details)
    elif flip.outcome == "unknown":
        log.error("PUBLIC with its history unread", **details)
    else:
        (log.info if flip.is_silent else log.warning)("flip to public ended", **details)
