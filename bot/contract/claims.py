"""Quote what a record claims, for a reviewer who has only its id before them."""

import re
from itertools import groupby

from bot.contract.records import Record
from bot.contract.secrets import Redactor
from bot.contract.text import code

_LONGEST = 160
# Words and plain punctuation. A dot or a colon inside a word could make a host or an emoji, and
# forges link `GH-1`, `JIRA-1` and what looks like a commit.
_PROSE = re.compile(r"(?:[^\W_]|[ ,;'’?%=()/-]|[.:!](?= |$)|(?<=\d)\.(?=\d))+")
_LINKED = re.compile(r"\b[0-9a-f]{7,}\b|[a-z]-\d|\(c\)|--|//", re.IGNORECASE)
# A word, or something that its author put in backticks.
_WORD = re.compile(r"(?:`[^`]+`|\S)+")
_IN_BACKTICKS = re.compile(r"`([^`]+)`")


def quoted(text: str, hide: Redactor) -> str:
    shown = hide.word(text)
    return as_prose(text) if shown == text else code(shown)


def as_prose(text: str, length: int = _LONGEST) -> str:
    """Put a user's text in quotation marks. Only the words that a forge could act on are code."""
    shown, cut = text[:length], "…" * (len(text) > length)
    if _is_inert(shown):
        return f"“{shown}{cut}”"
    runs = [(inert, " ".join(words)) for inert, words in groupby(_WORD.findall(shown), _is_inert)]
    if not any(inert for inert, _ in runs):
        return code(text, length)
    return f"“{' '.join(run if inert else _as_code(run) for inert, run in runs)}{cut}”"


def _is_inert(text: str) -> bool:
    return _PROSE.fullmatch(text) is not None and not _LINKED.search(text)


def _as_code(words: str) -> str:
    stop = words[-1] if words[1:] and words[-1] in ",;.?!" else ""
    inner = words.removesuffix(stop)
    if in_backticks := _IN_BACKTICKS.fullmatch(inner):
        inner = in_backticks[1]
    return code(inner, len(inner)) + stop


def claim_of(record: Record, hide: Redactor, *, public: bool) -> str:
    """Quote a record's descriptor, or give nothing if the readers may not read that record."""
    may_be_read = record.is_public or not public
    return quoted(record.summary, hide) if record.summary and may_be_read else ""
