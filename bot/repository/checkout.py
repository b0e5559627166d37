"""Read the memory files and the config of a folder on disk, and of its commits."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from bot.contract.config import Config, read_config
from bot.contract.limits import MAX_CONFIG_BYTES
from bot.contract.memory import Memory
from bot.contract.memory_file import MemoryFile, read_memory_file
from bot.contract.paths import (
    CONFIG_PATH,
    MISNAMED,
    MISNAMED_CONFIG_PATH,
    fixed_folder,
    is_memory_path,
    is_readme,
)
from bot.contract.secrets import Scan, Secret, no_scan
from bot.contract.text import Unreadable, code
from bot.contract.tree import Tree, TreeEntry, load_memory
from bot.errors import CannotRun
from bot.git.objects import GitFolder
from bot.git.run import GitFailed, git, git_line
from bot.repository.clone import CloneReader, disk_entry
from bot.repository.files import ROOT_MARKERS, git_folder, memory_files, project_root, walk


@dataclass(frozen=True)
class Checkout:
    """A checkout is a project's folder. It need not be under git until a commit is asked for."""

    root: Path
    # Go on with the default config if the real one cannot be read.
    is_lenient: bool = False
    has_work_tree: ClassVar[bool] = True

    @classmethod
    def around(cls, folder: Path) -> "Checkout":
        return cls(project_root(folder))

    @property
    def is_project_root(self) -> bool:
        """Tell whether git, a config or a memory folder shows that this is a project's root."""
        return any((self.root / marker).exists() for marker in ROOT_MARKERS)

    @property
    def is_git(self) -> bool:
        return (self.root / ".git").exists()

    @property
    def head(self) -> str | None:
        """Give the commit of HEAD, or None outside git and before the first commit."""
        return self.git.commit_of("HEAD") if self.is_git else None

    @cached_property
    def git(self) -> GitFolder:
        return GitFolder(git_folder(self.root) or self.root / ".git", may_fetch=True)

    def reader(self, *, may_fetch: bool = True) -> CloneReader:
        """Open the commits and the work tree. A reader does not notice later changes to these."""
        folder = GitFolder(self.git.path, may_fetch)
        return CloneReader(folder, self.root if self.has_work_tree else None)

    @property
    def is_shallow(self) -> bool:
        return self.reader().is_shallow

    def read_config(self) -> Config:
        """Read the work tree's config. Raises `Unreadable`."""
        path = self.root / CONFIG_PATH
        if not path.exists():
            self._refuse_sparse([CONFIG_PATH])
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
            if self.is_lenient:
                return Config()
            raise CannotRun(f"{CONFIG_PATH} {error}.") from None

    def name_of(self, path: Path) -> str:
        """Name a path relative to the root if it is inside. A link keeps its own name."""
        full = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        return (full.relative_to(self.root) if full.is_relative_to(self.root) else path).as_posix()

    def memory_entries(self, patterns: Sequence[str]) -> dict[str, TreeEntry]:
        self._refuse_sparse(patterns)
        found = memory_files(self.root, patterns)
        return {name: disk_entry(name, status) for name, status in found.items()}

    def _refuse_sparse(self, patterns: Sequence[str]) -> None:
        """Refuse if a sparse checkout leaves out one of these files, which would seem deleted."""
        private = git_folder(self.root)
        if not (private and (private / "info/sparse-checkout").exists()):
            return
        rows = os.fsdecode(git(self.root, "ls-files", "-tz")).split("\0")
        for name in (row[2:] for row in rows if row.startswith("S ")):
            if is_memory_path(name, patterns) and not (self.root / name).exists():
                folder = fixed_folder(next(p for p in patterns if is_memory_path(name, [p])))
                raise CannotRun(
                    f"This sparse checkout leaves out {code(name)}. "
                    f"Run `git sparse-checkout add {folder or name}`."
                )

    def entries_under(self, paths: Iterable[Path]) -> dict[str, TreeEntry]:
        """List these files whatever their names, and the Markdown files in these folders."""
        entries = {}
        for path in paths:
            found_here = list(map(Path, walk(str(path))))
            inside = (p for p in found_here if p.suffix == ".md" and not is_readme(p.name))
            for found in sorted(inside) if path.is_dir() else found_here:
                name = self.name_of(found)
                name = name if (self.root / name).exists() else str(found.absolute())
                entries[name] = disk_entry(name, found.lstat())
        return entries

    def load(self, entries: Tree, scan: Scan = no_scan) -> Memory:
        unscanned: list[tuple[str, list[Secret]]] = []

        def scan_later(text: str) -> list[Secret]:
            unscanned.append((text, []))
            return unscanned[-1][1]

        # The scanner loads while the files are parsed, so the first file must not wait for it.
        memory = load_memory(entries, lambda wanted: {p: self._read(p, scan_later) for p in wanted})
        for text, secrets in unscanned:
            secrets += scan(text)
        return memory

    def memory(self, scan: Scan = no_scan) -> Memory:
        """Read the work tree's memory."""
        return self.load(self.memory_entries(self.config.memory), scan).sharing(self.config.shared)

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

    def merge_base(self, tip: str) -> str:
        try:
            return git_line(self.root, "merge-base", tip, "HEAD")
        except GitFailed:
            raise CannotRun(
                "The base and HEAD share no commit here. If the clone is shallow, fetch all of it."
            ) from None
