"""Give a record's pins their states, from the files as they were and as they are."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.contract.evidence import PinDrift, State
from bot.contract.paths import fixed_folder, is_pattern
from bot.contract.pins import Pin, PinStatus
from bot.drift.compare import Comparison, NotThere, compare, mentions
from bot.drift.files import Files, Texts
from bot.drift.outline import Incomparable
from bot.drift.renames import current_path


@dataclass(frozen=True)
class Versions:
    # When the pin was written, which is when its line numbers were right.
    written: Files
    baseline: Files
    now: Files


def resolve(pin: Pin, files: Files) -> Pin | None:
    """Spell out the path of a pin, which may give only the end of it. Raises `Incomparable`."""
    path = pin.name.strip("/")
    # A word in backticks that happens to name a folder is no citation of all that is in it.
    if files.blob(path) or (files.under(path) and "/" in pin.name):
        return replace(pin, name=path)
    found = files.ending_in(path)
    if len(found) > 1 and (pin.symbol or not pin.is_doubtful):
        raise Incomparable(f"may be any of {len(found)} files, so cite its whole path")
    if files.is_behind(path):
        raise Incomparable("is in a submodule or behind a link")
    return replace(pin, name=found[0]) if len(found) == 1 else None


def pin_state(pin: Pin, versions: Versions, texts: Texts) -> PinDrift | None:
    """Judge a pin. None means that it was only written like a path, as `retry_limit` is."""
    try:
        for start in baseline_candidates(pin, versions, texts):
            with suppress(NotThere):
                return _state(pin, start, versions, texts)
        here = resolve(pin, versions.now)
        if here and has_symbol(here, versions.now, texts):
            return PinDrift(pin, "unknown", reason="did not have it at the baseline")
    except Incomparable as error:
        afresh = Versions(versions.now, versions.now, versions.now)
        again = None if versions == afresh else pin_state(pin, afresh, texts)
        is_lasting = again is None or again.state != "unchanged"
        return PinDrift(pin, "unknown", reason=str(error), is_lasting=is_lasting)
    is_a_path = here or not pin.is_doubtful or resolve(pin, versions.written)
    return PinDrift(pin, "gone") if is_a_path else None


def baseline_candidates(pin: Pin, versions: Versions, texts: Texts) -> Iterator[Pin]:
    """Yield what the pin may have been at the baseline, the likeliest first."""
    written, baseline, now = versions.written, versions.baseline, versions.now
    is_reverified = written is not baseline
    if is_reverified and pin.lines:
        yield from _carried(resolve(pin, written), written, baseline, texts)
        for earlier in _before_a_fix(pin, written, now, texts):
            yield from _carried(earlier, written, baseline, texts)
    if direct := resolve(pin, baseline):
        yield direct
    yield from _before_a_fix(pin, baseline, now, texts)
    if is_reverified and not pin.lines:
        yield from _carried(resolve(pin, written), written, baseline, texts)


def _carried(pin: Pin | None, old: Files, new: Files, texts: Texts) -> Iterator[Pin]:
    found = None
    with suppress(Incomparable):
        found = compare(pin, old, new, texts).found if pin else None
    if found:
        yield found


def _before_a_fix(pin: Pin, old: Files, now: Files, texts: Texts) -> Iterator[Pin]:
    """Follow a pin back in time, since following a move sets no new baseline."""
    if here := resolve(pin, now):
        for earlier in _carried(replace(here, lines=None), now, old, texts):
            yield replace(earlier, lines=pin.lines)


def _state(pin: Pin, start: Pin, versions: Versions, texts: Texts) -> PinDrift:
    comparison = compare(start, versions.baseline, versions.now, texts)
    if comparison.found is None:
        return PinDrift(pin, "gone", was=start)
    now = _new_spelling(pin, comparison, versions, texts)
    state: State = "changed" if not comparison.is_same else "moved" if now else "unchanged"
    return PinDrift(pin, state, now, was=start, found=comparison.found)


def _new_spelling(pin: Pin, comparison: Comparison, versions: Versions, texts: Texts) -> Pin | None:
    """Give the pin that names the same thing now, unless this one still does."""
    found, path = comparison.found or pin, pin.name.strip("/")
    if f"/{found.name}".endswith(f"/{path}") and pin.symbol in ("", found.symbol):
        return None
    written = resolve(pin, versions.written) if pin.lines else None
    if written and current_path(written.name, versions.written, versions.now, texts) == found.name:
        return replace(pin, name=found.name, commit="")
    return replace(found, name=found.name + "/" * pin.name.endswith("/"), commit="")


def has_symbol(pin: Pin, files: Files, texts: Texts) -> bool:
    """Tell whether a file has the symbol that a resolved pin names. Raises `Incomparable`."""
    if not (pin.symbol and (blob := files.blob(pin.name))):
        return True
    if not mentions(texts.text(blob), pin.symbol):
        return False
    outline = texts.outline(pin.name, blob)
    return outline is None or bool(outline.names_for(pin.symbol))


def symbol_status(pin: Pin, versions: Sequence[Files], texts: Texts) -> PinStatus:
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


def moved_scope(scope: str, versions: Versions, texts: Texts) -> str | None:
    """Give the scope that covers the same files now, if this one's path has moved."""
    path = fixed_folder(scope).rstrip("/") if is_pattern(scope) else scope
    if path in ("", ".") or versions.now.has(path):
        return None
    for old in (versions.baseline, versions.written):
        if old.has(path) and (found := current_path(path, old, versions.now, texts)):
            return found + scope[len(path) :]
    return None
