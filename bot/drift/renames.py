"""Find where a file or a folder has moved to."""

from collections import Counter
from contextlib import suppress

from bot.drift.files import Files, Texts, base_name, extension
from bot.drift.outline import Incomparable

# The share of lines that a renamed file keeps, which is also git's default.
_SIMILAR = 0.5


def renamed_file(path: str, old: Files, new: Files, texts: Texts) -> str | None:
    blob = old.blob(path) or ""
    added = [each for each in new.changed_since(old) if not old.blob(each)]
    added.sort(key=lambda each: -_common_end(path, each))
    with suppress(Incomparable):
        # Empty files are all alike, and so tell nothing but by their names.
        if not texts.data(blob).strip():
            added = [each for each in added if base_name(each) == base_name(path)]
    if same := next((each for each in added if new.blob(each) == blob), None):
        return same
    candidates = [each for each in added if _may_be_renamed(path, each)][: texts.most_searched]
    texts.load(map(new.blob, candidates))
    lines = _lines(blob, texts) if candidates else Counter()
    best, best_share = None, 0.0
    for candidate in candidates if lines else ():
        others = _lines(new.blob(candidate) or "", texts)
        share = (lines & others).total() / max(lines.total(), others.total())
        if share >= _SIMILAR and share > best_share:
            best, best_share = candidate, share
    return best


def _may_be_renamed(path: str, other: str) -> bool:
    stems = {base_name(each).partition(".")[0] for each in (path, other)}
    return extension(path) == extension(other) or len(stems) == 1


def _lines(blob: str, texts: Texts) -> Counter[str]:
    try:
        lines = texts.text(blob).replace("'", '"').split("\n")
    except Incomparable:
        return Counter()
    return Counter("".join(line.split()) for line in lines if line.strip())


def _common_end(one: str, other: str) -> int:
    pairs = zip(reversed(one.split("/")), reversed(other.split("/")), strict=False)
    return next((n for n, (a, b) in enumerate(pairs) if a != b), one.count("/") + 1)


def renamed_folder(folder: str, old: Files, new: Files, texts: Texts) -> str | None:
    """Find the folder that has gained most of this one's files, under the same names."""
    paths = old.under(folder)
    arrivals: dict[str, list[tuple[str, str]]] = {}
    for path in paths:
        inside = path[len(folder) + 1 :]
        for found in new.ending_in(inside):
            if not old.blob(found):
                arrivals.setdefault(found[: -len(inside) - 1], []).append((path, found))

    def identical(target: str) -> int:
        return sum(old.blob(path) == new.blob(found) for path, found in arrivals[target])

    target = max(arrivals, key=lambda each: (len(arrivals[each]), identical(each)), default=None)
    if target is None or len(arrivals[target]) * 2 < len(paths):
        return None
    # Names alone would take any new `__init__.py` for the old one.
    is_confirmed = identical(target) or any(
        renamed_file(path, old, new, texts) == found for path, found in arrivals[target][:3]
    )
    return target if is_confirmed else None


def current_path(path: str, old: Files, new: Files, texts: Texts) -> str | None:
    """Give the path that an old file or folder has now, or None if it is nowhere."""
    if new.has(path):
        return path
    if old.blob(path):
        return renamed_file(path, old, new, texts)
    return renamed_folder(path, old, new, texts)
