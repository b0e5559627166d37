"""A small model of a forge and a bot, in which every ordering of events can be explored.

Only `decide` is the real thing. The clock stands at NOW, and time passes by making what is stored
older, so that orderings which end alike are explored once.
"""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple

from bot.guard.state import LEFT_ALONE, Assessment, Failure, Look, Posted, Run, Sighting, State

NOW = datetime(2026, 1, 10, tzinfo=UTC)
JUST_NOW, LONG_AGO = NOW - timedelta(seconds=1), NOW - timedelta(hours=73)
OPENNESS = ("private", "internal", "public")
SEEN = {visibility: Sighting(visibility, NOW) for visibility in OPENNESS}
CLOSED_OUTCOMES = ("reverted", "closed")
# Each is what can go wrong in one run of the flip job, if the run comes to that action.
FAULTS = {
    "look": ("reads fail", "reads lag", "reads fail, and the rate limit is spent"),
    "audit": (
        "the audit fails",
        "git stays unreadable",
        "the owner closes it during the audit",
        "the look after the audit fails",
    ),
    "revert": (
        "the revert fails",
        "the last revert fails",
        "the revert's answer is lost",
        "the read-back fails",
        "the revert is refused",
        "the rate limit is spent",
        "the bot dies before the revert",
        "the bot dies after the revert",
        "it is a run without a server",
    ),
    "report": ("the bot dies before the report",),
}


class Stored:
    """There is one of these for each state, so that comparing two worlds is quick."""

    def __init__(self, state):
        self.value = state
        names = (*State.__slots__, "open_flip", "ended_flips", "is_exposed")
        vars(self).update({name: getattr(state, name) for name in names})


stored = cache(Stored)


class World(NamedTuple):
    # The forge.
    visibility: str
    content: str  # `private`, or `clear` once published or released.
    mode: str = "revert"
    can_send_event: bool = False
    # The bot. `cached` is the mode of a cached `blocked`, and `job` the flip job that is queued.
    state: Stored = stored(State())
    cached: str | None = None
    is_cache_current: bool = False
    job: str | None = None
    # What the checks need to know. `reports` holds an id, an outcome and a login for each.
    reports: tuple = ()
    unreported_flips: int = 0
    leak: str | None = None
    objection: str | None = None
    last_seen_closed: str | None = None
    may_have_reverted: bool = False
    has_reverted: bool = False
    is_first_flip: bool = False
    has_stayed_public: bool = False
    ended: frozenset = frozenset()


