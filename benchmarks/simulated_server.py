"""The server's worker in a process of its own, on a clock that the caller sets.

The jobs, the adapter, the database, the clones and the worker's waits are the real ones. A list
stands in for the durable queue, and jobs run one at a time and take no time.
"""

import heapq
import multiprocessing
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from types import SimpleNamespace

from bot.forge.connect import connect
from bot.forge.errors import RateLimited
from bot.guard.poll import poll
from bot.jobs.runner import jobs_for
from bot.jobs.sweep import sweep_all
from bot.logs import configure_logs
from bot.server import worker
from bot.server.metrics import Metrics
from bot.store.key_value import Store


@dataclass(frozen=True)
class Progress:
    # When the next job or timer is due.
    due: float
    waiting: int
    given_up: int


class ListQueue:
    """As in the real queue, equal jobs merge, and what a webhook asked for goes first."""

    def __init__(self, clock, handle):
        self._clock, self._handle = clock, handle
        self._order, self._waiting, self.identities = count(), [], set()

    def add(self, queued_jobs):
        for queued, delay in queued_jobs:
            if queued.identity not in self.identities:
                self.identities.add(queued.identity)
                rank = (self._clock() + delay, not queued.delivery, next(self._order))
                heapq.heappush(self._waiting, (rank, queued))

    @property
    def due(self):
        return self._waiting[0][0][0] if self._waiting else float("inf")

    def run_next(self):
        _, queued = heapq.heappop(self._waiting)
        self.identities.remove(queued.identity)
        return self._handle(queued.stored())


class _Simulation:
    def __init__(self, settings):
        self.now, self.given_up = 0.0, 0
        worker.time = SimpleNamespace(monotonic=self._clock)
        worker.Queue = lambda store, replica, handle: ListQueue(self._clock, handle)
        forge = connect(settings, clock=self._clock)
        self._worker = worker.Worker(settings, forge, Store(settings), Metrics(list), "simulated")
        self._worker.bot.now = lambda: datetime.fromtimestamp(self.now, UTC)
        self._intervals = {poll: settings.poll_interval, sweep_all: settings.sweep_minutes * 60}
        self._timers = dict.fromkeys(self._intervals, 0.0)

    def _clock(self):
        return self.now

    def step(self, now, webhooks):
        self.now, bot, queue = now, self._worker.bot, self._worker.queue
        for name, payload in webhooks:
            events = bot.forge.read_event(name, payload)
            self._worker.schedule([job for event in events for job in jobs_for(event)], name)
        for task, interval in self._intervals.items():
            if self._timers[task] <= now:
                self._timers[task] = now + interval
                try:
                    task(bot)
                except RateLimited as error:
                    self._timers[task] = now + min(error.retry_after, interval)
        while queue.due <= now:
            self.given_up += queue.run_next() == "given_up"
        return Progress(
            min(queue.due, *self._timers.values()), len(queue.identities), self.given_up
        )


def _serve(settings, pipe):
    configure_logs(level=40)
    simulation = _Simulation(settings)
    while True:
        pipe.send(simulation.step(*pipe.recv()))


class SimulatedServer:
    def __init__(self, settings):
        assert settings.forge_url.startswith("http://127.0.0.1:")
        context = multiprocessing.get_context("spawn")
        self._pipe, other_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(settings, other_end), daemon=True)
        self.process.start()
        other_end.close()

    def step(self, now, deliveries):
        """Takes these webhooks, and runs all that is due by then."""
        self._pipe.send((now, [(each.event, each.payload) for each in deliveries]))
        return self._pipe.recv()

    def close(self):
        self.process.kill()
        self.process.join()
