"""Write the comment by which a session picks up a handoff, and tell who holds one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, unquote

from bot.contract.text import code

# Comments on the forge hold this marker, so it never changes.
_MARKER = re.compile(r"<!-- onrecord:pickup session=(\S{1,1500}) replaces=([0-9]{1,20}) -->")


@dataclass(frozen=True, slots=True)
class Pickup:
    comment_id: int
    login: str
    session: str

    def as_json(self) -> dict[str, object]:
        return {"login": self.login, "session_id": self.session}


def pickup_comment(session: str, replaces: Pickup | None = None) -> str:
    replaced = replaces.comment_id if replaces else 0
    marker = f"<!-- onrecord:pickup session={quote(session)} replaces={replaced} -->"
    if replaces:
        return f"{marker}\nSession {code(session)} took this over from {code(replaces.session)}."
    return f"{marker}\nSession {code(session)} picked this up."


def is_pickup(body: str) -> bool:
    return _MARKER.match(body) is not None


def holder_of(comments: Iterable[tuple[int, str, str]]) -> Pickup | None:
    """Find the pickup that counts, given each comment's id, author's login and body.

    The first one wins. A later one wins only if its author had seen the holder and replaced it, so
    of two that are posted at once, forced or not, the same one wins for every reader.
    In a public repository, leave out strangers' comments first.
    """
    holder = None
    for comment_id, login, body in sorted(comments):
        marker = _MARKER.match(body)
        if marker and (holder is None or int(marker[2]) >= holder.comment_id):
            holder = Pickup(comment_id, login, unquote(marker[1]))
    return holder
