"""Hold calls back while a forge has said to wait, and keep a reserve of calls for the guard."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal

import httpx

from bot.forge import http
from bot.forge.errors import RateLimited

# This gives seconds from any starting point.
Clock = Callable[[], float]
Priority = Literal["background", "check", "urgent"]

# Work stops when only this share of an hourly allowance is left.
RESERVES: dict[Priority, float] = {"background": 0.25, "check": 0.1}
# GitHub makes every caller wait, also a revert, after 900 points in a minute, where a write counts
# as five, and after 80 writes in a minute or 500 in an hour. Background work takes about half.
BACKGROUND_CALLS_A_MINUTE = 400
BACKGROUND_WRITES_A_MINUTE, BACKGROUND_WRITES_AN_HOUR = 40, 250


@dataclass
class _Work:
    priority: Priority
    has_started: bool = False


_work: ContextVar[_Work | None] = ContextVar("work", default=None)


@contextmanager
def at_priority(priority: Priority) -> Iterator[None]:
    """Give the calls in this block a priority. Outside any block they are urgent."""
    token = _work.set(_Work(priority))
    try:
        yield
    finally:
        _work.reset(token)


@dataclass(frozen=True)
class _Allowance:
    share_left: float
    resets_at: float


@dataclass
class _Installation:
    # By resource: GitHub counts `core` and `graphql` apart.
    allowances: dict[str, _Allowance] = field(default_factory=dict)
    # By resource, or under "" for all of them.
    told_to_wait_until: dict[str, float] = field(default_factory=dict)
    sent_at: deque[float] = field(default_factory=lambda: deque(maxlen=BACKGROUND_CALLS_A_MINUTE))
    # These are the writes of background work alone, so that a busy hour does not stop the audits.
    written_at: deque[float] = field(
        default_factory=lambda: deque(maxlen=BACKGROUND_WRITES_AN_HOUR)
    )

    def paced_until(self) -> Iterator[float]:
        for times, most, seconds in (
            (self.sent_at, BACKGROUND_CALLS_A_MINUTE, 60),
            (self.written_at, BACKGROUND_WRITES_A_MINUTE, 60),
            (self.written_at, BACKGROUND_WRITES_AN_HOUR, 3600),
        ):
            if len(times) >= most:
                yield times[-most] + seconds


class RateLimits:
    """This remembers what the forge last said of each installation's limits, in this process."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._installations: defaultdict[int, _Installation] = defaultdict(_Installation)
        self._lock = threading.Lock()

    def admit(self, installation: int = 0, resource: str = "core", is_write: bool = False) -> None:
        """Raise `RateLimited` unless a call may be sent now."""
        work, now = _work.get() or _Work("urgent"), self._clock()
        with self._lock:
            known = self._installations[installation]
            waits = [
                (known.told_to_wait_until.get(name, now), "The forge has said to wait")
                for name in ("", resource)
            ]
            waits += [
                (each.resets_at, "The calls that are left this hour are kept for urgent work")
                for each in known.allowances.values()
                if work.priority in RESERVES and each.share_left <= RESERVES[work.priority]
            ]
            # Work that has started goes on, or a long audit would start again for ever.
            if work.priority == "background" and not work.has_started and known.allowances:
                waits += [
                    (until, "Background work is being paced") for until in known.paced_until()
                ]
            until, reason = max(waits)
            if until > now:
                raise RateLimited(reason, max(until - now, 1))
            work.has_started = True
            known.sent_at.append(now)
            if is_write and work.priority == "background":
                known.written_at.append(now)

    def note(self, response: httpx.Response, installation: int = 0, resource: str = "core") -> None:
        """Take in what an answer says of the allowance, and of waiting."""
        headers = response.headers
        left, limit = http.rate_limit_left(headers), http.number(headers, "x-ratelimit-limit")
        if left is not None and limit and (reset := http.seconds_to_reset(headers)) is not None:
            allowance = _Allowance(left / limit, self._clock() + min(reset, http.LONGEST_WAIT))
            with self._lock:
                self._installations[installation].allowances[resource] = allowance
        if http.is_rate_limit(response):
            self.wait(headers, installation, resource)

    def wait(self, headers: httpx.Headers, installation: int, resource: str) -> None:
        """Hold calls back after a refusal: to one resource if it is spent, and else to all."""
        is_spent = http.rate_limit_left(headers) == 0 and "retry-after" not in headers
        name, until = resource if is_spent else "", self._clock() + http.retry_after(headers)
        with self._lock:
            waits = self._installations[installation].told_to_wait_until
            waits[name] = max(until, waits.get(name, until))
