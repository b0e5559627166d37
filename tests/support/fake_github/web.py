"""Requests, answers and the table of routes."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import urlencode

ROUTES = []
# `~` in a route stands for a repository, under either of its addresses.
REPOSITORY = r"(?:/repos/(?P<repo_name>[^/]+/[^/]+)|/repositories/(?P<repo_id>\d+))"
MAX_BODY = 65_536


@dataclass
class Response:
    status: int = 200
    # Bytes, or what to send as JSON.
    body: object = b""
    headers: dict = field(default_factory=dict)

    def content(self):
        return self.body if isinstance(self.body, bytes) else to_json(self.body)


class ApiError(Exception):
    def __init__(self, status, message, headers=None, **more):
        self.response = Response(
            status,
            {
                "message": message,
                "documentation_url": "https://docs.github.com/rest",
                **more,
                "status": str(status),
            },
            headers or {},
        )


def not_found():
    return ApiError(404, "Not Found")


def invalid(message):
    return ApiError(422, "Validation Failed", errors=[{"code": "custom", "message": message}])


@dataclass
class Request:
    hub: object
    method: str
    # Without Enterprise Server's prefix, which is in `root`.
    path: str
    root: str
    query: dict
    headers: dict
    body: bytes
    caller: object = None
    repo: object = None

    @property
    def json(self):
        try:
            return json.loads(self.body or b"{}")
        except ValueError:
            raise ApiError(400, "Problems parsing JSON") from None

    @property
    def account(self):
        return self.caller.account

    @property
    def now(self):
        return self.hub.clock.now()

    def text(self, name="body", required=False):
        value = self.json.get(name)
        if required and not (value or "").strip():
            raise invalid(f"{name} cannot be blank")
        if len(value or "") > MAX_BODY:
            raise invalid(f"{name} is too long (maximum is {MAX_BODY} characters)")
        return value

    def since(self, texts):
        since = self.query.get("since")
        return [t for t in texts if not since or t.updated_at >= datetime.fromisoformat(since)]

    def page(self, items, render=lambda item: item, within=None):
        size = min(int(self.query.get("per_page", 30)), self.hub.limits.page)
        number = int(self.query.get("page", 1))
        body = [render(item) for item in items[(number - 1) * size : number * size]]
        headers = {}
        if number * size < len(items):
            query = urlencode(self.query | {"page": number + 1})
            headers["Link"] = f'<{self.root}{self.path}?{query}>; rel="next"'
        return Response(200, {"total_count": len(items), within: body} if within else body, headers)


@dataclass
class Route:
    method: str
    template: str
    pattern: re.Pattern
    handler: object
    # What an App needs, such as `issues:write`; any one of several will do.
    needs: tuple
    # What a person needs in the repository.
    role: str
    # The name of githubkit's model of the request's body.
    model: str | None
    is_locked: bool


def route(method, template, needs="metadata:read", role="read", model=None, is_locked=True):
    """`{name}` is one segment, `{name:int}` a number, `{name:rest}` may hold slashes."""
    kinds = {"": "[^/]+", "int": r"\d+", "rest": ".+"}
    pattern = re.sub(
        r"\{(\w+):?(\w*)\}",
        lambda part: f"(?P<{part[1]}>{kinds[part[2]]})",
        template.replace(".", r"\."),
    ).replace("~", REPOSITORY)

    def register(handler):
        ROUTES.append(
            Route(
                method,
                template,
                re.compile(pattern),
                handler,
                tuple(needs.split()),
                role,
                model,
                is_locked,
            )
        )
        return handler

    return register


def to_json(value):
    return json.dumps(value, default=stamp, ensure_ascii=False).encode()


def stamp(when):
    return when and when.strftime("%Y-%m-%dT%H:%M:%SZ")
