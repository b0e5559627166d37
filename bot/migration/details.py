"""The lines in which an entry gives its date, author, status and links, and what they mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.contract.fields import FIELD_LINE, field_name
from bot.contract.text import keyword
from bot.contract.values import Status

_NAMES = {
    "date": ("decided", "decided_on", "decision_date", "recorded", "recorded_at"),
    "author": ("by", "authors", "decided_by", "deciders", "decider", "decision_makers"),
    "status": (),
    "kind": (),
    "sources": ("evidence", "references", "refs"),
    "scope": (),
    "uncertainty": (),
    "supersedes": ("supercedes", "replaces"),
    "superseded_by": ("superceded_by", "replaced_by"),
}
_KEYS = {key: name for name, others in _NAMES.items() for key in (name, *others)}
# adr-tools writes these without a colon, and for years spelled them with a c.
_BARE_LINK = re.compile(
    r"\s*(?:[-*+] +)?\**(?P<key>super[sc]edes|super[sc]eded by|replace(?:s|d by)(?= \[))\**"
    r" +(?P<rest>(?:\[|[A-Za-z]{1,4}[- ]?\d).*)",
    re.IGNORECASE,
)
_SIDE_BY_SIDE = re.compile(r"\s+[|·•]\s+|\s+(?=\*\*[\w ]{2,20}:\*\*)")
_REPLACED = re.compile(r"(?:super[sc]eded|replaced)[ -]by:?\s*(.*)", re.IGNORECASE)
_STATUS_WORDS = {
    "current": (
        *("accepted", "approved", "adopted", "active", "current", "decided", "agreed"),
        *("implemented", "final"),
    ),
    "proposed": ("proposed", "proposal", "draft"),
    "superseded": ("superseded", "superceded", "replaced"),
    "withdrawn": (
        *("withdrawn", "rejected", "declined", "deprecated", "abandoned", "reverted"),
        *("obsolete", "cancelled", "canceled", "retired"),
    ),
}
_MEANINGS = {word: meaning for meaning, words in _STATUS_WORDS.items() for word in words}
HEDGE = re.compile(
    r"\?|\b(?:part|parts|partly|partial|partially|not|no|never|if|unless|until|except|but|pending"
    r"|only|may|might|will|to be)\b",
    re.IGNORECASE,
)
_MARKDOWN_LINK = re.compile(r"\[[^\[\]]*\]\([^()]*\)")


@dataclass(frozen=True)
class Detail:
    name: str
    value: str

    def __str__(self) -> str:
        """Without a bullet, so that in a statement it is no field."""
        return f"{self.name.replace('_', ' ').capitalize()}: {self.value}"


@dataclass(frozen=True)
class Standing:
    status: Status
    is_proposal: bool = False
    word: str = ""
    # What it says replaced the entry.
    successor: str = ""
    # Whether that is all that it says.
    is_bare: bool = True


def detail_name(key: str) -> str | None:
    return _KEYS.get(field_name(key))


def details_in(line: str) -> list[Detail]:
    """None unless the whole line is details."""
    if bare := _BARE_LINK.fullmatch(line):
        return [Detail(_KEYS[field_name(bare["key"])], bare["rest"].strip())]
    bullet = re.match(r"[\s>]*(?:[-*+] +)?", line)
    text = line[bullet.end() :] if bullet else line
    pieces = _SIDE_BY_SIDE.split(text)
    if len(pieces) > 1 and len(several := list(_details(pieces))) == len(pieces):
        return several
    return list(_details([text]))


def _details(pieces: list[str]) -> Iterator[Detail]:
    for piece in pieces:
        if (match := FIELD_LINE.match(piece)) and (name := detail_name(match["key"])):
            yield Detail(name, match["rest"].strip().removesuffix("\\").removesuffix("<br>"))


def read_status(text: str) -> Standing | None:
    """None unless it is plain. Accepted and later superseded is plain; partly so is not."""
    replaced = _REPLACED.search(text)
    # A successor's title may hold any word.
    own = _MARKDOWN_LINK.sub("", text)
    words = re.findall(r"[^\W\d_]+", (text[: replaced.start()] if replaced else own).lower())
    meanings = {_MEANINGS[word] for word in words if word in _MEANINGS}
    if HEDGE.search(own) or (words and words[0] not in _MEANINGS):
        return None
    if replaced:
        return Standing("superseded", successor=replaced[1].strip(" *_."), is_bare=not words)
    if len(meanings) != 1 or "~~" in text:
        return None
    meaning, is_bare = meanings.pop(), keyword(text) == words[0]
    if meaning == "superseded":
        return Standing("superseded", is_bare=is_bare)
    status: Status = "withdrawn" if meaning == "withdrawn" else "current"
    return Standing(status, meaning == "proposed", words[0], is_bare=is_bare)
