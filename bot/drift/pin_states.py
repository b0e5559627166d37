"""Give a pin its state, from what its author saw and the files as they are."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Protocol

from bot.contract.evidence import PinDrift, State
from bot.contract.fingerprints import Seen, in_letters
from bot.contract.paths import scope_paths
from bot.contract.pins import Pin, PinStatus
from bot.contract.records import Record
from bot.drift.compare import (
    Comparison,
    NotThere,
    compare,
    declared_code,
    lines_now,
    mentions,
    see,
)
from bot.drift.files import Files, Texts, base_name, extension, grouped
from bot.drift.outline import Incomparable
from bot.drift.renames import Renames, common_end, scope_root

# When more files mention a name, only those are parsed in which a line seems to declare it.
_MOST_MENTIONS = 5
_BEFORE_A_DECLARED_NAME = re.compile(
    rb"[ \t]*+(?!return |import |from |use |if |await |assert )"
    rb"(?:func \([^)]*\) |pub\([^)]*\) )?[\w \t*&<>\[\]:\"'#]*(?<![\w.])"
)
_LONGEST_START = 200


class Past(Protocol):
    """This helps to find cited code that has left its place."""

    def current_path(self, path: str) -> str | None:
        """Give the file or folder that this one has become."""

    def searched(self, extension: str) -> list[str]:
        """List the files of one type to which code may have moved."""

    def had(self, copy: Pin, pin: Pin, seen: Seen) -> bool:
        """Tell whether this copy of the cited code was there before, and so is no move."""

    def as_seen(self, state: PinDrift) -> Files:
        """Give files that have a pin's code as it was seen, if there are any."""


class Step:
    """This is the step from one version of the files to another, as the newer one's `Past`."""

    def __init__(self, old: Files, new: Files, texts: Texts) -> None:
        self.old, self.new, self._texts = old, new, texts
        self.current_path = Renames(old, new, texts).current_path
        self.former_path = Renames(new, old, texts).current_path

    @cached_property
    def _changed(self) -> dict[str, list[str]]:
        return grouped(self.new.changed_since(self.old), extension)

    def searched(self, extension: str) -> list[str]:
        paths = self._changed.get(extension, [])
        if len(paths) > self._texts.most_searched:
            raise Incomparable("has lost it, and too many files have changed to search them")
        return paths

    def had(self, copy: Pin, pin: Pin, seen: Seen) -> bool:
        path = self.former_path(copy.name)
        blob = self.old.blob(path) if path else None
        outline = self._texts.outline(path, blob) if path and blob and copy.symbol else None
        if outline:
            return any(it in outline.by_name for it in (copy.symbol, outline.spelling(copy.symbol)))
        return blob is not None

    def as_seen(self, state: PinDrift) -> Files:
        return self.old


def resolve(pin: Pin, files: Files) -> Pin | None:
    """Spell out the path of a pin, which may give only the end of it. Raises `Incomparable`."""
    path = pin.name.strip("/")
    # A word in backticks that happens to name a folder is no citation of all that is in it.
    if files.blob(path) or ("/" in pin.name and files.under(path)):
        return replace(pin, name=path)
    found = files.ending_in(path)
    if len(found) > 1 and (pin.symbol or not pin.is_doubtful):
        raise Incomparable(f"may be any of {len(found)} files, so cite its whole path")
    if files.is_behind(path):
        raise Incomparable("is in a submodule or behind a link")
    return replace(pin, name=found[0]) if len(found) == 1 else None


def whole_path(pin: Pin, seen: Seen) -> str:
    path = pin.name.strip("/")
    return seen.path if seen.path.endswith(f"/{path}") else path


def look_at(pin: Pin, files: Files, texts: Texts, place: Pin | None = None) -> Seen | None:
    """Hash what a pin names, or what it has come to. Raises `Incomparable`.

    None means that it is not there.
    """
    with suppress(NotThere):
        if place := place or resolve(pin, files):
            seen = see(place, files, texts)
            symbol = seen.symbol or (place.symbol if place.symbol != pin.symbol else "")
            is_implied = place.name.endswith(f"/{pin.name.strip('/')}")
            return replace(seen, path=place.name * is_implied, symbol=symbol)
    return None


def pin_state(pin: Pin, seen: Seen, files: Files, texts: Texts, past: Past) -> PinDrift:
    try:
        result = _locate(pin, seen, files, texts, past)
    except Incomparable as error:
        return PinDrift(pin, "unknown", reason=str(error), seen=seen)
    if result is None:
        return PinDrift(pin, "gone", seen=seen)
    now = _new_spelling(pin, seen, result.found, files, past)
    state: State = "changed" if not result.is_same else "moved" if now else "unchanged"
    return PinDrift(pin, state, now, seen=seen, found=result.found)


def unseen_state(pin: Pin, files: Files, texts: Texts) -> PinDrift | None:
    """Judge a pin of which no hash is known. None means that it only looks like a path."""
    try:
        here = resolve(pin, files)
        if here and has_symbol(here, files, texts):
            return PinDrift(pin, "unknown", reason="did not have it at the baseline")
    except Incomparable as error:
        return PinDrift(pin, "unknown", reason=str(error))
    return PinDrift(pin, "gone") if here or not pin.is_doubtful else None


def _locate(pin: Pin, seen: Seen, files: Files, texts: Texts, past: Past) -> Comparison | None:
    was = whole_path(pin, seen)
    path = was if files.has(was) else past.current_path(was)
    if path is None and (here := resolve(pin, files)):
        # The pin has followed a move by its last names. A namesake must not pass for it, though.
        path = here.name if not past.had(replace(here, symbol=""), pin, seen) else None
    if path and (result := compare(replace(pin, name=path), seen, files, texts)):
        return result
    copies = _copies(replace(pin, name=was), seen, files, texts, past.searched(extension(was)))
    moved = next((copy for copy in copies if not past.had(copy, pin, seen)), None)
    return Comparison(True, moved) if moved else None


