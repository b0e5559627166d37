"""Find where a history keeps its memory, and which records its default branch has made public."""

from collections.abc import Collection, Iterator

from bot.audit.section_cache import SectionSplitter
from bot.contract.limits import MAX_CONFIG_BYTES, MAX_MEMORY_FILE_BYTES
from bot.contract.memory_file import read_memory_file
from bot.contract.paths import is_memory_path
from bot.contract.records import Record
from bot.contract.text import Unreadable
from bot.git.objects import GitFolder


def named_in(git: GitFolder, configs: Collection[str]) -> set[str]:
    """Collect the `memory` patterns in these config blobs, whatever else is wrong with them."""
    # Most audits of a clone need neither library, and both are slow to load.
    from pydantic import ValidationError

    from bot.contract.config import Config
    from bot.contract.yaml_text import read_yaml

    patterns: set[str] = set()
    for _, data in git.contents(_no_larger(git, configs, MAX_CONFIG_BYTES)):
        try:
            given = read_yaml(data)
            if isinstance(given, dict):
                patterns.update(Config.model_validate({"memory": given.get("memory")}).memory)
        except (Unreadable, ValidationError):
            continue  # It never made any file a memory file.
    return patterns


def records_at(
    git: GitFolder, commit: str, patterns: list[str], keys: Collection[str]
) -> Iterator[Record]:
    """Read the records with these keys that may be public at a commit, and parse no others."""
    blobs = {blob for path, blob in git.files(commit) if is_memory_path(path, patterns)}
    for _, data in git.contents(_no_larger(git, blobs, MAX_MEMORY_FILE_BYTES)):
        if b"public" in data.lower():
            for section, _, start, end in SectionSplitter().split(data).spans:
                text = data[start:end]
                if b"public" in text.lower() and (
                    section.record_key in keys or not section.record_key
                ):
                    yield from read_memory_file("", text).records


def _no_larger(git: GitFolder, blobs: Collection[str], most: int) -> list[str]:
    return [name for name, kind, size in git.inventory(blobs) if kind == "blob" and size <= most]
