"""Hash and find a run of statements or lines, which a line outside any declaration stands for."""

import hashlib
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from bot.contract.fingerprints import short_hash
from bot.drift.outline import Part

# A polynomial hash gives that of any run from two prefix sums, so a search takes linear time.
_BASE, _MODULUS = 1_000_003, 2**61 - 1
# Past this many items between a common start and a common end, aligning them would take long.
_MOST_ALIGNED = 2_000


class Runs:
    """These are the runs of one file's parts. A run is a range of places among the parts."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        self._items = [_number(part.syntax()) for part in parts]
        self._sums = list(
            accumulate(self._items, lambda total, it: (total * _BASE + it) % _MODULUS, initial=0)
        )

    def _values(self, length: int) -> list[int]:
        shift, sums = pow(_BASE, length, _MODULUS), self._sums
        return [(end - at * shift) % _MODULUS for at, end in zip(sums, sums[length:], strict=False)]

    def hash(self, run: range) -> str:
        return short_hash(str(self._values(len(run))[run.start]))

    def find(self, hashed: str, length: int) -> range | None:
        values = self._values(length)
        value = next((it for it in dict.fromkeys(values) if short_hash(str(it)) == hashed), None)
        return None if value is None else range(at := values.index(value), at + length)

    def lines(self, run: range) -> tuple[int, int]:
        return self._parts[run[0]].lines()[0], self._parts[run[-1]].lines()[1]

    def exceed(self, first: int, last: int) -> bool:
        """Tell whether a part on these lines goes on above or below them."""
        spans = (part.lines() for part in self._parts)
        return any(start < first <= end or start <= last < end for start, end in spans)

    def on_lines(self, first: int, last: int) -> range | None:
        """Give the run on these lines, with enough around it to tell it from any copy."""
        spans = (part.lines() for part in self._parts)
        own = [n for n, (start, end) in enumerate(spans) if start <= last and first <= end]
        margin = 0
        while own:
            # What stands above a line usually says which one it is, as a table's name does.
            for below in (0, margin):
                run = range(max(own[0] - margin, 0), min(own[-1] + 1 + below, len(self._items)))
                values = self._values(len(run))
                if values.count(values[run.start]) == 1:
                    return run
            margin = margin * 4 or 1
        return None

    def carried_to(self, new: "Runs", run: range) -> range | None:
        """Find what has become of a run in a later version, in which it may have been edited."""
        old_items, new_items = self._items, new._items
        start = _common_start(old_items[: run.start], new_items)
        end = _common_start(old_items[: run.stop - 1 : -1], new_items[start:][::-1])
        was, now = old_items[start : len(old_items) - end], new_items[start : len(new_items) - end]
        if max(len(was), len(now)) > _MOST_ALIGNED:
            return None
        found: list[int] = []
        for tag, i, end_i, j, end_j in SequenceMatcher(None, was, now).get_opcodes():
            overlap = range(max(i, run.start - start), min(end_i, run.stop - start))
            if overlap and tag == "replace" and end_i - i != end_j - j:
                found += range(j, end_j)
            elif tag in ("equal", "replace"):
                found += [n - i + j for n in overlap]
        return range(start + found[0], start + found[-1] + 1) if found else None


def _number(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode("ascii", "backslashreplace")).digest()[:7])


def _common_start(one: Sequence[int], other: Sequence[int]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(one), len(other)))
