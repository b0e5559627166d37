"""The server's speed and memory, each figure beside its baseline from the same run.

python -m benchmarks.server [--only ignored|bursts|revert] [--bursts 10] [--postgres]

The jobs are real, and the fake GitHub answers them at once, so the workers never rest. Only for
the revert does each call take 100 ms.
"""

import argparse
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.load import send
from benchmarks.measure import report
from tests.server.samples import MEMORY, handoff, record
from tests.support.github_world import GitHubWorld
from tests.support.postgres import running_postgres
from tests.support.process import Server
from tests.support.tools import free_port
from tests.support.waiting import equals, eventually

BURST, CONNECTIONS, QUEUED, FLIPS = 2000, 16, 5000, 50
BUSY_REPOSITORIES = 20
GITEA_LIMIT_MS, CALL_MS = 5000, 100


def show(what, figure, against, baseline, unit, *, most=None, least=None):
    ratio = figure / baseline
    is_met = ratio <= most if most else ratio >= least
    target = f"at most {most}" if most else f"at least {least}"
    figures = f"{figure:,.1f} {unit}, {ratio:.2f} times {against} ({baseline:,.1f} {unit})"
    report(what, figures, f"{target} times", is_met)


class Bench:
    def __init__(self, world, server):
        self.world, self.server = world, server
        files = {MEMORY: record()}
        self.busy = [world.create_repo(files=files) for _ in range(BUSY_REPOSITORIES)]
        self.guarded = [world.create_repo(files=files) for _ in range(FLIPS)]
        self._opened = []
        server.start().await_round("sweep", since=0)
        self.settle()

    def settle(self):
        self.server.settle(timeout=900)
        self.world.deliveries()
        self.world.calls.clear()

    def handoffs(self, count):
        """The `opened` webhooks of so many different handoffs, none of which collapse."""
        self.world.deliveries()
        for number in range(len(self._opened), count):
            repo = self.busy[number % len(self.busy)]
            repo.open_issue(f"Handoff: {number}", handoff(), labels=["handoff"])
        self._opened += [d for d in self.world.deliveries() if d.payload["action"] == "opened"]
        return self._opened[:count]

    def deliver(self, deliveries, connections=1):
        burst = send(self.server.port, deliveries, connections)
        assert set(burst.statuses) == {202}, set(burst.statuses)
        return burst

    def ignored(self):
        # An event that the bot subscribes to, so that its body has to be read and judged.
        (opened,) = self.handoffs(1)
        unwanted = replace(opened, headers=opened.headers | {"x-github-event": "check_run"})
        deliveries, port = [unwanted] * BURST, free_port()
        with subprocess.Popen([sys.executable, "-m", "benchmarks.load", str(port)]) as bare:
            try:
                eventually(lambda: _listens(port), "the bare route")
                rounds = [
                    (self.deliver(deliveries, CONNECTIONS), send(port, deliveries, CONNECTIONS))
                    for _ in range(7)
                ]
            finally:
                bare.terminate()
        assert self.server.metric("deliveries_total", outcome="ignored") == 7 * BURST
        own, baseline = (median(burst.rate for burst in each) for each in zip(*rounds, strict=True))
        show("Deliveries that concern no job", own, "bare starlette", baseline, "/s", least=0.5)

    def bursts(self, count):
        slowest, memory, rates = [], [], []
        for _ in range(count):
            before = self._handoffs_done()
            deliveries = self.handoffs(BURST)
            started = time.perf_counter()
            slowest.append(self.deliver(deliveries, CONNECTIONS).percentile(0.99) * 1000)
            self.server.settle(timeout=900)
            rates.append(BURST / (time.perf_counter() - started))
            assert self._handoffs_done() - before == BURST, "Not every delivery became a job."
            memory.append(self._megabytes())
            calls = len(self.world.calls) / BURST
            self.settle()
        print(f"{count} bursts of {BURST:,} on {CONNECTIONS} connections: all stored and run")
        show(
            "Worst burst's p99 answer",
            max(slowest),
            "Gitea's limit",
            GITEA_LIMIT_MS,
            "ms",
            most=0.1,
        )
        show("Most memory after a burst", max(memory), "the limit", 250, "MB", most=1)
        show("Memory after the last", memory[-1], "that after the first", memory[0], "MB", most=1.1)
        print(f"Memory after each: {', '.join(f'{each:.0f}' for each in memory)} MB")
        print(f"Handoffs checked: {median(rates):.0f} /s, with {calls:.1f} forge calls each")

    def revert(self):
        backlog, delays = self.handoffs(QUEUED + 1000), []
        self.world.fake.faults.latency_seconds = CALL_MS / 1000
        for repo in self.guarded:
            while self.server.metric("queue_depth", state="ready") < QUEUED + 100:
                self.deliver(backlog, CONNECTIONS)
            delays.append(self._time_revert(repo))
        assert self.server.metric("queue_depth", state="ready") >= QUEUED
        # One call comes before the revert, so a second would take the median past twice that.
        what, against = f"revert request, {QUEUED:,} jobs queued", "one call"
        show(f"Median {what}", median(delays) * 1000, against, CALL_MS, "ms", most=2)
        show(f"Worst of {FLIPS}", max(delays) * 1000, against, CALL_MS, "ms", most=10)

    def _time_revert(self, repo):
        repo.make_public()
        (told,) = (d for d in self.world.deliveries() if d.payload.get("action") == "publicized")
        self.world.calls.clear()
        (sent,) = self.deliver([told]).sent
        eventually(lambda: repo.visibility, "the revert", until=equals("private"))
        eventually(
            lambda: self.server.metric("queue_depth", queue="flips"), "the report", until=equals(0)
        )
        return next(call.at for call in self.world.calls if str(call) == "PATCH ~") - sent

    def _handoffs_done(self):
        return self.server.metric("jobs_total", kind="handoff", outcome="done")

    def _megabytes(self):
        samples = {sample.name: sample.value for sample in self.server.metrics()}
        return samples["process_resident_memory_bytes"] / 1e6


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=["ignored", "bursts", "revert"])
    parser.add_argument("--bursts", type=int, default=10)
    parser.add_argument("--postgres", action="store_true", help="instead of SQLite")
    asked = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(running_postgres()).new_database() if asked.postgres else None
        world = stack.enter_context(closing(GitHubWorld(folder)))
        world.fake.limits.calls_an_hour = None
        server = stack.enter_context(closing(Server(folder, world.environment, database_url=url)))
        bench = Bench(world, server)
        if asked.only in (None, "ignored"):
            bench.ignored()
        if asked.only in (None, "bursts"):
            bench.bursts(asked.bursts)
        if asked.only in (None, "revert"):
            bench.revert()


if __name__ == "__main__":
    main()
