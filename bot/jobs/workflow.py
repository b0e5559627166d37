"""The jobs as a workflow runs them: for one event, from an empty database.

A server's notes tell its jobs what the other pull requests add, what an admin accepted, and which
commands are done. Here those are worked out from the forge before the jobs that need them.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from bot.contract.commands import read_commands
from bot.forge.errors import Refused
from bot.forge.values import Event, PullRequest
from bot.jobs import commands, pull, rivals
from bot.jobs.context import Visit
from bot.jobs.guard.state import State
from bot.jobs.inline import Failure, InlineQueue
from bot.jobs.job import Job, jobs_for
from bot.jobs.rivals import Rivals

SWEEPING = ("schedule", "workflow_dispatch")
PULL_EVENTS = ("pull_request", "pull_request_target")
# No verdict outlives the run, and a command is carried out only by the run that it started.
_LEFT_OUT = ("audit", "commands")


class WorkflowRun:
    def __init__(self, visit: Visit, queue: InlineQueue) -> None:
        self._visit, self._queue = visit, queue
        self._knows_rivals = False
        self.failures: list[Failure] = []
        visit.bot.schedule = self._schedule

    def answer(self, name: str, payload: Mapping[str, Any]) -> None:
        """Raises `ValueError` if the payload lacks what the event should hold."""
        if name in SWEEPING:
            self._run(Job("sweep", self._visit.key))
            return
        if name in PULL_EVENTS:
            # Whatever the action: a run that looked at nothing must not pass for a verdict.
            name, payload = "pull_request", {**payload, "action": "synchronize"}
        for event in self._visit.bot.forge.read_event(name, payload):
            self._take(event)

    def tell_rivals(self, number: int) -> None:
        """Those that add one of this pull request's ids would not hear of it until a sweep."""
        others = Rivals(self._visit).collisions_of(number).values()
        self._run(*(Job("pull", self._visit.key, n) for numbers in others for n in numbers))

    @property
    def is_exposed(self) -> bool:
        """After a flip, whether the guard objected to it."""
        return self._visit.is_public and not State.of(self._visit.notes).is_settled

    def _take(self, event: Event) -> None:
        visit = self._visit
        if event.kind == "command":
            others = [c.id for c in visit.repo.comments(event.number) if str(c.id) != event.subject]
            commands.note_done(visit, event.number, others)
            self._queue.schedule(Job("commands", visit.key, event.number))
            self._run()
        elif event.kind == "push":
            # The push itself is not judged: what an admin accepted in its pull request is unknown.
            if event.branch == visit.repository.default_branch:
                self._run(Job("sweep", visit.key))
        else:
            if event.kind == "merge_group":
                accepted = filter(self._has_an_acceptance, visit.repo.open_pulls())
                self._run(*(Job("pull", visit.key, it.number, is_indirect=True) for it in accepted))
            self._run(*jobs_for(event))

    def _has_an_acceptance(self, candidate: PullRequest) -> bool:
        """Whether it counts is for the pull request's own job to say."""
        comments = self._visit.repo.comments(candidate.number)
        return any(each.name == "accept" for c in comments for each in read_commands(c.body))

    def _run(self, *jobs: Job) -> None:
        for job in jobs:
            self._schedule(job)
        self.failures += self._queue.drain(self._visit.bot)

    def _schedule(self, job: Job) -> None:
        if job.kind in _LEFT_OUT:
            return
        if job.kind == "pull" and not self._knows_rivals and self._declare(job.number):
            for other in self._visit.repo.open_pulls():
                self._declare(other.number, other)
            self._knows_rivals = True
        self._queue.schedule(job)

    def _declare(self, number: int, listed: PullRequest | None = None) -> bool:
        """Whether it adds a record. One that can never be read is its own job's to report."""
        visit = self._visit
        with suppress(Refused):
            found = listed or visit.pull(number)
            change = pull.judgement_of(visit, found).change if found.is_open else None
            rivals.declare(visit, number, change)
            return bool(change and change.added)
        return False
