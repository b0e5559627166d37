"""Write the public records to another folder, and if so asked, the code that may go with them."""

import json
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.audit.records import in_text
from bot.contract.checker import check_memory
from bot.contract.config import Config, with_public
from bot.contract.findings import Finding
from bot.contract.memory import Memory
from bot.contract.memory_file import read_memory_text
from bot.contract.paths import CONFIG_PATH, DEFAULT_MEMORY, is_memory_path, matches
from bot.contract.records import Record
from bot.contract.rules.subjects import Facts
from bot.contract.text import Unreadable, code, decode, listed
from bot.contract.values import LINKS, READERS
from bot.errors import CannotRun, Refusal
from bot.reading.load import refuse_damage
from bot.repository.checkout import Checkout
from bot.repository.files import replace_file
from bot.scanner import scan
from bot.views.public import PrivateNames, public_texts
from bot.views.snapshot import Snapshot
from bot.writing.private_files import PrivateFiles, content_of, tracked_code


@dataclass(frozen=True)
class Exported:
    memory: Memory
    # Those whose words had to be cut, which their owner should read before publishing.
    reworded: list[str]
    # The tracked files outside the memory: those copied, and why each other must stay behind.
    copied: list[str]
    left_out: dict[str, str]


def export(
    checkout: Checkout,
    snapshots: Sequence[Snapshot],
    folder: Path,
    *,
    replace: bool,
    with_code: bool,
) -> Exported:
    """Export the last snapshot. The others tell which of the shared ids in it are public."""
    *shared, snapshot = snapshots
    if with_code and not checkout.is_git:
        raise CannotRun("--with-code copies the files that git tracks, and this is no checkout.")
    refuse_damage([snapshot])
    texts = public_texts(snapshot.memory, PrivateNames(snapshot.memory, shared))
    memory = Memory(read_memory_text(path, text, scan) for path, text in texts.items())
    report = check_memory(memory, Config(), Facts(snapshot.today, is_public=True))
    if errors := report.at("error"):
        findings = [_at_source(snapshot.memory, memory, finding) for finding in errors]
        raise Refusal("The export would fail `onrecord check --public`.", findings)
    if quoting := [code(it.id) for it in memory.records if _quotes_private(it)]:
        raise Refusal(
            f"The statement of {listed(quoting)} quotes a record that is not marked public. "
            "Remove the quotation, or mark the record that holds it private."
        )
    tracked = tracked_code(checkout) if checkout.is_git else []
    reasons = map(PrivateFiles(checkout, snapshots).reason, tracked) if tracked else ()
    left_out = {name: why for name, why in zip(tracked, reasons, strict=True) if why}
    copied = [name for name in tracked if name not in left_out] if with_code else []
    target = Checkout(folder.resolve())
    if CONFIG_PATH in copied:
        with suppress(Unreadable):
            own_config = decode((checkout.root / CONFIG_PATH).read_bytes())
            texts[CONFIG_PATH] = with_public(own_config, True)
            copied.remove(CONFIG_PATH)
    elif not (target.root / CONFIG_PATH).exists():
        texts |= _config_for(list(texts), checkout.config.memory)
    _refuse_target(checkout, target, texts, copied, replace=replace)
    stale = [code(it) for it in left_out if it != CONFIG_PATH and (target.root / it).is_file()]
    if with_code and stale:
        raise Refusal(
            f"That folder has {listed(stale)}, which this export leaves out. Remove them."
        )
    _write(checkout.root, target.root, texts, copied)
    pairs = ((record, snapshot.memory.get(record.id)) for record in memory.records)
    reworded = [new.id for new, old in pairs if old and _words(old) != _words(new)]
    return Exported(memory, reworded, copied, left_out)


def _write(source: Path, target: Path, texts: dict[str, str], copied: list[str]) -> None:
    for path in (*texts, *copied):
        place = target / path
        place.parent.mkdir(parents=True, exist_ok=True)
        if path in texts:
            replace_file(place, texts[path].encode())
        else:
            place.unlink(missing_ok=True)
            shutil.copy(source / path, place, follow_symlinks=False)


def _quotes_private(record: Record) -> bool:
    """Tell whether the new repository's audit would find a private record in a statement."""
    return any(in_text(record.statement, fences_count=False))


def _words(record: Record) -> list[str]:
    return [record.text_of(name) for name in ("statement", *READERS) if name not in LINKS]


def _at_source(source: Memory, exported: Memory, finding: Finding) -> Finding:
    """Point a finding at the original record, since the exported file is never written."""
    for record in exported.records:
        is_in = (
            record.path == finding.path and record.line <= (finding.line or 0) <= record.last_line
        )
        if is_in and (original := source.get(record.id)):
            finding.path, finding.line = original.path, original.line
            break
    return finding


def _config_for(paths: list[str], own: Sequence[str]) -> dict[str, str]:
    """Write a config if `check` would not find the exported files without one.

    The checkout's own config is not copied, since it may name private files.
    """
    if all(is_memory_path(path, [DEFAULT_MEMORY]) for path in paths):
        return {}
    # A wider pattern would make memory files of the documents beside them.
    patterns = (next((it for it in own if matches(path, it)), path) for path in paths)
    return {CONFIG_PATH: f"memory: {json.dumps(sorted(set(patterns)))}\n"}


def _refuse_target(
    own: Checkout, target: Checkout, texts: dict[str, str], copied: list[str], *, replace: bool
) -> None:
    if target.root == own.root:
        raise Refusal("That would write into this checkout's own memory. Name another folder.")
    for path in (*texts, *copied):
        place = target.root / path
        if place.parent.resolve() != place.parent or (path in texts and place.is_symlink()):
            raise Refusal(f"{code(str(place))} is reached by a symbolic link.")
        if place.is_relative_to(own.root) and is_memory_path(own.name_of(place), own.config.memory):
            raise Refusal("That would write into this checkout's own memory. Name another folder.")
        if not replace and os.path.lexists(place):
            new = texts[path].encode() if path in texts else content_of(own.root / path)
            if content_of(place) != new:
                raise Refusal(f"{code(str(place))} exists, and differs. --replace overwrites it.")
    # One of them may hold a record that has since been made private.
    if strays := sorted(target.memory_entries(target.config.memory).keys() - texts.keys()):
        raise Refusal(
            "That folder has memory files that are no part of this export: "
            f"{listed([code(path) for path in strays])}. Remove them, or name another folder."
        )
