"""Switches that make the bot's calls fail. People's calls never do."""

import random
import re
import time
from dataclasses import dataclass

from tests.support.fake_github.web import ApiError, Response, not_found

# `_after` means that the request took effect first.
KINDS = (
    "error",
    "error_after",
    "timeout",
    "timeout_after",
    "primary_limit",
    "secondary_limit",
    "expired_token",
)
# Lasting, or rare, so only on request.
OTHER_KINDS = ("forbidden", "not_found", "garbled_after", "unprocessable")


class HangUp(Exception):
    """The connection ends with no answer."""


@dataclass
class Rule:
    kind: str
    call: str
    times: float
    skip: int
    installation: int | None


class Faults:
    def __init__(self):
        # What a rate limit tells the bot to wait, and how long a time-out holds the line.
        self.wait_seconds = 1
        self.stall_seconds = 0
        # Every answer is sent so much later, as over a network.
        self.latency_seconds = 0
        self.clear()

    def clear(self):
        self._rules = []
        self._rate = 0

    def fail(self, kind, call="", times=1, skip=0, installation=None):
        """`call` is a pattern that is searched in such as `POST ~/issues/7/comments`.

        `times=None` is for good. The first `skip` calls that match go through.
        """
        assert kind in KINDS + OTHER_KINDS, kind
        self._rules.append(
            Rule(kind, call, float("inf") if times is None else times, skip, installation)
        )

    def at_random(self, rate, seed, kinds=KINDS):
        self._rate, self._kinds, self._random = rate, kinds, random.Random(seed)

    def next_for(self, call, caller):
        installation = caller.installation and caller.installation.id
        for rule in self._rules:
            if (
                rule.times
                and rule.installation in (None, installation)
                and re.search(rule.call, call)
            ):
                if rule.skip:
                    rule.skip -= 1
                    continue
                rule.times -= 1
                return rule.kind
        if self._rate and self._random.random() < self._rate:
            kind = self._random.choice(self._kinds)
            # Only a minted token expires by itself.
            return "error" if kind == "expired_token" and not installation else kind
        return None

    def answer(self, kind, request):
        match kind.removesuffix("_after"):
            case "error":
                return Response(502, b"<html>Bad Gateway</html>", {"Content-Type": "text/html"})
            case "garbled":
                return Response(200, b'{"id": 1, "bo')
            case "timeout":
                time.sleep(self.stall_seconds)
                raise HangUp
            case "forbidden":
                return request.caller.refusal().response
            case "unprocessable":
                return ApiError(422, "Validation Failed").response
            case "not_found":
                return not_found().response
            case "expired_token":
                request.caller.expires = 0
                return ApiError(401, "Bad credentials").response
            case "secondary_limit":
                return secondary_limit(request, self.wait_seconds)
        return primary_limit(request, int(request.now.timestamp()) + self.wait_seconds)


def secondary_limit(request, seconds):
    headers = {"Retry-After": str(seconds)}
    message = "You have exceeded a secondary rate limit."
    if request.path == "/graphql":
        # The documentation promises this message, and no type.
        return Response(200, {"errors": [{"message": message}]}, headers)
    return ApiError(429, message, headers).response


def primary_limit(request, reset):
    headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(reset)}
    if request.path == "/graphql":
        errors = [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]
        return Response(200, {"errors": errors}, headers)
    return ApiError(403, "API rate limit exceeded", headers).response
