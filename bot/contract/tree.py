"""Pick the memory files from a tree, whether it is on disk, in git or on a forge."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from bot.contract.limits import MAX_MEMORY_BYTES, MAX_MEMORY_FILE_BYTES, MAX_MEMORY_FILES, size
from bot.contract.memory import Memory
from bot.contract.memory_file import SYMLINK, TOO_LARGE, MemoryFile
from bot.contract.paths import CONFIG_PATH, fixed_folder, hides_memory, is_memory_path
from bot.contract.text import content_hash


@dataclass(frozen=True, slots=True)
class TreeEntry:
    # The name by which a reader gives its content.
    blob: str
    size: int
    is_symlink: bool = False


Tree = Mapping[str, TreeEntry]
# Reads all of these files, by their paths.
ReadFiles = Callable[[Tree], Mapping[str, MemoryFile]]


def memory_entries(tree: Tree, patterns: Sequence[str]) -> dict[str, TreeEntry]:
    folders = tuple(map(fixed_folder, patterns))
    return {
        path: tree[path]
        for path in sorted(
            path
            for path, entry in tree.items()
            if (path.startswith(folders) and is_memory_path(path, patterns))
            or (entry.is_symlink and hides_memory(path, patterns))
        )
    }


def memory_version(entries: Tree) -> str:
    return content_hash(*(f"{path} {entry.blob}" for path, entry in entries.items()))


def load_memory(entries: Tree, read: ReadFiles) -> Memory:
    """Read these files as a memory. What is past a size limit is refused without being read."""
    refused = {
        path: SYMLINK if entry.is_symlink else TOO_LARGE
        for path, entry in entries.items()
        if entry.is_symlink or entry.size > MAX_MEMORY_FILE_BYTES
    }
    wanted = {path: entry for path, entry in entries.items() if path not in refused}
    if len(wanted) > MAX_MEMORY_FILES or sum(e.size for e in wanted.values()) > MAX_MEMORY_BYTES:
        problem = (
            f"was not read: the memory has more than {MAX_MEMORY_FILES:,} files or "
            f"{size(MAX_MEMORY_BYTES)} in all. Narrow `memory` in the config"
        )
        version = memory_version(entries)
        return Memory(MemoryFile(path, version, problem) for path in entries)
    files = read(wanted)
    return Memory(
        MemoryFile(path, entry.blob, refused[path]) if path in refused else files[path]
        for path, entry in entries.items()
    )


def uses_contract(tree: Tree, patterns: Sequence[str]) -> bool:
    """Tell whether the files show use of the contract. So does an issue in the handoff form."""
    return CONFIG_PATH in tree or bool(memory_entries(tree, patterns))
