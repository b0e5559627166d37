"""Find where a file or a folder has moved to, between two versions of a repository."""

from collections import Counter
from contextlib import suppress
from functools import cache, cached_property

from bot.contract.paths import fixed_folder, is_pattern
from bot.drift.files import Files, Texts, base_name, extension, grouped
from bot.drift.outline import Incomparable

# The share of lines that a renamed file keeps, which is also git's default.
_SIMILAR = 0.5


class Renames:
    def __init__(self, old: Files, new: Files, texts: Texts) -> None:
        self._old, self._new, self._texts = old, new, texts
        # Many records cite one path, and one file is a candidate for many.
        self.current_path = cache(self._current_path)
        self._lines = cache(self._lines_of)

    def _current_path(self, path: str) -> str | None:
        """Give the path that an old file or folder has now, or None if it is nowhere."""
        if self._new.has(path):
            return path
        return self._file(path) if self._old.blob(path) else self._folder(path)

    @cached_property
    def _added(self) -> Files:
        return Files({p: blob for p, blob in self._new.blobs.items() if not self._old.blob(p)})

    @cached_property
    def _added_by_blob(self) -> dict[str, list[str]]:
        return grouped(self._added.paths, self._added.blobs.__getitem__)

    @cached_property
    def _removed_blobs(self) -> set[str]:
        return {blob for path, blob in self._old.blobs.items() if not self._new.blob(path)}

    def _file(self, path: str) -> str | None:
        blob, added = self._old.blobs[path], self._added
        namesakes, same = added.named(base_name(path)), self._added_by_blob.get(blob, [])
        if not set(same).intersection(namesakes):
            # Empty files are all alike, and so tell nothing but by their names.
            with suppress(Incomparable):
                same = same if same and self._texts.data(blob).strip() else []
        if same := same or [it for it in namesakes if self._texts.id_of(added.blobs[it]) == blob]:
            return max(same, key=lambda each: common_end(path, each))
        others = (each for each in added.paths if _may_be_renamed(path, each))
        return self._most_similar(path, namesakes) or self._most_similar(path, list(others))

    def _most_similar(self, path: str, candidates: list[str]) -> str | None:
        nearest = sorted(candidates, key=lambda each: -common_end(path, each))
        blobs = {each: self._added.blobs[each] for each in nearest[: self._texts.most_searched]}
        if not blobs:
            return None
        self._texts.load([self._old.blobs[path], *blobs.values()])
        lines = self._lines(self._old.blobs[path])

        def share(candidate: str) -> float:
            others = self._lines(blobs[candidate])
            return (lines & others).total() / max(lines.total(), others.total(), 1)

        similar = sorted((it for it in blobs if share(it) >= _SIMILAR), key=share, reverse=True)
        for candidate in similar:
            # A file that is exactly another one that has gone is that one.
            blob = self._texts.id_of(blobs[candidate])
            if blob == self._old.blobs[path] or blob not in self._removed_blobs:
                return candidate
        return None

    def _lines_of(self, blob: str) -> Counter[str]:
        try:
            lines = self._texts.text(blob).replace("'", '"').split("\n")
        except Incomparable:
            return Counter()
        return Counter("".join(line.split()) for line in lines if line.strip())

    def _folder(self, folder: str) -> str | None:
        """Find the folder that has gained most of this one's files, under the same names."""
        paths, old, new = self._old.under(folder), self._old, self._new
        arrivals: dict[str, list[tuple[str, str]]] = {}
        for path in paths:
            inside = path[len(folder) + 1 :]
            for found in self._added.ending_in(inside):
                arrivals.setdefault(found[: -len(inside) - 1], []).append((path, found))

        def identical(target: str) -> int:
            return sum(old.blob(path) == new.blob(found) for path, found in arrivals[target])

        target = max(arrivals, key=lambda it: (len(arrivals[it]), identical(it)), default=None)
        if target is None or len(arrivals[target]) * 2 < len(paths):
            return None
        # Names alone would take any new `__init__.py` for the old one.
        is_confirmed = identical(target) or any(
            self.current_path(path) == found for path, found in arrivals[target][:3]
        )
        return target if is_confirmed else None


def _may_be_renamed(path: str, other: str) -> bool:
    stems = {base_name(each).partition(".")[0] for each in (path, other)}
    return extension(path) == extension(other) or len(stems) == 1


def common_end(one: str, other: str) -> int:
    """Count the parts in which two paths end alike."""
    pairs = zip(reversed(one.split("/")), reversed(other.split("/")), strict=False)
    return next((n for n, (a, b) in enumerate(pairs) if a != b), one.count("/") + 1)


def scope_root(scope: str) -> str:
    """Give the file or folder on which a scope depends, or nothing if it covers any."""
    path = fixed_folder(scope).rstrip("/") if is_pattern(scope) else scope
    return "" if path == "." else path
