"""The adapter, connected to the fake, for the tests of either."""

from contextlib import closing

import pytest

from bot.forge.connect import connect
from bot.forge.values import Annotation, CheckResult


@pytest.fixture
def world(github):
    github.allow_unread_comments()
    return github


@pytest.fixture
def forge(world):
    with closing(connect(world.settings)) as connected:
        yield connected


@pytest.fixture
def opened(forge, repo):
    return forge.open(forge.find(repo.full_name).key, repo.full_name)


def failing(annotations=0, summary="Details"):
    notes = tuple(
        Annotation("a.md", line + 1, "error", "rule", f"Fault {line}")
        for line in range(annotations)
    )
    return CheckResult("failure", f"{annotations} errors", summary, notes)


def events_of(world, forge):
    return [
        event for each in world.deliveries() for event in forge.read_event(each.event, each.payload)
    ]
