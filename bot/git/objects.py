"""Read a git folder's objects as streams."""

import hashlib
import os
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from bot.git.run import GitFailed, git_line, stream_git

# A larger object is streamed, unless it is a memory file.
LARGEST_HELD = 8 * 2**20

# By default git loads a blob of up to 512 MiB whole, and keeps every pack that it reads mapped.
_MEMORY_LIMITS = (
    *("-c", f"core.bigFileThreshold={LARGEST_HELD}"),
    *("-c", "core.packedGitWindowSize=32m"),
    *("-c", "core.packedGitLimit=128m"),
)
_AS_STORED = {
    # A replacement hides an object from git's commands, and from no one who asks for it.
    "GIT_NO_REPLACE_OBJECTS": "1",
    # A partial clone would fetch what it lacks, one object at a time.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
_KEPT_VARIABLES = ("GIT_SSL_", "GIT_EXEC_PATH")
_CHUNK = 2**16
_ROW = re.compile(r"^(\S+) (?!tree)(\w+) ?(\d*)$", re.MULTILINE)


class Addition(NamedTuple):
    """In this commit, a path got a content that none of the parents had there."""

    commit: str
    path: str
    blob: str
    replaced: str
    is_symlink: bool


class Edit(NamedTuple):
    """In this commit, a path's blob changed. An absent file's blob is empty."""

    commit: str
    path: str
    old: str
    new: str


class TreeRow(NamedTuple):
    path: str
    mode: str
    # A blob's, or for a submodule its commit's.
    id: str


SYMLINK, SUBMODULE = "120000", "160000"


def blob_id(content: bytes, digits: int = 40) -> str:
    """Compute git's id for this content, in a repository whose ids have so many digits."""
    stored = b"blob %d\0%b" % (len(content), content)
    algorithm = "sha1" if digits == 40 else "sha256"
    return hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest()


@dataclass(frozen=True)
class GitFolder:
    path: Path
    # A partial clone fetches what it lacks, with the user's own git settings.
    may_fetch: bool = False

    @classmethod
    def of_checkout(cls, folder: Path) -> "GitFolder":
        return cls(Path(git_line(folder, "rev-parse", "--absolute-git-dir")))

    def stream(
        self, *arguments: str, given: Iterable[str] = (), settings: Mapping[str, str] | None = None
    ) -> AbstractContextManager[IO[bytes]]:
        """Run git on the objects as they are stored, whatever the user's environment says."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
        }
        lines = os.fsencode("".join([f"{line}\n" for line in given]))
        env = None if self.may_fetch else inherited | _AS_STORED | dict(settings or {})
        location = [f"--git-dir={self.path.absolute()}", *_MEMORY_LIMITS]
        return stream_git(location, arguments, lines, env)

    def lines(
        self, *arguments: str, given: Iterable[str] = (), settings: Mapping[str, str] | None = None
    ) -> list[str]:
        with self.stream(*arguments, given=given, settings=settings) as output:
            return output.read().decode(errors="replace").split("\n")[:-1]

    def refs(self) -> dict[str, str]:
        rows = self.lines("for-each-ref", "--format=%(refname) %(objectname)")
        return {name: target for name, _, target in (row.partition(" ") for row in rows)}

    def commit_of(self, name: str) -> str | None:
        found, kind = self.resolve([f"{name}^{{commit}}"])[0]
        return found if kind == "commit" else None

    def resolve(self, names: Collection[str]) -> list[tuple[str, str]]:
        """Give the id and the type of what each name means, or `missing` or `ambiguous` as type."""
        form = "--batch-check=%(objectname) %(objecttype)"
        rows = self.lines("cat-file", form, given=names) if names else []
        return [row.rpartition(" ")[::2] for row in rows]

    def inventory(self, ids: Iterable[str] | None = None) -> Iterator[tuple[str, str, int]]:
        """List the id, type (or `missing`) and size of these objects, or of all but trees."""
        which = ("--batch-all-objects", "--unordered") if ids is None else ()
        with self.stream("cat-file", "--batch-check", "--buffer", *which, given=ids or ()) as rows:
            while chunk := rows.read(2**16) + rows.readline():
                for name, kind, size in _ROW.findall(chunk.decode()):
                    yield name, kind, int(size or 0)

    def blob_sizes(self, ids: Collection[str]) -> dict[str, int]:
        """Give the size of each of these that is a blob, and that the clone has."""
        return {blob: size for blob, size in self._blobs_named(ids) if blob}

    def blobs_at(self, names: Collection[str]) -> list[str]:
        """Give the blob that each `COMMIT:PATH` names, or an empty text."""
        return [blob for blob, _ in self._blobs_named(names)]

    def _blobs_named(self, names: Collection[str]) -> Iterator[tuple[str, int]]:
        waiting = deque(names)
        while waiting:
            try:
                with self.stream("cat-file", "--batch-check", given=list(waiting)) as rows:
                    for row in map(bytes.split, rows):
                        waiting.popleft()
                        yield (row[0].decode(), int(row[2])) if row[-2] == b"blob" else ("", 0)
            except GitFailed:
                if self.may_fetch or not waiting:
                    raise
                # An older git stops at each object that a partial clone lacks.
                waiting.popleft()
                yield "", 0

    def contents(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Stream these objects. One that is missing raises, after all the others are given."""
        failed = ""
        with self.stream("cat-file", "--batch", "--buffer", given=ids) as output:
            while header := output.readline().split():
                if len(header) == 3 and len(data := output.read(size := int(header[2]))) == size:
                    output.read(1)
                    yield header[0].decode(), data
                else:
                    failed = header[0].decode()
            if failed:
                raise GitFailed(f"git does not have the object {failed[:12]}. Fetch it first.")

    def chunks(self, name: str, kind: str) -> Iterator[bytes]:
        """Stream one object that is too large to hold in memory."""
        with self.stream("cat-file", kind, name) as output:
            yield from iter(partial(output.read, _CHUNK), b"")

    def additions(self, commits: Iterable[str]) -> Iterator[Addition]:
        """List what each commit adds. Every file is an addition of its commit or an ancestor."""
        options = ("--stdin", "--root", "-r", "-c", "--raw", "-z", "--no-renames", "--no-abbrev")
        with self.stream("diff-tree", *options, given=commits) as output:
            fields, commit = _fields(output), ""
            for entry in fields:
                if not entry.startswith(":"):
                    commit = entry
                    continue
                # A mode for each parent and for the commit, as many ids, and a status.
                words, path = entry.split(), next(fields, "")
                mode, replaced = words[len(words) // 2 - 1], words[len(words) // 2]
                if mode not in ("000000", SUBMODULE):
                    yield Addition(commit, path, words[-2], replaced, mode == SYMLINK)

    def edits(self, head: str, paths: Collection[str]) -> Iterator[Edit]:
        """List what the first parents of a commit did to these files or folders, newest first."""
        options = ("--first-parent", "-m", "--root", "--raw", "-z", "--no-renames", "--no-abbrev")
        given = [head, "--", *(f":(literal){path}" for path in paths)]
        quietly = ("--format=%H", "--no-show-signature", "--no-follow", "--stdin")
        # A clone without the older trees shows as much of its history as it has.
        with suppress(GitFailed), self.stream("log", *options, *quietly, given=given) as output:
            fields, commit = _fields(output), ""
            for entry in map(str.strip, fields):
                if entry.startswith(":"):
                    old, new = (blob if blob.strip("0") else "" for blob in entry.split()[2:4])
                    yield Edit(commit, next(fields, ""), old, new)
                else:
                    commit = entry

    def tree(self, commit: str) -> Iterator[TreeRow]:
        """List a commit's files, links and submodules."""
        with self.stream("ls-tree", "-r", "-z", "--full-tree", commit) as output:
            for entry in _fields(output):
                details, _, path = entry.partition("\t")
                yield TreeRow(path, details[:6], details.rpartition(" ")[2])

    def files(self, commit: str) -> Iterator[tuple[str, str]]:
        """List the path and blob of each regular file in a commit."""
        return ((row.path, row.id) for row in self.tree(commit) if row.mode.startswith("100"))


def _fields(output: IO[bytes]) -> Iterator[str]:
    rest = b""
    while chunk := output.read(_CHUNK):
        whole, end, rest = (rest + chunk).rpartition(b"\0")
        if end:
            yield from whole.decode(errors="replace").split("\0")