class Model:
    def __init__(self, decide):
        @cache
        def decided(state, observation):
            decision = decide(state.value, observation, NOW)
            assert decision.reason, "A decision has no reason."
            return stored(decision.state), decision

        self._decided = decided
        self._checked_at_rest = set()

    def explore(self, depth):
        """Check every ordering of up to `depth` events, and return the number of worlds."""
        audited = self.audit_job(World("internal", "private"))
        starts = [World("private", "private"), audited]
        paths = {_aged(world): (world,) for world in starts}
        frontier = list(paths)
        for _ in range(depth):
            reached, frontier = frontier, []
            for world in reached:
                for name, event in self.events(world):
                    try:
                        after = _aged(event())
                        if after not in paths:
                            paths[after] = (*paths[world], name)
                            frontier.append(after)
                            self.check_at_rest(after)
                    except AssertionError as error:
                        start, *steps = (*paths[world], name)
                        raise AssertionError(
                            f"{error}\n{start.visibility}, {start.state.phase}: {steps}"
                        ) from None
        return len(paths)

    def events(self, world):
        changed = world._replace(is_cache_current=False)
        if world.visibility != "public":
            yield "the owner makes it public", lambda: _flipped(world)
        if world.visibility != "private":
            yield "the owner makes it private", lambda: _closed(world)
        if world.content == "private":
            yield (
                "its records are published or released",
                (lambda: changed._replace(content="clear", leak=None)),
            )
        else:
            yield "a private record is pushed", lambda: changed._replace(content="private")
        for mode in ("alert", "off") if world.mode == "revert" else ("revert",):
            leak = None if mode == "off" else world.leak
            yield (
                f"the mode becomes {mode}",
                lambda m=mode, k=leak: changed._replace(mode=m, leak=k),
            )
        # A webhook's job does not wait in the queue for three days.
        if world.job != "signed":
            yield "three days pass", lambda: _aged(world._replace(can_send_event=False), days=True)
        yield "the poll runs", lambda: self.poll(world)
        yield "an audit job runs", lambda: self.audit_job(world)
        if world.state.since == JUST_NOW:
            yield "a slow poll returns", lambda: self.slow_poll(world)
        # A webhook that never takes this step is lost, and one that takes it again is doubled.
        if world.can_send_event:
            yield "a webhook arrives", lambda: _told(world)
        if world.job:
            actions = []
            yield "the job runs", lambda: self.flip_job(world, "", actions)
            for fault in (
                fault for action in FAULTS if action in actions for fault in FAULTS[action]
            ):
                yield f"the job runs, and {fault}", lambda f=fault: self.flip_job(world, f, [])

    def step(self, world, observation):
        before, (state, decision) = world.state, self._decided(world.state, observation)
        if state.phase == "closed" and world.visibility != "public":
            is_read = observation is SEEN[world.visibility]
            if (is_read or before.phase != "closed") and world.last_seen_closed != world.visibility:
                world = world._replace(last_seen_closed=world.visibility)
        if state is before:
            return world, decision
        if before.phase in ("settled", "exposed") and state.phase == "closed":
            world = world._replace(cached=None)
        old, flip = before.flip, state.flip
        if flip and (not old or old.id != flip.id):
            world = world._replace(may_have_reverted=False, has_reverted=False)
            self.check_new_flip(before, flip)
        elif before.phase == state.phase != "flipping":
            assert state.since == before.since, "It forgot since when it has been so."
        has_ended = before.phase == "flipping" != state.phase
        if flip and flip.outcome and (has_ended or not old or old.outcome != flip.outcome):
            world = self.check_outcome(world, flip)
        return world._replace(state=state), decision

    def poll(self, world):
        before = world.state
        world, decision = self.step(world, SEEN[world.visibility])
        if before.phase == "closed" and before.closed_at == JUST_NOW:
            is_news = before.closed_as != world.visibility
            assert is_news or world.state is before, "A poll with no news wrote the state."
        if world.state.open_flip and world.state.flip.outcome in ("failing", "not-serving"):
            assert decision.action != "nothing", "The poll gave up on a revert that is owed."
        return world if decision.action == "nothing" else world._replace(job=world.job or "plain")

    def slow_poll(self, world):
        seen = "private" if world.visibility == "public" else "public"
        _, decision = self.step(world, Sighting(seen, NOW - timedelta(seconds=2)))
        assert decision.state == world.state.value, "An old answer changed the state."
        return world

    def audit_job(self, world):
        world = self.poll(world)
        if world.state.phase == "flipping":
            return world
        for flip in world.state.ended_flips:
            if flip.awaits_audit:
                world = self.post(world, flip, has_audit=True)
        if world.state.phase == "exposed":
            return world._replace(job=world.job or "plain")
        if world.visibility == "public":
            return world
        is_blocked = world.content == "private" and world.mode != "off"
        return world._replace(
            cached=world.mode if is_blocked else None,
            is_cache_current=is_blocked,
            objection=world.mode if is_blocked else None,
        )

    def flip_job(self, world, fault, actions):
        is_paused = world.state.not_before is not None and world.state.not_before > NOW
        is_signed = world.job == "signed"
        is_cache_kept = world.state.phase in ("closed", "flipping")
        run = Run(
            is_signed,
            "olga" * is_signed,
            can_revert=fault != "it is a run without a server",
            is_last_try=fault in ("the last revert fails", "git stays unreadable"),
            blocked_mode=world.cached,
        )
        while len(actions) < 8:
            world, decision = self.step(world, run)
            assert not is_paused or decision.action == "wait", "It did not obey Retry-After."
            actions.append(decision.action)
            match decision.action:
                case "look":
                    holds = bool(world.cached and world.is_cache_current and is_cache_kept)
                    world, look = self.look(world, run, fault, holds and len(actions) == 1)
                    run = _learnt(run, look, run.audit, run.revert)
                case "audit":
                    assert not (isinstance(run.look, Look) and run.look.is_still_blocked), (
                        "It audited although the cached verdict held."
                    )
                    world, found = self.audit(world, fault)
                    run = _learnt(run, None, found, run.revert)
                case "revert":
                    self.check_revert(world, run, decision.visibility)
                    if not ("rate limit" in fault or fault == "the revert is refused"):
                        world = world._replace(may_have_reverted=True)
                    if fault == "the bot dies before the revert":
                        return world
                    world, answer = self.revert(world, decision.visibility, fault)
                    if fault == "the bot dies after the revert":
                        return world
                    run = _learnt(run, None, run.audit, answer)
                case "report":
                    if fault == "the bot dies before the report":
                        return world
                    for flip in world.state.ended_flips:
                        if not flip.is_reported:
                            world = self.post(world, flip, has_audit=False)
                    break
                case _:
                    break
        else:
            raise AssertionError(f"A run does not end: {actions}")
        self.check_run(world, run, decision, fault)
        return world if decision.action == "wait" else world._replace(job=None)

    def look(self, world, run, fault, holds):
        if "reads fail" in fault or (fault == "the read-back fails" and run.revert):
            return world, Failure()
        if fault == "the look after the audit fails" and run.audit and not run.revert:
            return world, Failure()
        assert not (run.revert and fault == "the rate limit is spent"), "It called while limited."
        # A webhook can be ahead of the API, though not for long.
        is_new = world.state.phase == "closed" and world.state.doubts == 0 and run.is_signed
        if fault == "reads lag" and is_new and not (run.audit or run.revert):
            return world, Look(world.state.closed_as, holds)
        if holds:
            world = world._replace(objection=world.cached)
        if isinstance(run.revert, Failure) and world.visibility == "public":
            world = world._replace(may_have_reverted=False)
        return world, Look(world.visibility, holds)

    def audit(self, world, fault):
        if fault == "the audit fails":
            return world, Failure()
        result = "blocked" if world.content == "private" else "clear"
        if fault == "git stays unreadable":
            result = "unknown"
        if fault == "the owner closes it during the audit":
            world = _closed(world)
        world = world._replace(
            cached=world.mode if result == "blocked" and world.mode != "off" else None,
            is_cache_current=False,
            objection=world.mode if result != "clear" and world.mode != "off" else None,
        )
        if result == "unknown" and world.state.flip.was_settled:
            # It was judged once. A second look that fails is no reason for an alarm.
            world = world._replace(leak=None, objection=None)
        return world, Assessment(result, world.mode)

    def revert(self, world, visibility, fault):
        if fault in ("the revert fails", "the last revert fails"):
            return world, Failure()
        if fault == "the revert is refused":
            return world, Failure(is_lasting=True)
        if "the rate limit is spent" in fault:
            return world, Failure(retry_after=60)
        has_reverted = world.has_reverted or world.visibility == "public"
        world = world._replace(visibility=visibility, has_reverted=has_reverted)
        return world, Failure() if fault == "the revert's answer is lost" else Look(visibility)

    def post(self, world, flip, *, has_audit):
        reports = {id: (id, outcome, by) for id, outcome, by in world.reports}
        if flip.id not in reports:
            assert world.unreported_flips > 0, "A flip has more than one report."
            world = world._replace(unreported_flips=world.unreported_flips - 1)
        reports[flip.id] = flip.id, flip.outcome, flip.by
        world = world._replace(reports=tuple(reports.values()))
        return self.step(world, Posted(flip, has_audit or flip.is_left_alone))[0]

    def check_revert(self, world, run, visibility):
        assert world.objection == "revert", "It reverted against its latest audit or the mode."
        latest = run.look.visibility if isinstance(run.look, Look) else "private"
        assert OPENNESS.index(visibility) <= OPENNESS.index(latest), "It made it more visible."
        assert run.can_revert, "A run without a server reverted."
        assert not world.has_stayed_public, "It reverted what it had let stay public."
        flip = world.state.flip
        assert (flip.closed_at or flip.noticed_at) != LONG_AGO, "It reverted after 72 hours."
        if isinstance(run.look, Look):
            is_internal = visibility == "internal"
            assert not is_internal or world.last_seen_closed == "internal", "It opened it up."
            assert is_internal or not world.is_first_flip or world.last_seen_closed != "internal"

    def check_new_flip(self, before, flip):
        if before.phase == "closed" and before.closed_at:
            assert flip.earliest <= before.closed_at, "It may have been public for longer."
        if before.since:
            # A bot that starts with no database names a flip by its day alone.
            _, unnamed = self._decided(stored(State()), Run(True, look=Look("public")))
            assert flip.id != unnamed.state.flip.id, "Two flips share one report."

    def check_outcome(self, world, flip):
        assert flip.outcome != "reverted" or world.may_have_reverted, "It took the owner's credit."
        assert flip.outcome != "closed" or not world.has_reverted, "It denies its own revert."
        if flip.is_left_alone:
            return world._replace(has_stayed_public=world.visibility == "public")
        if flip.is_silent:
            assert not world.objection, "It objected, and reports nothing."
            return world
        is_followed_up = flip.outcome == "reverted" or flip.id in {
            *world.ended,
            *dict(it[:2] for it in world.reports),
        }
        assert world.objection or is_followed_up, "It reports a flip that did no harm."
        if world.has_stayed_public and world.state.phase != "exposed":
            assert world.content == "private", "A second webhook raised a false alarm."
        return world._replace(ended=world.ended | {flip.id})

    def check_run(self, world, run, decision, fault):
        """Check what one run of the flip job must have achieved by its end."""
        flip = world.state.flip
        if isinstance(run.revert, Failure) and run.revert.retry_after:
            assert world.state.not_before > NOW, "It forgot the rate limit."
        is_owed = world.visibility == "public" and world.cached == "revert"
        if fault == "reads fail" and is_owed and run.look and world.last_seen_closed == "private":
            is_late = world.has_stayed_public or flip.was_settled or flip.earliest < LONG_AGO
            assert is_late, "The look failed, and it left a blocked repository public."
        if fault == "the look after the audit fails" and world.objection == "revert" and run.audit:
            is_late = flip.was_settled or flip.earliest < LONG_AGO
            assert is_late or world.visibility != "public", "It left it public, though it objected."
        if world.state.phase == "closed" and decision.action == "wait":
            return
        if isinstance(run.revert, Failure) and world.visibility == "public":
            assert world.state.is_exposed, "A revert failed, and the metric is 0."
        if isinstance(run.revert, Look) or (fault == "the revert's answer is lost" and run.revert):
            assert world.state.phase == "closed", "A revert worked, and the flip did not end."
        if run.revert and fault == "the revert is refused" and world.visibility == "public":
            assert flip.outcome == "refused", "A lasting refusal was not final."
        if run.revert and fault == "the revert fails" and not flip.outcome:
            assert decision.action == "wait", "A temporary failure was final."
        if run.revert and fault == "the last revert fails" and world.visibility == "public":
            assert flip.outcome == "failing", "The last try ended with no alert."

    def check_at_rest(self, world):
        """Let the forge recover and the bot finish, and check how things end."""
        way = []
        while world not in self._checked_at_rest:
            assert len(way) < 20, "The bot never comes to rest."
            way.append(world)
            if world.state.not_before:
                world = world._replace(state=stored(replace(world.state.value, not_before=None)))
            after = world if world.job else self.audit_job(world)
            after = _aged(self.flip_job(after, "", []) if after.job else after)
            if after == world:
                self.check_end(world)
                break
            world = after
        self._checked_at_rest.update(way)

    def check_end(self, world):
        state, reports = world.state, world.reports
        is_harmful = (world.visibility, world.content) == ("public", "private")
        is_harmful &= world.mode != "off"
        says_public = [outcome not in (*CLOSED_OUTCOMES, *LEFT_ALONE) for _, outcome, _ in reports]
        assert not any(says_public[:-1]), "An earlier report still says that it is public."
        assert any(says_public) == state.is_exposed, "The report and the metric disagree."
        assert is_harmful or not state.is_exposed, "It is reported as exposed, and is not."
        if world.leak in ("seen", "told") and world.visibility == "public":
            assert state.is_exposed, "Private items are public in silence."
        if world.leak == "told" and world.is_first_flip:
            assert reports, "Private items were public for a while, in silence."
        if state.is_exposed:
            is_late = state.flip.was_settled or state.flip.earliest < LONG_AGO
            assert world.mode == "alert" or is_late, "It could revert, and does not."
        assert world.ended <= {id for id, _, _ in reports}, "A flip has no report."
        assert not any(flip.awaits_audit for flip in state.ended_flips), "A report has no audit."
        if world.is_first_flip and world.leak == "told":
            assert reports[0][2] == "olga", "The report does not say who it was."


