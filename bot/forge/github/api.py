"""Call GitHub's REST and GraphQL APIs under one identity, and turn failures into our errors."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx
from pydantic import Field

from bot.forge import http
from bot.forge.errors import ForgeError, NotFound, RateLimited, Refused, RepositoryGone, Unavailable
from bot.forge.github.auth import App, Token, app_rejected
from bot.forge.github.client import Client, error_mentions
from bot.forge.http import body_of
from bot.forge.shapes import Many, Shape, Text, read

T = TypeVar("T")
R = TypeVar("R")

PAGE = 100


class TooCostly(Unavailable):
    """GitHub broke off a GraphQL query for its size or its time. A smaller one may work."""


class GraphError(Shape):
    """This is one error in a GraphQL answer. Its message may quote text, so is never shown."""

    type: str | None = None
    message: Text = Field("", repr=False)
    path: Many[str | int] = Field(default_factory=list)
    extensions: dict[str, Any] | None = None

    @property
    def is_rate_limit(self) -> bool:
        # For a secondary limit GitHub documents a message, and no type.
        return (self.type or "").startswith("RATE_LIMIT") or "rate limit" in self.message.lower()

    def error(self) -> ForgeError:
        # A field that this server's schema lacks has a code in place of a type.
        code = (self.extensions or {}).get("code")
        message = f"GraphQL answered {self.type or code or 'with an error'}"
        if self.type == "NOT_FOUND":
            return NotFound(message)
        if self.type == "RESOURCE_LIMITS_EXCEEDED":
            return TooCostly(message)
        if self.type in ("FORBIDDEN", "INSUFFICIENT_SCOPES") or code == "undefinedField":
            return Refused(message)
        return Unavailable(message)


class GraphAnswer(Shape):
    data: dict[str, Any] | None = None
    errors: Many[GraphError] = Field(default_factory=list)

    def whole(self, *, allow_missing: bool = False) -> dict[str, Any]:
        """Return the data, or raise if a part failed. A missing object may be allowed, as null."""
        for problem in self.errors:
            if not (allow_missing and problem.type == "NOT_FOUND"):
                raise problem.error()
        if self.data is None:
            raise Unavailable("GraphQL answered with no data")
        return self.data


@dataclass(frozen=True, slots=True)
class Api:
    """This calls GitHub as a token, as an installation, or as the App if `installation` is 0."""

    client: Client
    credentials: App | Token
    installation: int = 0

    def as_installation(self, installation: int) -> "Api":
        return Api(self.client, self.credentials, installation)

    def token(self) -> str:
        if isinstance(self.credentials, Token):
            return self.credentials.text
        if self.installation:
            return self.credentials.token(self.installation)
        return self.credentials.jwt()

    def renew(self, refused_token: str) -> bool:
        """Drop a refused token, and say whether there is another to try."""
        if isinstance(self.credentials, Token) or not self.installation:
            return False
        self.credentials.evict(self.installation, refused_token)
        return True

    def send(
        self,
        method: str,
        url: str,
        *,
        params: Mapping[str, Any] | None = None,
        json: Any = None,
        scheme: Callable[[str], str] = "Bearer {}".format,
    ) -> httpx.Response:
        """Send a request and return its answer, for a caller that tells refusals apart itself."""

        def attempt(token: str) -> httpx.Response:
            return self.client.send(
                method, url, scheme(token), installation=self.installation, params=params, json=json
            )

        token = self.token()
        response = attempt(token)
        if response.status_code == 401:
            if isinstance(self.credentials, Token):
                raise Refused("GitHub answered 401: ONRECORD_TOKEN is wrong, expired or revoked")
            if not self.renew(token):
                raise app_rejected()
            # A 401 took no effect, so a write may be sent again too.
            response = attempt(self.token())
        if response.status_code == 401:
            # It was minted a moment ago, and GitHub's replicas can take a few seconds to learn so.
            raise Unavailable(f"{http.call_name(response.request)} answered 401 to a new token")
        if response.status_code == 403 and error_mentions(
            response, "installation has been suspended"
        ):
            raise RepositoryGone(f"Installation {self.installation} was suspended")
        return response

    def write(self, method: str, url: str, json: Any = None) -> httpx.Response:
        return http.checked(self.send(method, url, json=json))

    def get(self, shape: type[T], url: str, **params: Any) -> T:
        return body_of(shape, self.send("GET", url, params=params))

    def each(self, shape: type[T], url: str, *, within: str = "", **params: Any) -> Iterator[T]:
        """Yield a list's entries, fetching pages as needed. `within` names a wrapping key."""
        response = self.send("GET", url, params={**params, "per_page": PAGE})
        while True:
            page = body_of(dict[str, Any], response).get(within) if within else None
            entries = read(list[Any], page) if within else body_of(list[Any], response)
            if len(entries) == PAGE and "next" not in response.links and not within:
                # A page can follow this one later while its ETag stays the same. A wrapped list
                # is spared that, since it holds the total count.
                self.client.etags.forget(self.installation, response.url)
            for entry in entries:
                yield read(shape, entry)
            if "next" not in response.links:
                return
            response = self.send("GET", response.links["next"]["url"])

    def graphql(self, query: str, variables: Mapping[str, Any]) -> GraphAnswer:
        body = {"query": query, "variables": variables}
        response = self.send("POST", self.client.graphql_url, json=body)
        if response.status_code in (502, 504) and "your request in time" in response.text:
            raise TooCostly("GraphQL timed out")
        answer = body_of(GraphAnswer, response)
        # GraphQL reports its rate limits with status 200.
        if any(problem.is_rate_limit for problem in answer.errors):
            self.client.limits.wait(response.headers, self.installation, "graphql")
            raise RateLimited("GraphQL is rate limited", http.retry_after(response.headers))
        return answer


def in_batches(ask: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> list[R]:
    """Ask about all the items in one query, or about each half if that is too costly."""
    try:
        return ask(items)
    except TooCostly:
        if not (half := len(items) // 2):
            raise
        return in_batches(ask, items[:half]) + in_batches(ask, items[half:])
