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


class Allowances:
    def __init__(self, hub):
        self._hub = hub
        self._windows = defaultdict(Window)
        self._last_minute = defaultdict(deque)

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
        if most := self._hub.limits.points_a_minute:
            now, recent = request.now.timestamp(), self._last_minute[_payer(request)]
            while recent and recent[0] <= now - 60:
                recent.popleft()
            # A 304 counts here, and a write counts five times.
            recent.extend([now] * (5 if call.is_write else 1))
            if len(recent) > most:
                return secondary_limit(request, 60)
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
