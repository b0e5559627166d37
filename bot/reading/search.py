"""Search a checkout through the index in its git folder, which is brought up to date first.

The hook calls this at every event. So while no file has changed, it loads no library.
"""

import os
import re
import sqlite3
import stat
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from bot.contract.limits import MAX_CITED_FILE_BYTES, MAX_DOCUMENT_BYTES
from bot.contract.paths import CONFIG_PATH, MISNAMED_CONFIG_PATH
from bot.contract.terms import excerpt
from bot.contract.text import code, content_hash
from bot.errors import CannotRun
from bot.repository.files import document_files, git_folder, memory_files, tracked_files
from bot.search.index import SHARED, SearchIndex, connect
from bot.search.ranking import Ranking, Task, rank
from bot.views.results import SUMMARY_LENGTH, Result, Results, age_in_words

if TYPE_CHECKING:
    from bot.contract.secrets import Scan

INDEX_NAME = "onrecord-search.sqlite"
# Parsing the config would take several times as long as the search.
_SHARED_KEY = rb"""(?m)^[^#\n]*\bshared["']?\s*:"""
Answer = TypeVar("Answer")


def search(root: Path, today: date, task: Task, limit: int, *, only_close: bool = False) -> Results:
    def ask(index: SearchIndex) -> tuple[Results, list[str]]:
        return results_in(index, task, limit, only_close), index.settings["memory"]

    return with_drift(root, *ask_index(root, today, ask))


def search_for_user(root: Path, today: date, task: Task, limit: int, *, public: bool) -> Results:
    """Search as a command or a tool does, which may take the time to fetch a shared memory."""
    if public:
        from bot.reading.indexing import public_index

        with public_index(root, today) as index:
            return with_drift(root, results_in(index, task, limit))
    with suppress(OSError):
        if re.search(_SHARED_KEY, (root / CONFIG_PATH).read_bytes()):
            from bot.reading.indexing import refresh_shared

            refresh_shared(root)
    return search(root, today, task, limit)


def results_in(index: SearchIndex, task: Task, limit: int, only_close: bool = False) -> Results:
    ranking = rank(index, task, limit, only_close=only_close)
    results: list[Result] = [index.shown(match.number) for match in ranking.matches]
    for result in results:
        title = result["title"]
        result["title"] = title[:SUMMARY_LENGTH] + "…" * (len(title) > SUMMARY_LENGTH)
        result["excerpt"] = excerpt(result["excerpt"], ranking.terms)
    is_close = any(match.is_close for match in ranking.matches)
    ages, settings = {}, index.settings
    for name, file in settings.get("fetched", {}).items():
        with suppress(OSError):
            ages[name] = age_in_words(time.time() - Path(file).stat().st_mtime)
    remark = _remark(ranking) if index.size else "There is no record to search here."
    problems = [*index.problems(), *settings.get("unlisted", ())]
    return Results(results, ranking.more, is_close, remark, problems, ages)


def _remark(ranking: Ranking) -> str:
    if ranking.unknown_ids:
        return f"No record has the id {code(ranking.unknown_ids[0])}."
    if any(match.is_close for match in ranking.matches):
        return ""
    if ranking.unnamed:
        others = (
            " These apply everywhere" + ", or share some of the words" * bool(ranking.terms) + "."
        )
        return f"No record names {code(ranking.unnamed[0])}.{others * bool(ranking.matches)}"
    return "Nothing is close." + " These only share some of the words." * bool(ranking.matches)


def with_drift(root: Path, found: Results, patterns: list[str] | None = None) -> Results:
    """Mark what has drifted. While the cited files are as they were, that needs no parser."""
    citing = [result for result in found.results if result["citing"]]
    hashes = (pair for result in citing for pair in result["file_hashes"].items())
    if not any(result["checkout"] for result in citing) and all(
        was and _file_hash(root / name) == was for name, was in hashes
    ):
        return found
    from bot.reading.drift_marks import mark_drifted

    return mark_drifted(root, found, patterns)


def _file_hash(path: Path) -> str:
    from bot.contract.fingerprints import in_letters
    from bot.git.objects import blob_id

    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_CITED_FILE_BYTES:
            return in_letters(blob_id(path.read_bytes()))
    return ""


