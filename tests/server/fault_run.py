"""One story, told to a real server with faults or without, and the state that it ends in."""

import json
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from bot.views.posts import marker_of
from tests.server.story import Story
from tests.support.fake_github.auth import app_key
from tests.support.github_world import GitHubWorld
from tests.support.process import Server

FAILING_ANSWERS = 0.1
LOST, DOUBLED, OVERTAKEN = 0.1, 0.1, 0.2
_BACKLOG = 40
# On a busy machine sweeps overlap until every repository has been still for five minutes.
_SETTLE_SECONDS = 600
_FINDINGS = re.compile(r"<!-- onrecord:findings (.*) -->")


@dataclass
class Outcome:
    # By repository and title: what a reader of the forge would see.
    state: dict
    # What is wrong in any run: something said twice, or the wrong visibility.
    breaches: list
    figures: dict

    def differences(self, other):
        names = sorted(self.state.keys() | other.state.keys())
        pairs = ((name, self.state.get(name), other.state.get(name)) for name in names)
        return [f"{name}: {own} instead of {its}" for name, own, its in pairs if own != its]


def clean_and_faulty(folder, seed, events, kills, new_database=lambda: None):
    """Side by side, since the run with faults spends much of its time waiting."""
    app_key()  # Made once, and not by two threads at the same moment.
    with ThreadPoolExecutor(2) as threads:
        runs = [
            threads.submit(_run, folder / name, seed, events, its_kills, new_database())
            for name, its_kills in (("clean", None), ("faulty", kills))
        ]
    return [run.result() for run in runs]


def _run(folder, seed, events, kills, database_url):
    """With `kills=None` nothing goes wrong."""
    chance = random.Random(seed)
    fatal = set(chance.sample(range(events), kills or 0))
    with closing(GitHubWorld(folder)) as world:
        # The run makes many hours' calls in minutes. Its faults include both kinds of limit.
        world.fake.limits.calls_an_hour = None
        story = Story(world, seed, events)
        world.deliveries()
        settings = {"poll_seconds": 2, "sweep_minutes": 0.25, "database_url": database_url}
        with closing(Server(folder, world.environment, **settings)) as server:
            world.send_webhooks_to(f"{server.url}/webhook")
            # The bot must have seen a repository closed, or it never reverts it.
            server.start().await_round("sweep", since=0)
            server.settle(world, _SETTLE_SECONDS)
            started, calls_before = time.monotonic(), len(world.calls)
            if kills is not None:
                world.faults.stall_seconds = 0.5
                world.faults.at_random(FAILING_ANSWERS, seed)
                world.hooks.at_random(seed, drop=LOST, duplicate=DOUBLED, reorder=OVERTAKEN)
            back_at = 0
            for moment in range(events):
                story.act(moment)
                time.sleep(chance.uniform(0, 0.1))
                if moment in fatal:
                    server.kill()
                    server.spawn()
                    back_at = moment + chance.randint(0, 5)
                # A few events meet no server. Without this wait, most would.
                if moment >= back_at:
                    _let_it_catch_up(server.await_start(), _BACKLOG, seconds=1)
            _let_it_catch_up(server.await_start(), 0, seconds=events / 10)
            world.faults.clear()
            under_faults = len(world.calls) - calls_before if kills is not None else 0
            world.hooks.at_random(seed)
            world.deliveries()
            server.await_round("sweep")
            server.settle(world, _SETTLE_SECONDS)
            server.stop()
            figures = _figures(world, server) | {
                "calls while faults were on": under_faults,
                "seconds": round(time.monotonic() - started),
            }
        views = [_View(world, project) for project in story.projects]
        state = {name: seen for view in views for name, seen in view.state().items()}
        return Outcome(state, [each for view in views for each in view.breaches()], figures)


def _let_it_catch_up(server, backlog, seconds):
    """So that the work is done while calls fail, and not afterwards."""
    deadline = time.monotonic() + seconds
    while server.metric("queue_depth", queue="events") > backlog and time.monotonic() < deadline:
        time.sleep(0.2)


def _figures(world, server):
    attempts = world.hooks.attempts
    return {
        "webhooks": len({attempt.guid for attempt in attempts}),
        "deliveries that failed": sum(attempt.status_code != 202 for attempt in attempts),
        "deliveries repeated": sum(attempt.redelivery for attempt in attempts),
        "forge calls": len(world.calls),
        "calls that failed": sum(call.fault is not None for call in world.calls),
        "writes whose answer was lost": sum(
            call.is_write and (call.fault or "").endswith("_after") for call in world.calls
        ),
        "jobs done": len(server.logged("job done")),
        "jobs given up": len(server.logged("job given up")),
    }


class _View:
    """Numbers, commit ids and URLs differ from run to run, so they are left out."""

    def __init__(self, world, project):
        self._world, self._project = world, project
        self._repo = world.state(project.repo)
        self._name = project.repo.full_name

    def state(self):
        state = {self._name: self._repo.visibility}
        for thread in self._repo.threads.values():
            name = f"{self._name} {thread.title}"
            if thread.author.login == self._world.bot.login:
                state[name] = sorted(map(_kind, [thread.body, *self._said(thread)]))
            # A closed one keeps the verdict that it had, and so depends on timing.
            elif thread.state == "open":
                state[name] = self._verdict(thread)
        return state

    def breaches(self):
        if self._repo.visibility != self._project.visibility:
            yield f"{self._name} is {self._repo.visibility}"
        threads = self._repo.threads.values()
        for title in _repeated(thread.title for thread in threads):
            yield f"{self._name} has {title} twice"
        for thread in threads:
            for marker in _repeated(map(_kind, self._said(thread))):
                yield f"{self._name} {thread.title} has the comment {marker} twice"
        for run in self._repo.check_runs:
            if _repeated(json.dumps(each, sort_keys=True) for each in run.annotations):
                yield f"{self._name} has an annotation twice in check run {run.id}"

    def _said(self, thread):
        own = self._world.bot.login
        return [each.body for each in thread.children if each.author.login == own]

    def _verdict(self, thread):
        # A gap that was mended before the bot looked leaves no comment, and one that was mended
        # after leaves a line that says so. Both hold no finding.
        found = [match for body in self._said(thread) if (match := _FINDINGS.search(body))]
        findings = [
            tuple(finding[key] for key in ("rule", "level", "path", "line", "record", "field"))
            for match in found
            for finding in json.loads(match[1])["findings"]
        ]
        check = thread.is_pull and self._project.repo.check(thread.head)
        marks = check and sorted((each.path, each.line, each.title) for each in check.annotations)
        labels = self._world.api("GET", f"{self._project.repo.path}/issues/{thread.number}")[
            "labels"
        ]
        return {
            "labels": sorted(label["name"] for label in labels),
            "findings": findings,
            "check": check and (check.conclusion, check.title, marks),
        }


def _kind(body):
    """Without the id of a flip, of which each repository has only one."""
    return re.sub(r":[0-9a-f]{12}$", "", marker_of(body))


def _repeated(values):
    return [value for value, times in Counter(values).items() if times > 1]
