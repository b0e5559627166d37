"""Quote what a record claims, for a reviewer who has only its id before them."""

import re

from bot.contract.records import Record
from bot.contract.secrets import Redactor
from bot.contract.text import code

_LONGEST = 160
# Words and plain punctuation. A dot or a colon inside a word could make a host or an emoji, and
# forges link `GH-1`, `JIRA-1` and what looks like a commit.
_PROSE = re.compile(r"(?:[^\W_]|[ ,;'’?%=()/-]|[.:!](?= |$)|(?<=\d)\.(?=\d))+")
_LINKED = re.compile(r"\b[0-9a-f]{7,}\b|[a-z]-\d|\(c\)|--|//", re.IGNORECASE)


def quoted(text: str, hide: Redactor) -> str:
    """Quote a user's text as prose if no forge would act on any of it, and else as code."""
    shown = hide.word(text)
    if shown != text or not _PROSE.fullmatch(text[:_LONGEST]) or _LINKED.search(text):
        return code(shown, _LONGEST)
    return f"“{text[:_LONGEST]}{'…' * (len(text) > _LONGEST)}”"


def claim_of(record: Record, hide: Redactor, *, public: bool) -> str:
    """Quote a record's descriptor, or give nothing if the readers may not read that record."""
    may_be_read = record.is_public or not public
    return quoted(record.summary, hide) if record.summary and may_be_read else ""
