"""Keep entries in SQLite, with their terms in FTS5. It can all be made again from the files."""

import json
import math
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from bot.contract.terms import terms_of

# What a term counts for in a title, a text and the details.
WEIGHTS = (3.0, 0.5, 0.5)
# All shared memories are one source, which has this name.
SHARED = ""
# These are the fields in which an entry names places.
ROLES = ("scopes", "cited", "cited_in_full")
_SCHEMA = (
    "CREATE TABLE settings (name PRIMARY KEY, json)",
    "CREATE TABLE sources (name PRIMARY KEY, stamp, problem, keys)",
    "CREATE TABLE entries (number INTEGER PRIMARY KEY, id, key, precedence, is_active, brings,"
    " source)",
    "CREATE INDEX entries_by_source ON entries (source)",
    "CREATE INDEX entries_by_key ON entries (key)",
    "CREATE TABLE shown (number INTEGER PRIMARY KEY, json)",
    "CREATE TABLE places (number, path, role, PRIMARY KEY (path, role, number)) WITHOUT ROWID",
    "CREATE VIRTUAL TABLE terms USING fts5 (title, text, details, tokenize = ascii)",
)
_AMONG = "IN (SELECT value FROM json_each(?))"
_STANDING = "SELECT number, id, key, precedence, is_active, brings, source FROM entries"


class SearchEntry(NamedTuple):
    """An entry is what can be found: a record, or anything else with a title and a text."""

    # What it was read from, such as a file. A source's entries are replaced together.
    source: str
    id: str
    # Its id in lower case and normal spelling, after the name of a shared memory.
    key: str
    title: str
    text: str
    # More words to be found by, which are never quoted.
    details: str = ""
    # Paths and patterns. An empty one is the whole project.
    scopes: Sequence[str] = ()
    # The first may lack their leading folders.
    cited: Sequence[str] = ()
    cited_in_full: Sequence[str] = ()
    # Of two entries that match equally well, the one with the greater text comes first.
    precedence: str = ""
    is_active: bool = True
    # The keys of what comes with it: its successors, or the other parties to its dispute.
    brings: Sequence[str] = ()
    # What to show of it. It is stored as JSON, and plays no part in the ranking.
    shown: Mapping[str, object] | None = None

    @property
    def columns(self) -> list[str]:
        return [terms_of(text) for text in (self.title, self.text, self.details)]

    def standing(self, number: int) -> "Standing":
        brings, source = " ".join(self.brings), os.fsencode(self.source)
        return Standing(number, self.id, self.key, self.precedence, self.is_active, brings, source)


class Standing(NamedTuple):
    """This is as much of an entry as it takes to put it in order."""

    number: int
    id: str
    key: str
    precedence: str
    is_active: bool
    # With spaces between the keys.
    brings: str
    source: bytes


class Source(NamedTuple):
    name: str
    # It changes when the source's entries may have.
    stamp: str
    # The keys that its entries have or refer to.
    keys: Collection[str] = ()
    # What a reader should be told of it.
    problem: str = ""


