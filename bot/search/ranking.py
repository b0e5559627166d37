"""Put entries in order for a task.

`templates/page/search.js` does the same in the HTML page, and a test compares the two.
"""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from posixpath import dirname
from typing import NamedTuple

from bot.contract.ids import ID, has_id_shape, id_key
from bot.contract.paths import bare_path, covers, fixed_folder, is_pattern
from bot.contract.terms import query_terms, subjects_among
from bot.search.index import ROLES, SearchIndex, Standing

# How near an entry is to a path. A scope is between the first two, and nearer the deeper it is.
EVERYWHERE, IS_SCOPE, CITES = 0.01, 0.9, 1.0
# What these count for beside a task's single words.
PHRASE, PATH_WORDS, NEARNESS = 0.6, 0.4, 0.15
# A term in a title gives about 1.6 of this, and one that a text mentions once about 0.6.
CLOSE_WITH_TITLE, CLOSE_WITHOUT = 2.0, 5.0
# What a word such as `fail` adds to that, beside one that names a subject.
ROUTINE = 0.3
# A pasted log is read no further.
MOST_CHARACTERS, MOST_TERMS = 20_000, 64
# Disputes can be chained without end, so no more is followed past this many parties.
MOST_TOGETHER = 10
# Scores that differ by less than one part in this are equal, in JavaScript too.
PRECISION = 1e9
MAY_BE_A_PATH = r"^(?!.*://).*(?:[^/.]/|\.[A-Za-z])"
# A prompt may have a path as a link's target, in bold, or after the `@` that agents take.
AROUND_A_WORD = r"^.*\]\(|^(?:[(@`'\"<]|\*\*(?!/))+|(?:[).,;:?!`'\">]|(?<!/)\*\*)+$"
# Only a record that names it can show that any other word, such as `and/or`, is a path.
CLEARLY_A_PATH = r"/$|/.*\.[A-Za-z][A-Za-z0-9]*$"

_LONGEST_PATH = 500
_Frequencies = dict[str, dict[int, float]]


class Task(NamedTuple):
    words: str = ""
    # Relative to the root.
    paths: Sequence[str] = ()
    # Whether superseded and withdrawn entries are wanted.
    with_past: bool = False
    # Whether the words were said to an agent, and so may be no task at all.
    is_prompt: bool = False
    # Whether the paths are merely those that a branch has changed so far.
    is_from_branch: bool = False


class Match(NamedTuple):
    number: int
    id: str
    is_close: bool
    # Whether it only comes with the match before it, as a successor or a party to a dispute.
    is_brought: bool


class Ranking(NamedTuple):
    matches: list[Match]
    # How many match beyond the limit.
    more: int
    terms: list[str]
    # The task's paths that only whole-project entries concern.
    unnamed: list[str]
    # Its words that are numbered as ids are here, and name no entry.
    unknown_ids: list[str]


def rank(index: SearchIndex, task: Task, limit: int, *, only_close: bool = False) -> Ranking:
    """Give the best matches, and more than `limit` if the last would be parted from its dispute."""
    places = _Places(index.places())
    named, unknown_ids, paths, words = _read_words(index, places, task.words[:MOST_CHARACTERS])
    paths = list(dict.fromkeys([*task.paths, *paths]))
    terms = query_terms(words)[:MOST_TERMS]
    scores, frequencies = _by_words(index, terms)
    close = _close(index, terms, frequencies, is_prompt=task.is_prompt)
    near, unnamed = _by_paths(index, places, paths)
    if paths and len(near) + len(scores) > 1:
        path_terms = list(dict.fromkeys(query_terms(" ".join(paths))))[:MOST_TERMS]
        by_path_words = _by_words(index, path_terms, of_paths=True)[0]
        scores = {
            n: scores.get(n, 0) + PATH_WORDS * by_path_words.get(n, 0) + NEARNESS * near.get(n, 0)
            for n in scores.keys() | near.keys()
        }
    # Beside words, only being about the task's one file puts an entry above the others.
    is_one_file = len(paths) == 1 and not (task.is_from_branch and task.paths)
    least = 0 if not terms else IS_SCOPE if is_one_file else math.inf
    tiers = {number: nearness for number, nearness in near.items() if nearness >= least}
    close |= {number for number, nearness in near.items() if nearness > EVERYWHERE}
    close |= {each.number for each in named}
    found = close if only_close else scores.keys() | near.keys()
    merits = {n: (tiers.get(n, 0), int(scores.get(n, 0) * PRECISION + 0.5)) for n in found}
    matches: list[Match] = []
    more = 0
    for match in _with_company(
        index, named, _in_order(index, merits), close, with_past=task.with_past
    ):
        if len(matches) >= limit and not match.is_brought:
            rest = found - {each.number for each in matches}
            more = max(len(rest) if task.with_past else index.count_active(rest), 1)
            break
        matches.append(match)
    return Ranking(matches, more, terms, unnamed, unknown_ids)