def _learnt(run, *results):
    return Run(
        run.is_signed, run.sender, run.can_revert, run.is_last_try, run.blocked_mode, *results
    )


def _flipped(world):
    leak = None
    if world.content == "private" and world.mode != "off":
        leak = "seen" if world.state.phase == "closed" else "unseen"
    return world._replace(
        visibility="public",
        can_send_event=True,
        has_reverted=False,
        unreported_flips=world.unreported_flips + 1,
        leak=leak,
        is_first_flip=world.state.flip is None and not world.unreported_flips,
    )


def _closed(world):
    return world._replace(visibility="private", has_stayed_public=False)


def _told(world):
    return world._replace(job="signed", leak=world.leak and "told")


def _aged(world, days=False):
    """Let a moment or three days pass, and forget what no check will need again."""
    state = _aged_state(world.state, days)
    is_open = state.open_flip is not None
    return world._replace(
        state=state,
        is_cache_current=world.is_cache_current and world.cached is not None,
        may_have_reverted=world.may_have_reverted and is_open,
        has_reverted=world.has_reverted and is_open,
        ended=world.ended and world.ended - {id for id, _, _ in world.reports},
    )


@cache
def _aged_state(state, days):
    def older(when):
        return when and (LONG_AGO if days else min(when, JUST_NOW))

    def aged(flip):
        times = ("noticed_at", "closed_at")
        kept = {name: older(getattr(flip, name)) for name in times}
        return replace(flip, ended_at=None, reason="", tries=min(flip.tries, 1), **kept)

    return stored(
        replace(
            state.value,
            since=older(state.since),
            closed_at=older(state.closed_at),
            flip=state.flip and aged(state.flip),
            earlier=tuple(map(aged, state.earlier)),
            not_before=None if days else state.not_before,
        )
    )
