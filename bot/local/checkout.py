"""The memory files and the config of a folder on disk, and of its commits."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bot.contract.config import Config, read_config
from bot.contract.limits import MAX_CONFIG_BYTES
from bot.contract.memory import Memory
from bot.contract.memory_file import MemoryFile, read_memory_file
from bot.contract.paths import (
    CONFIG_PATH,
    MISNAMED,
    MISNAMED_CONFIG_PATH,
    fixed_folder,
    is_pattern,
    is_readme,
)
from bot.contract.secrets import Scan, no_scan
from bot.contract.text import Unreadable
from bot.contract.tree import Tree, TreeEntry, load_memory, memory_entries
from bot.errors import CannotRun
from bot.git import GitFailed, git, git_line, read_blobs

_MARKERS = (".git", CONFIG_PATH, ".oss-oo")


@dataclass(frozen=True)
class Checkout:
    """A checkout is a project's folder. It need not be under git until a commit is asked for."""

    root: Path

    @classmethod
    def around(cls, folder: Path) -> "Checkout":
        folder = folder.resolve()
        for marker in _MARKERS:
            for candidate in (folder, *folder.parents):
                if (candidate / marker).exists():
                    return cls(candidate)
        return cls(folder)

    @property
    def is_project_root(self) -> bool:
        """Tell whether git, a config or a memory folder shows that this is a project's root."""
        return any((self.root / marker).exists() for marker in _MARKERS)

    @property
    def is_git(self) -> bool:
        return (self.root / ".git").exists()

    @property
    def is_shallow(self) -> bool:
        return git_line(self.root, "rev-parse", "--is-shallow-repository") == "true"

    def read_config(self) -> Config:
        """Read the work tree's config. Raises `Unreadable`."""
        path = self.root / CONFIG_PATH
        if not path.exists():
            if (self.root / MISNAMED_CONFIG_PATH).exists():
                raise Unreadable(MISNAMED)
            return Config()
        with path.open("rb") as file:
            return read_config(file.read(MAX_CONFIG_BYTES + 1))

    @cached_property
    def config(self) -> Config:
        try:
            return self.read_config()
        except Unreadable as error:
            raise CannotRun(f"{CONFIG_PATH} {error}.") from None

    def name_of(self, path: Path) -> str:
        """Name a path relative to the root if it is inside. A link keeps its own name."""
        full = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        return (full.relative_to(self.root) if full.is_relative_to(self.root) else path).as_posix()

    def memory_entries(self, patterns: Sequence[str]) -> dict[str, TreeEntry]:
        tree: dict[str, TreeEntry] = {}
        for start in {fixed_folder(p) if is_pattern(p) else p for p in patterns}:
            path = self.root / start
            links = [p for p in (path, *path.parents) if self.root in p.parents and p.is_symlink()]
            for found in links[-1:] or _walk(path):
                tree[found.relative_to(self.root).as_posix()] = _entry(found)
        return memory_entries(tree, patterns)

    def entries_under(self, paths: Iterable[Path]) -> dict[str, TreeEntry]:
        """List these files whatever their names, and the Markdown files in these folders."""
        entries = {}
        for path in paths:
            inside = (p for p in _walk(path) if p.suffix == ".md" and not is_readme(p.name))
            for found in sorted(inside) if path.is_dir() else _walk(path):
                name = self.name_of(found)
                entries[name if (self.root / name).exists() else str(found.absolute())] = _entry(
                    found
                )
        return entries

    def load(self, entries: Tree, scan: Scan = no_scan) -> Memory:
        return load_memory(entries, lambda wanted: {p: self._read(p, scan) for p in wanted})

    def memory(self, scan: Scan = no_scan) -> Memory:
        """Read the work tree's memory."""
        return self.load(self.memory_entries(self.config.memory), scan)

    def _read(self, name: str, scan: Scan) -> MemoryFile:
        try:
            return read_memory_file(name, (self.root / name).read_bytes(), scan)
        except OSError as error:
            return MemoryFile(name, unreadable=f"cannot be opened: {error.strerror}")

    def commit(self, ref: str) -> str:
        if not self.is_git:
            raise CannotRun(f"{ref!r} needs a git checkout.")
        with suppress(GitFailed):
            options = ("--verify", "--quiet", "--end-of-options")
            return git_line(self.root, "rev-parse", *options, f"{ref}^{{commit}}")
        if git_line(self.root, "rev-list", "-1", "--all"):
            raise CannotRun(f"{ref!r} names no commit here. Check the name, or fetch it.")
        raise CannotRun(f"{ref!r} names no commit: the repository has none yet. Leave out --base.")

    def tree_at(self, commit: str) -> dict[str, TreeEntry]:
        tree = {}
        for row in git(self.root, "ls-tree", "-rlz", commit).split(b"\0")[:-1]:
            details, _, path = row.partition(b"\t")
            mode, kind, blob, size = details.decode().split()
            if kind == "blob":
                tree[os.fsdecode(path)] = TreeEntry(blob, int(size), is_symlink=mode == "120000")
        return tree

    def blob(self, entry: TreeEntry) -> bytes:
        return read_blobs(self.root, [entry.blob])[entry.blob]

    def memory_at(self, commit: str, patterns: Sequence[str], scan: Scan = no_scan) -> Memory:
        def read(wanted: Tree) -> dict[str, MemoryFile]:
            blobs = read_blobs(self.root, [entry.blob for entry in wanted.values()])
            return {path: read_memory_file(path, blobs[e.blob], scan) for path, e in wanted.items()}

        return load_memory(memory_entries(self.tree_at(commit), patterns), read)


def _entry(path: Path) -> TreeEntry:
    status = path.lstat()
    return TreeEntry(str(status.st_mtime_ns), status.st_size, path.is_symlink())


def _walk(start: Path) -> Iterator[Path]:
    """Yield the files and links under a path. A folder that cannot be listed raises."""
    if start.is_dir():
        for child in start.iterdir():
            if child.is_symlink():
                yield child
            elif child.name != ".git":
                yield from _walk(child)
    elif start.is_file() or start.is_symlink():
        yield start
