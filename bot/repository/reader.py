"""Read a repository's trees, config and memory, in the same way from a clone and from a forge."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from bot.contract.limits import MAX_CITED_FILE_BYTES, MAX_CONFIG_BYTES, size
from bot.contract.memory import Memory
from bot.contract.memory_file import MemoryFile, read_memory_file
from bot.contract.paths import CONFIG_PATH, MISNAMED, MISNAMED_CONFIG_PATH, PathIndex
from bot.contract.secrets import Scan, no_scan
from bot.contract.text import Unreadable
from bot.contract.tree import Tree, load_memory, memory_entries
from bot.drift.files import Files, Texts

# The config's library is slow to load, and the hook reads only code.
if TYPE_CHECKING:
    from bot.contract.config import Config

_KEPT_TREES = 12


class Reader(ABC):
    """A reader gives the files of any commit. None stands for no commit, which has no files."""

    def __init__(self, most_searched: int, id_of: Callable[[str], str] = str) -> None:
        read = partial(self.read, most_bytes=MAX_CITED_FILE_BYTES)
        self.texts = Texts(read, most_searched, id_of)
        kept = lru_cache(_KEPT_TREES)
        self.tree = kept(lambda commit: self._tree(commit) if commit else {})
        self.listing = kept(self._listing)
        self.paths = kept(lambda commit: PathIndex(self.tree(commit)))

    def _listing(self, commit: str | None, left_out: tuple[str, ...] = ()) -> Files:
        """List a commit's files for `texts` to read, without the memory files at these patterns."""
        tree = self.tree(commit)
        memory = memory_entries(tree, left_out) if left_out else {}
        return Files({path: it.blob for path, it in tree.items() if path not in memory})

    @abstractmethod
    def _tree(self, commit: str) -> Tree: ...

    @abstractmethod
    def _sizes(self, blobs: Collection[str]) -> Mapping[str, int]:
        """Give the sizes of those blobs that are at hand."""

    @abstractmethod
    def _contents(self, blobs: Collection[str]) -> Mapping[str, bytes]: ...

    def read(self, blobs: Collection[str], most_bytes: int) -> dict[str, bytes | None]:
        """Read these blobs in one go. A larger one is None, and one not at hand is left out."""
        sizes = self._sizes(blobs)
        wanted = [blob for blob, length in sizes.items() if length <= most_bytes]
        return {**dict.fromkeys(sizes), **(self._contents(wanted) if wanted else {})}

    def config_at(self, commit: str | None) -> "Config | str":
        """Return the config at this commit, or the reason that it cannot be read."""
        entry = self.tree(commit).get(CONFIG_PATH)
        if entry is None:
            return MISNAMED if MISNAMED_CONFIG_PATH in self.tree(commit) else _config(b"")
        return "is a symbolic link" if entry.is_symlink else self.config_in(entry.blob)

    def config_in(self, blob: str) -> "Config | str":
        data = self.read([blob], MAX_CONFIG_BYTES).get(blob)
        return f"is larger than {size(MAX_CONFIG_BYTES)}" if data is None else _config(data)

    def configs_at(self, commit: str | None, owners: "Config") -> "tuple[Config, Config]":
        """Give the repository's own config at a commit, and what applies of its owner's."""
        from bot.contract.config import Config, GuardConfig

        own = self.config_at(commit)
        if isinstance(own, str):
            # It may have said `revert`, so the owner's default must not switch the guard off.
            return Config(guard=GuardConfig(mode="revert")), owners
        is_inherited = "memory" in owners.model_fields_set and CONFIG_PATH not in self.tree(commit)
        # Any Markdown at the owner's patterns would otherwise count as private memory.
        if is_inherited and not self.memory_at(commit, owners.memory).records:
            given = owners.model_dump(mode="json", exclude_unset=True, exclude={"memory"})
            return own, Config.model_validate(given)
        return own, owners

    def memory_entries(self, commit: str | None, patterns: Sequence[str]) -> Tree:
        return memory_entries(self.tree(commit), patterns)

    def memory_at(
        self, commit: str | None, patterns: Sequence[str], scan: Scan = no_scan
    ) -> Memory:
        return self.memory(self.memory_entries(commit, patterns), scan)

    def memory(self, entries: Tree, scan: Scan = no_scan) -> Memory:
        return load_memory(entries, lambda wanted: self._memory_files(wanted, scan))

    def _memory_files(self, wanted: Tree, scan: Scan) -> dict[str, MemoryFile]:
        blobs = self._contents({entry.blob for entry in wanted.values()}) if wanted else {}
        return {path: read_memory_file(path, blobs[it.blob], scan) for path, it in wanted.items()}


def _config(data: bytes) -> "Config | str":
    from bot.contract.config import read_config

    try:
        return read_config(data)
    except Unreadable as error:
        return str(error)
