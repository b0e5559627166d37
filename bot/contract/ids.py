"""Define the shape of a record's id, when two ids are the same, and the next free one."""

import re
from collections.abc import Iterable

ID = re.compile(r"[A-Za-z][A-Za-z0-9._-]{0,99}")
# It starts with a letter that no commit has and ends with a letter, so it is no hash or number.
# The digit between them keeps it from being a word.
RANDOM_ID = re.compile(r"[A-Z]-[g-z](?=[a-z]{0,2}[0-9])[a-z0-9]{3}[a-z]")
_WORD = re.compile(r"(?<![\w./#@-])[A-Za-z][A-Za-z0-9._-]{0,99}+(?![\w/@])")
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_DIGITS = "0123456789"


def _split(record_id: str) -> tuple[str, str]:
    stem = record_id.rstrip(_DIGITS)
    return stem, record_id[len(stem) :]


def id_key(record_id: str) -> str:
    """Normalise an id, so that `D-13`, `d13` and `D-013` share one key."""
    stem, number = _split(record_id.lower())
    if not number:
        return stem
    # Between digits the hyphen tells `D-1-11` from `D-11-1`.
    if stem.endswith("-") and not stem[-2:-1].isdigit():
        stem = stem[:-1]
    return f"{stem}{int(number)}"


def series(record_id: str) -> str | None:
    """Give the prefix that the ids of one numbered series share, or None."""
    stem, number = _split(id_key(record_id))
    return stem if number else None


def has_id_shape(word: str) -> bool:
    """Tell whether a word is numbered or random as ids are, and so is no ordinary word."""
    return bool(series(word) or RANDOM_ID.fullmatch(word))


def id_order(record_id: str) -> tuple[str, int]:
    stem, number = _split(id_key(record_id))
    return stem, int(number or -1)


def next_free_id(like: str, taken: Iterable[str]) -> str:
    """Give the id after the highest in the series of `like`, spelled as `like` is."""
    stem, number = _split(like if series(like) else f"{like}-1")
    wanted = series(stem + number)
    highest = max((id_order(other)[1] for other in taken if series(other) == wanted), default=0)
    return f"{stem}{highest + 1:0{len(number) if number.startswith('0') else 1}}"


def words_like_ids(text: str) -> list[str]:
    """List every word that could be an id. Only the memory can tell which are."""
    return [word.rstrip("._-") for word in _WORD.findall(without_link_targets(text))]


def without_link_targets(text: str) -> str:
    return _LINK_TARGET.sub("]", text)
