"""Read a repository from a clone. Its work tree counts as one more commit, `WORK_TREE`."""

import os
import stat
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from bot.contract.memory import Memory
from bot.contract.paths import fixed_folder, hides_memory
from bot.contract.secrets import Scan, no_scan
from bot.contract.text import code, content_hash
from bot.contract.tree import Tree, TreeEntry, memory_entries
from bot.errors import CannotRun
from bot.git.objects import SUBMODULE, SYMLINK, GitFolder
from bot.git.run import GitFailed, git, git_line
from bot.repository.files import git_folder, memory_files
from bot.repository.reader import Reader

WORK_TREE = "work tree"
# An uncommitted file goes by its path, so that it need not be hashed.
_ON_DISK = "disk:"
_MOST_SEARCHED = 5_000


def disk_entry(name: str, status: os.stat_result) -> TreeEntry:
    return TreeEntry(f"{_ON_DISK}{name}", status.st_size, stat.S_ISLNK(status.st_mode))


class CloneReader(Reader):
    """This reads a bare clone, or with a `root` a checkout."""

    def __init__(self, git: GitFolder, root: Path | None = None) -> None:
        super().__init__(_MOST_SEARCHED, cache(self._id_of))
        self.git, self._root = git, root
        self._submodules: dict[str | None, dict[str, str]] = {}
        # The submodule that holds a blob, for the memory files that are in one.
        self._homes: dict[str, GitFolder] = {}

    @cached_property
    def head(self) -> str | None:
        return self.git.commit_of("HEAD")

    @cached_property
    def cut_off_at(self) -> list[str]:
        """List the commits whose parents a shallow clone lacks."""
        [name] = self.git.lines("rev-parse", "--path-format=absolute", "--git-path", "shallow")
        with suppress(FileNotFoundError):
            return Path(name).read_text().split()
        return []

    @property
    def is_shallow(self) -> bool:
        return bool(self.cut_off_at)

    def _tree(self, commit: str) -> Tree:
        if commit == WORK_TREE:
            return self._work_tree()
        rows = list(self.git.tree(commit))
        self._submodules[commit] = {row.path: row.id for row in rows if row.mode == SUBMODULE}
        # A size would cost a look at every blob, which a partial clone would have to fetch.
        return {row.path: TreeEntry(row.id, 0, row.mode == SYMLINK) for row in rows}

    def _work_tree(self) -> Tree:
        assert self._root
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames")
        status = git(self._root, "--no-optional-locks", "status", *options, "--ignore-submodules")
        tree = dict(self.tree(self.head))
        for name in (row[3:] for row in os.fsdecode(status).split("\0")[:-1]):
            tree.pop(name, None)
            with suppress(OSError):
                found = (self._root / name).lstat()
                if stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode):
                    tree[name] = disk_entry(name, found)
        return tree

    def _id_of(self, blob: str) -> str:
        if not (self._root and blob.startswith(_ON_DISK)):
            return blob
        # Git applies the filters and line ends with which it will store the file.
        with suppress(GitFailed):
            return git_line(self._root, "hash-object", "--", blob.removeprefix(_ON_DISK))
        return content_hash(blob)

    def _on_disk(self, blobs: Collection[str]) -> dict[str, Path]:
        named = (blob for blob in blobs if blob.startswith(_ON_DISK))
        return {blob: (self._root or Path()) / blob.removeprefix(_ON_DISK) for blob in named}

    def _stored(self, blobs: Collection[str]) -> dict[GitFolder, list[str]]:
        held: dict[GitFolder, list[str]] = {}
        for blob in blobs:
            if not blob.startswith(_ON_DISK):
                held.setdefault(self._homes.get(blob, self.git), []).append(blob)
        return held

    def _sizes(self, blobs: Collection[str]) -> Mapping[str, int]:
        files = self._on_disk(blobs).items()
        sizes = {blob: path.lstat().st_size for blob, path in files if _is_readable(path)}
        for home, held in self._stored(blobs).items():
            sizes |= home.blob_sizes(held)
        return sizes

    def _contents(self, blobs: Collection[str]) -> Mapping[str, bytes]:
        contents = {
            blob: os.fsencode(path.readlink()) if path.is_symlink() else path.read_bytes()
            for blob, path in self._on_disk(blobs).items()
        }
        for home, held in self._stored(blobs).items():
            contents.update(home.contents(held))
        return contents

    def memory(self, entries: Tree, scan: Scan = no_scan) -> Memory:
        sizes = self._sizes([entry.blob for entry in entries.values()])
        sized = {path: replace(it, size=sizes.get(it.blob, 0)) for path, it in entries.items()}
        return super().memory(sized, scan)

    def memory_entries(self, commit: str | None, patterns: Sequence[str]) -> Tree:
        if commit == WORK_TREE and self._root:
            # A memory file counts even if git ignores it.
            found = memory_files(self._root, patterns)
            return {name: disk_entry(name, status) for name, status in found.items()}
        tree = dict(self.tree(commit))
        for folder, pinned in self._submodules.get(commit, {}).items():
            tree |= self._in_submodule(folder, pinned, patterns)
        return memory_entries(tree, patterns)

    def _in_submodule(self, folder: str, commit: str, patterns: Sequence[str]) -> Tree:
        """List the files of a submodule that holds memory files, and none of any other."""
        starts = tuple(filter(None, map(fixed_folder, patterns)))
        if not self._root or not (
            hides_memory(folder, patterns)
            or folder.startswith(starts)
            or any(name.startswith(f"{folder}/") for name in memory_files(self._root, patterns))
        ):
            return {}
        with suppress(GitFailed):
            if place := git_folder(self._root / folder):
                inner = replace(self.git, path=place)
                tree = CloneReader(inner).tree(commit)
                self._homes |= {entry.blob: inner for entry in tree.values()}
                return {f"{folder}/{name}": entry for name, entry in tree.items()}
        raise CannotRun(
            f"Could not look into the submodule {code(folder)}, which lacks commit {commit[:12]} "
            "here. Run `git submodule update --init`, and fetch in it."
        )


def _is_readable(path: Path) -> bool:
    return path.is_symlink() or os.access(path, os.R_OK)