def _copies(pin: Pin, seen: Seen, files: Files, texts: Texts, paths: list[str]) -> Iterator[Pin]:
    """Yield the places that have the very code that was seen, the likeliest first."""
    symbol = seen.symbol or pin.symbol
    if symbol and seen.code:
        yield from _declared_copies(
            replace(pin, symbol=symbol, lines=None), seen, files, texts, paths
        )
        return
    for path in paths:
        copy = replace(pin, name=path)
        with suppress(Incomparable):
            is_alike = base_name(path) == base_name(pin.name) or _is_blob(files.blobs[path], seen)
            if is_alike and (result := compare(copy, seen, files, texts)) and result.is_same:
                yield copy


def _is_blob(blob: str, seen: Seen) -> bool:
    return in_letters(blob) == seen.file


def _declared_copies(
    pin: Pin, seen: Seen, files: Files, texts: Texts, paths: list[str]
) -> Iterator[Pin]:
    word = re.split(r"[-.:#]", pin.symbol.strip("-.:#"))[-1]
    nearest = sorted(paths, key=lambda path: -common_end(pin.name, path))[: texts.most_searched]
    texts.load(map(files.blob, nearest))
    for path in _may_declare(word, nearest, files, texts):
        with suppress(Incomparable, RecursionError):
            outline = texts.outline(path, files.blobs[path])
            spelled = outline.spelling(pin.symbol) if outline else ""
            for name in outline.by_last_name.get(spelled.rpartition(".")[2], ()) if outline else ():
                if outline and declared_code(outline, [name]) == seen.code:
                    yield replace(pin, name=path, symbol=pin.symbol if name == spelled else name)


def _may_declare(word: str, paths: list[str], files: Files, texts: Texts) -> list[str]:
    contents = {}
    for path in paths:
        with suppress(Incomparable):
            data = texts.data(files.blobs[path])
            # A heading's slug has lost its case.
            data = data.lower() if extension(path) == "md" else data
            if word.encode() in data:
                contents[path] = data
    if len(contents) <= _MOST_MENTIONS:
        return list(contents)
    return [path for path, data in contents.items() if _seems_declared(word.encode(), data)]


def _seems_declared(word: bytes, data: bytes) -> bool:
    for at in (match.start() for match in re.finditer(re.escape(word) + rb"\b", data)):
        near = max(at - _LONGEST_START, 0)
        if _BEFORE_A_DECLARED_NAME.fullmatch(data, data.rfind(b"\n", near, at) + 1 or near, at):
            return True
    return False


def _new_spelling(pin: Pin, seen: Seen, found: Pin, files: Files, past: Past) -> Pin | None:
    """Give the pin that names the same thing now, unless this one still does."""
    is_same_name = found.symbol == (seen.symbol or pin.symbol) or found.symbol == pin.symbol
    if is_same_name and f"/{found.name}".endswith(f"/{pin.name.strip('/')}"):
        return None
    name, was = found.name + "/" * pin.name.endswith("/"), whole_path(pin, seen)
    # Line numbers are those of the file that was cited, so they go along only with all of it.
    is_renamed = not files.has(was) and past.current_path(was) == found.name
    keeps_part = is_same_name and (is_renamed or not pin.lines)
    return replace(pin if keeps_part else found, name=name, commit="")


def has_symbol(pin: Pin, files: Files, texts: Texts) -> bool:
    """Tell whether a file has the symbol that a resolved pin names. Raises `Incomparable`."""
    if not (pin.symbol and (blob := files.blob(pin.name))):
        return True
    if not mentions(texts.text(blob), pin.symbol):
        return False
    outline = texts.outline(pin.name, blob)
    return outline is None or bool(outline.names_for(pin.symbol))


def symbol_status(pin: Pin, versions: Iterable[Files], texts: Texts) -> PinStatus:
    """Look for a pin's symbol in each of these versions, and report the best result.

    If none has the file, the result is `found`: a missing file is for the path's lookup to report.
    """
    statuses: list[PinStatus] = []
    for files in versions:
        try:
            if here := resolve(pin, files):
                if has_symbol(here, files, texts):
                    return "found"
                statuses.append("missing")
        except Incomparable:
            statuses.append("unchecked")
    return max(statuses, default="found")


def seen_again(state: PinDrift, files: Files, texts: Texts, past: Past) -> Seen | None:
    """Hash what a pin has come to. What cannot be found keeps its hash, and so its drift."""
    pin, seen, place = state.pin, state.seen, state.found
    if state.state == "gone" or (seen and state.state == "unchanged"):
        return seen
    with suppress(Incomparable):
        place = place or resolve(pin, files)
        if place and seen and seen.symbol and not state.found:
            place = replace(place, symbol=seen.symbol, lines=None)
        elif place and seen and seen.length:
            old = whole_path(pin, seen), past.as_seen(state)
            if not (lines := lines_now(seen, old, (place.name, files), texts)):
                return seen
            place = replace(place, lines=lines)
        return look_at(pin, files, texts, place)
    return None


def moved_scopes(record: Record, files: Files, past: Past) -> dict[str, str]:
    """Map each scope whose path has moved to the one that covers the same files now."""
    roots = {scope: scope_root(scope) for scope in scope_paths(record)}
    return {
        scope: found + scope[len(root) :]
        for scope, root in roots.items()
        if root and not files.has(root) and (found := past.current_path(root))
    }


def moved_sources(states: Iterable[PinDrift]) -> dict[Pin, Pin]:
    # A pin that names its commit is right as it stands.
    return {state.pin: state.now for state in states if state.now and not state.pin.commit}
