"""Send requests to one Gitea, with its token, errors, paging and downloads."""

import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import AbstractContextManager
from http.cookiejar import CookieJar, DefaultCookiePolicy
from itertools import count
from typing import Any, TypeVar

import httpx

from bot.errors import CannotRun
from bot.forge import http
from bot.forge.protocol import Call, Observer
from bot.forge.rate_limits import Clock, RateLimits
from bot.forge.shapes import Many, read
from bot.tls import trusted_context

T = TypeVar("T")

API = "/api/v1"
PAGE_SIZE = 50


class Client:
    def __init__(
        self, url: str, token: str, observe: Observer, clock: Clock = time.monotonic
    ) -> None:
        self.root = url.rstrip("/").removesuffix(API)
        self.git_authorization = "Basic " + b64encode(f"x-access-token:{token}".encode()).decode()
        self._authorization = f"token {token}"
        self._observe = observe
        # Gitea has no limits of its own, but a proxy in front of it may.
        self._limits = RateLimits(clock)
        try:
            self._http = httpx.Client(
                base_url=self.root,
                timeout=http.TIMEOUT,
                verify=trusted_context(),
                headers={"User-Agent": "onrecord"},
                # A session cookie would sign in the requests that must be anonymous.
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            )
        except httpx.InvalidURL:
            raise CannotRun("ONRECORD_FORGE_URL is not a valid URL.") from None

    def send(
        self, method: str, path: str, *, anonymous: bool = False, **options: Any
    ) -> httpx.Response:
        """Send a request and return its answer, whatever the status. `path` starts at the root."""
        headers = {} if anonymous else {"Authorization": self._authorization}
        self._limits.admit()
        try:
            response = self._http.request(method, path, headers=headers, **options)
        except httpx.RequestError as error:
            self._observe(Call(method, 0))
            raise http.transport_error(error, f"{method} {path}") from None
        self._observe(Call(method, response.status_code))
        self._limits.note(response)
        return response

    def get(self, shape: type[T], path: str, **options: Any) -> T:
        return http.body_of(shape, self.send("GET", API + path, **options))

    def pages(self, shape: type[T], path: str, key: str = "", **query: Any) -> Iterator[T]:
        """Yield each item of a paged list once. `key` names the list where an object wraps it.

        A short page proves nothing, since a server may be set to shorter ones.
        """
        seen: set[Any] = set()
        for page in count(1):
            paged = query | {"page": page, "limit": PAGE_SIZE}
            response = http.checked(self.send("GET", API + path, params=paged))
            answer = http.json_of(response)
            if key:
                answer = read(dict[str, Any], answer).get(key, "missing")
            items = read(Many[dict[str, Any]], answer)
            # An item added meanwhile pushes one that was already seen onto the next page.
            new = [item for item in items if _identity(item) not in seen]
            seen.update(map(_identity, new))
            yield from (read(shape, item) for item in new)
            total = response.headers.get("x-total-count", "")
            if not new or (total.isdecimal() and len(seen) >= int(total)):
                return

    def download(self, url: str) -> AbstractContextManager[Iterator[bytes]]:
        self._limits.admit()
        return http.download(
            self._http,
            url,
            origin=self.root,
            authorization=self._authorization,
            observe=self._observe,
        )

    def close(self) -> None:
        self._http.close()


def _identity(item: dict[str, Any]) -> str:
    return str(item.get("id", item.get("sha")))
