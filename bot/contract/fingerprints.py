"""Read and write `fingerprint`, in which a record keeps hashes of the code that its author saw.

This is stored data. A change to the spelling, or to what is hashed, needs a new `SCHEME`.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import quote, unquote

from bot.contract.pins import Pin
from bot.contract.text import Unreadable, code

SCHEME = "v1"
# With no digit and no letter of hex, a hash never reads as a commit.
_LETTERS = str.maketrans("0123456789abcdef", "ghjkmnpqrstvwxyz")
_ENTRY = re.compile(
    r"(?P<pin>.{1,700}?) \((?P<file>[g-z]{8})(?:-(?P<code>[g-z]{8}))?-(?P<check>[g-z]{2})"
    r"(?: (?P<path>[^\s#+()]*)(?:#(?P<symbol>[^\s+()]+))?(?:\+(?P<length>[0-9]{1,7}))?)?\)(?:, ?|$)"
)
_REMEDY = "Restore it from git, or check the record again and run `onrecord verify ID`"


@dataclass(frozen=True, slots=True)
class Seen:
    """This is what one pin named when someone looked at it."""

    # The hash of its whole file or folder, byte for byte.
    file: str
    # The hash of the cited code, whatever its layout. It is empty if that could not be read.
    code: str = ""
    # What the pin came to, where it does not say so itself: the whole path, the declaration's
    # full name, or else how many statements or lines it covers.
    path: str = ""
    symbol: str = ""
    length: int = 0
    # Why there is no `code`. It is not stored.
    reason: str = field(default="", compare=False)

    @property
    def check(self) -> str:
        """Give the letters that show a hash to have been mistyped."""
        return short_hash(self.file, self.code, self.symbol, str(self.length))[:2]

    def __str__(self) -> str:
        place = quote(self.path) + (f"#{quote(self.symbol)}" if self.symbol else "")
        place += f"+{self.length}" if self.length else ""
        return f"{'-'.join(filter(None, (self.file, self.code, self.check)))} {place}".rstrip()


@dataclass(frozen=True)
class Fingerprint:
    # By the name of each pin.
    entries: Mapping[str, Seen]

    @classmethod
    def of(cls, seen: Mapping[Pin, Seen]) -> "Fingerprint | None":
        return cls({_name(pin): each for pin, each in seen.items()}) if seen else None

    def __str__(self) -> str:
        entries = (
            f"`{name}` ({seen})" if " " in name else f"{name} ({seen})"
            for name, seen in self.entries.items()
        )
        return f"{SCHEME} {', '.join(entries)}"

    @property
    def hashes(self) -> list[str]:
        """List all that it says apart from the paths, which may follow a move."""
        return sorted(str(replace(seen, path="")) for seen in self.entries.values())

    def by_pin(self, pins: Sequence[Pin]) -> dict[Pin, Seen]:
        """Tie each hash to its pin, also if that has followed a move. Raises `Unreadable`."""
        names = {pin: _name(pin) for pin in pins}
        tied = {pin: self.entries[name] for pin, name in names.items() if name in self.entries}
        for name in [name for name in self.entries if name not in names.values()]:
            alike = [p for p in pins if p not in tied and _part(names[p]) == _part(name)]
            pin = min(alike, key=lambda pin: pin.is_doubtful, default=None)
            if pin is None:
                raise Unreadable(f"names {code(name)}, which `sources` does not cite. {_REMEDY}")
            tied[pin] = self.entries[name]
        return tied


def read_fingerprint(value: str) -> Fingerprint:
    # A formatter may have escaped an underscore.
    scheme, _, text = value.replace("`", "").replace("\\", "").strip().partition(" ")
    if scheme != SCHEME and re.fullmatch(r"v[0-9]+", scheme):
        raise Unreadable("was written by a later version of onrecord. Upgrade to read it")
    entries, at = {}, 0
    while scheme == SCHEME and (match := _ENTRY.match(text, at)):
        given = match.groupdict("")
        path, symbol = unquote(given["path"]), unquote(given["symbol"])
        seen = Seen(given["file"], given["code"], path, symbol, int(given["length"] or 0))
        if seen.check != given["check"] or re.search(r"(?<!/)\([g-z]{4}", given["pin"]):
            break
        entries[given["pin"]], at = seen, match.end()
    if not entries or text[at:]:
        raise Unreadable(f"is damaged. {_REMEDY}")
    return Fingerprint(entries)


def short_hash(*texts: str) -> str:
    # Which characters `repr` escapes depends on Python's version, so all are escaped alike here.
    data = "\0".join(texts).encode("ascii", "backslashreplace")
    return in_letters(hashlib.sha256(data).hexdigest())


def in_letters(digest: str) -> str:
    """Spell the start of a hex digest as a fingerprint does."""
    return digest[:8].translate(_LETTERS)


def _name(pin: Pin) -> str:
    return str(replace(pin, commit=""))


def _part(name: str) -> str:
    return "".join(re.split("[#:]", name, maxsplit=1)[1:])
