"""Normalise text that people typed, and quote it safely in messages."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

_PLACEHOLDER = re.compile(
    r"|tbd|todo|to do|n/a|no response|\?+|[-–—]+|…|<(?!https?://|[^<>]*\b(?:src|href)=)[^<>]*>"
    r"|<!--.*-->",
    re.DOTALL,
)
# Scripts without spaces can be wrapped between any two characters. Korean has spaces.
_UNSPACED = r"[\u2e80-\u312f\u3190-\uabff\uf900-\uffef]"
# It is slow to compile, and ASCII text never needs it.
_WRAP_IN_UNSPACED_SCRIPT = rf"(?<={_UNSPACED}) (?={_UNSPACED})"
_ACCENT = re.compile("[\u0300-\u036f]")
# No decomposition makes these plain.
PLAIN_LETTERS = {"ς": "σ", "ø": "o", "ł": "l", "đ": "d"}
_PLAIN_LETTERS = str.maketrans(PLAIN_LETTERS)
_BACKTICKS = re.compile(r"`+")
_ECHO_LENGTH = 120
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Unreadable(ValueError):
    """A text cannot be read. The message continues a sentence about it, and never quotes it."""


def decode(data: bytes) -> str:
    if b"\0" in data:
        raise Unreadable("is not UTF-8 text: it has NUL bytes, as UTF-16 does. Save it as UTF-8")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"is not UTF-8, from line {line} on. Save it as UTF-8") from None


def normalise(text: str) -> str:
    """Unify line ends and invisible characters, keeping every line at its number."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")
    text = text.replace("\u00a0", " ").replace("\u202f", " ").replace("\u200b", "")
    # JSON can carry half of a surrogate pair, which no encoder takes.
    return text.encode(errors="replace").decode()


def plain(value: str) -> str:
    """Strip the emphasis, backticks, quotes or full stop around a short value."""
    return value.strip(" \t\n*_`.\"'“”‘’")


def keyword(value: str) -> str:
    return plain(value).lower()


def is_placeholder(value: str) -> bool:
    return _PLACEHOLDER.fullmatch(keyword(value)) is not None


def is_none(value: str) -> bool:
    return keyword(value) == "none"


def unwrap(text: str) -> str:
    """Join a text into one line, which is the same however the text was wrapped."""
    line = " ".join(text.split())
    return line if line.isascii() else re.sub(_WRAP_IN_UNSPACED_SCRIPT, "", line)


def search_form(text: str) -> str:
    """Drop case, accents and width, so that `recu` finds `Reçu`."""
    if text.isascii():
        return text.lower()
    # By way of upper case, `ß` becomes `ss` and a dotless i becomes `i`.
    letters = unicodedata.normalize("NFKD", text).lower().upper().lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", letters).translate(_PLAIN_LETTERS))


def content_hash(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:32]


def code(text: str, length: int = _ECHO_LENGTH) -> str:
    """Quote a user's text as a Markdown code span, where it can mention or link nothing."""
    shown = "".join(c if c.isprintable() else " " for c in text[:length]).strip() or " "
    # Markers are found in the source, where a code span would not hide them.
    shown = shown.replace("<!--", "<!‐‐").replace("-->", "‐‐>").replace("onrecord:", "onrecord∶")
    shown += "…" if len(text) > length else ""
    fence = "`" * (max(map(len, _BACKTICKS.findall(shown)), default=0) + 1)
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{shown}{padding}{fence}"


def printable(text: str) -> str:
    """Make a text one line that cannot steer a terminal or pass for one of our tags."""
    if not text.isprintable():
        text = _CONTROL.sub(" ", text)
    return text.replace("onrecord:", "onrecord∶")


def listed(words: list[str], most: int = 5) -> str:
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def nearest(word: str, choices: Iterable[str]) -> str:
    """Name the closest choice, as a hint to append to a sentence, or return nothing."""
    return "".join(f" (the nearest is `{near}`)" for near in get_close_matches(word, choices, n=1))
