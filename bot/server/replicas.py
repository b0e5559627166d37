"""Finding tasks that count as running while nobody runs them, and queueing them again.

A wrong guess costs one spare run: the job's lock makes it wait, and it reads before it writes.
"""

import threading
import time
import uuid

import structlog

from bot.server.queue import Queue
from bot.store.notes import EVERYWHERE, Store

log = structlog.get_logger()

BEAT_SECONDS = 1
DEAD_AFTER_SECONDS = 10


def replica_name(store: Store) -> str:
    """SQLite has one server, which resumes its own tasks. Replicas may share a host name."""
    return uuid.uuid4().hex if store.is_shared else "local"


class Watch:
    def __init__(self, store: Store, queue: Queue, replica: str) -> None:
        self._is_shared, self._notes = store.is_shared, store.of(EVERYWHERE)
        self._queue, self._replica = queue, replica
        self._beats = 0
        # When each sign was first seen, by this machine's clock, since the others' may differ.
        self._seen: dict[tuple[str, object], float] = {}

    def keep(self, stop: threading.Event) -> None:
        while True:
            try:
                self._look()
            except Exception as error:
                # After an outage of the database, the others have had no chance to beat either.
                self._seen.clear()
                log.error("database unavailable", exc_info=error)
            if stop.wait(BEAT_SECONDS):
                return

    def leave(self) -> None:
        """The others then take over at once."""
        if self._is_shared:
            self._notes.delete(f"replica/{self._replica}")

    def beat(self) -> None:
        if self._is_shared:
            self._beats += 1
            self._notes.put(f"replica/{self._replica}", self._beats)

    def _look(self) -> None:
        self.beat()
        claimed = self._queue.claimed()
        beats = self._notes.all("replica/") if self._is_shared else {}
        # A task of our own is stranded when its outcome could not be written, as on a full disk.
        own = [(replica, id) for id, replica in claimed.items() if replica == self._replica]
        now = time.monotonic()
        self._seen = {sign: self._seen.get(sign, now) for sign in (*beats.items(), *own)}
        dead = {name for (name, _), at in self._seen.items() if now - at > DEAD_AFTER_SECONDS}
        dead |= set(claimed.values()) - {self._replica, *beats}
        if dead:
            log.warning("jobs taken over", count=self._queue.take_over(dead))
        for replica in dead - {self._replica}:
            self._notes.delete(f"replica/{replica}")
