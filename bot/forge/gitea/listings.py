"""Work out a large tree from a known one, since Gitea lists only 1,000 entries in a call."""

import hashlib
import threading
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cachetools import LRUCache

_MOST_ENTRIES = 150_000
_FOLDER_MODE = "040000"


class Listed(NamedTuple):
    mode: str
    type: str
    sha: str
    size: int


# Every file, folder and submodule of a commit, by path.
Listing = Mapping[str, Listed]


class LargeListings:
    """These are the latest listings that took several calls. All jobs share them."""

    def __init__(self) -> None:
        self._kept: LRUCache[tuple[int, str], Listing] = LRUCache(_MOST_ENTRIES, len)
        self._lock = threading.Lock()

    def has_any_of(self, repository: int) -> bool:
        with self._lock:
            return any(own == repository for own, _ in self._kept)

    def get(self, repository: int, commit: str) -> Listing | None:
        with self._lock:
            return self._kept.get((repository, commit))

    def put(self, repository: int, commit: str, listing: Listing) -> None:
        if len(listing) <= _MOST_ENTRIES:
            with self._lock:
                self._kept[repository, commit] = listing


def patched(base: Listing, changes: Mapping[str, Listed | None], top: Listing) -> Listing | None:
    """Apply changes to a listing, and give the result only if git's hashes prove it right.

    `top` is the real top level. Gitea leaves some changes out of a commit's list of files, such
    as a file that became a link, so that list alone is never believed.
    """
    listing = {path: entry for path, entry in {**base, **changes}.items() if entry}
    children: dict[str, set[str]] = {folder: set() for folder in ("", *_folders_above(changes))}
    for path in (*listing, *filter(None, children)):
        if (folder := path.rpartition("/")[0]) in children:
            children[folder].add(path)
    # A folder's hash needs those of the folders in it, whose paths are longer.
    for folder in sorted(filter(None, children), key=len, reverse=True):
        listing.pop(folder, None)
        inside = {p.rpartition("/")[2]: listing[p] for p in children[folder] if p in listing}
        if inside:
            listing[folder] = Listed(_FOLDER_MODE, "tree", _tree_id(inside), 0)
    derived = {path: listing[path][:3] for path in children[""] if path in listing}
    return listing if derived == {path: entry[:3] for path, entry in top.items()} else None


def _folders_above(paths: Iterable[str]) -> set[str]:
    split = [path.split("/") for path in paths]
    return {"/".join(parts[:depth]) for parts in split for depth in range(1, len(parts))}


def _tree_id(entries: Listing) -> str:
    # Git sorts a folder as if its name ended in a slash.
    rows = sorted(
        (
            (name + "/" * (entry.type == "tree")).encode(errors="replace"),
            f"{entry.mode.lstrip('0')} {name}\0".encode(errors="replace")
            + bytes.fromhex(entry.sha),
        )
        for name, entry in entries.items()
    )
    content = b"".join(row for _, row in rows)
    algorithm = "sha1" if len(next(iter(entries.values())).sha) == 40 else "sha256"
    stored = b"tree %d\0%b" % (len(content), content)
    return hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest()
