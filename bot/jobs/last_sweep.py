"""Remember the sweep that found nothing to do, so that the next can pass the repository over."""

from dataclasses import dataclass
from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

from bot.audit.cached_verdict import CachedVerdict
from bot.context.job import Job
from bot.context.repo import Bot, RepoContext
from bot.guard.transitions import load_state
from bot.store.key_value import RepoStore
from bot.store.values import Stored, Time
from bot.views.digest import Month

_HOURS_A_DAY = 24


@dataclass(frozen=True)
class _Swept:
    activity: str
    until: Time


_SWEPT = Stored[_Swept]("swept", _Swept)


def remember(context: RepoContext, activity: str) -> None:
    """Skip further sweeps for up to a day, unless the activity changes or the month ends.

    A daily sweep is needed because some changes show in no stamp, and rules go by the date. Each
    repository has its own hour for it, to spread the load.
    """
    now = context.bot.now().astimezone(UTC)
    hours = (context.key.id - now.hour - 1) % _HOURS_A_DAY + 1
    until = now.replace(minute=0, second=0, microsecond=0) + timedelta(hours=hours)
    if context.uses_contract:
        zone = ZoneInfo(context.config.digest.timezone)
        until = min(until, Month.of(context.today).plus(1).start(zone))
    _SWEPT.put(context.store, _Swept(activity, until))


def forget(store: RepoStore) -> None:
    _SWEPT.delete(store)


def still_stands(bot: Bot, job: Job) -> bool:
    """Tell whether this job is a sweep that would find what the last one found."""
    store = bot.store.of(job.repository.id)
    last = _SWEPT.get(store) if job.activity else None
    if not last or last.activity != job.activity:
        return False
    left = last.until - bot.now()
    return timedelta() < left <= timedelta(days=1) and not _has_guard_work(store)


def _has_guard_work(store: RepoStore) -> bool:
    state, cached = load_state(store), CachedVerdict.load(store)
    has_unread_parts = state.phase == "closed" and cached.verdict and not cached.was_whole
    owes_details = any(flip.awaits_audit for flip in state.ended_flips)
    return bool(state.open_flip or owes_details or has_unread_parts)
