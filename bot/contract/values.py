"""Parse the value of each record field from its text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, cast, get_args

from bot.contract.dates import read_date, read_dates
from bot.contract.fingerprints import read_fingerprint
from bot.contract.ids import ID, has_id_shape, id_key, without_link_targets
from bot.contract.limits import MAX_PINS
from bot.contract.pins import Pin, read_pins
from bot.contract.text import Unreadable, is_none, keyword, plain, unwrap

Kind = Literal["decision", "fact", "observation", "open-question", "proposal"]
Status = Literal["current", "superseded", "withdrawn", "disputed"]
KINDS: tuple[Kind, ...] = get_args(Kind)
STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True, slots=True)
class Author:
    name: str
    kind: Literal["human", "agent"]

    def __str__(self) -> str:
        return f"{self.name} ({self.kind})"


@dataclass(frozen=True, slots=True)
class Sources:
    text: str
    pins: tuple[Pin, ...]
    is_opinion: bool

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Scope:
    # `words` is anything else, kept as written.
    kind: Literal["project", "repository", "path", "component", "words"]
    name: str

    def __str__(self) -> str:
        return self.name if self.kind == "words" else f"{self.kind} {self.name}"


class PartlyReadable(Unreadable):
    """A value is invalid, but the part of it that could be read still counts."""

    def __init__(self, message: str, value: object) -> None:
        super().__init__(message)
        self.value = value


_AUTHOR = re.compile(r"(.*)\([ *_`]*(human|agent)[ *_`]*\)", re.IGNORECASE)
_OPINION = re.compile(r"(?:none|opinion)(?:[*_`]* *\([^()]*\))?")
_SCOPE = re.compile(r"(project|repository|path|component)[*_`]*:? (.+)", re.IGNORECASE)
# The commas of `*.{ts,tsx}` separate no scopes.
_SCOPE_ITEM = r"(?:\{[^{}]*\}|[^,])+"
_BARE_PATH = re.compile(r"[^\s/]*+/\S*|\S*\.[A-Za-z]\w{0,9}|`[^`]+`")
_PART = re.compile(r"\b(?:in part|parts? of|partly|partial(?:ly)?|part)\b(?![.-]\w)", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)")
_LIST_SEPARATOR = re.compile(r"[,;&]|\s(?:and|vs\.?)\s")


def as_kind(value: str) -> Kind | None:
    word = keyword(value).replace(" ", "-").replace("_", "-")
    return word if word in KINDS else None


def as_status(value: str) -> Status | None:
    word = keyword(value)
    return word if word in STATUSES else None


def read_author(value: str) -> Author:
    match = _AUTHOR.fullmatch(plain(value))
    name = match[1].strip(" *`") if match else ""
    if not (match and name.strip("….")):
        raise Unreadable("needs a name, then `(human)` or `(agent)`")
    return Author(unwrap(name), "human" if match[2].lower() == "human" else "agent")


def declares_opinion(value: str) -> bool:
    return _OPINION.fullmatch(keyword(value)) is not None


def read_sources(value: str) -> Sources:
    if declares_opinion(value):
        return Sources(keyword(value), (), is_opinion=True)
    sources = Sources(unwrap(value), read_pins(value), is_opinion=False)
    if len(sources.pins) > MAX_PINS:
        raise PartlyReadable(
            f"has more than {MAX_PINS} sources. Keep those that a reader needs",
            Sources(sources.text, sources.pins[:MAX_PINS], is_opinion=False),
        )
    return sources


def read_scope(value: str, item: str = _SCOPE_ITEM) -> tuple[Scope, ...]:
    return tuple(_scope(part.strip()) for part in re.findall(item, unwrap(value)) if part.strip())


def _scope(part: str) -> Scope:
    if named := _SCOPE.fullmatch(part.lstrip("*_`")):
        kind = cast(Literal["project", "repository", "path", "component"], named[1].lower())
        return Scope(kind, _without_markup(named[2]))
    if _BARE_PATH.fullmatch(part):
        return Scope("path", _without_markup(part))
    return Scope("words", part)


def _without_markup(name: str) -> str:
    # A lone `**` is part of a pattern, not emphasis.
    is_bold = name.startswith("**") and name.endswith("**") and name[2:3] not in ("/", "")
    return (name[2:-2] if is_bold else name).strip("` ")


def read_ids(value: str) -> tuple[str, ...]:
    text, partial = _PART.subn(" ", without_link_targets(value))
    ids: dict[str, str] = {}
    has_other_words = False
    for piece in _LIST_SEPARATOR.split(_ASIDE.sub(" ", text)):
        words = [word for word in (plain(w.strip("[]:*`")) for w in piece.split()) if word]
        named = [w for w in words if ID.fullmatch(w) and (len(words) == 1 or has_id_shape(w))]
        has_other_words |= len(named) < len(words)
        for word in named:
            ids.setdefault(id_key(word), word)
    found = tuple(ids.values())
    if partial:
        raise PartlyReadable(
            "names part of a record, and the link counts for all of it. Restate what still holds",
            found,
        )
    if has_other_words or not found:
        raise PartlyReadable("should hold record ids and nothing else", found)
    return found


def _one_of(first: str, second: str) -> Callable[[str], str]:
    def read(value: str) -> str:
        if (word := keyword(value)) not in (first, second):
            raise Unreadable(f"should be `{first}` or `{second}`")
        return word

    return read


def _read_uncertainty(value: str) -> str:
    return "none" if is_none(value) else unwrap(value)


# In the order in which a record lists them.
READERS: dict[str, Callable[[str], object]] = {
    "author": read_author,
    "sources": read_sources,
    "scope": read_scope,
    "evidence_date": read_date,
    "visibility": _one_of("private", "public"),
    "rights_assumed": _one_of("member", "public"),
    "uncertainty": _read_uncertainty,
    "runtime": unwrap,
    "supersedes": read_ids,
    "superseded_by": read_ids,
    "reason": unwrap,
    "disputes": read_ids,
    "descriptor": unwrap,
    "verified": read_date,
    "verified_by": read_author,
    "fingerprint": read_fingerprint,
    "reinforced": read_dates,
    "review_by": read_date,
    "promoted_to": unwrap,
    "source_file": lambda value: unwrap(value).strip("`"),
}
REQUIRED = ("author", "sources", "scope", "evidence_date", "visibility", "uncertainty")
LINKS = ("supersedes", "superseded_by", "disputes")
IN_HEADING = ("recorded_at", "kind", "id", "status")
FIELD_NAMES = (*IN_HEADING, "statement", *READERS)
