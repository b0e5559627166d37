"""Records and handoffs whose own words hold `PRIVATE`, so that a leak can be searched for."""

from datetime import UTC, datetime, timedelta

from tests.support import samples

PRIVATE = "zanzibar"
MEMORY = samples.MEMORY


def record(id="D-1", claim="starts in spring", **changes):
    fields = {
        "author": f"{PRIVATE} (human)",
        "scope": f"project {PRIVATE}",
        "uncertainty": f"{PRIVATE} has not signed",
    }
    return samples.record(id, f"The {PRIVATE} deal {claim}.", **fields | changes)


def handoff(**changes):
    sections = dict.fromkeys(("state", "next_steps", "uncertainty"), f"Ask {PRIVATE}.")
    return samples.handoff(**sections | changes)


def last_month():
    """A time well inside it."""
    return (datetime.now(UTC).replace(day=1) - timedelta(days=1)).replace(day=15)
