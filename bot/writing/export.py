"""Write the public records to another folder."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.audit.records import in_text
from bot.contract.checker import check_memory
from bot.contract.config import Config
from bot.contract.findings import Finding
from bot.contract.memory import Memory
from bot.contract.memory_file import read_memory_text
from bot.contract.paths import CONFIG_PATH, DEFAULT_MEMORY, is_memory_path, matches
from bot.contract.records import Record
from bot.contract.rules.subjects import Facts
from bot.contract.text import code, listed
from bot.contract.values import LINKS, READERS
from bot.errors import Refusal
from bot.reading.load import refuse_damage
from bot.repository.checkout import Checkout
from bot.repository.files import replace_file
from bot.scanner import scan
from bot.views.public import PrivateNames, public_texts
from bot.views.snapshot import Snapshot


@dataclass(frozen=True)
class Exported:
    memory: Memory
    # Those whose words had to be cut, which their owner should read before publishing.
    reworded: list[str]


def export(
    checkout: Checkout, snapshots: Sequence[Snapshot], folder: Path, *, replace: bool
) -> Exported:
    """Export the last snapshot. The others tell which of the shared ids in it are public."""
    *shared, snapshot = snapshots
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
    target = Checkout(folder.resolve())
    if not (target.root / CONFIG_PATH).exists():
        texts |= _config_for(list(texts), checkout.config.memory)
    _refuse_target(checkout, target, texts, replace=replace)
    for path, text in texts.items():
        place = target.root / path
        place.parent.mkdir(parents=True, exist_ok=True)
        replace_file(place, text.encode())
    pairs = ((record, snapshot.memory.get(record.id)) for record in memory.records)
    return Exported(memory, [new.id for new, old in pairs if old and _words(old) != _words(new)])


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
    own: Checkout, target: Checkout, texts: dict[str, str], *, replace: bool
) -> None:
    for path, text in texts.items():
        place = target.root / path
        if place.resolve() != place:
            raise Refusal(f"{code(str(place))} is reached by a symbolic link.")
        if place.is_relative_to(own.root) and is_memory_path(own.name_of(place), own.config.memory):
            raise Refusal("That would write into this checkout's own memory. Name another folder.")
        if not replace and place.exists() and place.read_bytes() != text.encode():
            raise Refusal(f"{code(str(place))} exists, and differs. --replace overwrites it.")
    # One of them may hold a record that has since been made private.
    if strays := sorted(target.memory_entries(target.config.memory).keys() - texts.keys()):
        raise Refusal(
            "That folder has memory files that are no part of this export: "
            f"{listed([code(path) for path in strays])}. Remove them, or name another folder."
        )
