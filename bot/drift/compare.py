"""Hash what a pin names, and compare a file with such a hash. Pins here have their whole paths."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from bot.contract.fingerprints import Seen, in_letters, short_hash
from bot.contract.pins import Pin
from bot.drift.files import Files, Texts
from bot.drift.outline import Incomparable, Outline, Part, lines_of
from bot.drift.runs import Runs

# In a larger folder any change counts, since telling layout from code would read every file.
MOST_PARSED_IN_A_FOLDER = 50


class NotThere(Incomparable):
    """The file does not have the symbol that the pin names."""


class NoSuchLine(Incomparable):
    """The file has nothing on the lines that the pin names."""


@dataclass(frozen=True)
class Comparison:
    is_same: bool
    # What names it in these files. A line pin has become the declaration that it stands for.
    found: Pin


def see(pin: Pin, files: Files, texts: Texts) -> Seen:
    """Hash what a pin names. Raises `NotThere` and `NoSuchLine`."""
    whole = Seen(file_hash(pin.name, files, texts))
    try:
        with _within_depth():
            return _with_code(whole, pin, files, texts)
    except (NotThere, NoSuchLine):
        raise
    except Incomparable as error:
        return replace(whole, reason=str(error))


def _with_code(whole: Seen, pin: Pin, files: Files, texts: Texts) -> Seen:
    blob = files.blob(pin.name)
    if not (blob and (pin.symbol or pin.lines)):
        return replace(whole, code=_whole_code(pin.name, files, texts))
    text = texts.text(blob)
    if pin.lines and pin.lines[0] > text.count("\n") + (not text.endswith("\n")):
        raise NoSuchLine(f"has no line {pin.lines[0]}")
    if pin.symbol and not mentions(text, pin.symbol):
        raise NotThere("has no such symbol")
    outline = texts.outline(pin.name, blob)
    around = outline.around(*pin.lines) if outline and pin.lines else None
    if pin.lines and not (outline and around and outline.stands_for_its_lines(around)):
        lines = around.lines() if around else pin.lines
        for runs in _runs_in(pin.name, blob, texts):
            # A statement that holds the lines' declaration may be a whole class or document.
            if (run := runs.on_lines(*lines)) and not (around and runs.exceed(*lines)):
                return replace(whole, code=runs.hash(run), length=len(run))
        raise NoSuchLine(f"has nothing on line {pin.lines[0]}")
    if not outline:
        return replace(whole, code=_whole_code(pin.name, files, texts))
    if not (names := [around.name] if around else outline.names_for(pin.symbol)):
        raise NotThere("has no such symbol")
    is_implied = len(names) == 1 and names[0] not in (pin.symbol, outline.spelling(pin.symbol))
    return replace(whole, code=declared_code(outline, names), symbol=names[0] * is_implied)


def compare(pin: Pin, seen: Seen, files: Files, texts: Texts) -> Comparison | None:
    """Compare the pin's file with what was seen. None means that the symbol is not in it."""
    symbol = seen.symbol or pin.symbol
    found = replace(pin, symbol=symbol, lines=None) if symbol else pin
    if file_hash(pin.name, files, texts) == seen.file:
        return Comparison(True, found)
    with _within_depth():
        is_same = _has_code(found, seen, files, texts)
    return None if is_same is None else Comparison(is_same, found)


def _has_code(pin: Pin, seen: Seen, files: Files, texts: Texts) -> bool | None:
    blob = files.blob(pin.name)
    if pin.symbol and not (blob and mentions(texts.text(blob), pin.symbol)):
        return None
    if not seen.code:
        reason = seen.reason or see(replace(pin, lines=None), files, texts).reason
        raise Incomparable(reason or "could not be read as code when it was cited")
    if seen.length:
        return _find_run(pin.name, seen, files, texts) is not None
    outline = texts.outline(pin.name, blob) if blob and pin.symbol else None
    if outline is None:
        is_same = _whole_code(pin.name, files, texts) == seen.code
        if pin.symbol and not is_same:
            raise Incomparable("is in a language that has no grammar here, so cite its lines")
        return is_same
    # Once the name was unique, another of that name must not be taken for it.
    exact = [name for name in (pin.symbol, outline.spelling(pin.symbol)) if name in outline.by_name]
    names = exact[:1] or outline.names_for(pin.symbol)
    if exact or not names:
        return declared_code(outline, names) == seen.code if names else None
    if len(names) > 1 and declared_code(outline, names) != seen.code:
        raise Incomparable(f"has {len(names)} symbols of that name, so cite one in full")
    return len(names) > 1 or None


