"""Plan an import: which entries become records, under which ids, and in which file."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.contract.findings import Finding
from bot.contract.ids import ID, id_key
from bot.contract.secrets import Redactor
from bot.contract.text import code
from bot.drift.files import Files
from bot.errors import Refusal
from bot.freeform.mentions import paths_named
from bot.freeform.shapes import Source
from bot.freeform.statuses import StatusReader
from bot.importing.drafting import draft_of
from bot.importing.items import Item, Options, hold_back_unclear, link_items, new_item
from bot.importing.origins import find_origins
from bot.importing.sources import find_matches, imported_beside
from bot.repository.checkout import Checkout
from bot.repository.clone import WORK_TREE
from bot.repository.files import walk
from bot.scanner import scan
from bot.writing.memory_edit import MemoryEdit
from bot.writing.naming import file_named, gets_own_file, new_file, own_file
from bot.writing.status_updates import mark_superseded, refuse_future, refuse_non_text

_MOST_PATHS = 10


@dataclass(frozen=True)
class Plan:
    sources: list[Source]
    items: list[Item]
    # For echoing a title, which may share a secret with an entry that is left alone.
    redactor: Redactor
    options: Options


def plan_import(edit: MemoryEdit, sources: list[Source], options: Options) -> Plan:
    """Plan an import, and gather its records in `edit`, which the caller then finishes."""
    refuse_future(edit, options.day)
    refuse_non_text(options.author or "", options.scope)
    items = _items(edit, sources, options)
    redactor = _refuse_secrets(sources, items)
    hold_back_unclear(items, options, redactor)
    new = sorted((item for item in _oldest_first(items) if item.is_new), key=lambda i: str(i.day))
    _give_ids(edit, items, new)
    files = _files_of(edit.checkout)
    untouchable = {source.path for source in sources if source.entries}
    for item, path in _targets(edit.checkout, sources, new, options.file).items():
        if path in untouchable:
            raise Refusal(
                f"{code(path)} is being imported, and stays as it is. Give another --file."
            )
        lines = item.entry.statement.split("\n")
        item.named_paths = paths_named(lines, item.entry.path, files)[:_MOST_PATHS]
        edit.append(path, draft_of(item, options, path, edit.fingerprint_of))
    for old, successor in _new_links(edit, items):
        if successor.match and successor.match.record.path not in untouchable:
            edit.extend(successor.match.record, "supersedes", old.id)
            successor.gained.append(old.id)
        record = old.match and old.match.record
        if record and record.written_status != "withdrawn" and record.path not in untouchable:
            mark_superseded(edit, record, successor.id)
    return Plan(sources, items, redactor, options)


def _new_links(edit: MemoryEdit, items: list[Item]) -> Iterator[tuple[Item, Item]]:
    """Yield each old item and its successor, where no record holds that link yet."""
    pairs = [(old, item) for item in items for old in item.predecessors]
    pairs += [(item, new) for item in items for new in item.successors]
    for old, new in dict.fromkeys(pairs):
        if old.id and new.id:
            held = new.match.record.supersedes if new.match else ()
            # People have had their say on a record that is superseded already.
            is_settled = old.match and new.match and edit.memory.successors(old.match.record)
            if id_key(old.id) not in map(id_key, held) and not is_settled:
                yield old, new


def _files_of(checkout: Checkout) -> Files:
    if checkout.is_git:
        return checkout.reader(may_fetch=False).listing(WORK_TREE)
    return Files({checkout.name_of(Path(path)): path for path in walk(str(checkout.root))})


def _items(edit: MemoryEdit, sources: list[Source], options: Options) -> list[Item]:
    neighbours = imported_beside(edit.checkout, edit.memory, sources)
    matches = find_matches(edit.checkout, edit.memory, [*sources, *neighbours])
    origins = find_origins(edit.checkout, sources) if options.from_git else {}
    reader = StatusReader(options.status_words)
    entries = [entry for source in sources for entry in source.entries]
    earlier = [entry for source in neighbours for entry in source.entries if entry in matches]
    items = [
        new_item(entry, matches.get(entry), origins.get(entry), options, reader)
        for entry in (*entries, *earlier)
    ]
    link_items(items, options)
    return items[: len(entries)]


def _refuse_secrets(sources: list[Source], items: list[Item]) -> Redactor:
    found = {it.path: scan(it.document.text) for it in sources if it.entries}
    copied = {(it.entry.path, n) for it in items if not it.match for n in it.entry.numbers}
    findings = [
        Finding(
            f"This looks like a credential ({secret.kind}). Revoke it, then remove it.",
            path,
            secret.line,
            rule="secret",
            level="error",
        )
        for path, secrets in found.items()
        for secret in secrets
        if (path, secret.line) in copied
    ]
    if findings:
        raise Refusal("A secret is never copied into a record.", findings)
    return Redactor(secret for secrets in found.values() for secret in secrets)


def _oldest_first(items: list[Item]) -> list[Item]:
    """Reverse a log that grows at the top, so that one day's entries keep their real order."""
    days = [item.day for item in items if item.day]
    return items[::-1] if days and days[0] > days[-1] else items


def _give_ids(edit: MemoryEdit, items: list[Item], new: list[Item]) -> None:
    """Give each new item its entry's own id if that is free, and else the next free one."""
    edit.ids.reserve(own for item in items if ID.fullmatch(own := item.entry.title.id))
    for item in new:
        if ID.fullmatch(own := item.entry.title.id) and not edit.ids.is_used(own):
            item.id = edit.ids.take(own)
    for item in new:
        item.id = item.id or edit.ids.take_next(item.kind)


def _targets(
    checkout: Checkout, sources: list[Source], new: list[Item], given: str | None
) -> dict[Item, str]:
    """Choose the memory file for each new record."""
    has_own_files = gets_own_file(checkout, given)
    if given and not has_own_files:
        return dict.fromkeys(new, file_named(checkout, given))
    names = _topic_names(sources)

    def target(item: Item) -> str:
        name = names[item.entry.path]
        if not has_own_files:
            return new_file(checkout, f"imported/{name}.md", f"{name}-imported.md")
        if not given:
            # The config's patterns may allow no folders.
            with suppress(Refusal):
                return own_file(checkout, item.id, item.entry.title.text, f"imported/{name}")
        return own_file(checkout, item.id, item.entry.title.text, given)

    return {item: target(item) for item in new}


def _topic_names(sources: list[Source]) -> dict[str, str]:
    """Name each source's topic. A folder of one-entry files is one topic."""
    sizes = Counter(posixpath.dirname(source.path) for source in sources if source.is_one_entry)
    names = {}
    for source in sources:
        folder, stem = posixpath.dirname(source.path), source.document.stem
        if source.is_one_entry and (sizes[folder] > 1 or any(e.title.id for e in source.entries)):
            stem = posixpath.basename(folder) or (stem if sizes[folder] == 1 else "")
        is_usable = stem.strip(".").lower() not in ("", "readme")
        names[source.path] = stem.strip(".") if is_usable else "notes"
    return names
