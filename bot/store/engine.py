"""Connect to SQLite or PostgreSQL, which the bot's stored values and its job queue share."""

import sqlite3
import threading
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from bot.errors import CannotRun
from bot.settings import Settings

# A machine that vanishes closes no connection. Both ends then give up within half a minute, and
# the server frees its locks.
_CLIENT = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}
_SQLITE_FILE = "onrecord.db"
_SERVER = "SET tcp_keepalives_idle=10; SET tcp_keepalives_interval=5; SET tcp_keepalives_count=3"
_PRAGMAS = ("journal_mode=WAL", "foreign_keys=ON", "cache_size=-500", "journal_size_limit=8388608")

BUSY_SECONDS = 30
_WRITES = ("INSERT", "UPDATE", "DELETE", "BEGIN")


def has_database(settings: Settings) -> bool:
    return settings.database_url is not None or (settings.data_dir / _SQLITE_FILE).exists()


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data_dir.absolute() / _SQLITE_FILE))
    try:
        url = make_url(settings.database_url.get_secret_value())
        if url.get_backend_name() in ("postgresql", "postgres"):
            return url.set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError):
        pass
    raise CannotRun("ONRECORD_DATABASE_URL: it should start with postgresql://.")


def open_engine(settings: Settings) -> Engine:
    is_shared = settings.database_url is not None
    local = {
        "timeout": BUSY_SECONDS,
        "isolation_level": "IMMEDIATE",
        "factory": queueing_connection(),
    }
    engine = create_engine(
        database_url(settings),
        connect_args=_CLIENT if is_shared else local,
        pool_pre_ping=is_shared,
        pool_size=20,
        # A running job holds a connection for each of its locks.
        max_overflow=-1,
        pool_use_lifo=True,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _prepare_postgres if is_shared else _prepare_sqlite)
    return engine


def _prepare_postgres(connection: Any, _: object) -> None:
    connection.execute(_SERVER)
    connection.commit()


def _prepare_sqlite(connection: Any, _: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def queueing_connection() -> type[sqlite3.Connection]:
    """Make a connection class whose writers queue. Other processes meet SQLite's own lock.

    SQLite allows one writer at a time. It has a blocked one sleep, for up to 100 ms, and try again.
    Under load an unlucky one loses many rounds, and it may be a webhook's answer or a revert.
    """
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
