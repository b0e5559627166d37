"""Keep answers with their ETags, since GitHub does not count a request that it answers with 304.

githubkit's own cache has no bound on its size. GitHub ties an ETag to a token, so an App's entries
save calls for an hour at most.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import httpx

from bot.cache import Cache

MAX_BYTES = 24 * 2**20
_ENTRY_BYTES = 1_000
# These never change, and the jobs keep what they need of them by hash.
_NOT_KEPT = re.compile(r"/git/(trees|blobs)/")


@dataclass(frozen=True, slots=True)
class _Answer:
    headers: dict[str, str]
    content: bytes


class ETagCache:
    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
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
