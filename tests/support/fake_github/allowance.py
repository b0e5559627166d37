"""Rate limits and ETags, counted as GitHub's documentation describes them."""

import hashlib
from collections import defaultdict, deque
from dataclasses import dataclass

from tests.support.fake_github import graph
from tests.support.fake_github.faults import primary_limit, secondary_limit
from tests.support.fake_github.web import Response


@dataclass
class Window:
    ends: int = 0
    used: int = 0


@dataclass(frozen=True)
class SecondaryLimit:
    most: int
    seconds: int
    for_a_read: int
    for_a_write: int


# Where GitHub's words leave room, this takes the stricter reading: a 304 and a query count as
# reads, all routes share one limit, and every write creates content.
SECONDARY_LIMITS = (
    SecondaryLimit(900, 60, 1, 5),
    SecondaryLimit(80, 60, 0, 1),
    SecondaryLimit(500, 3600, 0, 1),
)


class Allowances:
    def __init__(self, hub):
        self._hub = hub
        self._windows = defaultdict(Window)
        self._recent = defaultdict(deque)

    def spend(self, installation, resource, points):
        """Uses up a part of an installation's hour, as other work would."""
        self._window(installation, resource).used += points

    def refusal(self, request, call):
        """The answer if a limit is reached, or None."""
        if not call.resource:
            return None
        limit, window = self._limit(request), self._window(_payer(request), call.resource)
        if limit and window.used >= limit:
            return primary_limit(request, window.ends)
        if self._hub.limits.has_secondary_limits:
            now = request.now.timestamp()
            for rule in SECONDARY_LIMITS:
                recent = self._recent[_payer(request), rule]
                while recent and recent[0] <= now - rule.seconds:
                    recent.popleft()
                points = rule.for_a_write if call.is_write else rule.for_a_read
                recent.extend([now] * points)
                if points and len(recent) > rule.most:
                    return secondary_limit(request, int(recent[0] + rule.seconds - now))
        return None

    def charge(self, request, call, response):
        """Counts a call, and returns its answer with the headers that tell of the allowance."""
        if not call.resource:
            return response
        if request.method == "GET" and response.status == 200:
            response = _conditional(request, response)
        window = self._window(_payer(request), call.resource)
        if response.status not in (304, 401) and not call.was_limited:
            call.cost = graph.points(request.json["query"]) if call.resource == "graphql" else 1
            window.used += call.cost
        if limit := self._limit(request):
            figures = {
                "Limit": limit,
                "Remaining": max(0, limit - window.used),
                "Used": window.used,
                "Reset": window.ends,
                "Resource": call.resource,
            }
            headers = {f"X-RateLimit-{name}": str(value) for name, value in figures.items()}
            response.headers = headers | response.headers
        return response

    def _limit(self, request):
        limit = self._hub.limits.calls_an_hour
        return min(limit, 1000) if limit and request.caller.kind == "workflow" else limit

    def _window(self, payer, resource):
        now = int(self._hub.clock.now().timestamp())
        if not 0 < self._windows[payer, resource].ends - now <= 3600:
            self._windows[payer, resource] = Window(now + 3600)
        return self._windows[payer, resource]


def _payer(request):
    return request.caller.installation or request.caller.repo or request.caller.account


def _conditional(request, response):
    # An ETag holds for one token only, so an installation loses them all every hour.
    hashed = hashlib.sha256(request.headers["authorization"].encode() + response.content())
    headers = {"ETag": f'W/"{hashed.hexdigest()}"', "Cache-Control": "private, max-age=60"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(304, b"", headers | response.headers)
    response.headers |= headers
    return response
