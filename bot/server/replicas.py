"""Send heartbeats, and queue again the jobs of a replica that has died.

A wrong guess costs one spare run: the job's lock makes it wait, and it reads before it writes.
"""

import threading
import time
import uuid

import structlog

from bot.server.queue import Queue
from bot.store.key_value import GLOBAL, Store
from bot.store.values import Stored

log = structlog.get_logger()

HEARTBEAT_SECONDS = 1
DEAD_AFTER_SECONDS = 10
_HEARTBEATS = Stored[int]("replica/", int)


def replica_name(store: Store) -> str:
    """Name this replica. On SQLite there is one, with a fixed name, to resume its own jobs."""
    return uuid.uuid4().hex if store.is_shared else "local"


class ReplicaMonitor:
    def __init__(self, store: Store, queue: Queue, replica: str) -> None:
        self._is_shared, self._repo_store = store.is_shared, store.of(GLOBAL)
        self._queue, self._replica = queue, replica
        self._heartbeats = 0
        # When each sign was first seen, by this machine's clock, since the others' may differ.
        self._seen: dict[tuple[str, object], float] = {}

    def run(self, stop: threading.Event) -> None:
        while True:
            try:
                self._check()
            except Exception as error:
                # After an outage of the database, the others have had no chance to beat either.
                self._seen.clear()
                log.error("database unavailable", exc_info=error)
            if stop.wait(HEARTBEAT_SECONDS):
                return

    def leave(self) -> None:
        """Remove this replica's heartbeat, so that the others take over at once."""
        if self._is_shared:
            _HEARTBEATS.delete(self._repo_store, self._replica)

    def heartbeat(self) -> None:
        if self._is_shared:
            self._heartbeats += 1
            _HEARTBEATS.put(self._repo_store, self._heartbeats, self._replica)

    def _check(self) -> None:
        self.heartbeat()
        running_elsewhere = self._queue.running_elsewhere()
        heartbeats = _HEARTBEATS.all(self._repo_store) if self._is_shared else {}
        # A job of our own is stranded when its outcome could not be written, as on a full disk.
        own = [
            (replica, id) for id, replica in running_elsewhere.items() if replica == self._replica
        ]
        now = time.monotonic()
        self._seen = {sign: self._seen.get(sign, now) for sign in (*heartbeats.items(), *own)}
        dead = {name for (name, _), at in self._seen.items() if now - at > DEAD_AFTER_SECONDS}
        dead |= set(running_elsewhere.values()) - {self._replica, *heartbeats}
        if dead:
            log.warning("jobs taken over", count=self._queue.take_over(dead))
        for replica in dead - {self._replica}:
            _HEARTBEATS.delete(self._repo_store, replica)
