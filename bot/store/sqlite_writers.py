"""Make SQLite's writers wait in a queue, since it allows only one at a time.

SQLite has a blocked writer sleep, for up to 100 ms at a time, and try again. Under load an
unlucky one loses many rounds, and it may be a webhook's answer or a revert.
"""

import sqlite3
import threading
from typing import Any

BUSY_SECONDS = 30
_WRITES = ("INSERT", "UPDATE", "DELETE", "BEGIN")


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
                self._has_turn = turn.acquire(timeout=BUSY_SECONDS)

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
