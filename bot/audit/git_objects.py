"""Read a git folder's objects as streams."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from bot.git.run import git_line, read_batch, stream_git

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


@dataclass(frozen=True)
class GitFolder:
    path: Path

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
        env = inherited | _AS_STORED | dict(settings or {})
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
        [row] = self.lines("cat-file", "--batch-check", given=[f"{name}^{{commit}}"])
        return None if row.endswith(" missing") else row.partition(" ")[0]

    def inventory(self, ids: Iterable[str] | None = None) -> Iterator[tuple[str, str, int]]:
        """List the id, type (or `missing`) and size of these objects, or of all but trees."""
        which = ("--batch-all-objects", "--unordered") if ids is None else ()
        with self.stream("cat-file", "--batch-check", "--buffer", *which, given=ids or ()) as rows:
            while chunk := rows.read(2**16) + rows.readline():
                for name, kind, size in _ROW.findall(chunk.decode()):
                    yield name, kind, int(size or 0)

    def contents(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        with self.stream("cat-file", "--batch", "--buffer", given=ids) as output:
            yield from read_batch(output)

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
                if mode not in ("000000", "160000"):
                    yield Addition(commit, path, words[-2], replaced, mode == "120000")

    def files(self, commit: str) -> Iterator[tuple[str, str]]:
        """List the path and blob of each regular file in a commit."""
        with self.stream("ls-tree", "-r", "-z", "--full-tree", commit) as output:
            for entry in _fields(output):
                details, _, path = entry.partition("\t")
                if details.startswith("100"):
                    yield path, details.split()[2]


def _fields(output: IO[bytes]) -> Iterator[str]:
    rest = b""
    while chunk := output.read(_CHUNK):
        whole, end, rest = (rest + chunk).rpartition(b"\0")
        if end:
            yield from whole.decode(errors="replace").split("\0")
