"""The Gitea adapter when the server, or something in front of it, misbehaves."""

import time
from base64 import b64encode
from contextlib import closing
from itertools import pairwise

import httpx
import pytest

from bot.errors import CannotRun
from bot.forge.errors import NotFound, RateLimited, Refused, Unavailable
from bot.forge.exposure import Attachment
from bot.forge.gitea import connect
from bot.forge.protocol import Call
from bot.forge.values import Lookup, RepoKey
from bot.settings import Settings

# respx answers every request, so nothing is sent to these.
ROOT = "http://127.0.0.1:3000/git"
ELSEWHERE = "http://127.0.0.1:3001"
REPO = f"{ROOT}/api/v1/repos/acme/notes"
TOKEN = "t" * 40
WHEN = "2026-11-03T10:00:00+09:00"
PRIVATE = "private words"
HELLO_BLOB = "b6fc4c620b67d95f953a5c1c1230aaab5db5a1b0"


def settings(**given):
    return Settings(_env_file=None, **{"forge": "gitea", "forge_url": ROOT, "token": TOKEN} | given)


def issue(number, /, **fields):
    return {
        "id": number,
        "number": number,
        "user": {"id": 5, "login": "mira"},
        "title": PRIVATE,
        "body": PRIVATE,
        "labels": None,
        "state": "open",
        "comments": 0,
        "created_at": WHEN,
        "updated_at": WHEN,
        "html_url": f"{ROOT}/acme/notes/issues/{number}",
    } | fields


@pytest.fixture
def calls():
    return []


@pytest.fixture
def opened(respx_mock, calls):
    respx_mock.get(f"{ROOT}/api/v1/repositories/1").respond(
        json={
            "id": 1,
            "full_name": "acme/notes",
            "owner": {"id": 2, "login": "acme", "visibility": "public"},
            "private": True,
            "default_branch": "main",
            "html_url": f"{ROOT}/acme/notes",
            "created_at": WHEN,
            "permissions": {"push": True},
        },
        headers={"set-cookie": "session=signed-in"},
    )
    with closing(connect(settings(), calls.append)) as forge:
        yield forge.open(RepoKey(1))


def download(opened, url, size=None):
    with opened.exposure.download(Attachment("1", url, "a.txt", size)) as chunks:
        return b"".join(chunks)


@pytest.mark.parametrize(
    ("given", "variable"),
    [
        ({"forge_url": None}, "ONRECORD_FORGE_URL"),
        ({"forge_url": "http://127.0.0.1:port"}, "ONRECORD_FORGE_URL"),
        ({"token": None}, "ONRECORD_TOKEN"),
        ({"token": " \n"}, "ONRECORD_TOKEN"),
        ({"token": f"“{TOKEN}”"}, "ONRECORD_TOKEN"),
    ],
)
def test_a_bad_setting_is_named(given, variable):
    with pytest.raises(CannotRun, match=variable) as raised:
        connect(settings(**given))
    assert TOKEN not in str(raised.value)


@pytest.mark.parametrize("typed", [f"{ROOT}/", f"{ROOT}/api/v1", f"{ROOT}/api/v1/"])
def test_settings_work_as_people_paste_them(respx_mock, typed):
    respx_mock.get(f"{ROOT}/api/v1/version").respond(json={"version": "1.25.5"})
    route = respx_mock.get(f"{ROOT}/api/v1/user", headers={"authorization": f"token {TOKEN}"})
    route.respond(json={"id": 1, "login": "bot"})
    with closing(connect(settings(forge_url=typed, token=f"{TOKEN}\n"))) as forge:
        assert forge.me().login == "bot"


@pytest.mark.parametrize(
    ("status", "error"),
    [
        *((status, Refused) for status in (401, 403, 409, 422, 423)),
        *((status, NotFound) for status in (404, 410)),
        *((status, Unavailable) for status in (408, 500, 502, 503)),
        (429, RateLimited),
    ],
)
def test_a_failed_write_is_told_and_never_repeated(opened, respx_mock, calls, status, error):
    route = respx_mock.post(f"{REPO}/issues/1/comments").respond(status, text=PRIVATE)

    with pytest.raises(error) as raised:
        opened.create_comment(1, PRIVATE)

    assert (type(raised.value), route.call_count, calls[-1]) == (error, 1, Call("POST", status))
    assert f"/issues/1/comments answered {status}" in str(raised.value)
    assert PRIVATE not in str(raised.value)


