"""Find the entry that another entry names, by its id, file, title or date."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from bot.contract.ids import ID, id_key, id_order, series
from bot.freeform.entries import Entry
from bot.freeform.titles import read_title
from bot.freeform.vocabulary import is_hedged

_LINK = re.compile(r"\[([^\[\]]*)\]\(<?([^()#\s>]*)[^()]*\)")
_ASIDE = re.compile(r"\([^()]*\)")
_BETWEEN = re.compile(r"[,;&]|\s(?:and|und|et|y|e)\s")
_PREFIXED_NUMBER = re.compile(r"[A-Za-z_-]+\d+")
_MARKUP = " .*_`\"'“”()[]"


class EntryIndex:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._named: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            self._named["", entry.path].append(entry)
            for name in set(_names(entry)):
                self._named[entry.path, name].append(entry)
                self._named[f"{posixpath.dirname(entry.path)}/", name].append(entry)

    def find(self, text: str, citer: Entry) -> list[Entry]:
        """Find the entries that a text names, or none unless each part names exactly one."""
        if whole := self._one(text, citer):
            return [whole]
        rest = _LINK.sub("", text)
        if is_hedged(rest):
            return []
        pieces = (piece.strip(_MARKUP) for piece in _BETWEEN.split(_ASIDE.sub("", rest)))
        found = [self._linked(label, target, citer) for label, target in _LINK.findall(text)]
        found += (self._one(piece, citer) for piece in pieces if piece)
        return list(filter(None, found)) if all(found) else []

    def _linked(self, label: str, target: str, citer: Entry) -> Entry | None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(citer.path), unquote(target)))
        if not target or path == citer.path:
            return self._one(label, citer)
        return _only_other(self._named.get(("", path), []), citer)

    def _one(self, text: str, citer: Entry) -> Entry | None:
        text = text.strip(" .*_`\"'“”")
        title = read_title(text)
        names = [_name(title.id, title.date, title.text), text.removesuffix(".md").casefold()]
        names += [id_key(text)] if ID.fullmatch(text) else []
        if text.strip(" #").isdecimal() and (own := series(citer.title.id) or "").endswith("dr"):
            names = [id_key(f"{own}{text.strip(' #')[:6]}")]
        for place in (citer.path, f"{posixpath.dirname(citer.path)}/"):
            for name in names:
                if found := self._named.get((place, name)):
                    return _only_other(found, citer)
        return None


def _only_other(found: list[Entry], citer: Entry) -> Entry | None:
    return found[0] if len(found) == 1 and found[0] is not citer else None


def _name(own_id: str, day: str, title: str) -> str:
    return " ".join([id_key(own_id), day, title.strip(" .\"'“”").casefold()]).strip()


def _names(entry: Entry) -> Iterator[str]:
    title, stem = entry.title, entry.document.stem
    names = [id_key(title.id), title.date, _name("", title.date, title.text)]
    names += _name("", "", title.text), _name(title.id, "", title.text)
    if title.id and str(number := id_order(title.id)[1]) in stem:
        names += stem.casefold(), f"adr{number}", *map(id_key, _PREFIXED_NUMBER.findall(stem)[:1])
    return filter(None, names)
