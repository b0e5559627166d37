"""The real jobs and adapters with no server or queue in between, so that no test has to wait."""

import shutil
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from bot.context.repo import Bot
from bot.forge.connect import connect
from bot.guard.poll import poll
from bot.jobs import sweep
from bot.jobs.runner import InlineQueue, jobs_for
from bot.store.key_value import Store
from tests.support.calls import CountsCalls


class AttachedBot(CountsCalls):
    def __init__(self, world):
        self.world = world
        # The jobs that were given up. A test that expects some takes them with `given_up`.
        self.failures = []
        self.calls = []
        # Called with the seconds, in place of the wait before each retry.
        self.while_waiting = lambda seconds: None
        self.polls = True
        self._offset = timedelta()
        self._is_down = False
        self._start()
        world.attach(self._receive)

    def _start(self):
        settings = self.world.settings
        self.queue = InlineQueue(sleep=self._wait)
        forge = connect(settings, self.calls.append, lambda: self.now().timestamp())
        self.core = Bot(settings, forge, Store(settings), self.queue.schedule, self.now)

    def _wait(self, seconds):
        self.advance(seconds=seconds)
        self.while_waiting(seconds)

    def now(self):
        return datetime.now(UTC) + self._offset

    def set_clock(self, when):
        """The bot's alone. It runs on from there."""
        self._offset = when - datetime.now(UTC)

    def advance(self, **duration):
        self._offset += timedelta(**duration)

    def _receive(self, deliveries):
        if self._is_down:
            return
        for delivery in deliveries:
            for event in self.core.forge.read_event(delivery.event, delivery.payload):
                for job in jobs_for(event):
                    self.queue.schedule(job)
        self.drain()
        if self.polls:
            poll(self.core)
            self.drain()

    def drain(self):
        self.failures += self.queue.drain(self.core)

    def run(self, *jobs):
        """Just these, and what they schedule."""
        for job in jobs:
            self.queue.schedule(job)
        self.drain()

    def sweep(self):
        with self.world.paused():
            sweep.sweep_all(self.core)
            self.drain()

    def given_up(self):
        failures, self.failures = self.failures, []
        return failures

    @contextmanager
    def down(self):
        """Every webhook of the block is lost."""
        self._is_down = True
        try:
            yield
            self.world.deliveries()
        finally:
            self._is_down = False

    def restart(self, *, lose_data=False):
        """With cold caches and the world's present credentials. It does not sweep by itself."""
        self.close()
        if lose_data:
            shutil.rmtree(self.core.settings.data_dir)
        self._start()

    def close(self):
        self.core.forge.close()
        self.core.store.close()