class SearchIndex:
    def __init__(self, db: sqlite3.Connection, version: int = 1) -> None:
        """Use a database, which may be empty. Raises `DatabaseError` if another version made it."""
        self._db = db
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if found == 0:
            for statement in (*_SCHEMA, f"PRAGMA user_version = {version:d}"):
                db.execute(statement)
        elif found != version:
            raise sqlite3.DatabaseError("another version made this index")

    @property
    def settings(self) -> dict[str, Any]:
        """Give what the index's keeper has stored in it."""
        rows = self._db.execute("SELECT name, json FROM settings")
        return {name: json.loads(value) for name, value in rows}

    @settings.setter
    def settings(self, values: Mapping[str, object]) -> None:
        rows = ((name, json.dumps(value)) for name, value in values.items())
        self._db.executemany("REPLACE INTO settings VALUES (?, ?)", rows)

    def stamps(self) -> dict[str, str]:
        rows = self._db.execute("SELECT name, stamp FROM sources")
        return {os.fsdecode(name): stamp for name, stamp in rows}

    def named_keys(self) -> dict[str, list[str]]:
        rows = self._db.execute("SELECT name, keys FROM sources")
        return {os.fsdecode(name): keys.split() for name, keys in rows}

    def problems(self, among: Collection[str] | None = None) -> list[str]:
        rows = self._db.execute(
            "SELECT name, problem FROM sources WHERE problem != '' ORDER BY name"
        )
        wanted = [problem for name, problem in rows if among is None or os.fsdecode(name) in among]
        return wanted[:3]

    def add(self, entries: Iterable[SearchEntry], sources: Iterable[Source] = ()) -> None:
        (last,) = self._db.execute("SELECT coalesce(max(number), 0) FROM entries").fetchone()
        rows = list(enumerate(entries, last + 1))
        insert = self._db.executemany
        # A file's name need not be valid text, so it is stored as bytes.
        insert(
            "INSERT INTO sources VALUES (?, ?, ?, ?)",
            ((os.fsencode(it.name), it.stamp, it.problem, " ".join(it.keys)) for it in sources),
        )
        insert(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
            (entry.standing(n) for n, entry in rows),
        )
        insert("INSERT INTO shown VALUES (?, ?)", ((n, json.dumps(e.shown)) for n, e in rows))
        places = "INSERT OR IGNORE INTO places VALUES (?, ?, ?)"
        for role in ROLES:
            insert(places, ((n, path, role) for n, e in rows for path in getattr(e, role)))
        insert(
            "INSERT INTO terms (rowid, title, text, details) VALUES (?, ?, ?, ?)",
            ((n, *e.columns) for n, e in rows),
        )

    def remove(self, sources: Collection[str]) -> None:
        names = [(os.fsencode(name),) for name in sources]
        held = "SELECT number FROM entries WHERE source = ?"
        numbers = [number for name in names for (number,) in self._db.execute(held, name)]
        for table in ("entries", "shown", "places"):
            self._among(f"DELETE FROM {table} WHERE number {_AMONG}", numbers)
        self._among(f"DELETE FROM terms WHERE rowid {_AMONG}", numbers)
        self._db.executemany("DELETE FROM sources WHERE name = ?", names)

    @cached_property
    def size(self) -> int:
        count: int = self._db.execute("SELECT count(*) FROM entries").fetchone()[0]
        return count

    def frequencies(self, phrase: str, *, with_details: bool) -> dict[int, float]:
        """Give BM25's measure of how often each entry has these terms in a row, from 0 to 2.2."""
        columns = "" if with_details else "{title text} :"
        # A term has no quote in it, so between quotes it is never an operator.
        found = "SELECT rowid, bm25(terms, ?, ?, ?) FROM terms WHERE terms MATCH ?"
        rows = self._db.execute(found, (*WEIGHTS, f'{columns} "{phrase}"')).fetchall()
        # FTS5 has multiplied by this, which makes nothing of a term that half the entries have.
        rarity = max(math.log((self.size - len(rows) + 0.5) / (len(rows) + 0.5)), 0) or 1e-6
        return {number: -score / rarity for number, score in rows}

    def titled(self, terms: Collection[str]) -> set[int]:
        """Select the entries that have one of these terms in their title."""
        query = " OR ".join(f'title : "{term}"' for term in terms)
        return {n for (n,) in self._db.execute("SELECT rowid FROM terms(?)", [query or '""'])}

    def places(self) -> list[str]:
        return [path for (path,) in self._db.execute("SELECT DISTINCT path FROM places")]

    def naming(self, places: Iterable[str]) -> Iterator[tuple[int, str, str]]:
        """Give each entry that names one of these places, the place, and its role there."""
        return self._among(f"SELECT number, path, role FROM places WHERE path {_AMONG}", places)

    def numbered(self, numbers: Iterable[int]) -> list[Standing]:
        return list(map(Standing._make, self._among(f"{_STANDING} WHERE number {_AMONG}", numbers)))

    def count_active(self, numbers: Iterable[int]) -> int:
        rows = self._among(f"SELECT total(is_active) FROM entries WHERE number {_AMONG}", numbers)
        return int(rows.fetchone()[0])

    def keyed(self, key: str) -> list[Standing]:
        return list(map(Standing._make, self._db.execute(f"{_STANDING} WHERE key = ?", [key])))

    def has_series(self, stem: str) -> bool:
        """Tell whether any key is this and then a digit."""
        found = "SELECT 1 FROM entries WHERE key >= ?1 || '0' AND key < ?1 || ':'"
        return self._db.execute(found, [stem]).fetchone() is not None

    def shown(self, number: int) -> Any:
        row = self._db.execute("SELECT json FROM shown WHERE number = ?", [number]).fetchone()
        return json.loads(row[0])

    def shown_from(self, source: str) -> list[Any]:
        found = (
            "SELECT json FROM shown JOIN entries USING (number) WHERE source = ? ORDER BY number"
        )
        return [json.loads(row) for (row,) in self._db.execute(found, [os.fsencode(source)])]

    def _among(self, statement: str, values: Iterable[object]) -> sqlite3.Cursor:
        return self._db.execute(statement, [json.dumps(list(values))])


def connect(path: str = ":memory:") -> sqlite3.Connection:
    """Open a database that puts no text in a temporary file, and waits only briefly for a lock."""
    db = sqlite3.connect(path, timeout=0.2, isolation_level=None)
    db.execute("PRAGMA temp_store = MEMORY")
    # Within one transaction, no other process changes the index between two queries.
    db.execute("BEGIN")
    return db
