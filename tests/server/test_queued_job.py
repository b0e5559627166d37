"""The stored form of a job. Never change these literals: databases out there hold them."""

import json

import pytest

from bot.context.job import Job
from bot.forge.values import RepoKey, User
from bot.jobs import runner
from bot.server import queue
from bot.server.queue import QueuedJob, read_queued_job

STORED = {
    '{"job": {"kind": "audit", "repository": {"id": 7}}}': QueuedJob(Job("audit", RepoKey(7))),
    """{"job": {"kind": "commit", "repository": {"id": 7, "installation": 2}, "number": 5,
        "commit": "ab", "before": "cd", "branch": "main", "again": true},
        "delivery": "d-1", "failures": 3, "is_retry": true}""": QueuedJob(
        Job("commit", RepoKey(7, 2), 5, "ab", "cd", "main", again=True), "d-1", 3, is_retry=True
    ),
    """{"job": {"kind": "flip", "repository": {"id": 7}, "is_signed": true,
        "sender": {"id": 4, "login": "olga", "is_bot": true}, "at": "2026-11-03T09:30:00Z"}}""": QueuedJob(
        Job("flip", RepoKey(7), is_signed=True, sender=User(4, "olga", True))
    ),
}


@pytest.mark.parametrize("stored", STORED, ids=["audit", "commit", "flip"])
def test_the_first_releases_jobs_are_read_and_written(stored):
    assert read_queued_job(json.loads(stored)) == STORED[stored]
    written = json.loads(stored)
    # Nothing ever read a flip's time, so it is no longer written.
    written["job"].pop("at", None)
    assert STORED[stored].stored() == written


def test_a_later_releases_fields_are_ignored():
    later = {"job": {"kind": "audit", "repository": {"id": 7, "host": 1}, "depth": 2}, "trace": ""}
    assert read_queued_job(later) == QueuedJob(Job("audit", RepoKey(7)))


def test_jobs_that_share_a_lock_share_a_partition():
    assert runner._LOCKS % queue._PARTITIONS == 0
