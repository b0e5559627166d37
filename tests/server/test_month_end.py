"""A running server posts the digest when the month ends, with no event to prompt it."""

import sys
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.views.digest import Month
from tests.support.samples import CONFIG, MEMORY, handoff, record
from tests.support.waiting import eventually

# Its midnight is at half past the hour in UTC, when no other timer makes a sweep look again.
ZONE = "Asia/Kolkata"
WITH_A_CLOCK = """
import datetime, functools, pathlib
from bot.cli import main
from bot.server import worker
now = lambda: datetime.datetime.fromisoformat(pathlib.Path({clock!r}).read_text())
worker.Bot = functools.partial(worker.Bot, now=now)
main()
"""


def test_the_digest_comes_once_just_after_midnight(github, serve, tmp_path):
    month, clock = Month.of(datetime.now(UTC).date()).plus(1), tmp_path / "clock"
    midnight = month.plus(1).start(ZoneInfo(ZONE))

    def set_clock(minutes):
        (tmp_path / "next").write_text((midnight + timedelta(minutes=minutes)).isoformat())
        (tmp_path / "next").replace(clock)

    def digests_after_sweeps():
        for _ in range(3):
            server.await_round("sweep")
            server.settle(github)
        return repo.issues(f"Handoff digest {month}")

    repo = github.create_repo(files={MEMORY: record(), CONFIG: f"digest: {{timezone: {ZONE}}}\n"})
    issue = repo.open_issue("Handoff: invoices", handoff(), labels=["handoff"])
    issue.backdate(midnight - timedelta(days=1))
    set_clock(-1)
    program = [sys.executable, "-c", WITH_A_CLOCK.format(clock=str(clock))]
    server = serve(github, program=program, sweep_minutes=0.02)
    assert digests_after_sweeps() == []

    set_clock(1)
    eventually(lambda: repo.issues(f"Handoff digest {month}"), "the digest")
    [digest] = digests_after_sweeps()
    assert f"- #{issue.number} “Handoff: invoices”" in digest.body