def _in_order(index: SearchIndex, merits: dict[int, tuple[float, int]]) -> Iterator[Standing]:
    for _, tied in groupby(sorted(merits, key=merits.__getitem__, reverse=True), merits.get):
        yield from sorted(index.numbered(tied), key=lambda it: it.precedence, reverse=True)


class _Places:
    """These are the paths and patterns that entries name, arranged to be looked up by a path."""

    def __init__(self, places: Sequence[str]) -> None:
        self._all = set(places)
        self._patterns = list(filter(is_pattern, places))
        self._sorted = sorted(places)

    def near(self, path: str) -> dict[tuple[str, str], float]:
        """Map each place that concerns a path, in each of its roles, to its nearness."""
        parts = path.split("/")
        above = ("/".join(parts[:count]) for count in range(len(parts)))
        holding = [*above, *(pattern for pattern in self._patterns if covers(pattern, path))]
        depths: dict[str, float] = {place: _depth(place) for place in holding}
        # What lies in a folder is nearer to it than what holds it.
        depths |= dict.fromkeys(self._inside(path), len(parts) - 0.25)
        scoped = {p: EVERYWHERE + min(d, 20) / 25 for p, d in depths.items()} | {path: IS_SCOPE}
        near = {(place, role): n for place, n in scoped.items() for role in ROLES}
        near[path, "cited_in_full"] = CITES
        near |= {("/".join(parts[start:]), "cited"): CITES for start in range(len(parts))}
        return {key: nearness for key, nearness in near.items() if key[0] in self._all}

    def _inside(self, path: str) -> list[str]:
        if path == ".":
            return list(filter(None, self._sorted))
        # After `/` comes `0`.
        first, last = (bisect_left(self._sorted, path + sign) for sign in "/0")
        return self._sorted[first:last]

    def meant_by(self, path: str) -> str | None:
        """Find the named path that a word means, which may be absolute or lack its folders."""
        parts = [part for part in path.split("/") if part not in ("", ".")]
        is_absolute = re.match("/|[A-Za-z]:/", path)
        for start in range(len(parts) if is_absolute else min(len(parts), 1)):
            tail = "/".join(parts[start:])
            # `*.py` or `**/*.py` would hold any word that ends so.
            scopes = (place for place, role in self.near(tail) if role == "scopes")
            if any(fixed_folder(place) if is_pattern(place) else place for place in scopes):
                return tail
        ending = "/" + "/".join(parts)
        return next((place for place in self._sorted if place.endswith(ending)), None)


def _depth(place: str) -> float:
    """Count a place's folders, where a pattern is half a folder narrower than the one it is in."""
    return (
        fixed_folder(place).count("/") + 0.5
        if is_pattern(place)
        else place.count("/") + bool(place)
    )


def _read_words(
    index: SearchIndex, places: _Places, text: str
) -> tuple[list[Standing], list[str], list[str], str]:
    """Divide words into the entries that they name, ids that name none, paths, and the rest."""
    named, unknown_ids, paths, rest = [], [], [], []
    words = text.split()
    for word in words:
        bare = bare_path(re.sub(AROUND_A_WORD, "", word[:_LONGEST_PATH]))
        if (found := _with_id(index, bare, is_alone=len(words) == 1)) is not None:
            named += found
            unknown_ids += [] if found else [bare]
        elif re.search(MAY_BE_A_PATH, bare) and (
            path := places.meant_by(bare) or (re.search(CLEARLY_A_PATH, bare) and bare)
        ):
            paths.append(path.removeprefix("./").strip("/"))
        else:
            rest.append(word)
    return named, unknown_ids, paths, " ".join(rest)


