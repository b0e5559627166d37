"""The adapter under test, connected to a world, with the calls that it makes."""

import time
from datetime import UTC, datetime

from bot.forge.connect import connect
from tests.support.calls import CountsCalls


class Adapter(CountsCalls):
    def __init__(self, world):
        self.world = world
        self.calls = []
        self.forge = connect(world.settings, self.calls.append)

    def open(self, repo):
        """As a job would have it: fresh, and described."""
        found = self.forge.find(repo.full_name)
        opened = self.forge.open(found.key, found.full_name)
        opened.describe()
        return opened

    def events(self):
        deliveries = self.world.deliveries()
        return [event for it in deliveries for event in self.forge.read_event(it.event, it.payload)]

    def close(self):
        self.forge.close()


def next_second():
    """Forges keep whole seconds. All that was done so far is before the time returned."""
    time.sleep(1.02 - time.time() % 1)
    return datetime.now(UTC).replace(microsecond=0)
