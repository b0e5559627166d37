"""Tell the guard each repository's visibility, as the poll and the other jobs come to see it."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from weakref import WeakKeyDictionary

from bot.context.job import Job, Postponed
from bot.context.repo import Bot, RepoContext
from bot.forge.errors import PartlyListed
from bot.forge.values import RepoKey, Repository, Visibility
from bot.guard.decision import decide
from bot.guard.public_access import opened, probe_public_access
from bot.guard.state import Sighting, State
from bot.guard.transitions import STATE, load_state, step
from bot.store.key_value import Store

_LISTED_EVERY = timedelta(minutes=1)
# So few are listed in one call, which makes the listing as cheap as the poll.
_ONE_PAGE = 50


@dataclass
class _Polled:
    repositories: list[Repository] = field(default_factory=list)
    listed_at: datetime | None = None
    closed_at: dict[RepoKey, datetime] = field(default_factory=dict)
    turn: int = 0


_polled: WeakKeyDictionary[Store, _Polled] = WeakKeyDictionary()


def postpone_if_flipping(context: RepoContext) -> None:
    """Hold a job back while a flip is judged, so that it writes nothing meant for the public."""
    asked_at = context.bot.now()
    seen = Sighting(context.info.visibility, asked_at)
    if _sight(context.bot, context.key, load_state(context.store), seen).phase == "flipping":
        raise Postponed("The repository has just gone public.", 2)


def poll(bot: Bot) -> None:
    polled, asked_at = _polled.setdefault(bot.store, _Polled()), bot.now()
    is_recent = polled.listed_at is not None and abs(asked_at - polled.listed_at) < _LISTED_EVERY
    is_unchanged = False
    if is_recent and len(polled.repositories) > _ONE_PAGE:
        public = bot.forge.public_among(polled.repositories)
        _sight_all(bot, polled, dict.fromkeys(public, "public"), asked_at)
        is_unchanged = public == {it.key for it in polled.repositories if it.visibility == "public"}
    if not is_unchanged:
        asked_at = bot.now()
        try:
            polled.repositories, polled.listed_at = bot.forge.repositories(), asked_at
        except PartlyListed as error:
            _sight_all(bot, polled, {it.key: it.visibility for it in error.listed}, asked_at)
            raise
        _sight_all(bot, polled, {it.key: it.visibility for it in polled.repositories}, asked_at)
    polled.closed_at = {it.key: asked_at for it in polled.repositories if it.visibility != "public"}
    polled.turn = probe_public_access(bot, polled.repositories, polled.turn)


def _sight_all(
    bot: Bot, polled: _Polled, seen: dict[RepoKey, Visibility], asked_at: datetime
) -> None:
    states = STATE.of_every_repo(bot.store)
    for key, visibility in sorted(seen.items(), key=lambda pair: pair[1] != "public"):
        sighting = Sighting(visibility, asked_at, polled.closed_at.get(key))
        _sight(bot, key, states.get(key.id, State()), sighting)


def _sight(bot: Bot, key: RepoKey, known: State, seen: Sighting) -> State:
    # Most sightings are no news, and those need no lock.
    decision = decide(known, seen, bot.now())
    if decision.state != known:
        decision = step(bot, key, seen)
    if decision.action != "nothing":
        bot.schedule(Job("flip", key))
    return decision.state


def exposed_now(store: Store) -> int:
    """Count the repositories that anyone can read although their audit is not clear."""
    flipped = {id for id, state in STATE.of_every_repo(store).items() if state.is_exposed}
    return len(flipped | opened(store))
