"""Turn HTTP answers into our errors for both adapters, and download without leaking the token."""

import math
import ssl
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from email.utils import mktime_tz, parsedate_tz
from typing import Any, TypeVar

import httpx

from bot.forge.errors import ForgeError, NotFound, RateLimited, Refused, Unavailable, Untrusted
from bot.forge.protocol import Call, Observer
from bot.forge.shapes import read

T = TypeVar("T")

TIMEOUT = httpx.Timeout(30, connect=10)
MAX_REDIRECTS = 5
DEFAULT_WAIT = 60.0
# GitHub's limits start again every hour, so a longer wait is a wrong clock or a wrong header.
LONGEST_WAIT = 3600.0


def call_name(request: httpx.Request) -> str:
    """Name a request for a message, without its query, which may hold a signature."""
    return f"{request.method} {request.url.path}"


def error_for(response: httpx.Response, call: str | None = None) -> ForgeError:
    """Choose the error for an answer that is no success. Its body must have been read."""
    status = response.status_code
    message = f"{call or call_name(response.request)} answered {status}"
    if is_rate_limit(response):
        return RateLimited(f"{message}: rate limited", retry_after(response.headers))
    if status in (404, 410):
        return NotFound(message)
    if status >= 500 or status == 408:
        return Unavailable(message)
    return Refused(message)


def checked(response: httpx.Response) -> httpx.Response:
    if not response.is_success:
        raise error_for(response)
    return response


def body_of(shape: type[T], response: httpx.Response) -> T:
    """Read a successful answer as this shape, and raise for any other."""
    return read(shape, json_of(checked(response)))


def json_of(response: httpx.Response) -> Any:
    try:
        return response.json()
    except (ValueError, RecursionError):
        raise Unavailable(f"{call_name(response.request)} did not answer with JSON") from None


def transport_error(error: Exception, call: str) -> Unavailable:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return Untrusted(f"{call} met an untrusted certificate ({cause.verify_message})")
        cause = cause.__cause__ or cause.__context__
    # The class alone: httpx's own messages can quote a header.
    return Unavailable(f"{call} got no answer ({type(error).__name__})")


@contextmanager
def transport_errors(call: str) -> Iterator[None]:
    """Turn a time-out or a broken connection into `Unavailable`."""
    try:
        yield
    except httpx.RequestError as error:
        raise transport_error(error, call) from None


def retry_after(headers: httpx.Headers) -> float:
    """Work out how many seconds to wait after a primary or a secondary rate limit."""
    wait = number(headers, "retry-after")
    # Every answer names the hourly reset, but it only applies once that allowance is spent.
    if wait is None and not rate_limit_left(headers):
        wait = seconds_to_reset(headers)
    return DEFAULT_WAIT if wait is None else min(max(wait, 1.0), LONGEST_WAIT)


def seconds_to_reset(headers: httpx.Headers) -> float | None:
    """Give the time until the allowance starts again, by the forge's own clock if it tells it."""
    reset, sent = number(headers, "x-ratelimit-reset"), parsedate_tz(headers.get("date", ""))
    return None if reset is None else reset - (mktime_tz(sent) if sent else time.time())


def rate_limit_left(headers: httpx.Headers) -> int | None:
    left = number(headers, "x-ratelimit-remaining")
    return None if left is None else int(left)


def same_origin(one: httpx.URL | str, other: httpx.URL | str) -> bool:
    one, other = httpx.URL(one), httpx.URL(other)
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)


@contextmanager
def download(
    client: httpx.Client,
    url: str,
    *,
    origin: str,
    authorization: str,
    accept: str = "*/*",
    observe: Observer = lambda call: None,
) -> Iterator[Iterator[bytes]]:
    """Stream a file. `authorization` goes to `origin` alone, and only until a hop leaves it.

    The client lends its connections and time-outs, but not its headers, cookies or auth.
    """
    call = "GET of an attachment"  # Its path holds the file's name, which may be private.
    target = _web_url(httpx.URL(), url)
    is_home = True
    for _ in range(MAX_REDIRECTS + 1):
        is_home = is_home and same_origin(target, origin)
        headers = {"Accept": accept, "User-Agent": "onrecord"}
        if is_home:
            headers["Authorization"] = authorization
        request = httpx.Request("GET", target, headers=headers)
        try:
            response = client.send(request, stream=True, auth=None, follow_redirects=False)
        except httpx.RequestError as error:
            observe(Call("GET", 0))
            raise transport_error(error, call) from None
        observe(Call("GET", response.status_code))
        with closing(response):
            if response.is_success:
                yield _chunks(response, call)
                return
            if not response.has_redirect_location:
                # An error page may be of any size, so only its status and headers are judged.
                raise error_for(
                    httpx.Response(response.status_code, headers=response.headers), call
                )
            target = _web_url(target, response.headers["location"])
    raise Refused(f"{call} was redirected more than {MAX_REDIRECTS} times")


def _chunks(response: httpx.Response, call: str) -> Iterator[bytes]:
    with transport_errors(call):
        yield from response.iter_bytes()


def _web_url(base: httpx.URL, location: str) -> httpx.URL:
    try:
        url = base.join(location)
    except (httpx.InvalidURL, ValueError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise Refused("An attachment's address is not a web URL")
    return url


def is_rate_limit(response: httpx.Response) -> bool:
    if response.status_code != 403:
        return response.status_code == 429
    return (
        "retry-after" in response.headers
        or rate_limit_left(response.headers) == 0
        # A secondary limit may come with no header at all.
        or b"rate limit" in response.content.lower()
    )


def number(headers: httpx.Headers, name: str) -> float | None:
    try:
        value = float(headers.get(name, ""))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
