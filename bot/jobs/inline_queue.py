"""Run jobs with no server: one after another, in this thread, until none is left."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from bot.errors import CannotRun
from bot.jobs import runner
from bot.jobs.context import Bot
from bot.jobs.job import Job, Postponed

# Somebody is waiting for the answer, so it gives up sooner than the server does.
_TRIES = 5
_LONGEST_WAIT = 120


@dataclass(frozen=True)
class Failure:
    job: Job
    error: Exception


class InlineQueue:
    def __init__(self, sleep: Callable[[float], None] = time.sleep) -> None:
        self._sleep = sleep
        self._waiting: deque[Job] = deque()

    def schedule(self, job: Job) -> None:
        if job not in self._waiting:
            (self._waiting.appendleft if job.kind == "flip" else self._waiting.append)(job)

    def drain(self, bot: Bot) -> list[Failure]:
        """Run jobs until none is left, and return those that were given up."""
        failures: list[Failure] = []
        tries: dict[Job, int] = {}
        while self._waiting:
            job = self._waiting.popleft()
            tried = tries.pop(job, 0)
            try:
                runner.run(bot, job, is_last_try=tried + 1 >= _TRIES)
            except (CannotRun, Postponed) as error:
                wait = runner.wait_after(error, tried)
                if wait is None or wait > _LONGEST_WAIT or tried + 1 >= _TRIES:
                    failures.append(Failure(job, error))
                else:
                    self._sleep(wait)
                    tries[job] = tried + 1
                    self.schedule(job)
        return failures
