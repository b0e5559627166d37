"""Present the work tree as one more version of the files, after the head commit."""

import os
import stat
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from bot.contract.limits import MAX_CITED_FILE_BYTES
from bot.drift.files import Files
from bot.git.run import git
from bot.repository.timeline import FileChange, Timeline

# An uncommitted file goes by its path and its time of change, so that it need not be hashed.
_ON_DISK = "disk:"


class WorkTree:
    """This holds the files on disk, or with no `root`, as in a bare clone, those of the head."""

    def __init__(self, timeline: Timeline, root: Path | None) -> None:
        self._timeline, self._root = timeline, root

    @cached_property
    def changes(self) -> list[FileChange]:
        if self._root is None:
            return []
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames")
        status = git(self._root, "--no-optional-locks", "status", *options, "--ignore-submodules")
        paths = sorted({row[3:] for row in os.fsdecode(status).split("\0")[:-1]})
        committed = self._timeline.head_blobs
        return [FileChange(path, committed.get(path), _stamp(self._root, path)) for path in paths]

    @cached_property
    def files(self) -> Files:
        blobs = self._timeline.head_blobs | {each.path: each.new for each in self.changes}
        return Files.of({path: blob for path, blob in blobs.items() if blob})

    def data(self, blob: str, most_bytes: int) -> bytes | None:
        """Read a file or a blob, or give None if it is too large. Raises `KeyError`."""
        if not (self._root and blob.startswith(_ON_DISK)):
            return self._timeline.blobs.read(blob, most_bytes)
        path = self._root / blob.split(":", 3)[3]
        try:
            if path.is_symlink():
                return os.fsencode(path.readlink())
            return path.read_bytes() if path.stat().st_size <= most_bytes else None
        except OSError:
            raise KeyError(blob) from None

    def read(self, blobs: Collection[str]) -> dict[str, bytes | None]:
        found = {}
        for blob in blobs:
            with suppress(KeyError):
                found[blob] = self.data(blob, MAX_CITED_FILE_BYTES)
        return found


def _stamp(root: Path, path: str) -> str | None:
    with suppress(OSError):
        status = (root / path).lstat()
        if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
            return f"{_ON_DISK}{status.st_ctime_ns}:{status.st_size}:{path}"
    return None
