"""Find the imported entries that a change edits, so that their records no longer agree."""

from collections.abc import Iterator

from bot.contract.memory import Memory
from bot.contract.rules.subjects import EditedEntry
from bot.contract.text import normalise
from bot.freeform.comparison import words
from bot.freeform.entries import Entry
from bot.freeform.matching import match_records
from bot.freeform.shapes import read_source


def edited_entries(memory: Memory, path: str, before: bytes, after: bytes) -> Iterator[EditedEntry]:
    """Yield the entries that this change edits and that now differ from their active records.

    An entry that differed before, and is left alone, is not reported again.
    """
    old, new = (read_source(path, normalise(it.decode(errors="replace"))) for it in (before, after))
    untouched = set(map(_text, old.entries))
    for entry, match in match_records(memory, [new]).items():
        active = [record for record in match.records if memory.is_active(record)]
        if match.differs and active and _text(entry) not in untouched:
            yield EditedEntry(path, entry.line, active[0].id)


def _text(entry: Entry) -> str:
    return " ".join(filter(None, (words(entry.document.visible[n]) for n in entry.numbers)))
