"""Which entry supersedes which, where the source says so plainly."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from bot.contract.ids import id_key
from bot.migration.details import HEDGE
from bot.migration.entries import Entry
from bot.migration.titles import read_title

_LINK = re.compile(r"\[([^\[\]]*)\]\(<?([^()#\s>]*)[^()]*\)")
_ASIDE = re.compile(r"\([^()]*\)")
_BETWEEN = re.compile(r"[,;&]|\sand\s")


class Directory:
    """Finds entries by the names that other entries give them."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._named: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            self._named["", entry.path].append(entry)
            for name in set(_names(entry)):
                self._named[entry.path, name].append(entry)
                self._named[f"{posixpath.dirname(entry.path)}/", name].append(entry)

    def find(self, text: str, citer: Entry) -> list[Entry] | None:
        """None unless every part of the text names exactly one other entry."""
        if whole := self._one(text, citer):
            return [whole]
        rest = _LINK.sub("", text)
        if HEDGE.search(rest):
            return None
        pieces = (piece.strip(" .*_`()") for piece in _BETWEEN.split(_ASIDE.sub("", rest)))
        found = [self._linked(label, target, citer) for label, target in _LINK.findall(text)]
        found += (self._one(piece, citer) for piece in pieces if piece)
        return [entry for entry in found if entry] if found and all(found) else None

    def _linked(self, label: str, target: str, citer: Entry) -> Entry | None:
        if not target:
            return self._one(label, citer)
        path = posixpath.normpath(posixpath.join(posixpath.dirname(citer.path), unquote(target)))
        found = self._named.get(("", path), [])
        return found[0] if len(found) == 1 and found[0] is not citer else None

    def _one(self, text: str, citer: Entry) -> Entry | None:
        title = read_title(text.strip(" .*_`\"'“”"))
        name = _name(title.id, title.date, title.text)
        if text.strip(" #").isdecimal() and citer.title.id.startswith("ADR-"):
            name = id_key(f"ADR-{text.strip(' #')[:6]}")
        for place in (citer.path, f"{posixpath.dirname(citer.path)}/"):
            if found := self._named.get((place, name)):
                return found[0] if len(found) == 1 and found[0] is not citer else None
        return None


def _name(own_id: str, day: str, title: str) -> str:
    return " ".join([id_key(own_id), day, title.strip(" .\"'“”").casefold()]).strip()


def _names(entry: Entry) -> Iterator[str]:
    title = entry.title
    names = (id_key(title.id), title.date, _name("", title.date, title.text))
    return filter(None, (*names, _name("", "", title.text), _name(title.id, "", title.text)))
