"""Settings, signing in, and answers that go wrong, with GitHub's side written out by hand."""

import subprocess
import sys
import time
from contextlib import closing

import httpx
import jwt
import pytest
import respx

from bot.errors import CannotRun
from bot.forge.connect import connect
from bot.forge.errors import NotFound, RateLimited, Refused, RepositoryGone, Unavailable
from bot.forge.github.client import Client
from bot.forge.protocol import Call
from bot.forge.values import Lookup, RepoKey
from bot.settings import Settings
from tests.support.fake_github.auth import app_key, app_pem

COMMENTS = "/repositories/5/issues/1/comments"
MINT = "/app/installations/9/access_tokens"


def minted(token, expires_at="2999-01-01T00:00:00Z"):
    return httpx.Response(201, json={"token": token, "expires_at": expires_at})


@pytest.fixture
def api(dead_url):
    with respx.mock(base_url=dead_url, assert_all_called=False) as mock:
        mock.post(MINT, name="mint").mock(side_effect=(minted(f"token{n}") for n in range(9)))
        yield mock


@pytest.fixture
def observed():
    return []


@pytest.fixture
def opened(api, observed):
    settings = Settings(_env_file=None, app_id="7", private_key=app_pem())
    with closing(connect(settings, observed.append)) as forge:
        yield forge.open(RepoKey(5, 9), "acme/notes")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"app_id": "7"}, "Set ONRECORD_PRIVATE_KEY_PATH"),
        ({"private_key": "hunter2"}, "ONRECORD_APP_ID is not set"),
        ({"app_id": "7", "private_key": "hunter2"}, "ONRECORD_PRIVATE_KEY is not .* PEM"),
        (
            {"app_id": "7", "private_key_path": "hunter2"},
            "ONRECORD_PRIVATE_KEY_PATH cannot be read: No such",
        ),
        ({"app_id": "7", "private_key_path": "."}, "ONRECORD_PRIVATE_KEY_PATH cannot be read"),
        (
            {"app_id": "7", "private_key_path": sys.executable},
            "ONRECORD_PRIVATE_KEY_PATH is not .* PEM",
        ),
        ({"token": "Bearer hunter2"}, "ONRECORD_TOKEN holds a space"),
        ({"token": "hunter2", "forge_url": "http://127.0.0.1:port"}, "ONRECORD_FORGE_URL"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(given, message):
    with pytest.raises(CannotRun, match=message) as raised:
        connect(Settings(_env_file=None, **given))
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("form", ["one line", "saved on Windows"])
def test_the_key_signs_a_jwt_as_github_asks(api, tmp_path, form):
    (tmp_path / "key.pem").write_text(app_pem(), "utf-8-sig", newline="\r\n")
    key = (
        {"private_key": app_pem().replace("\n", "\\n")}
        if form == "one line"
        else {"private_key_path": tmp_path / "key.pem"}
    )
    api.get(COMMENTS).respond(json=[])
    with closing(connect(Settings(_env_file=None, app_id="7", **key))) as forge:
        forge.open(RepoKey(5, 9)).comments(1)

    token = api["mint"].calls.last.request.headers["authorization"].removeprefix("Bearer ")
    claims = jwt.decode(token, app_key().public_key(), ["RS256"], issuer="7")
    assert claims["iat"] <= time.time() - 59
    assert claims["exp"] - claims["iat"] <= 600


@pytest.mark.parametrize(
    ("root", "site", "graphql"),
    [
        ("https://api.github.com", "https://github.com", "https://api.github.com/graphql"),
        ("https://api.acme.ghe.com/", "https://acme.ghe.com", "https://api.acme.ghe.com/graphql"),
        ("https://git.example/api/v3/", "https://git.example", "https://git.example/api/graphql"),
    ],
)
def test_addresses_follow_from_the_api_root(api, root, site, graphql):
    with closing(Client(root, print)) as client:
        assert (client.web_url, client.graphql_url) == (site, graphql)
    assert not api.calls


@pytest.mark.parametrize(
    ("outcome", "error"),
    [
        (httpx.Response(502, text="private text"), Unavailable),
        (httpx.Response(201, text="private text"), Unavailable),
        (httpx.Response(201, json={"body": "private text"}), Unavailable),
        (httpx.ReadTimeout("private text"), Unavailable),
        (httpx.RemoteProtocolError("private text"), Unavailable),
        (
            httpx.Response(429, headers={"retry-after": "Fri, 25 Dec 2026 16:00:00 GMT"}),
            RateLimited,
        ),
        (httpx.Response(403, json={"message": "private text"}), Refused),
        (httpx.Response(422, json={"message": "private text"}), Refused),
        (httpx.Response(410), NotFound),
        (
            httpx.Response(403, json={"message": "This installation has been suspended"}),
            RepositoryGone,
        ),
    ],
)
def test_a_failed_write_is_sent_once_and_its_error_quotes_nothing(api, opened, outcome, error):
    route = api.post(COMMENTS).mock(side_effect=[outcome])
    with pytest.raises(error) as raised:
        opened.create_comment(1, "private text")
    assert raised.type is error
    assert route.call_count == 1
    assert "private text" not in str(raised.value)
    assert "token0" not in str(raised.value)


@pytest.mark.parametrize(
    ("status", "headers", "wait"),
    [
        (403, {"retry-after": "17"}, 17),
        (429, {"retry-after": "17", "x-ratelimit-remaining": "0", "x-ratelimit-reset": 900}, 17),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": 900}, 900),
        (403, {"x-ratelimit-remaining": "4000", "x-ratelimit-reset": 900}, 60),
        (429, {}, 60),
    ],
)
def test_a_rate_limit_says_how_long_to_wait(api, opened, status, headers, wait):
    dated = {k: str(int(time.time()) + v) if isinstance(v, int) else v for k, v in headers.items()}
    api.get(COMMENTS).respond(
        status, headers=dated, json={"message": "You have exceeded a rate limit"}
    )
    with pytest.raises(RateLimited) as raised:
        opened.comments(1)
    assert wait - 10 < raised.value.retry_after <= wait


def test_a_401_gets_one_new_token_and_one_more_try(api, opened, observed):
    answers = [
        httpx.Response(401),
        httpx.Response(200, json=[], headers={"x-ratelimit-remaining": "12"}),
    ]
    route = api.get(COMMENTS).mock(side_effect=[*answers, httpx.Response(401), httpx.Response(401)])
    assert opened.comments(1) == []
    assert observed == [
        Call("POST", 201, 9),
        Call("GET", 401, 9),
        Call("POST", 201, 9),
        Call("GET", 200, 9, 12),
    ]
    with pytest.raises(Unavailable):
        opened.comments(1)
    sent = [call.request.headers["authorization"][-6:] for call in route.calls]
    assert sent == ["token0", "token1", "token1", "token2"]


def test_a_token_is_renewed_before_it_expires(api, opened):
    soon = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 120))
    api["mint"].mock(side_effect=[minted("old", soon), minted("new")])
    route = api.get(COMMENTS).respond(json=[])
    for _ in range(3):
        opened.comments(1)
    assert [call.request.headers["authorization"][-3:] for call in route.calls] == [
        "old",
        "new",
        "new",
    ]


