"""Turn decisions and notes into the entries that are searched, listed and shown."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.contract.documents import Sort
from bot.contract.ids import ID, id_key, series, words_like_ids
from bot.contract.memory import Memory
from bot.contract.secrets import Scan, without_secrets
from bot.contract.text import Unreadable, plain, unwrap
from bot.drift.files import Files, base_name
from bot.freeform.entries import Entry
from bot.freeform.in_place import DocumentFile, status_of
from bot.freeform.mentions import mentions_in, paths_named
from bot.freeform.titles import as_id
from bot.repository.documents import Documents
from bot.scanner import scan
from bot.views.documents import DocumentEntry

# A path with a folder and an extension is a scope also before it exists, and after.
_CLEARLY_A_FILE = re.compile(r"\w[\w-]*/.*\.[A-Za-z]\w{0,5}")
_NUMBER_IN_A_LINK = re.compile(r"\]\((?:[^()]*/)?(\d{1,5})[-_]")
_MOST_PATHS, _MOST_NEAR = 100, 50


def entries_of(
    file: DocumentFile, sort: Sort, memory: Memory, files: Files, scan: Scan
) -> Iterator[DocumentEntry]:
    """Give the entries for which no record stands, without their secrets."""
    hidden = replace(file, text=without_secrets(file.text, scan(file.text)))
    found = hidden.entries(sort, memory, files)
    for entry in (entry for entry, is_imported in found.items() if not is_imported):
        status, stated, day = status_of(entry), entry.status(), None
        with suppress(Unreadable):
            day = entry.date()
        is_unknown = stated is not None and not stated.meaning and status == "current"
        written = plain(unwrap(" ".join(entry.said("status")))) if is_unknown else ""
        yield DocumentEntry(
            id=_own_id(entry) or file.path + f":{entry.line}" * (len(found) > 1),
            file=file.path,
            line=entry.line,
            sort=sort,
            title=entry.title.text or entry.document.stem,
            status=written or status,
            is_active=status == "current",
            written_status=written or (stated.word if stated else ""),
            date=str(day or ""),
            scope=_scope(entry, files),
            superseded_by=_successors(entry) if status == "superseded" else [],
            text=entry.statement,
        )


def _own_id(entry: Entry) -> str:
    """Spell an id as the file does, which may be `ADR-0007` for `ADR-7`."""
    own, document = entry.title.id, entry.document
    # A numbered chapter of a manual is no `ADR-6`, unless it or its path says so.
    says_so = re.search(r"(?i)dr\b|dr[-_s\d]|decision", f"{entry.path} {entry.title.lead}")
    if series(own) == "adr" and not (says_so or entry.status() or entry.said("id")):
        return ""
    spellings = re.findall(
        r"[A-Za-z]{1,9}-?\d{1,6}", f"{document.stem} {document.written[entry.line]}"
    )
    return next((it for it in spellings if it[0].isupper() and id_key(it) == id_key(own)), own)


def _scope(entry: Entry, files: Files) -> list[str]:
    lines = entry.statement.split("\n")
    named = (it.written for it in mentions_in(enumerate(lines)) if not it.is_link)
    clear = [it for it in named if _CLEARLY_A_FILE.fullmatch(it) and not files.ending_in(it)]
    paths = (posixpath.normpath(path) for path in (*paths_named(lines, entry.path, files), *clear))
    return list(dict.fromkeys(paths))[:_MOST_PATHS]


def _successors(entry: Entry) -> list[str]:
    stated = entry.status()
    links = (it.target for it in (stated.links if stated else ()) if it.name == "superseded_by")
    said = " ".join([*links, *entry.said("superseded_by")])
    ids = [it for it in words_like_ids(said) if series(it) == series(entry.title.id) is not None]
    ids = ids or [as_id(f"ADR-{number}") for number in _NUMBER_IN_A_LINK.findall(said)]
    return [it for it in dict.fromkeys(ids) if ID.fullmatch(it)][:10]


def entries_near(documents: Documents, paths: Sequence[str]) -> list[DocumentEntry]:
    """Give the entries of those documents that name the last parts of these paths."""
    distances = {name: n for path in paths for n, name in enumerate(path.split("/")[::-1])}
    distances |= dict.fromkeys(map(base_name, paths), 0)
    shown = [path for path, sort in documents.sorts.items() if sort != "instruction" and paths]
    files, near = documents.read(shown), []
    for path, file in files.items():
        names = (base_name(mention.written.rstrip("/")) for mention in file.mentions)
        if found := [distances[name] for name in names if name in distances]:
            near.append((min(found), path))
    listing = documents.reader.listing(documents.commit)
    return [
        entry
        for _, path in sorted(near)[:_MOST_NEAR]
        for entry in entries_of(files[path], documents.sorts[path], documents.memory, listing, scan)
    ]
