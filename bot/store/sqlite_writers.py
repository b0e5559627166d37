"""SQLite connections whose writers queue.

SQLite has a blocked writer sleep, for up to 100 ms at a time, and try again. Under load an
unlucky one loses many rounds, and it may be a webhook's answer or a revert.
"""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

BUSY_SECONDS = 30
_WRITES = ("INSERT", "UPDATE", "DELETE", "BEGIN")

_is_urgent = ContextVar("is_urgent", default=False)
_reserved_until = 0.0


@contextmanager
def ahead_of_others(seconds: float) -> Iterator[None]:
    """Make other writers wait for this long, so that those inside the block go first."""
    global _reserved_until
    _reserved_until = max(_reserved_until, time.monotonic() + seconds)
    token = _is_urgent.set(True)
    try:
        yield
    finally:
        _is_urgent.reset(token)


def _take(turn: threading.Lock) -> bool:
    if not turn.acquire(timeout=BUSY_SECONDS):
        return False
    pause = _reserved_until - time.monotonic()
    if pause <= 0 or _is_urgent.get():
        return True
    # Only once, so that nobody waits for ever.
    turn.release()
    time.sleep(pause)
    return turn.acquire(timeout=BUSY_SECONDS)


def queueing_connection() -> type[sqlite3.Connection]:
    """Make a connection class whose writers queue. Other processes meet SQLite's own lock."""
    turn = threading.Lock()

    class Cursor(sqlite3.Cursor):
        def execute(self, sql: str, parameters: Any = (), /) -> Any:
            if sql.startswith(_WRITES) and isinstance(self.connection, Connection):
                self.connection.await_turn()
            return super().execute(sql, parameters)

    class Connection(sqlite3.Connection):
        _has_turn = False

        def cursor(self, factory: Any = Cursor) -> Any:
            return super().cursor(factory)

        def await_turn(self) -> None:
            # One that is writing already must not wait for a turn whose holder waits for it.
            if not (self._has_turn or self.in_transaction):
                self._has_turn = _take(turn)

        def commit(self) -> None:
            try:
                super().commit()
            finally:
                self._end_turn()

        def rollback(self) -> None:
            try:
                super().rollback()
            finally:
                self._end_turn()

        def close(self) -> None:
            super().close()
            self._end_turn()

        def _end_turn(self) -> None:
            if self._has_turn:
                self._has_turn = False
                turn.release()

    return Connection