def test_a_wrong_token_is_named_and_not_tried_again(api):
    route = api.get("/user").respond(401)
    with (
        closing(connect(Settings(_env_file=None, token="wrong\n"))) as forge,
        pytest.raises(Refused, match="ONRECORD_TOKEN"),
    ):
        forge.me()
    assert route.call_count == 1


@pytest.mark.parametrize(("status", "header"), [(301, "location"), (200, "link")])
def test_the_token_does_not_follow_an_answer_to_another_host(api, opened, status, header):
    elsewhere = "http://127.0.0.1:1/comments"
    value = elsewhere if header == "location" else f'<{elsewhere}>; rel="next"'
    api.get(COMMENTS).respond(status, json=[], headers={header: value})
    with pytest.raises(Refused, match="another host"):
        opened.comments(1)
    assert len(api.calls) == 2


@pytest.mark.parametrize(
    "answer",
    [
        {"data": None, "errors": [{"message": "Something went wrong"}]},
        {"errors": [{"message": "No such field", "extensions": {"code": "undefinedField"}}]},
        {
            "data": {"repository": {"databaseId": 5, "p0": None}},
            "errors": [{"type": "SERVICE_UNAVAILABLE"}],
        },
        {"data": {"repository": {"databaseId": 5}}},
        {"data": {"repository": {"databaseId": 5, "p0": {"kind": "Issue"}}}},
        [],
    ],
)
def test_a_graphql_failure_is_never_a_missing_object(api, opened, answer):
    api.post("/graphql").respond(json=answer)
    assert list(opened.look_up([Lookup("number", "1")]).values()) == ["unchecked"]


def test_githubkit_which_only_the_tests_have_is_never_loaded(github):
    repo = github.create_repo(files={})
    script = (
        "import sys; from bot.forge.connect import connect; from bot.settings import Settings\n"
        f"connect(Settings(_env_file=None)).find({repo.full_name!r})\n"
        "print([name for name in sys.modules if 'githubkit' in name])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], env=github.environment, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("[]\n", "")
