"""Pick up a handoff. The order of the issue's comments decides between sessions that race."""

import time
from contextlib import suppress

from bot.contract.pickups import Pickup, pickup_comment
from bot.contract.text import code
from bot.errors import CannotRun, Refusal
from bot.forge.errors import ForgeError
from bot.handoffs.reading import Handoffs
from bot.jobs.strangers import holder_among
from bot.scanner import scan

_LONGEST_SESSION_ID = 100
# A rival's comment may have an earlier id than ours, and reach the listing a moment later.
_SETTLE_SECONDS = 0.5


def pick_up(handoffs: Handoffs, number: int, session: str, *, force: bool) -> Pickup:
    session = _checked(session)
    if not handoffs.issue(number).is_open:
        raise Refusal(f"#{number} is closed. `onrecord handoff list` gives the open ones.")
    api = handoffs.api
    holder = holder_among(api.comments(number), handoffs.strangers)
    if holder and holder.session == session and holder.login == handoffs.me().login:
        return holder
    if holder and not force:
        raise _taken(number, holder)
    own = api.create_comment(number, pickup_comment(session, holder))
    time.sleep(_SETTLE_SECONDS)
    holder = holder_among([*api.comments(number), own], handoffs.strangers)
    if holder and holder.comment_id == own.id:
        return holder
    # A comment that lost counts for nothing, but it would mislead a person.
    with suppress(ForgeError):
        api.delete_comment(own.id)
    if holder is None:
        raise Refusal("In a public repository, only its members can pick up a handoff.")
    raise _taken(number, holder)


def pickup_json(number: int, holder: Pickup) -> dict[str, object]:
    return {"number": number, "picked_up_by": holder.as_json()}


def _checked(session: str) -> str:
    session = session.strip()
    if not (0 < len(session) <= _LONGEST_SESSION_ID and session.isprintable()):
        raise CannotRun(f"A session id is one line of 1 to {_LONGEST_SESSION_ID} characters.")
    if scan(session):
        raise Refusal("The session id looks like a credential. Nothing was sent.")
    return session


def _taken(number: int, holder: Pickup) -> Refusal:
    return Refusal(
        f"#{number} is held by {code(holder.login)}, session {code(holder.session)}. "
        "If that session has ended, force the pickup."
    )
