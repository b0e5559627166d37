"""Read the first-parent history of a commit, newest first and no further than needed."""

import os
import subprocess
from bisect import bisect_left
from collections.abc import Collection, Generator, Iterator
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from bot.drift.files import Files, Paths
from bot.git.objects import GitFolder

# Listing a few distant commits is quicker than walking to them.
_NEAR, _MOST_LISTED = 300, 8


class FileChange(NamedTuple):
    path: str
    old: str | None
    new: str | None


class Timeline:
    """This is the chain of first parents from a head commit. Close it after use.

    A commit's place is its distance from the head.
    """

    def __init__(self, git: GitFolder, head: str | None) -> None:
        self.git, self.head = git, head
        self.blobs = BlobReader(git.path)
        # For each path: the place of each commit that changed it, and the blob before that.
        self._changes: dict[str, list[tuple[int, str | None]]] = {}
        self._walked = self._listed = 0
        self._files: dict[str, Files] = {}
        self._paths: Paths | None = None
        self.steps = self._walk()

    def close(self) -> None:
        self.steps.close()
        self.blobs.close()

    @cached_property
    def commits(self) -> list[str]:
        return self.git.lines("rev-list", "--first-parent", self.head) if self.head else []

    @cached_property
    def places(self) -> dict[str, int]:
        return {commit: place for place, commit in enumerate(self.commits)}

    @cached_property
    def cut_off_at(self) -> list[str]:
        """List the commits whose parents a shallow clone lacks."""
        [name] = self.git.lines("rev-parse", "--git-path", "shallow")
        with suppress(FileNotFoundError):
            return (self.git.path / name).read_text().split()
        return []

    @cached_property
    def head_blobs(self) -> dict[str, str]:
        return self.listing(self.head) if self.head else {}

    def resolve(self, names: Collection[str]) -> dict[str, str]:
        """Spell out these short commit ids, leaving out those that the clone does not have."""
        form = "--batch-check=%(objectname) %(objecttype)"
        rows = self.git.lines("cat-file", form, given=names) if names else []
        answers = zip(names, map(str.split, rows), strict=True)
        return {name: answer[0] for name, answer in answers if answer[-1] == "commit"}

    def files_at(self, commit: str) -> Files:
        if commit not in self._files:
            place = 0 if commit == self.head else self.places.get(commit)
            if place is None or (place > self._walked + _NEAR and self._listed < _MOST_LISTED):
                self._listed += 1
                self._files[commit] = Files.of(self.listing(commit))
            else:
                self._files[commit] = self._files_in_place(place)
        return self._files[commit]

    def commits_changing(self, paths: Collection[str], since: str) -> list[str]:
        """List the commits after `since` that changed these files or folders, oldest first."""
        end = self.places.get(since, len(self.commits))
        self._walk_to(end)
        folders = tuple(f"{path}/" for path in paths if path not in self._changes)
        inside = [path for path in self._changes if path.startswith(folders)] if folders else []
        places = {at for path in (*paths, *inside) for at, _ in self._changes.get(path, ())}
        return [self.commits[at] for at in sorted(places, reverse=True) if at < end]

    def _files_in_place(self, place: int) -> Files:
        self._walk_to(place)
        self._paths = self._paths or Paths(self.head_blobs.keys() | self._changes.keys())

        def blob(path: str) -> str | None:
            changes = self._changes.get(path, ())
            later = bisect_left(changes, place, key=itemgetter(0))
            return changes[later - 1][1] if later else self.head_blobs.get(path)

        return Files(blob, self._paths)

    def _walk_to(self, place: int) -> None:
        while self._walked < place:
            next(self.steps)

    def _walk(self) -> Generator[tuple[str, list[FileChange]], None, None]:
        """Yield each commit with what it changed from its first parent."""
        pairs = zip(self.commits, [*self.commits[1:], ""], strict=False)
        options = ("--stdin", "--always", "--root", "-r", "-z", "--no-renames")
        given = (" ".join(pair).strip() for pair in pairs)
        with self.git.stream("diff-tree", *options, given=given) as output:
            chunks = iter(lambda: output.read(2**16), b"")
            for place, changes in enumerate(_commits_in(_fields(chunks))):
                for change in changes:
                    if change.path not in self._changes and change.path not in self.head_blobs:
                        self._paths = None
                    self._changes.setdefault(change.path, []).append((place, change.old))
                self._walked = place + 1
                yield self.commits[place], changes

    def listing(self, commit: str) -> dict[str, str]:
        with self.git.stream("ls-tree", "-rz", commit) as output:
            rows = (row.partition("\t") for row in os.fsdecode(output.read()).split("\0")[:-1])
            return {path: details.rpartition(" ")[2] for details, _, path in rows}


def _fields(chunks: Iterator[bytes]) -> Iterator[str]:
    rest = b""
    for chunk in chunks:
        whole, separator, rest = (rest + chunk).rpartition(b"\0")
        yield from os.fsdecode(whole).split("\0") if separator else ()


def _commits_in(fields: Iterator[str]) -> Iterator[list[FileChange]]:
    changes: list[FileChange] = []
    # The first field, like each that is no change, is a commit's id.
    next(fields, None)
    for field in fields:
        if field.startswith(":"):
            old, new = (blob if blob.strip("0") else None for blob in field.split()[2:4])
            changes.append(FileChange(next(fields), old, new))
        else:
            yield changes
            changes = []
    yield changes


class BlobReader:
    """This reads blobs one at a time from a single git process, which starts at the first."""

    def __init__(self, git_folder: Path) -> None:
        self._folder = git_folder
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, blob: str, most_bytes: int) -> bytes | None:
        """Give a blob, or None if it is too large. Raises `KeyError` if it is not here."""
        self._process = process = self._process or subprocess.Popen(
            ["git", f"--git-dir={self._folder}", "cat-file", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # A partial clone would fetch what it lacks, one object at a time.
            env=os.environ | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""},
        )
        assert process.stdin and process.stdout
        os.write(process.stdin.fileno(), f"{blob}\n".encode())
        header = process.stdout.readline().split()
        is_there = len(header) == 3
        if is_there and int(header[2]) <= most_bytes:
            return process.stdout.read(int(header[2]) + 1)[:-1]
        # Starting again is quicker than skipping a large blob. An old git exits at a missing one.
        if is_there or not header:
            self.close()
        if not is_there:
            raise KeyError(blob)
        return None

    def close(self) -> None:
        if self._process:
            with self._process as process:
                process.kill()
            self._process = None