@pytest.mark.parametrize("failure", [httpx.ReadTimeout, httpx.ConnectError, httpx.DecodingError])
def test_no_answer_is_unavailable(opened, respx_mock, calls, failure):
    route = respx_mock.post(f"{REPO}/issues/1/comments").mock(side_effect=failure(TOKEN))

    with pytest.raises(Unavailable, match=failure.__name__) as raised:
        opened.create_comment(1, "Hello")

    assert (route.call_count, calls[-1]) == (1, Call("POST", 0))
    assert TOKEN not in str(raised.value)


@pytest.mark.parametrize(
    ("status", "headers", "text", "wait"),
    [
        (429, {"retry-after": "7"}, "", 7),
        (403, {"retry-after": "7", "x-ratelimit-remaining": "0", "x-ratelimit-reset": 900}, "", 7),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": 900}, "", 900),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": -900}, "", 1),
        (
            403,
            {"x-ratelimit-remaining": "9", "x-ratelimit-reset": 900},
            "A secondary rate limit",
            60,
        ),
        (429, {"retry-after": "nan"}, "", 60),
        (429, {"retry-after": "99999999"}, "", 3600),
    ],
)
def test_a_rate_limit_says_how_long_to_wait(
    opened, respx_mock, monkeypatch, status, headers, text, wait
):
    now = int(time.time())
    monkeypatch.setattr(time, "time", lambda: now)
    sent = {name: it if isinstance(it, str) else str(now + it) for name, it in headers.items()}
    respx_mock.get(f"{REPO}/issues/1").respond(status, headers=sent, text=text)

    with pytest.raises(RateLimited) as raised:
        opened.issue(1)

    assert raised.value.retry_after == wait
    sent_so_far = len(respx_mock.calls)
    with pytest.raises(RateLimited, match="said to wait"):
        opened.describe()
    assert len(respx_mock.calls) == sent_so_far


@pytest.mark.parametrize(
    "answer",
    [
        {"text": f"<html>{PRIVATE}"},
        {"json": [PRIVATE]},
        {"json": issue(1, number=PRIVATE)},
        {"json": issue(1, created_at="2026-11-03T10:00:00")},
    ],
)
def test_a_malformed_answer_is_unavailable_and_not_quoted(opened, respx_mock, answer):
    respx_mock.get(f"{REPO}/issues/1").respond(**answer)
    with pytest.raises(Unavailable) as raised:
        opened.issue(1)
    assert PRIVATE not in str(raised.value)


def test_a_deleted_author_and_a_null_body_are_read(opened, respx_mock):
    respx_mock.get(f"{REPO}/issues/1").respond(json=issue(1, user=None, body=None))
    found = opened.issue(1)
    assert (found.author.login, found.body, found.labels) == ("ghost", "", set())
    assert found.created_at.isoformat() == "2026-11-03T01:00:00+00:00"
    assert opened.permission(found.author) == "none"


@pytest.mark.parametrize(
    ("pages", "total", "requests"),
    [
        pytest.param([[5, 4], [3, 2], [1]], "5", 3, id="short pages"),
        pytest.param([[5, 4], [3, 2], [1], []], "", 4, id="no total"),
        pytest.param([[5, 4], [4, 3], [2, 1], []], "6", 4, id="one added meanwhile"),
        pytest.param([[5, 4, 3, 2, 1]] * 9, "", 2, id="page ignored"),
    ],
)
def test_paging_reads_each_item_once(opened, respx_mock, pages, total, requests):
    def answer(request):
        page = pages[int(request.url.params["page"]) - 1]
        return httpx.Response(200, json=list(map(issue, page)), headers={"x-total-count": total})

    route = respx_mock.get(f"{REPO}/issues").mock(side_effect=answer)

    assert [it.number for it in opened.issues(state="all")] == [1, 2, 3, 4, 5]
    assert route.call_count == requests


