"""A day of one installation with 1,000 repositories, from a cold start.

python -m benchmarks.installation [--repositories 1000] [--only day|serve] [--hours]

The day runs on a simulated clock, under GitHub's rate limits. Then a real `onrecord serve` makes
the same cold start on the real clock with no limits, for its memory and the time of a revert.
"""

import argparse
import re
import sys
import time
from bisect import bisect_left
from collections import Counter, deque
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import report
from benchmarks.organisation import Organisation
from benchmarks.simulated_server import SimulatedServer
from bot.forge.values import CHECK_NAME
from tests.support.fake_github import refs
from tests.support.github_world import GitHubWorld
from tests.support.process import Server
from tests.support.waiting import equals, eventually

MINUTE, HOUR, DAY = 60, 3600, 86_400
ALLOWANCE, MOST_MEGABYTES = 5_000, 400
# The working day starts two hours after the bot, and so during its first sweep.
WORK = (2 * HOUR, 10 * HOUR)
SERVE_SECONDS = 1800


@dataclass(frozen=True)
class Flip:
    minute: int
    points_that_minute: int
    calls_left: int
    # The calls up to and with the revert, or None if the revert had to wait.
    calls: int | None


class Day:
    def __init__(self, world, organisation, server):
        self._world, self._organisation, self._server = world, organisation, server
        self._start, self.now = world.clock.now(), 0
        # Each call of the bot's has its second of the day beside it.
        self.calls, self.times = [], []
        self.flips, self.swept_at = [], None

    def run(self):
        changes = deque(self._organisation.working_day(*WORK))
        while self.now < DAY:
            self._world.clock.freeze(self._start + timedelta(seconds=self.now))
            if self.now % HOUR == 0:
                # With its token the bot loses every ETag.
                self._world.fake.tokens.expire()
            while changes and changes[0][0] <= self.now:
                next(changes.popleft()[1])
            self._let_the_bot_work()
            if self.swept_at is None:
                self._flip_if_this_minute_is_the_worst()
                self.swept_at = None if self.progress.waiting else self.now
            due = int(self.progress.due - self._start.timestamp() + 0.999)
            next_minute = self.now + MINUTE - self.now % MINUTE
            self.now = min(due, next_minute, changes[0][0] if changes else DAY)

    def _let_the_bot_work(self):
        """It also hears of its own writes."""
        world, deliveries = self._world, self._world.deliveries()
        while True:
            self.progress = self._server.step(self._start.timestamp() + self.now, deliveries)
            if not (deliveries := world.deliveries()):
                break
        self.calls += world.calls
        self.times += [self.now] * len(world.calls)
        world.calls.clear()

    def _flip_if_this_minute_is_the_worst(self):
        """That is the busiest so far, or an hour's last, when the fewest calls are left."""
        recent = self._since(self.now - MINUTE + 1)
        points = sum(5 if call.is_write else 1 for call in recent if call.resource)
        is_busiest = all(points > flip.points_that_minute for flip in self.flips)
        is_after_a_flip = self.flips and self.now // MINUTE - self.flips[-1].minute < 1
        if self.now % HOUR == HOUR - MINUTE or (is_busiest and not is_after_a_flip):
            this_hour = self._since(self.now - self.now % HOUR)
            left = ALLOWANCE - sum(call.cost for call in this_hour if call.resource == "core")
            self.flips.append(Flip(self.now // MINUTE, points, left, self._flip()))

    def _flip(self):
        # The sweep comes to the last ones last, so the bot knows least about them.
        repo, before = self._organisation.guarded.pop(), len(self.calls)
        repo.make_public()
        self._let_the_bot_work()
        made = [str(call) for call in self.calls[before:] if call.resource]
        return made.index("PATCH ~") + 1 if repo.visibility == "private" else None

    def _since(self, second):
        return self.calls[bisect_left(self.times, second) :]

    def busiest_hour(self, since, resources=("core", "graphql")):
        """The most that any 60 minutes took, wherever they start."""
        spent = [0, *accumulate(call.cost * (call.resource in resources) for call in self.calls)]
        starts = {second for second in self.times if second >= since}
        return max(
            spent[bisect_left(self.times, start + HOUR)] - spent[bisect_left(self.times, start)]
            for start in starts
        )

    def print_hours(self):
        spent = Counter()
        for second, call in zip(self.times, self.calls, strict=True):
            spent[second // HOUR, call.resource] += call.cost
            spent[second // HOUR, "free"] += call.status == 304
            spent[second // HOUR, "writes"] += call.is_write
        columns = ("core", "graphql", "free", "writes")
        print("hour", *(f"{name:>8}" for name in columns))
        for hour in range(DAY // HOUR):
            print(f"{hour + 1:4}", *(f"{spent[hour, name]:8,}" for name in columns))


def peak_megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def simulate_a_day(world, organisation, shows_hours):
    world.fake.limits.has_secondary_limits = True
    with closing(SimulatedServer(world.settings)) as server:
        day = Day(world, organisation, server)
        day.run()
        megabytes = peak_megabytes(server.process.pid)
    assert day.swept_at is not None, "The first sweep never ended."
    if shows_hours:
        day.print_hours()
    rest, first = ["core"], day.busiest_hour(0, ["core"])
    print(f"     The first sweep is done after {day.swept_at // MINUTE} minutes")
    yield "Its busiest hour", f"{first:,} REST calls", f"under {ALLOWANCE:,}", first < ALLOWANCE
    both, calls = day.busiest_hour(day.swept_at), day.busiest_hour(day.swept_at, rest)
    figure = f"{both:,} with GraphQL's points, {calls:,} REST calls alone"
    yield "The busiest hour after it", figure, f"under {ALLOWANCE // 2:,}", both < ALLOWANCE // 2
    refused = sum(call.was_limited for call in day.calls)
    yield "Calls that a rate limit refused", f"{refused} of {len(day.calls):,}", "none", not refused
    for what, flip in (
        ("in the busiest minute", max(day.flips, key=lambda flip: flip.points_that_minute)),
        ("with the fewest calls left", min(day.flips, key=lambda flip: flip.calls_left)),
    ):
        figure = (
            f"minute {flip.minute}, {flip.points_that_minute} of its 900 points used, "
            f"{flip.calls_left:,} calls left; the revert is call {flip.calls}"
        )
        yield f"A flip {what}", figure, "no wait", flip.calls is not None
    waited = sum(flip.calls is None for flip in day.flips)
    yield "Flips whose revert had to wait", f"{waited} of {len(day.flips)}", "none", not waited
    undone = _undone(world, organisation) + day.progress.given_up
    yield "Pull requests unchecked, handoffs unlabelled, jobs given up", undone, "none", not undone
    figure = f"{megabytes:.0f} MB"
    yield "The day's peak memory", figure, f"under {MOST_MEGABYTES}", megabytes < MOST_MEGABYTES


def _undone(world, organisation):
    still_open = (pull for pull in organisation.pulls if pull.state == "open")
    issues = (it for repo in organisation.visibilities for it in world.state(repo).of_type("Issue"))
    handoffs = (issue for issue in issues if issue.title.startswith("Handoff:"))
    return sum(not refs.latest_run(pull.repo, pull.head, CHECK_NAME) for pull in still_open) + sum(
        [label["name"] for label in issue.labels] != ["handoff"] for issue in handoffs
    )


def serve_from_a_cold_start(world, organisation):
    world.clock.set(datetime.now(UTC))
    world.fake.limits.calls_an_hour, world.fake.limits.has_secondary_limits = None, False
    folder = world.folder / "serve"
    with closing(Server(folder, world.environment, data_dir=folder / "data")) as server:
        world.send_webhooks_to(f"{server.url}/webhook")
        server.start().await_round("sweep", since=0, timeout=SERVE_SECONDS)
        server.await_round("poll", since=0, timeout=SERVE_SECONDS)
        repo, queued = organisation.guarded.pop(), server.metric("queue_depth")
        flipped_at = time.perf_counter()
        repo.make_public()
        eventually(lambda: repo.visibility, "the revert", until=equals("private"))
        seconds = next(call.at for call in world.calls if str(call) == "PATCH ~") - flipped_at
        server.settle(world, timeout=SERVE_SECONDS)
        megabytes = peak_megabytes(server.process.pid)
    figure = f"{seconds:.2f} s, with {queued:,.0f} jobs queued and no verdict cached"
    yield "serve, from a flip to its revert", figure, "under 5 s", seconds < 5
    figure = f"{megabytes:.0f} MB"
    yield "serve, peak memory", figure, f"under {MOST_MEGABYTES}", megabytes < MOST_MEGABYTES


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repositories", type=int, default=1000)
    parser.add_argument("--only", choices=["day", "serve"])
    parser.add_argument("--hours", action="store_true", help="print each hour's calls")
    asked, missed = parser.parse_args(), False
    # The day lies in the past, and far from a month's end, so that every run is the same.
    start = (datetime.now(UTC).replace(day=1) - timedelta(days=1)).replace(day=10)
    start = start.replace(hour=7, minute=0, second=0, microsecond=0)
    with TemporaryDirectory() as folder, closing(GitHubWorld(Path(folder))) as world:
        world.clock.freeze(start - timedelta(days=1))
        organisation = Organisation(world, asked.repositories)
        world.deliveries()
        world.clock.freeze(start)
        for part, results in (
            ("day", simulate_a_day(world, organisation, asked.hours)),
            ("serve", serve_from_a_cold_start(world, organisation)),
        ):
            for *shown, is_met in results if asked.only in (None, part) else ():
                report(*shown, is_met)
                missed |= not is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