def _with_id(index: SearchIndex, word: str, *, is_alone: bool) -> list[Standing] | None:
    """Find the entries with this id, or give None if the word is no id."""
    name, colon, bare = word.rpartition(":")
    if not (ID.fullmatch(bare) and name.isascii() and (is_alone or has_id_shape(bare))):
        return None
    key = name.lower() + colon + id_key(bare)
    if found := index.keyed(key):
        # Among other words, `S3` is not `S-3`.
        return found if is_alone or "-" in bare or found[0].id.lower() == word.lower() else None
    return [] if re.search(r"-\d+$", bare) and index.has_series(key.rstrip("0123456789")) else None


def _by_words(
    index: SearchIndex, terms: Sequence[str], *, of_paths: bool = False
) -> tuple[dict[int, float], _Frequencies]:
    """Score entries by BM25, with the best at 1."""
    weights = dict.fromkeys(terms, 1.0)
    if not of_paths:
        weights |= dict.fromkeys(map(" ".join, pairwise(terms)), PHRASE)
    # The details hold the scope, whose nearness to a path counts already.
    found = {phrase: index.frequencies(phrase, with_details=not of_paths) for phrase in weights}
    scores: dict[int, float] = defaultdict(float)
    for phrase, holders in found.items():
        rarity = math.log(1 + (index.size - len(holders) + 0.5) / (len(holders) + 0.5))
        for number, frequency in holders.items():
            scores[number] += weights[phrase] * rarity * frequency
    best = max(scores.values(), default=1)
    return {number: score / best for number, score in scores.items()}, found


def _close(
    index: SearchIndex, terms: Sequence[str], found: _Frequencies, *, is_prompt: bool
) -> set[int]:
    """Select the entries that are about a task's subject, and do not merely mention it."""
    subjects = subjects_among(terms)
    close = titled = index.titled(subjects)
    if len(subjects) > 1:
        sums: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(terms):
            weight = 1 if term in subjects else ROUTINE
            for number, frequency in found[term].items():
                sums[number] += weight * frequency
        close = {n for n in sums if sums[n] >= (CLOSE_WITH_TITLE if n in titled else CLOSE_WITHOUT)}
    # Whoever searches means their words, so an entry that has them all is close too.
    if terms and not is_prompt:
        close |= set.intersection(*(set(found[term]) for term in subjects or terms))
    return close


def _by_paths(
    index: SearchIndex, places: _Places, paths: Sequence[str]
) -> tuple[dict[int, float], list[str]]:
    """Give each entry's nearness to the nearest of the paths, and the paths that none names."""
    nearest: dict[tuple[str, str], float] = {}
    by_path = {path: places.near(path) for path in paths}
    for found in by_path.values():
        nearest |= {key: max(n, nearest.get(key, 0)) for key, n in found.items()}
    near: dict[int, float] = {}
    used = set()
    for number, place, role in index.naming({place for place, _ in nearest}):
        if nearness := nearest.get((place, role)):
            near[number] = max(nearness, near.get(number, 0))
            used.add((place, role))
    return near, [p for p in paths if not any(key[0] and key in used for key in by_path[p])]


def _with_company(
    index: SearchIndex,
    named: Sequence[Standing],
    found: Iterator[Standing],
    close: set[int],
    *,
    with_past: bool,
) -> Iterator[Match]:
    """Yield each entry once, followed by its successors and the other parties to its dispute."""
    seen: set[int] = set()
    asked = {each.number for each in named}
    for first in chain(named, found):
        waiting, is_brought = [first], False
        for each in waiting:
            if each.number in seen:
                continue
            seen.add(each.number)
            if each.is_active or with_past or each.number in asked:
                yield Match(each.number, each.id, first.number in close, is_brought)
                is_brought = True
            if not each.is_active or len(waiting) < MOST_TOGETHER:
                for holders in map(index.keyed, each.brings.split()):
                    # Each folder of ADRs may have its own `ADR-7`.
                    beside = [it for it in holders if dirname(it.source) == dirname(each.source)]
                    waiting += beside or holders
