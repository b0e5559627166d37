"""Work that no event asks for. Every replica keeps the schedule, and one does each round."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import structlog

from bot.forge.errors import RateLimited
from bot.server.metrics import Metrics
from bot.store.notes import EVERYWHERE, Store

log = structlog.get_logger()

MAX_RETRY_SECONDS = 60


@dataclass(frozen=True)
class Chore:
    name: str
    interval: float
    run: Callable[[], object]


def last_done(store: Store) -> dict[str, float]:
    """When each chore's last good round began, on any replica."""
    return store.of(EVERYWHERE).all("chore/")


def keep_doing(chore: Chore, store: Store, metrics: Metrics, stop: threading.Event) -> None:
    """At once, and then at each interval. A failure is tried again sooner."""
    started, failures, wait = time.time(), 0, 0.0
    while not stop.wait(wait):
        try:
            wait, failures = _round(chore, store, started), 0
        except Exception as error:
            if stop.is_set():
                return
            wait = min(2**failures, chore.interval, MAX_RETRY_SECONDS)
            if isinstance(error, RateLimited):
                wait = min(error.retry_after, chore.interval)
            failures = min(failures + 1, 10)
            metrics.chore_failures.labels(chore.name).inc()
            log.warning("chore failed", chore=chore.name, exc_info=error, again_in=round(wait, 1))


def _round(chore: Chore, store: Store, not_before: float) -> float:
    """Returns the seconds until the next is due."""
    notes, name = store.of(EVERYWHERE), f"chore/{chore.name}"
    with notes.lock(f"chore-{chore.name}"):
        last: float = notes.get(name, 0)
        # A time far ahead is from a clock that was set back since.
        if last < not_before or abs(time.time() - last) >= chore.interval:
            last = time.time()
            chore.run()
            notes.put(name, last)
    return max(0, min(last + chore.interval - time.time(), chore.interval))
