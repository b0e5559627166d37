"""Find and read the free-form files on disk."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from bot.contract.documents import is_index_or_template
from bot.contract.file_tags import is_generated
from bot.contract.limits import MAX_MEMORY_FILE_BYTES, MAX_MEMORY_FILES
from bot.contract.memory import Memory
from bot.contract.memory_file import TOO_LARGE
from bot.contract.text import Unreadable, decode, normalise
from bot.errors import CannotRun
from bot.freeform.entries import Entry
from bot.freeform.matching import Match, match_records
from bot.freeform.shapes import Shape, Source, read_source
from bot.repository.checkout import Checkout

_OTHER_FORMATS = {
    **dict.fromkeys((".jsonl", ".ndjson"), "JSON Lines"),
    **dict.fromkeys((".yaml", ".yml"), "YAML"),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "a spreadsheet"),
    **dict.fromkeys((".adoc", ".asciidoc"), "AsciiDoc"),
    **dict.fromkeys((".html", ".htm"), "HTML"),
    **dict.fromkeys((".db", ".sqlite"), "a database"),
    **{f".{name.lower()}": name for name in ("JSON", "CSV", "TSV", "TOML", "XML", "PDF", "Org")},
    ".docx": "a Word document",
    ".rst": "reStructuredText",
}


def refuse_other_formats(paths: Iterable[Path]) -> None:
    for path in filter(Path.is_file, paths):
        name = _OTHER_FORMATS.get(path.suffix.lower())
        if not name and re.fullmatch(r"(?:\s*+\{.*\}[ \t]*+(?:\n|\Z))++\s*", _text(path)):
            name = "JSON Lines"
        if name:
            raise CannotRun(f"{path} is {name}, and import reads only Markdown. Convert it first.")


def read_sources(
    checkout: Checkout, paths: Iterable[Path], shape: Shape | None = None
) -> list[Source]:
    files = {_name(checkout, file): file for path in paths for file in _markdown_files(path)}
    if len(files) > MAX_MEMORY_FILES:
        raise CannotRun(f"That is more than {MAX_MEMORY_FILES:,} files. Name a narrower folder.")
    texts = {name: _text(file) for name, file in files.items()}
    return [read_source(name, it, shape) for name, it in texts.items() if not is_generated(it)]


def skipped_files(checkout: Checkout, paths: Iterable[Path]) -> dict[str, str]:
    """Map each document in these folders that is not read to the reason."""
    files = (file for path in paths for file in sorted(path.rglob("*")) if file.is_file())
    return {_name(checkout, file): why for file in files if (why := _reason_to_skip(file))}


def _is_markdown(file: Path) -> bool:
    return file.suffix.lower() in (".md", ".markdown", ".mdx")


def _reason_to_skip(file: Path) -> str | None:
    if not _is_markdown(file):
        return _OTHER_FORMATS.get(file.suffix.lower())
    if file.is_symlink():
        return "a symbolic link"
    return "an index or a template" if is_index_or_template(file.stem) else None


def _markdown_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    files = (file for file in sorted(path.rglob("*")) if _is_markdown(file) and file.is_file())
    found = [file for file in files if not _reason_to_skip(file)]
    if not found:
        raise CannotRun(f"No Markdown file was found at {path}.")
    return found


def _name(checkout: Checkout, file: Path) -> str:
    return Path(os.path.relpath(file.resolve(), checkout.root)).as_posix()


def _text(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_MEMORY_FILE_BYTES:
            raise Unreadable(TOO_LARGE)
        return normalise(decode(file.read_bytes()))
    except Unreadable as error:
        raise CannotRun(f"{file} {error}.") from None


def imported_files(checkout: Checkout, memory: Memory) -> list[str]:
    """List the files that records name as their source, and that are still there."""
    names = dict.fromkeys(record.source_file for record in memory.records)
    present = []
    for name in filter(None, names):
        with suppress(OSError):
            present += [name] if (checkout.root / name).is_file() else []
    return present


def imported_beside(checkout: Checkout, memory: Memory, sources: Sequence[Source]) -> list[Source]:
    """Read the files that were imported earlier from the same folders as these sources.

    A new ADR may be imported alone, and supersede one of them.
    """
    given = {source.path for source in sources}
    folders = set(map(posixpath.dirname, given))
    names = (n for n in imported_files(checkout, memory) if posixpath.dirname(n) in folders)
    return read_sources(checkout, (checkout.root / name for name in names if name not in given))


def find_matches(
    checkout: Checkout, memory: Memory, sources: Sequence[Source]
) -> dict[Entry, Match]:
    return match_records(
        memory, sources, memory.source_files - set(imported_files(checkout, memory))
    )
