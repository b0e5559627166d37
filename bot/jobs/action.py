"""Run the jobs as a workflow does: for one event, from an empty database.

A server's database tells its jobs what the other pull requests add, what an admin accepted, and
which commands are done. Here those are worked out from the forge before the jobs that need them.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.forge.values import Event
from bot.jobs import commands
from bot.jobs.context import RepoContext, RunMode
from bot.jobs.guard.transitions import load_state
from bot.jobs.id_collisions import OpenPullIds
from bot.jobs.inline_queue import Failure, InlineQueue
from bot.jobs.job import Job
from bot.jobs.open_pulls import OpenPulls
from bot.jobs.runner import jobs_for

SWEEPING = ("schedule", "workflow_dispatch")
PULL_EVENTS = ("pull_request", "pull_request_target", "pull_request_review")
# No verdict outlives the run, and a command is carried out only by the run that it started.
_LEFT_OUT = ("audit", "commands")


class ActionRun:
    def __init__(self, context: RepoContext, queue: InlineQueue) -> None:
        bot = replace(context.bot, schedule=self._schedule, mode=RunMode.ACTION)
        self._context, self._queue = RepoContext(bot, context.key), queue
        self._pulls = OpenPulls(self._context)
        self._trusts_checks = True
        self.failures: list[Failure] = []

    def answer(self, name: str, payload: Mapping[str, Any]) -> None:
        """Run the jobs for an event. Raises `ValueError` if its payload lacks something."""
        if name in SWEEPING:
            # Whoever starts a run by hand wants everything looked at.
            self._trusts_checks = name == "schedule"
            self._run(Job("sweep", self._context.key))
            return
        if name in PULL_EVENTS:
            # Whatever the action: a run that looked at nothing must not pass for a verdict.
            name, payload = "pull_request", {**payload, "action": "synchronize"}
        for event in self._context.bot.forge.read_event(name, payload):
            self._take(event)

    def recheck_colliding(self, number: int) -> None:
        """Recheck the pull requests that add one of this one's ids, without waiting for a sweep."""
        others = OpenPullIds(self._context).collisions_of(number).values()
        self._run(*(Job("pull", self._context.key, n) for numbers in others for n in numbers))

    @property
    def is_exposed(self) -> bool:
        """Tell whether the guard objected to a flip."""
        return load_state(self._context.store).is_exposed

    def _take(self, event: Event) -> None:
        context = self._context
        if event.kind == "command":
            others = [
                c.id for c in context.api.comments(event.number) if str(c.id) != event.subject
            ]
            commands.note_done(context, event.number, others)
            self._queue.schedule(Job("commands", context.key, event.number))
            self._run()
        elif event.kind == "push":
            # The push itself is not judged: what an admin accepted in its pull request is unknown.
            if event.branch == context.info.default_branch:
                self._run(Job("sweep", context.key))
        else:
            if event.kind == "merge_group":
                accepted = self._pulls.with_an_acceptance()
                self._run(*(Job("pull", context.key, it, is_indirect=True) for it in accepted))
            self._run(*jobs_for(event))

    def _run(self, *jobs: Job) -> None:
        for job in jobs:
            self._schedule(job)
        self.failures += self._queue.drain(self._context.bot)

    def _schedule(self, job: Job) -> None:
        if job.kind in _LEFT_OUT:
            return
        if job.kind == "dashboard":
            # No database says which issues are on it.
            job = Job("dashboard", job.repository)
        if job.kind == "pull":
            if job.is_indirect and self._trusts_checks and self._pulls.is_checked(job.number):
                return
            self._pulls.learn_ids_for(job.number)
        self._queue.schedule(job)