@contextmanager
def _within_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise Incomparable("is nested too deeply") from None


def file_hash(path: str, files: Files, texts: Texts) -> str:
    if blob := files.blob(path):
        return in_letters(texts.id_of(blob))
    inside = files.under(path)
    return short_hash(*(f"{it[len(path) :]} {texts.id_of(files.blobs[it])}" for it in inside))


def declared_code(outline: Outline, names: Sequence[str]) -> str:
    parts = [part for name in names for part in outline.by_name[name]]
    return short_hash(*(part.syntax() for part in (*parts, *outline.constants_in(parts))))


def _whole_code(path: str, files: Files, texts: Texts) -> str:
    if blob := files.blob(path):
        return file_code(path, blob, texts)
    inside = {each[len(path) :]: files.blobs[each] for each in files.under(path)}
    if len(inside) > MOST_PARSED_IN_A_FOLDER:
        return file_hash(path, files, texts)
    texts.load(inside.values())
    return short_hash(*(f"{it} {member_code(it, blob, texts)}" for it, blob in inside.items()))


def member_code(path: str, blob: str, texts: Texts) -> str:
    """Hash a file in a folder. One that cannot be read as code counts byte for byte."""
    with suppress(Incomparable, RecursionError):
        return file_code(path, blob, texts)
    return texts.id_of(blob)


def file_code(path: str, blob: str, texts: Texts) -> str:
    if texts.is_binary(blob):
        return in_letters(texts.id_of(blob))
    return short_hash(*(part.syntax() for part in _top_level(path, blob, texts)))


def _top_level(path: str, blob: str, texts: Texts) -> Sequence[Part]:
    outline = texts.outline(path, blob)
    return outline.top_level() if outline else lines_of(texts.text(blob))


def _runs_in(path: str, blob: str, texts: Texts) -> Iterator[Runs]:
    """Yield a file's statements, and then its lines, among which comments can be cited too."""
    if outline := texts.outline(path, blob):
        yield Runs(outline.top_level())
    yield Runs(lines_of(texts.text(blob)))


def _find_run(path: str, seen: Seen, files: Files, texts: Texts) -> tuple[int, Runs, range] | None:
    blob = files.blob(path)
    for at, runs in enumerate(_runs_in(path, blob, texts) if blob else ()):
        if run := runs.find(seen.code, seen.length):
            return at, runs, run
    return None


def lines_now(
    seen: Seen, old: tuple[str, Files], new: tuple[str, Files], texts: Texts
) -> tuple[int, int] | None:
    """Give the lines that a run has in a new file, also if it was edited since the old one."""
    with suppress(Incomparable, RecursionError):
        if kept := _find_run(new[0], seen, new[1], texts):
            return kept[1].lines(kept[2])
        if (earlier := _find_run(old[0], seen, old[1], texts)) and (blob := new[1].blob(new[0])):
            runs = list(_runs_in(new[0], blob, texts))[earlier[0] :][0]
            carried = earlier[1].carried_to(runs, earlier[2])
            return runs.lines(carried) if carried else None
    return None


def mentions(text: str, symbol: str) -> bool:
    """Tell whether a text may declare a symbol. A heading's slug has lost its case."""
    word = re.split(r"[-.:#]", symbol.strip("-.:#"))[-1]
    return word in text or word in re.sub(r"[^\w\s]+", "", text.lower())


def cited_text(pin: Pin, files: Files, texts: Texts) -> str:
    """Give the lines that a pin names, for showing a difference. Raises `Incomparable`."""
    if not (blob := files.blob(pin.name)):
        return "\n".join(f"{path} {files.blob(path)}"[:200] for path in files.under(pin.name))
    spans = [pin.lines] if pin.lines else []
    if pin.symbol and (outline := texts.outline(pin.name, blob)):
        parts = [part for name in outline.names_for(pin.symbol) for part in outline.by_name[name]]
        spans = sorted({part.lines() for part in (*parts, *outline.constants_in(parts))})
    lines = texts.text(blob).removesuffix("\n").split("\n")
    return "\n".join(line for a, b in spans or [(1, len(lines))] for line in lines[a - 1 : b])