def ask_index(root: Path, today: date, ask: Callable[[SearchIndex], Answer]) -> Answer:
    """Ask the index on disk. If it is locked or cannot be written, ask one made in memory."""
    folder = git_folder(root)
    # A file that is damaged, or is another version's, is made again once.
    for path in [folder / INDEX_NAME] * 2 if folder else ():
        try:
            # Only who could read the memory to make it may read it.
            os.close(os.open(path, os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o600))
            return _ask(str(path), root, today, ask)
        except (sqlite3.Error, OSError, ValueError, LookupError, TypeError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                break
            try:
                path.unlink()
            except OSError:
                break
    return _ask(":memory:", root, today, ask)


def refresh_index(root: Path, today: date) -> None:
    """Update the index, if there is one, in a process that has the parser loaded already."""
    if (folder := git_folder(root)) and (folder / INDEX_NAME).exists():
        with suppress(CannotRun, OSError):
            ask_index(root, today, lambda index: None)


def ask_in_a_hurry(root: Path, today: date, ask: Callable[[SearchIndex], Answer]) -> Answer:
    """Ask without waiting for the scanner's rules. What was not fully scanned is not kept."""
    from bot import scanner

    if scanner.is_ready():
        return ask_index(root, today, ask)
    return _ask(":memory:", root, today, ask, scanner.scan_without_compiling)


def _ask(
    path: str,
    root: Path,
    today: date,
    ask: Callable[[SearchIndex], Answer],
    scan: "Scan | None" = None,
) -> Answer:
    with closing(connect(path)) as db:
        # Any other installation of this program may index in another way.
        index = SearchIndex(db, version=_stamp(root, [__file__]) // 2 or 1)
        if not index.settings or index.stamps() != _stamps(root, today, index):
            from bot.reading.indexing import update

            update(index, root, today, lambda: _stamps(root, today, index), scan)
        answer = ask(index)
        # If a reader holds it too long, the next search does this work again.
        with suppress(sqlite3.OperationalError):
            db.execute("COMMIT")
        return answer


def _stamps(root: Path, today: date, index: SearchIndex) -> dict[str, str]:
    """Give each source a text that changes when its entries may have."""
    settings = index.settings
    others = _stamp(root, [CONFIG_PATH, MISNAMED_CONFIG_PATH, *settings["watched"]])
    # A record's marks depend on the day.
    common = f"{today} {others}"
    files = memory_files(root, settings["memory"])
    stamps = {SHARED: common} | {name: f"{common} {_identity(it)}" for name, it in files.items()}
    # Only a change to git's index or to the config can make another file a document.
    listed_at = [others, _stamp(git_folder(root) or root, ["index"])]
    if settings.get("listed_at") != listed_at:
        try:
            paths = tracked_files(root)
            found = document_files(root, paths, settings["document_patterns"], settings["memory"])
            listing = {"documents": found, "listed_at": listed_at, "unlisted": []}
            if (tracked := content_hash(*paths)) != settings.get("tracked"):
                listing |= {"tracked": tracked, "named": _named_paths(root, found, paths)}
        except CannotRun as error:
            listing = {"documents": {}, "unlisted": [f"Documents were not read: {error}"]}
        index.settings = listing
        settings |= listing
    for name, sort in settings["documents"].items():
        with suppress(OSError):
            if stat.S_ISREG((status := os.lstat(f"{root}/{name}")).st_mode):
                stamps[name] = f"{sort} {_identity(status)} {settings['named'].get(name)}"
    return stamps


def _named_paths(root: Path, documents: Collection[str], paths: list[str]) -> dict[str, str]:
    """Hash the files and folders that each document may name, since its scope depends on them."""
    by_name = defaultdict(set)
    for place in paths if documents else ():
        while place:
            folder, _, name = place.rpartition("/")
            by_name[name].add(place)
            place = folder
    hashes = {}
    for document in documents:
        with suppress(OSError), (root / document).open(errors="replace") as file:
            words = set(re.findall(r"[\w.-]+", file.read(MAX_DOCUMENT_BYTES)))
            names = {word.rstrip(".") for word in words} & by_name.keys()
            hashes[document] = content_hash(*sorted(it for n in names for it in by_name[n]))[:8]
    return hashes


def _stamp(root: Path, names: Iterable[str]) -> int:
    found = []
    for name in names:
        with suppress(OSError):
            found.append((name, _identity((root / name).stat())))
    return zlib.crc32(ascii(found).encode())


def _identity(status: os.stat_result) -> str:
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"
