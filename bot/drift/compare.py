"""Compare what one pin names in two versions of a repository."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from bot.contract.pins import Pin
from bot.drift.files import Files, Texts, extension
from bot.drift.outline import Incomparable, Outline, Part, are_alike, lines_of
from bot.drift.renames import current_path


class NotThere(Incomparable):
    """The old version does not have what the pin names."""


@dataclass(frozen=True)
class Comparison:
    is_same: bool
    # What names it in the new version. None if it is nowhere.
    found: Pin | None


_GONE = Comparison(False, None)


def compare(pin: Pin, old: Files, new: Files, texts: Texts) -> Comparison:
    """Compare a pin whose path the old files have. Raises `Incomparable`."""
    try:
        return _compare(pin, old, new, texts)
    except RecursionError:
        raise Incomparable("is nested too deeply") from None


def _compare(pin: Pin, old: Files, new: Files, texts: Texts) -> Comparison:
    path, was = current_path(pin.name, old, new, texts), old.blob(pin.name)
    if not was:
        return _compare_folder(pin, path, old, new, texts) if path else _GONE
    now = new.blob(path) if path else None
    there = replace(pin, name=path or pin.name)
    if not (pin.symbol or pin.lines):
        return Comparison(_is_same_file(there.name, was, now, texts), there) if now else _GONE
    if was == now:
        _refuse_plainly_absent(pin, texts.text(was))
        return Comparison(True, there)
    if symbol := pin.symbol or _symbol_around(pin, was, texts):
        return _compare_symbol(replace(pin, symbol=symbol, lines=None), path, old, new, texts)
    return _compare_lines(there, was, now, texts) if now else _GONE


def _compare_folder(pin: Pin, path: str, old: Files, new: Files, texts: Texts) -> Comparison:
    was = {each[len(pin.name) :]: old.blob(each) or "" for each in old.under(pin.name)}
    now = {each[len(path) :]: new.blob(each) or "" for each in new.under(path)}
    is_same = was.keys() == now.keys() and all(
        _is_same_file(name, was[name], now[name], texts) for name in was
    )
    return Comparison(is_same, replace(pin, name=path))


def _is_same_file(path: str, was: str, now: str, texts: Texts) -> bool:
    if was == now or texts.data(was) == texts.data(now):
        return True
    if texts.is_binary(was) or texts.is_binary(now):
        return False
    return are_alike(_top_level(path, was, texts), _top_level(path, now, texts))


def _top_level(path: str, blob: str, texts: Texts) -> Sequence[Part]:
    outline = texts.outline(path, blob)
    return outline.top_level() if outline else lines_of(texts.text(blob))


def _refuse_plainly_absent(pin: Pin, text: str) -> None:
    """Raise if it is clear without parsing that the text lacks the pin's lines or symbol."""
    if pin.lines and pin.lines[0] > text.count("\n") + (not text.endswith("\n")):
        raise Incomparable(f"has no line {pin.lines[0]}")
    if pin.symbol and not mentions(text, pin.symbol):
        raise NotThere("has no such symbol")


def mentions(text: str, symbol: str) -> bool:
    """Tell whether a text may declare a symbol. A heading's slug has lost its case."""
    word = re.split(r"[-.:#]", symbol.strip("-.:#"))[-1]
    return word in text or word in re.sub(r"[^\w\s]+", "", text.lower())


def _symbol_around(pin: Pin, blob: str, texts: Texts) -> str:
    _refuse_plainly_absent(pin, texts.text(blob))
    outline = texts.outline(pin.name, blob)
    part = outline.around(*pin.lines) if outline and pin.lines else None
    return part.name if part else ""


def _compare_symbol(pin: Pin, path: str | None, old: Files, new: Files, texts: Texts) -> Comparison:
    was, now = old.blob(pin.name) or "", new.blob(path) if path else None
    before = texts.outline(pin.name, was)
    if before is None:
        _refuse_plainly_absent(pin, texts.text(was))
        if not (path and now and mentions(texts.text(now), pin.symbol)):
            return _GONE
        if _is_same_file(path, was, now, texts):
            return Comparison(True, replace(pin, name=path))
        raise Incomparable("is in a language that has no grammar here, so cite its lines")
    names = before.names_for(pin.symbol)
    if not names:
        raise NotThere("has no such symbol")
    after = texts.outline(path, now) if path and now else None
    if path and after and any(name in after.by_name for name in names):
        is_same = all(are_alike(before.by_name[n], after.by_name.get(n, ())) for n in names)
        if not is_same and len(names) > 1:
            raise Incomparable(f"has {len(names)} symbols of that name, so cite one in full")
        return Comparison(is_same, replace(pin, name=path))
    if after and not after.is_complete:
        raise Incomparable("does not parse")
    return _search(pin, names[0], before, old, new, texts)


