"""Run the poll, the sweep and the pruning on a timer. One replica does each round."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import structlog

from bot.forge.errors import RateLimited
from bot.server.metrics import Metrics
from bot.store.key_value import GLOBAL, Store
from bot.store.values import Stored

log = structlog.get_logger()

MAX_RETRY_SECONDS = 60
_LAST_DONE = Stored[float]("chore/", float)


@dataclass
class PeriodicTask:
    name: str
    interval: float
    run: Callable[[], object]
    has_failed: bool = False


def last_done(store: Store) -> dict[str, float]:
    """Give the time at which each task's last good round began, on any replica."""
    return _LAST_DONE.all(store.of(GLOBAL))


def run_periodically(
    task: PeriodicTask, store: Store, metrics: Metrics, stop: threading.Event
) -> None:
    """Run a task at once and then at each interval. A failure is tried again sooner."""
    started, failures, wait = time.time(), 0, 0.0
    while not stop.wait(wait):
        try:
            wait, failures = _round(task, store, started), 0
            task.has_failed = False
        except Exception as error:
            if stop.is_set():
                return
            task.has_failed = True
            wait = min(2**failures, task.interval, MAX_RETRY_SECONDS)
            if isinstance(error, RateLimited):
                wait = min(error.retry_after, task.interval)
            failures = min(failures + 1, 10)
            metrics.periodic_failures.labels(task.name).inc()
            log.warning("chore failed", chore=task.name, exc_info=error, again_in=round(wait, 1))


def _round(task: PeriodicTask, store: Store, not_before: float) -> float:
    """Run the task if no replica has just done so, and give the seconds until it is due."""
    repo_store = store.of(GLOBAL)
    with repo_store.lock(f"chore-{task.name}"):
        last = _LAST_DONE.get(repo_store, task.name) or 0
        # A time far ahead is from a clock that was set back since.
        if last < not_before or abs(time.time() - last) >= task.interval:
            last = time.time()
            task.run()
            _LAST_DONE.put(repo_store, last, task.name)
    return max(0, min(last + task.interval - time.time(), task.interval))
