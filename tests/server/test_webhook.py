"""The routes of a real server whose forge is down, which changes none of their answers."""

import gzip
import json
from urllib.parse import urlencode

import pytest

from bot.server.webhook import MAX_BODY_BYTES
from tests.support.process import Server, signed
from tests.support.waiting import at_least, eventually

SECRET = "sécret of the tests"
STAMP = "2026-11-03T09:30:00Z"
ISSUE = {
    "action": "opened",
    "repository": {"id": 7, "full_name": "acme/merger"},
    "sender": {"id": 1, "login": "olga", "type": "User"},
    "issue": {"number": 3, "title": "1 + 1 & 100% 合併", "body": None, "updated_at": STAMP},
}
BODY = json.dumps(ISSUE, ensure_ascii=False).encode()


@pytest.fixture(scope="module", params=["github", "gitea"])
def server(request, tmp_path_factory, dead_url):
    settings = {"forge_url": dead_url, "token": "a-token", "webhook_secret": SECRET}
    server = Server(tmp_path_factory.mktemp("serve"), {}, forge=request.param, **settings)
    try:
        yield server.start()
        assert "Traceback" not in server.log
    finally:
        server.close()


def post(server, body, headers):
    response = server.http.post("/webhook", content=body, headers=headers)
    return response.status_code, response.text.strip()


def test_an_event_is_stored_and_its_jobs_are_logged_with_its_id(server):
    assert post(server, BODY, signed(SECRET, "issues", BODY, "d-1")) == (202, "Queued.")
    assert server.metric("queue_depth", queue="events") >= 1
    assert server.logged("webhook queued", delivery="d-1", webhook="issues")
    eventually(lambda: server.logged("job failed", delivery="d-1", job="handoff", number=3))


def test_a_form_is_read_as_each_forge_signs_it(server):
    form = urlencode({"payload": BODY}).encode()
    is_gitea = server.environment["ONRECORD_FORGE"] == "gitea"
    headers = signed(SECRET, "issues", BODY if is_gitea else form)
    headers["content-type"] = "application/x-www-form-urlencoded"
    assert post(server, form, headers) == (202, "Queued.")
    assert post(server, form + b"+", headers)[0] == 401


@pytest.mark.parametrize("event", ["ping", "star", "an_event_of_the_future"])
def test_an_event_that_concerns_no_job_is_answered_and_not_stored(server, event):
    before = server.metric("deliveries_total", outcome="queued")
    assert post(server, BODY, signed(SECRET, event, BODY)) == (202, "Nothing to do.")
    assert server.metric("deliveries_total", outcome="queued") == before


@pytest.mark.parametrize("signature", [None, b"", b"sha256=", b"sha256=\xff\xfe", "another secret"])
@pytest.mark.parametrize("body", [BODY, b"not JSON"], ids=["event", "junk"])
def test_a_bad_signature_is_refused_before_the_body_is_read(server, signature, body):
    headers = signed("another secret", "issues", body)
    if signature is None:
        del headers["x-hub-signature-256"]
    elif isinstance(signature, bytes):
        headers["x-hub-signature-256"] = signature
    status, reason = post(server, body, headers)
    assert status == 401
    assert reason.startswith("X-Hub-Signature-256")


BAD_BODIES = {
    "empty": (b"", "not JSON"),
    "cut short": (BODY[:-9], "not JSON"),
    "compressed": (gzip.compress(BODY, mtime=0), "not JSON"),
    "another form": (b"data=1", "not JSON"),
    "deep": (b"[" * 200_000, "not JSON"),
    "a list": (b"[]", "not a JSON object"),
    "null": (b"null", "not a JSON object"),
    "no repository": (json.dumps(ISSUE | {"repository": None}).encode(), "lacks"),
    "an id in words": (json.dumps(ISSUE | {"repository": {"id": "seven"}}).encode(), "lacks"),
    "a list for an issue": (json.dumps(ISSUE | {"issue": []}).encode(), "lacks"),
}


@pytest.mark.parametrize("case", BAD_BODIES)
def test_a_bad_body_is_refused_with_its_cause(server, case):
    body, cause = BAD_BODIES[case]
    status, reason = post(server, body, signed(SECRET, "issues", body))
    assert status == 400
    assert cause in reason


def test_a_missing_event_name_is_refused(server):
    assert post(server, BODY, signed(SECRET, "", BODY))[0] == 400


def test_the_limit_holds_to_the_byte_with_or_without_a_length(server):
    largest = BODY.ljust(MAX_BODY_BYTES)
    assert post(server, largest, signed(SECRET, "issues", largest))[0] == 202
    headers = signed(SECRET, "issues", largest + b" ")
    refusal = (413, "The body is larger than 25 MB.")
    assert post(server, largest + b" ", headers) == refusal
    assert post(server, iter([largest, b" "]), headers) == refusal


def test_a_forge_that_is_down_is_logged_and_tried_again(server):
    eventually(lambda: len(server.logged("chore failed", chore="sweep")), until=at_least(2))
    assert server.http.get("/readyz").status_code == 200
    assert server.metric("forge_calls_total", status="0") >= 2
    assert server.metric("chore_done_timestamp_seconds", chore="sweep") == 0


def test_no_page_names_a_repository(server):
    server.send("issues", ISSUE)
    for route in ("/", "/healthz", "/readyz", "/metrics"):
        response = server.http.get(route)
        assert response.status_code == 200
        assert "acme" not in response.text
    own = [sample for sample in server.metrics() if sample.name.startswith("onrecord_")]
    assert {name for sample in own for name in sample.labels} <= {
        *(
            "outcome",
            "kind",
            "chore",
            "method",
            "status",
            "queue",
            "state",
            "le",
            "result",
            "verdict",
        )
    }
