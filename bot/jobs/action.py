"""Run the jobs as a workflow does: for one event, from an empty database.

A server's database tells its jobs what the other pull requests add, what an admin accepted, and
which commands are done. Here those are worked out from the forge before the jobs that need them.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from bot.context.job import Job
from bot.context.repo import RepoContext, RunMode
from bot.contract.commands import read_commands
from bot.contract.memory_file import read_memory_file
from bot.contract.paths import is_memory_path
from bot.forge.errors import Refused
from bot.forge.values import Event, PullRequest, PullSurvey
from bot.guard.transitions import load_state
from bot.jobs import commands, id_collisions, pull
from bot.jobs.id_collisions import OpenPullIds
from bot.jobs.runner import Failure, InlineQueue, jobs_for

SWEEPING = ("schedule", "workflow_dispatch")
PULL_EVENTS = ("pull_request", "pull_request_target", "pull_request_review")
# No verdict outlives the run, and a command is carried out only by the run that it started.
_LEFT_OUT = ("audit", "commands")


class OpenPulls:
    """This reads the open pull requests in one batch, and singly any that the batch left out."""

    def __init__(self, context: RepoContext) -> None:
        self._context = context
        self._compared: set[int] = set()
        self._knows_all_ids = False

    @cached_property
    def _listed(self) -> dict[int, PullRequest]:
        return {each.number: each for each in self._context.api.open_pulls()}

    @cached_property
    def _surveys(self) -> Mapping[int, PullSurvey]:
        patterns = self._context.config.memory
        try:
            found = self._context.api.survey_pulls(lambda path: is_memory_path(path, patterns))
        except Refused:
            found = {}
        return {number: found.get(number, PullSurvey()) for number in self._listed}

    def with_an_acceptance(self) -> list[int]:
        return list(filter(self._has_an_acceptance, self._listed))

    def is_checked(self, number: int) -> bool:
        """Tell whether an earlier run left a check that is still true."""
        if number not in self._listed or pull.shown_code(self._context, number) is not None:
            return False
        self._learn_all_ids()
        stamp = pull.check_stamp(self._context, self._listed[number], OpenPullIds(self._context))
        return self._surveys[number].check_stamp == stamp and not self._has_an_acceptance(number)

    def learn_ids_for(self, number: int) -> None:
        """Store the ids that this pull request adds and, if there are any, the others' too."""
        self._compare(number)
        if number in OpenPullIds(self._context).numbers:
            self._learn_all_ids()
            for others in OpenPullIds(self._context).collisions_of(number).values():
                for other in others:
                    self._compare(other)

    def _has_an_acceptance(self, number: int) -> bool:
        """Tell whether anyone commented `accept`. The pull request's job checks who it was."""
        bodies = self._surveys[number].comments
        if bodies is None:
            bodies = tuple(comment.body for comment in self._context.api.comments(number))
        return any(each.name == "accept" for body in bodies for each in read_commands(body))

    def _learn_all_ids(self) -> None:
        """Take an id for added if the base lacks it. Only a comparison can be sure of that."""
        if self._knows_all_ids:
            return
        context = self._context
        for number, survey in self._surveys.items():
            if survey.files is None:
                self._compare(number)
            elif survey.files and number not in self._compared:
                tip = context.tip(self._listed[number].base_branch)
                base = context.files.memory(context.memory_entries(tip))
                files = (read_memory_file(path, data) for path, data in survey.files.items())
                added = (it for file in files for it in file.records if not base.get(it.key))
                id_collisions.declare(context, number, added)
        self._knows_all_ids = True

    def _compare(self, number: int) -> None:
        """Store the ids that a pull request adds. If it cannot be read, its own job says so."""
        if number not in self._compared:
            self._compared.add(number)
            with suppress(Refused):
                found = self._context.pull(number)
                change = (
                    pull.change_check_of(self._context, found).change if found.is_open else None
                )
                id_collisions.declare(self._context, number, change.added if change else ())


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
