"""Read a repository through its forge's API, and cache what was read by its hash."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bot import scanner
from bot.cache import Cache
from bot.contract.config import Config
from bot.contract.limits import MAX_CONFIG_BYTES
from bot.contract.memory import Memory
from bot.contract.memory_file import MemoryFile
from bot.contract.pickups import Pickup
from bot.contract.secrets import Scan, no_scan
from bot.contract.tree import Tree
from bot.forge.protocol import Repo
from bot.repository.reader import Reader

# The readers of documents take time to load.
if TYPE_CHECKING:
    from bot.freeform.in_place import DocumentFile

# Each may cost a call.
_MOST_SEARCHED = 100


@dataclass
class FileCaches:
    """All jobs share these. They are in memory only, since they hold users' text."""

    # Trees are sized in entries, and memory files and documents in bytes of text.
    trees: Cache[Tree] = field(default_factory=lambda: Cache(150_000))
    files: Cache[MemoryFile] = field(default_factory=lambda: Cache(16 * 2**20))
    documents: Cache["DocumentFile"] = field(default_factory=lambda: Cache(32 * 2**20))
    # Who holds a handoff, by the version of its issue.
    holders: Cache[list[Pickup | None]] = field(default_factory=lambda: Cache(10_000))
    configs: Cache[Config | str] = field(default_factory=lambda: Cache(2_000))


class ForgeReader(Reader):
    def __init__(self, api: Repo, caches: FileCaches) -> None:
        super().__init__(_MOST_SEARCHED)
        self._api, self._caches = api, caches
        # The sizes of the blobs that some limit may refuse.
        self._large: dict[str, int] = {}

    def _tree(self, commit: str) -> Tree:
        key = (self._api.key.id, commit)
        if (tree := self._caches.trees.get(key)) is None:
            tree = self._api.tree(commit)
            self._caches.trees.put(key, tree, len(tree) + 10)
        self._large |= {it.blob: it.size for it in tree.values() if it.size > MAX_CONFIG_BYTES}
        return tree

    def _sizes(self, blobs: Collection[str]) -> Mapping[str, int]:
        return {blob: self._large.get(blob, 0) for blob in blobs}

    def _contents(self, blobs: Collection[str]) -> Mapping[str, bytes]:
        return self._api.blobs(blobs)

    def config_in(self, blob: str) -> Config | str:
        key, configs = (self._api.key.id, blob), self._caches.configs
        return configs.get(key) or configs.put(key, super().config_in(blob))

    def memory(self, entries: Tree, scan: Scan = scanner.scan) -> Memory:
        return super().memory(entries, scan)

    def _memory_files(self, wanted: Tree, scan: Scan) -> dict[str, MemoryFile]:
        cache = self._caches.files
        keys = {path: (self._api.key.id, path, entry.blob) for path, entry in wanted.items()}
        files = {path: file for path, key in keys.items() if (file := cache.get(key))}
        read = super()._memory_files({p: it for p, it in wanted.items() if p not in files}, scan)
        for path, file in read.items() if scan is not no_scan else ():
            cache.put(keys[path], file, wanted[path].size + 500)
        return files | read