def _search(
    pin: Pin, name: str, before: Outline, old: Files, new: Files, texts: Texts
) -> Comparison:
    """Look for a declaration among those that the changed files have gained."""
    paths = [path for path in new.changed_since(old) if extension(path) == extension(pin.name)]
    paths.sort(key=lambda path: (path != pin.name, bool(old.blob(path))))
    texts.load(map(new.blob, paths[: texts.most_searched]))
    namesakes = []
    for path in paths[: texts.most_searched]:
        with suppress(Incomparable):
            for gained, parts in _gained(name.rpartition(".")[2], path, old, new, texts):
                found = replace(pin, name=path, symbol=pin.symbol if gained == name else gained)
                if are_alike(before.by_name[name], parts):
                    return Comparison(True, found)
                if gained == name and _resemble(before.by_name[name], parts):
                    namesakes.append(found)
    if len(namesakes) == 1:
        return Comparison(False, namesakes[0])
    if paths[texts.most_searched :]:
        raise Incomparable("has lost that symbol, and too many files have changed to search them")
    return _GONE


def _gained(
    name: str, path: str, old: Files, new: Files, texts: Texts
) -> Iterator[tuple[str, list[Part]]]:
    was, now = old.blob(path), new.blob(path) or ""
    if name.rpartition("-")[2].encode() not in texts.data(now) and extension(path) != "md":
        return
    after = texts.outline(path, now)
    for found, parts in after.by_name.items() if after else ():
        if found.rpartition(".")[2] == name:
            before = texts.outline(path, was) if was else None
            if not (before and found in before.by_name):
                yield found, parts


def _resemble(old: Sequence[Part], new: Sequence[Part]) -> bool:
    """Tell an edited declaration from an unrelated one of a common name, such as `main`."""
    was, now = (set(re.findall(r"\w+", " ".join(p.source() for p in ps))) for ps in (old, new))
    return len(was & now) * 2 > len(was | now)


def _compare_lines(pin: Pin, was: str, now: str, texts: Texts) -> Comparison:
    """Compare the statements on these lines, or else the lines themselves."""
    first, last = pin.lines or (0, 0)

    def cited(parts: Sequence[Part]) -> list[int]:
        return [n for n, p in enumerate(parts) if p.first_line <= last and first <= p.last_line]

    old, new = _top_level(pin.name, was, texts), _top_level(pin.name, now, texts)
    if not cited(old):
        old, new = lines_of(texts.text(was)), lines_of(texts.text(now))
    if not (places := cited(old)):
        raise Incomparable(f"has nothing on line {first}")
    is_same, found = _align([p.syntax() for p in old], [p.syntax() for p in new], places)
    if not found:
        return _GONE
    return Comparison(
        is_same, replace(pin, lines=(new[found[0]].first_line, new[found[-1]].last_line))
    )


def _align(old: list[str], new: list[str], places: list[int]) -> tuple[bool, range]:
    """Find what has become of a run of items, and tell whether it is the same."""
    start, count = places[0], len(places)
    run = old[start : start + count]
    was, now = (
        [n for n, item in enumerate(items) if item == run[0] and items[n : n + count] == run]
        for items in (old, new)
    )
    if len(was) == len(now) == 1:
        return True, range(now[0], now[0] + count)
    found: list[int] = []
    for tag, i, end_i, j, end_j in SequenceMatcher(None, old, new).get_opcodes():
        overlap = range(max(i, start), min(end_i, start + count))
        if overlap and tag == "replace" and end_i - i != end_j - j:
            found += range(j, end_j)
        elif tag in ("equal", "replace"):
            found += [n - i + j for n in overlap]
    span = range(found[0], found[-1] + 1) if found else range(0)
    return new[span.start : span.stop] == run, span


def cited_text(pin: Pin, files: Files, texts: Texts) -> str:
    """Give the lines that a pin names, for showing a difference. Raises `Incomparable`."""
    if not (blob := files.blob(pin.name)):
        return "\n".join(f"{path} {files.blob(path)}"[:200] for path in files.under(pin.name))
    spans = [pin.lines] if pin.lines else []
    symbol = pin.symbol or (pin.lines and _symbol_around(pin, blob, texts))
    if symbol and (outline := texts.outline(pin.name, blob)):
        parts = (part for name in outline.names_for(symbol) for part in outline.by_name[name])
        spans = [(part.first_line, part.last_line) for part in parts]
    lines = texts.text(blob).removesuffix("\n").split("\n")
    return "\n".join(line for a, b in spans or [(1, len(lines))] for line in lines[a - 1 : b])
