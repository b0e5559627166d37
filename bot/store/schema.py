"""Define the bot's own tables, and the steps that bring an older database up to them."""

from collections.abc import Callable

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Connection,
    Integer,
    MetaData,
    String,
    Table,
    func,
    select,
)

from bot.errors import CannotRun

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


def migrate(connection: Connection) -> None:
    versions.create(connection, checkfirst=True)
    reached = connection.scalar(select(func.max(versions.c.version))) or 0
    if reached > len(MIGRATIONS):
        raise CannotRun(f"The database is from a newer onrecord (schema {reached}). Upgrade.")
    for version, step in enumerate(MIGRATIONS[reached:], reached + 1):
        step(connection)
        connection.execute(versions.insert().values(version=version))