def test_a_failed_page_fails_the_list(opened, respx_mock):
    first = httpx.Response(200, json=[issue(2)], headers={"x-total-count": "2"})
    respx_mock.get(f"{REPO}/issues").mock(side_effect=[first, httpx.Response(502)])
    with pytest.raises(Unavailable):
        opened.issues(state="all")


def test_a_passing_failure_stops_an_audit(opened, respx_mock):
    respx_mock.get(f"{REPO}/issues").respond(502)
    with pytest.raises(Unavailable):
        list(opened.exposure.texts(None))


def test_a_failed_lookup_is_unchecked_but_a_rate_limit_is_raised(opened, respx_mock):
    lookup = Lookup("number", "1")
    respx_mock.get(f"{REPO}/issues/1").mock(side_effect=map(httpx.Response, (502, 403, 429)))

    assert [opened.look_up([lookup])[lookup] for _ in range(2)] == ["unchecked"] * 2
    with pytest.raises(RateLimited):
        opened.look_up([lookup])


def test_a_blob_that_does_not_match_its_id_is_never_returned(opened, respx_mock):
    cut = {"sha": HELLO_BLOB, "content": b64encode(b"hel").decode()}
    respx_mock.get(f"{REPO}/git/blobs/{HELLO_BLOB}").respond(json=cut)
    raw = respx_mock.get(f"{ROOT}/acme/notes/raw/blob/{HELLO_BLOB}")

    raw.respond(text="<html>Sign in")
    with pytest.raises(Unavailable):
        opened.blobs([HELLO_BLOB])
    raw.respond(text="hello")
    assert opened.blobs([HELLO_BLOB]) == {HELLO_BLOB: b"hello"}


def test_anonymous_probes_carry_neither_token_nor_cookie(opened, respx_mock):
    route = respx_mock.get(url__startswith=REPO).respond(404)

    assert opened.exposure.open_to_anonymous() == ()

    assert route.call_count == 3
    assert not any({"authorization", "cookie"} & set(it.request.headers) for it in route.calls)


def test_the_token_stops_at_the_first_redirect_to_another_origin(opened, respx_mock):
    hops = [f"{ROOT}/a", f"{ROOT}/b", f"{ELSEWHERE}/c", f"{ROOT}/d"]
    for hop, following in pairwise(hops):
        respx_mock.get(hop).respond(302, headers={"location": following})
    respx_mock.get(hops[-1]).respond(text="hello")

    assert download(opened, hops[0], size=5) == b"hello"

    carried = ["authorization" in call.request.headers for call in respx_mock.calls]
    assert carried == [True, True, False, False]


@pytest.mark.parametrize("url", [f"{ELSEWHERE}/a", "https://127.0.0.1:3000/a"])
def test_the_token_goes_to_no_other_port_or_scheme(opened, respx_mock, url):
    route = respx_mock.get(url).respond(text="hello")
    assert download(opened, url) == b"hello"
    assert "authorization" not in route.calls.last.request.headers


class BrokenOff(httpx.SyncByteStream):
    def __iter__(self):
        yield b"hel"
        raise httpx.ReadError("reset")


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        ({"status_code": 404}, NotFound),
        ({"status_code": 503}, Unavailable),
        ({"status_code": 200, "stream": BrokenOff()}, Unavailable),
        ({"status_code": 200, "text": "<html>Sign in"}, Refused),
        ({"status_code": 302, "headers": {"location": "secret-plan.txt"}}, Refused),
        ({"status_code": 302, "headers": {"location": "ftp://127.0.0.1/a"}}, Refused),
    ],
)
def test_a_failed_download_is_never_a_short_file(opened, respx_mock, answer, error):
    url = f"{ROOT}/secret-plan.txt"
    respx_mock.get(url).mock(side_effect=lambda request: httpx.Response(**answer))
    with pytest.raises(error) as raised:
        download(opened, url, size=5)
    assert "secret-plan" not in str(raised.value)
