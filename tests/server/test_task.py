"""The stored form of a job. Never change these literals: databases out there hold them."""

import json
from datetime import UTC, datetime

import pytest

from bot.forge.values import RepoKey, User
from bot.jobs import runner
from bot.jobs.job import Job
from bot.server import task
from bot.server.task import Task, read_task

AT = datetime(2026, 11, 3, 9, 30, tzinfo=UTC)
STORED = {
    '{"job": {"kind": "audit", "repository": {"id": 7}}}': Task(Job("audit", RepoKey(7))),
    """{"job": {"kind": "commit", "repository": {"id": 7, "installation": 2}, "number": 5,
        "commit": "ab", "before": "cd", "branch": "main", "again": true},
        "delivery": "d-1", "failures": 3, "is_retry": true}""": Task(
        Job("commit", RepoKey(7, 2), 5, "ab", "cd", "main", again=True), "d-1", 3, is_retry=True
    ),
    """{"job": {"kind": "flip", "repository": {"id": 7}, "is_signed": true,
        "sender": {"id": 4, "login": "olga", "is_bot": true}, "at": "2026-11-03T09:30:00Z"}}""": Task(
        Job("flip", RepoKey(7), is_signed=True, sender=User(4, "olga", True), at=AT)
    ),
}


@pytest.mark.parametrize("stored", STORED, ids=["audit", "commit", "flip"])
def test_the_first_releases_jobs_are_read_and_written(stored):
    assert read_task(json.loads(stored)) == STORED[stored]
    assert STORED[stored].stored() == json.loads(stored)


def test_a_later_releases_fields_are_ignored():
    later = {"job": {"kind": "audit", "repository": {"id": 7, "host": 1}, "depth": 2}, "trace": ""}
    assert read_task(later) == Task(Job("audit", RepoKey(7)))


def test_jobs_that_share_a_lock_share_a_lane():
    assert runner._LOCKS % task._LANES == 0
