"""Write the public records alone, as files that say nothing of the private ones."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from bot.contract.evidence import seen_by
from bot.contract.fingerprints import Fingerprint
from bot.contract.ids import id_key
from bot.contract.memory import Memory
from bot.contract.memory_file import read_memory_text
from bot.contract.pins import Pin, read_pins
from bot.contract.records import Record
from bot.contract.values import IN_HEADING, LINKS
from bot.views.query import find
from bot.views.record_text import Draft
from bot.views.snapshot import Snapshot

OMITTED = "[…]"
_WORD = re.compile(r"[A-Za-z0-9]+(?:[._-]+[A-Za-z0-9]+)*")
_PART = re.compile(r"[A-Za-z0-9]+")
_LINK = re.compile(r"\[([^\[\]\n]*)\]\([^()\n]*\)|https?://[^\s<>()]+")
_BETWEEN_SOURCES = re.compile(r"[,;] (?![^()]*\))")
_NAME_START = re.compile(r"(?<![\w.-])(?=.)")
_NAME_END = re.compile(r"(?![\w-])(?:[#:@][\w-]+)?")
_LONGEST_ID = 100


class PrivateNames:
    """This removes the names that give a private record away: its id, and its file's name."""

    def __init__(self, own: Memory, others: Sequence[Snapshot] = ()) -> None:
        self._shared, self._others = own.shared, others
        files = [file for memory in (own, *(s.memory for s in others)) for file in memory.files]
        private = [r for f in files for r in (*f.records, *f.commented_out) if not r.is_public]
        # Another checkout numbers its records by itself, so here that id means our record.
        self._keys = {r.key for r in private} - {r.key for r in own.records if r.is_public}
        shown = {file.path for file in files if any(r.is_public for r in file.records)}
        paths = {file.path for file in files if file.records or file.legacy_entries}
        paths = (paths | {r.source_file for r in private if r.source_file}) - shown
        names = paths | (set(map(_base_name, paths)) - set(map(_base_name, shown)))
        self._files = set(filter(None, names))
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for name in self._files:
            self._lengths[name[0]].add(len(name))
        self._word = cache(self._without_ids)

    def prose(self, text: str) -> str:
        if self._plain(text) == text:
            return text
        return self._plain(_LINK.sub(self._link, text))

    def items(self, text: str) -> str:
        """Remove private names from a list, dropping any item left with nothing to look up."""
        if self._plain(text) == text:
            return text
        pairs = ((item, self.prose(item)) for item in _BETWEEN_SOURCES.split(text))
        return ", ".join(now for was, now in pairs if now == was or _has_a_firm_pin(now))

    def _link(self, link: re.Match[str]) -> str:
        # The label of a link to a private record is apt to be its title.
        return link[0] if self._plain(link[0]) == link[0] else OMITTED

    def _plain(self, text: str) -> str:
        return "".join(map(self._part, self._shared.split(text)))

    def _part(self, part: str | Pin) -> str:
        if isinstance(part, str):
            return _WORD.sub(lambda word: self._word(word[0]), self._without_files(part))
        # A shared record that cannot be read here is not known to be public.
        found = find(self._others, part.name)
        return part.name if found and found.record.is_public else OMITTED

    def _without_files(self, text: str) -> str:
        """Remove private files' names. There may be one for each record, too many for a regex."""
        kept: list[str] = []
        copied_to = 0
        for start in (match.start() for match in _NAME_START.finditer(text)):
            lengths = self._lengths.get(text[start], ()) if start >= copied_to else ()
            names = (text[start : start + length] for length in sorted(lengths, reverse=True))
            ends = (_NAME_END.match(text, start + len(n)) for n in names if n in self._files)
            if lengths and (end := next(filter(None, ends), None)):
                kept += text[copied_to:start], OMITTED
                copied_to = end.end()
        return "".join([*kept, text[copied_to:]])

    def _without_ids(self, word: str) -> str:
        """Remove private ids, also inside a longer word such as `pre-D-7` or an anchor."""
        parts = list(_PART.finditer(word))
        kept: list[str] = []
        copied_to = 0
        for index, first in enumerate(parts):
            ends = (last.end() for last in reversed(parts[index : index + _LONGEST_ID // 2]))
            for end in ends if first.start() >= copied_to else ():
                name = word[first.start() : end]
                if len(name) <= _LONGEST_ID and id_key(name) in self._keys:
                    kept += word[copied_to : first.start()], OMITTED
                    copied_to = end
                    break
        return "".join([*kept, word[copied_to:]])


def _base_name(path: str) -> str:
    return path.rpartition("/")[2]


def _has_a_firm_pin(text: str) -> bool:
    return any(pin.kind != "path" for pin in read_pins(text))


def public_texts(memory: Memory, hidden: PrivateNames) -> dict[str, str]:
    """Write each file's public records. Titles, comments and free-form text are left out."""
    texts: dict[str, str] = {}
    for file in memory.files:
        if drafts := [_draft(memory, r, hidden) for r in file.records if r.is_public]:
            path = hidden.prose(file.path).replace(OMITTED, "records")
            earlier = [texts[path]] if path in texts else []
            texts[path] = "\n".join([*earlier, *(draft.text for draft in drafts)])
    return texts


def public_snapshots(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """Reread the snapshots from their public texts, so that even line numbers show no gap."""
    return [
        replace(each, memory=_public_memory(each.memory, snapshots), is_public_view=True)
        for each in snapshots
    ]


def _public_memory(memory: Memory, others: Sequence[Snapshot]) -> Memory:
    texts = public_texts(memory, PrivateNames(memory, others))
    files = (read_memory_text(path, text) for path, text in texts.items())
    return Memory(files).sharing(memory.shared.names)


def _draft(memory: Memory, record: Record, hidden: PrivateNames) -> Draft:
    values = {}
    for line in (*record.field_lines.values(), *record.unknown_fields):
        if line.name in ("sources", "scope", "source_file", "promoted_to"):
            values[line.name] = hidden.items(line.text)
        elif line.name not in (*IN_HEADING, "statement") and hidden.prose(line.name) == line.name:
            values[line.name] = hidden.prose(line.text)
    if record.fingerprint:
        kept, seen = read_pins(values["sources"]), seen_by(record).items()
        values["fingerprint"] = str(Fingerprint.of({p: it for p, it in seen if p in kept}) or "")
    for name in LINKS:
        linked = memory.named(getattr(record, name))
        linked += memory.successors(record) if name == "superseded_by" else []
        values[name] = ", ".join(dict.fromkeys(other.id for other in linked if other.is_public))
    day = str(record.recorded_at or record.written_date)
    # The status is written out, since the record that caused it may be one that is left behind.
    status = memory.status(record)
    return Draft(day, record.kind, record.id, status, values, hidden.prose(record.statement))
