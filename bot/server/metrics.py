"""Define what `/metrics` shows. No label names a repository, an owner or an installation."""

import threading
from collections.abc import Callable, Iterable
from typing import get_args

from cachetools import TTLCache
from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Metric,
    disable_created_metrics,
    generate_latest,
)

from bot.context.job import JobKind
from bot.forge.protocol import Call
from bot.guard.state import Outcome
from bot.guard.transitions import FLIPS, REVERTS

# GitHub's limits start afresh each hour, so an older reading says nothing.
_RATE_LIMIT_SECONDS = 3600


class Metrics:
    """This holds this process's counters. `stored` gives the gauges from the database."""

    def __init__(self, stored: Callable[[], Iterable[Metric]]) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._stored = stored
        self._registry = registry = CollectorRegistry()
        # The process's own figures, and the guard's counters.
        registry.register(REGISTRY)
        registry.register(self)
        self.deliveries = self._counter("deliveries", "Webhooks, by their answer.", "outcome")
        self.jobs = self._counter("jobs", "Attempts to run a job, by outcome.", "kind", "outcome")
        self.periodic_failures = self._counter("chore_failures", "Rounds that failed.", "chore")
        self._calls = self._counter(
            "forge_calls", "Requests to the forge. Status 0 is no answer.", "method", "status"
        )
        self.job_seconds = Histogram(
            "onrecord_job_seconds",
            "How long the jobs that were done took.",
            ["kind"],
            buckets=(0.1, 0.5, 2, 10, 60, 300),
            registry=registry,
        )
        self.running = Gauge(
            "onrecord_jobs_running", "Jobs that this replica runs now.", ["kind"], registry=registry
        )
        # An alert on an increase misses a series that begins at one.
        for kind in (*get_args(JobKind), "unknown"):
            self.jobs.labels(kind, "given_up")
        for result in ("accepted", "failed", "refused"):
            REVERTS.labels(result)
        for outcome in get_args(Outcome):
            FLIPS.labels(outcome)
        self._left: TTLCache[tuple[int, str], int] = TTLCache(100_000, _RATE_LIMIT_SECONDS)
        self._lock = threading.Lock()
        Gauge(
            "onrecord_rate_limit_left",
            "Calls left to the installation that has fewest. NaN if the forge names no limit.",
            registry=registry,
        ).set_function(self._least_left)

    def observe(self, call: Call) -> None:
        self._calls.labels(call.method, call.status).inc()
        if call.rate_limit_left is not None:
            with self._lock:
                self._left[call.installation, call.resource] = call.rate_limit_left

    def collect(self) -> Iterable[Metric]:
        return self._stored()

    def text(self) -> bytes:
        return generate_latest(self._registry)

    def _least_left(self) -> float:
        with self._lock:
            self._left.expire()
            return min(self._left.values(), default=float("nan"))

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"onrecord_{name}", meaning, labels, registry=self._registry)
