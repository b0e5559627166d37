"""Keep named JSON values for each repository in our own table, and lock across processes."""

import hashlib
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    Integer,
    MetaData,
    String,
    Table,
    bindparam,
    func,
    literal,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError

from bot.errors import CannotRun
from bot.settings import GITHUB_API, Settings, ensure_data_dir
from bot.store.engine import open_engine

_metadata = MetaData()

versions = Table("onrecord_schema", _metadata, Column("version", Integer, primary_key=True))
stored_values = Table(
    "onrecord_notes",
    _metadata,
    # Ids mean nothing on another forge, and a verdict must never be taken for another's.
    Column("forge", String, primary_key=True),
    Column("repository", BigInteger, primary_key=True),
    Column("name", String, primary_key=True),
    Column("value", JSON, nullable=False),
)

# A database at version N has had the first N. Add steps; never change one.
MIGRATIONS: list[Callable[[Connection], None]] = [stored_values.create]

# Stands for the bot as a whole where a repository's id is expected.
GLOBAL = 0

# Built once, since building a statement costs more than running it.
_GET = select(stored_values.c.value).where(
    *(key == bindparam(key.name) for key in stored_values.primary_key)
)
_PUT = {
    insert.stringify_dialect: insert.on_conflict_do_update(
        index_elements=list(stored_values.primary_key), set_={"value": insert.excluded.value}
    )
    for insert in (postgresql.insert(stored_values), sqlite.insert(stored_values))
}


def migrate(connection: Connection) -> None:
    versions.create(connection, checkfirst=True)
    reached = connection.scalar(select(func.max(versions.c.version))) or 0
    if reached > len(MIGRATIONS):
        raise CannotRun(f"The database is from a newer onrecord (schema {reached}). Upgrade.")
    for version, step in enumerate(MIGRATIONS[reached:], reached + 1):
        step(connection)
        connection.execute(versions.insert().values(version=version))


class Store:
    def __init__(self, settings: Settings) -> None:
        ensure_data_dir(settings)
        self._settings = settings
        self._locks = settings.data_dir / "locks"
        self.forge = f"{settings.forge} {(settings.forge_url or GITHUB_API).rstrip('/')}"
        self.is_shared = settings.database_url is not None
        self.engine = open_engine(settings)
        try:
            with self.lock(GLOBAL, "schema"), self.engine.begin() as connection:
                if not self.is_shared:
                    # The driver would otherwise commit each CREATE by itself.
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                migrate(connection)
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise CannotRun(f"The database cannot be opened: {cause}") from None
        self._opened_file = self._file_id()

    def of(self, repository: int) -> "RepoStore":
        return RepoStore(self, repository)

    def for_every_repo(self, name: str) -> dict[int, Any]:
        """Give the value of this name for every repository that has one."""
        query = select(stored_values.c.repository, stored_values.c.value)
        with self.engine.connect() as connection:
            rows = connection.execute(
                query.where(stored_values.c.forge == self.forge, stored_values.c.name == name)
            )
            return {row.repository: row.value for row in rows}

    @contextmanager
    def lock(self, repository: int, name: str) -> Iterator[None]:
        """Wait for a lock and hold it. A process that dies lets go at once."""
        if not self.is_shared:
            # If the folder was deleted, the lock would create it again for all to read.
            ensure_data_dir(self._settings)
            with FileLock(self._locks / str(repository) / name, poll_interval=0.005):
                yield
            return
        hashed = hashlib.sha256(f"{self.forge} {repository} {name}".encode()).digest()
        key = literal(int.from_bytes(hashed[:8], signed=True), BigInteger)
        # No transaction stays open, which would hold up vacuuming and dbos's index builds.
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.execute(select(func.pg_advisory_lock(key)))
            try:
                yield
            finally:
                connection.execute(select(func.pg_advisory_unlock(key)))

    def forget(self, repository: int) -> None:
        self.of(repository).delete_all("")
        shutil.rmtree(self._locks / str(repository), ignore_errors=True)

    def check(self) -> None:
        """Raise unless the database takes a write."""
        self.of(GLOBAL).put("checked", time.time())

    @property
    def is_deleted(self) -> bool:
        """Tell whether SQLite's file is gone. Open connections write to it all the same."""
        return self._file_id() != self._opened_file

    def _file_id(self) -> int | None:
        try:
            return None if self.is_shared else Path(self.engine.url.database or "").stat().st_ino
        except OSError:
            return None

    def close(self) -> None:
        self.engine.dispose()


@dataclass(frozen=True)
class RepoStore:
    """This holds one repository's values. Later releases must read their names and shapes."""

    store: Store
    repository: int

    def get(self, name: str, default: Any = None) -> Any:
        with self.store.engine.connect() as connection:
            value = connection.scalar(_GET, self._key(name))
        return default if value is None else value

    def all(self, prefix: str) -> dict[str, Any]:
        """Give the values whose names start with a prefix, keyed by the rest of the name."""
        query = select(stored_values.c.name, stored_values.c.value).where(self._starting(prefix))
        with self.store.engine.connect() as connection:
            return {name.removeprefix(prefix): value for name, value in connection.execute(query)}

    def put(self, name: str, value: Any) -> None:
        with self.store.engine.begin() as connection:
            connection.execute(_PUT[connection.dialect.name], self._key(name) | {"value": value})

    def delete(self, name: str) -> None:
        with self.store.engine.begin() as connection:
            connection.execute(
                stored_values.delete().where(self._own, stored_values.c.name == name)
            )

    def delete_all(self, prefix: str) -> None:
        with self.store.engine.begin() as connection:
            connection.execute(stored_values.delete().where(self._starting(prefix)))

    def lock(self, name: str) -> AbstractContextManager[None]:
        return self.store.lock(self.repository, name)

    def _key(self, name: str) -> dict[str, Any]:
        return {"forge": self.store.forge, "repository": self.repository, "name": name}

    @property
    def _own(self) -> ColumnElement[bool]:
        return (stored_values.c.forge == self.store.forge) & (
            stored_values.c.repository == self.repository
        )

    def _starting(self, prefix: str) -> ColumnElement[bool]:
        # Not LIKE, which ignores case in SQLite alone.
        return self._own & (func.substr(stored_values.c.name, 1, len(prefix)) == prefix)
