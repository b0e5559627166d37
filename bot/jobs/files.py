"""Read a repository's trees, config and memory files through the forge, and cache them by hash."""

from collections.abc import Collection
from dataclasses import dataclass, field

from bot import scanner
from bot.cache import Cache
from bot.contract.config import Config, read_config
from bot.contract.limits import MAX_CITED_FILE_BYTES, MAX_CONFIG_BYTES, size
from bot.contract.memory import Memory
from bot.contract.memory_file import MemoryFile, read_memory_file
from bot.contract.paths import CONFIG_PATH, MISNAMED, MISNAMED_CONFIG_PATH
from bot.contract.pickups import Pickup
from bot.contract.secrets import Scan, no_scan
from bot.contract.text import Unreadable
from bot.contract.tree import Tree, TreeEntry, load_memory
from bot.drift.files import Files, Texts
from bot.forge.protocol import Repo

# Each may cost a call.
_MOST_SEARCHED = 100


@dataclass
class FileCaches:
    """All jobs share these. They are in memory only, since they hold users' text."""

    # Trees are sized in entries, and memory files in bytes of text.
    trees: Cache[Tree] = field(default_factory=lambda: Cache(150_000))
    files: Cache[MemoryFile] = field(default_factory=lambda: Cache(16 * 2**20))
    # Who holds a handoff, by the version of its issue.
    holders: Cache[list[Pickup | None]] = field(default_factory=lambda: Cache(10_000))
    configs: Cache[Config | str] = field(default_factory=lambda: Cache(2_000))


class RepoFiles:
    def __init__(self, api: Repo, caches: FileCaches) -> None:
        self._api = api
        self._caches = caches
        # A tree may be too large for the shared cache, and one job must still fetch it once.
        self._trees: dict[str, Tree] = {}
        self._listings: dict[str | None, Files] = {}
        self._too_large: set[str] = set()
        self.texts = Texts(self._read_cited, _MOST_SEARCHED)

    def tree(self, commit: str | None) -> Tree:
        if commit is None:
            return {}
        if commit not in self._trees:
            key = (self._api.key.id, commit)
            tree = self._caches.trees.get(key)
            if tree is None:
                tree = self._api.tree(commit)
                self._caches.trees.put(key, tree, len(tree) + 10)
            self._trees[commit] = tree
        return self._trees[commit]

    def listing(self, commit: str | None) -> Files:
        """List a commit's files for comparing, so that `texts` can read them."""
        if commit not in self._listings:
            tree = self.tree(commit)
            self._too_large |= {e.blob for e in tree.values() if e.size > MAX_CITED_FILE_BYTES}
            self._listings[commit] = Files.of({path: entry.blob for path, entry in tree.items()})
        return self._listings[commit]

    def _read_cited(self, blobs: Collection[str]) -> dict[str, bytes | None]:
        wanted = set(blobs) - self._too_large
        return {**dict.fromkeys(blobs), **(self._api.blobs(wanted) if wanted else {})}

    def config_at(self, commit: str | None) -> Config | str:
        """Return the config at this commit, or the reason that it cannot be read."""
        entry = self.tree(commit).get(CONFIG_PATH)
        if entry is None:
            return MISNAMED if MISNAMED_CONFIG_PATH in self.tree(commit) else Config()
        key, configs = (self._api.key.id, entry.blob), self._caches.configs
        return configs.get(key) or configs.put(key, self._read_config(entry))

    def memory(self, entries: Tree, scan: Scan = scanner.scan) -> Memory:
        return load_memory(entries, lambda wanted: self._read_files(wanted, scan))

    def _read_config(self, entry: TreeEntry) -> Config | str:
        if entry.is_symlink:
            return "is a symbolic link"
        if entry.size > MAX_CONFIG_BYTES:
            return f"is larger than {size(MAX_CONFIG_BYTES)}"
        try:
            return read_config(self._api.blobs([entry.blob])[entry.blob])
        except Unreadable as error:
            return str(error)

    def _read_files(self, wanted: Tree, scan: Scan) -> dict[str, MemoryFile]:
        cache = self._caches.files
        keys = {path: (self._api.key.id, path, entry.blob) for path, entry in wanted.items()}
        files = {path: file for path, key in keys.items() if (file := cache.get(key))}
        absent = {path: entry.blob for path, entry in wanted.items() if path not in files}
        blobs = self._api.blobs(set(absent.values())) if absent else {}
        for path, blob in absent.items():
            files[path] = read_memory_file(path, blobs[blob], scan)
            if scan is not no_scan:
                cache.put(keys[path], files[path], len(blobs[blob]) + 500)
        return files
