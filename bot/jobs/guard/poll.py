"""Seeing what each repository's visibility is, and handing a flip to its job."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from weakref import WeakKeyDictionary

import structlog

from bot.contract.text import content_hash
from bot.forge.errors import ForgeError, PartlyListed
from bot.forge.values import RepoKey, Repository, Visibility
from bot.jobs.context import Bot, RepoContext
from bot.jobs.guard.state import CachedVerdict, PublicAccess, State
from bot.jobs.job import Job, Postponed
from bot.store.key_value import Store

log = structlog.get_logger()

# Noting every look would be a write for each repository every few seconds.
_NOTED_EVERY = timedelta(minutes=1)
_LISTED_EVERY = timedelta(minutes=1)
# So few are listed in one call, which makes the listing as cheap as the poll.
_ONE_PAGE = 50
# Every repository is probed for Public Access within so many polls.
_POLLS_A_ROUND = 60
_SERVER_PATIENCE = timedelta(minutes=1)


@dataclass
class _Polled:
    repositories: list[Repository] = field(default_factory=list)
    listed_at: datetime | None = None
    closed_at: dict[RepoKey, datetime] = field(default_factory=dict)
    turn: int = 0


_polled: WeakKeyDictionary[Store, _Polled] = WeakKeyDictionary()


def postpone_if_flipping(context: RepoContext) -> None:
    bot, asked_at = context.bot, context.bot.now()
    state = observe(bot, context.key, context.info.visibility, asked_at, State.load(context.store))
    if state.phase != "flipping" or not state.since:
        return
    if bot.may_change_visibility:
        bot.schedule(Job("flip", context.key))
    elif asked_at - state.since > _SERVER_PATIENCE:
        return  # The server that claimed it has stopped.
    raise Postponed("The repository has just gone public.", 2)


def observe(
    bot: Bot,
    key: RepoKey,
    visibility: Visibility,
    asked_at: datetime,
    known: State,
    closed_at: datetime | None = None,
) -> State:
    """`closed_at` is a later time than the notes have at which it was seen closed."""
    if not _is_news(known, visibility, asked_at):
        return known
    repo_store = bot.store.of(key.id)
    with State.updating(repo_store) as state:
        # The answer may be older than what another job has learnt since.
        if state.since != known.since or not _is_news(state, visibility, asked_at):
            return state
        if state.since and asked_at < state.since < bot.now():
            return state
        if visibility != "public":
            _note_closed(bot, key, state, visibility, asked_at)
        elif state.phase == "unseen":
            state.phase, state.since = "settled", asked_at
        elif bot.may_change_visibility:
            state.closed_at = max(filter(None, (state.closed_at, closed_at)), default=None)
            state.begin_flip(bot.now())
    return state


def _is_news(state: State, visibility: Visibility, now: datetime) -> bool:
    if state.phase == "flipping":
        return False
    if visibility == "public":
        return not state.is_settled
    is_noted = state.closed_at is not None and abs(now - state.closed_at) < _NOTED_EVERY
    return not (state.phase == "closed" and state.closed_as == visibility and is_noted)


def _note_closed(
    bot: Bot, key: RepoKey, state: State, visibility: Visibility, now: datetime
) -> None:
    if state.phase == "closed":
        state.closed_as, state.closed_at = visibility, now
        return
    if state.phase == "exposed":
        state.end_flip("closed", now)
    if state.is_settled:
        # Nobody kept it fresh while the repository was public.
        with CachedVerdict.updating(bot.store.of(key.id)) as cached:
            cached.verdict, cached.basis = None, ""
    state.close(visibility, now)


def poll(bot: Bot) -> None:
    polled, asked_at = _polled.setdefault(bot.store, _Polled()), bot.now()
    is_recent = polled.listed_at is not None and abs(asked_at - polled.listed_at) < _LISTED_EVERY
    if is_recent and len(polled.repositories) > _ONE_PAGE:
        public = bot.forge.public_among(polled.repositories)
        _record_visibilities(bot, polled, dict.fromkeys(public, "public"), asked_at)
        if public == {each.key for each in polled.repositories if each.visibility == "public"}:
            polled.closed_at = dict.fromkeys(polled.closed_at, asked_at)
            _probe_public_access(bot, polled)
            return
    asked_at = bot.now()
    try:
        polled.repositories, polled.listed_at = bot.forge.repositories(), asked_at
    except PartlyListed as error:
        _record_visibilities(
            bot, polled, {each.key: each.visibility for each in error.listed}, asked_at
        )
        raise
    seen = {each.key: each.visibility for each in polled.repositories}
    _record_visibilities(bot, polled, seen, asked_at)
    polled.closed_at = {key: asked_at for key, it in seen.items() if it != "public"}
    _probe_public_access(bot, polled)


def _record_visibilities(
    bot: Bot, polled: _Polled, seen: dict[RepoKey, Visibility], asked_at: datetime
) -> None:
    states = bot.store.for_every_repo(State.NAME)
    for key, visibility in sorted(seen.items(), key=lambda pair: pair[1] != "public"):
        known = State.model_validate(states.get(key.id, {}))
        state = observe(bot, key, visibility, asked_at, known, polled.closed_at.get(key))
        if state.has_work and bot.may_change_visibility:
            bot.schedule(Job("flip", key))
        elif known.is_settled and state.phase == "closed":
            bot.schedule(Job("audit", key))


def _probe_public_access(bot: Bot, polled: _Polled) -> None:
    """A few in each poll, since it takes several calls for each."""
    verdicts, known = (
        bot.store.for_every_repo(CachedVerdict.NAME),
        bot.store.for_every_repo(PublicAccess.NAME),
    )

    def is_guarded(repository: Repository) -> bool:
        cached = CachedVerdict.model_validate(verdicts.get(repository.key.id, {}))
        is_wanted = cached.verdict in ("blocked", "unknown") and cached.mode != "off"
        return is_wanted and repository.visibility != "public"

    due = [
        each
        for each in polled.repositories
        if is_guarded(each) or known.get(each.key.id, {}).get("parts")
    ]
    for _ in range(-(-len(due) // _POLLS_A_ROUND)):
        polled.turn += 1
        repository = due[polled.turn % len(due)]
        exposure = bot.forge.open(repository.key, repository.full_name).exposure
        try:
            parts = exposure.open_to_anonymous() if is_guarded(repository) else ()
        except ForgeError as error:
            log.warning("Public Access not probed", repository=repository.key.id, error=str(error))
            continue
        with PublicAccess.updating(bot.store.of(repository.key.id)) as access:
            if parts != access.parts:
                if not access.parts:
                    access.id = content_hash(bot.now().isoformat())[:12]
                access.parts, access.is_reported = parts, False
        if not access.is_reported:
            bot.schedule(Job("audit", repository.key))


def exposed_since(context: RepoContext) -> datetime | None:
    """When a flip was noticed, if it has left private items in public."""
    state = State.load(context.store)
    return state.flip.noticed_at if state.phase == "exposed" and state.flip else None


def exposed_now(store: Store) -> int:
    """How many repositories anyone can read although their audit is not clear."""
    states, opened = store.for_every_repo(State.NAME), store.for_every_repo(PublicAccess.NAME)
    exposed = {id for id, state in states.items() if state.get("phase") == "exposed"}
    return len(exposed | {id for id, access in opened.items() if access.get("parts")})
