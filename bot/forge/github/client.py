"""Send one request to GitHub, and derive addresses from the API root."""

import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import httpx

from bot.cache import Cache
from bot.errors import CannotRun
from bot.forge import http
from bot.forge.errors import Refused
from bot.forge.protocol import Call, Observer
from bot.forge.rate_limits import Clock, RateLimits
from bot.tls import trusted_context

_HEADERS = {
    "User-Agent": "onrecord",
    "Accept": "application/vnd.github+json",
    "Cache-Control": "no-cache",
}
_ETAG_BYTES = 24 * 2**20
_ENTRY_BYTES = 1_000
# These never change, and the jobs keep what they need of them by hash.
_NOT_KEPT = re.compile(r"/git/(trees|blobs)/")

API_VERSION = "2026-03-10"
# An Enterprise Server refuses a version that is newer than itself, and all know this one.
SERVER_API_VERSION = "2022-11-28"
SERVER_ROOT = "/api/v3"


@dataclass(frozen=True, slots=True)
class _Answer:
    headers: dict[str, str]
    content: bytes


class ETagCache:
    """This keeps answers with their ETags, since GitHub does not count a 304.

    GitHub ties an ETag to a token, so an App's entries save calls for an hour at most.
    """

    def __init__(self, max_bytes: int = _ETAG_BYTES) -> None:
        self._answers: Cache[_Answer | None] = Cache(max_bytes)

    def get(
        self, installation: int, url: httpx.URL, send: Callable[[dict[str, str]], httpx.Response]
    ) -> httpx.Response:
        """Always send the request, and use a kept answer only if GitHub says that it stands."""
        key = (installation, str(url))
        kept = self._answers.get(key)
        response = send({"If-None-Match": kept.headers["etag"]} if kept else {})
        if kept and response.status_code == 304:
            headers = kept.headers | _kept_headers(response)
            return httpx.Response(
                200, headers=headers, content=kept.content, request=response.request
            )
        is_keepable = "etag" in response.headers and not _NOT_KEPT.search(url.path)
        if response.status_code == 200 and is_keepable:
            answer = _Answer(_kept_headers(response), response.content)
            self._answers.put(key, answer, len(answer.content) + _ENTRY_BYTES)
        return response

    def forget(self, installation: int, url: httpx.URL) -> None:
        self._answers.put((installation, str(url)), None, _ENTRY_BYTES)


def _kept_headers(response: httpx.Response) -> dict[str, str]:
    return {name: response.headers[name] for name in ("etag", "link") if name in response.headers}


class Client:
    def __init__(self, api_url: str, observe: Observer, clock: Clock = time.monotonic) -> None:
        self.api_url = api_url.rstrip("/")
        try:
            self.web_url = _web_root(self.api_url)
        except httpx.InvalidURL:
            raise CannotRun("ONRECORD_FORGE_URL is not a valid URL.") from None
        is_server = self.api_url.endswith(SERVER_ROOT)
        self.graphql_url = f"{self.web_url}/api/graphql" if is_server else f"{self.api_url}/graphql"
        self._version = SERVER_API_VERSION if is_server else API_VERSION
        self.observe = observe
        # It follows no redirect, since httpx would turn a write into a GET at a 301.
        self.http = httpx.Client(headers=_HEADERS, timeout=http.TIMEOUT, verify=trusted_context())
        self.limits, self.etags = RateLimits(clock), ETagCache()

    def send(
        self,
        method: str,
        url: str,
        authorization: str | None,
        *,
        installation: int = 0,
        params: Mapping[str, Any] | None = None,
        json: Any = None,
    ) -> httpx.Response:
        """Send a request and return its answer, following a renamed repository's redirect."""
        headers = {"X-GitHub-Api-Version": self._version}
        if authorization:
            headers["Authorization"] = authorization
        target = httpx.URL(self.api_url + url if url.startswith("/") else url)
        if params:
            target = target.copy_merge_params(params)

        def send_once(conditions: dict[str, str]) -> httpx.Response:
            return self._send_once(method, target, headers | conditions, json, installation)

        for _ in range(http.MAX_REDIRECTS + 1):
            if not self.is_own(target):
                raise Refused(f"{method} was sent on to another host; check ONRECORD_FORGE_URL")
            is_read = method == "GET"
            response = self.etags.get(installation, target, send_once) if is_read else send_once({})
            if not response.has_redirect_location:
                break
            target = target.join(response.headers["location"])
        return response

    def is_own(self, url: httpx.URL | str) -> bool:
        return http.same_origin(url, self.api_url) or http.same_origin(url, self.web_url)

    def close(self) -> None:
        self.http.close()

    def _send_once(
        self, method: str, url: httpx.URL, headers: dict[str, str], json: Any, installation: int
    ) -> httpx.Response:
        resource = "graphql" if url == self.graphql_url else "core"
        self.limits.admit(installation, resource, is_write=resource == "core" and method != "GET")
        try:
            response = self.http.request(method, url, headers=headers, json=json)
        except (httpx.RequestError, ValueError) as error:
            self.observe(Call(method, 0, installation))
            raise http.transport_error(error, f"{method} {url.path}") from None
        self.limits.note(response, installation, resource)
        left = http.rate_limit_left(response.headers)
        self.observe(Call(method, response.status_code, installation, left, resource))
        return response


def error_mentions(response: httpx.Response, phrase: str) -> bool:
    """Look for a phrase in a refusal, since GitHub tells some apart by wording alone."""
    return response.is_client_error and phrase in response.text.lower()


def _web_root(api_url: str) -> str:
    url = httpx.URL(api_url)
    if api_url.endswith(SERVER_ROOT):
        return api_url.removesuffix(SERVER_ROOT)
    return str(url.copy_with(host=url.host.removeprefix("api."))).rstrip("/")
