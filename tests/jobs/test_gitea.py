"""A real Gitea behind a gateway that fails on request."""

import re
from datetime import UTC, datetime

import httpx
import pytest

from bot.forge.gitea.client import Client
from tests.support.publication import PRIVATE, posts
from tests.support.samples import MEMORY, handoff, record, rules_in

pytestmark = pytest.mark.usefixtures("bot")


@pytest.fixture
def world(gitea):
    return gitea


@pytest.fixture
def spoil(monkeypatch):
    """Gitea carries out the next such call, and the bot gets this status for an answer."""
    waiting, send = [], Client.send

    def through_gateway(client, method, path, **options):
        answer = send(client, method, path, **options)
        for call, status in waiting:
            if re.search(call, f"{method} {path}"):
                waiting.remove((call, status))
                return httpx.Response(status, request=answer.request)
        return answer

    monkeypatch.setattr(Client, "send", through_gateway)
    yield lambda call, status=502: waiting.append((call, status))
    assert waiting == []


def test_a_comment_whose_answer_is_lost_is_posted_once(repo, spoil):
    spoil("POST .*/issues/1/comments")
    issue = repo.open_issue("Handoff", handoff(session=None))
    assert (rules_in(issue.bot_comment), issue.labels) == (
        ["missing-field"],
        {"handoff", "handoff:incomplete"},
    )


def test_a_revert_and_a_report_whose_answers_are_lost(world, spoil):
    repo = world.create_repo(files=PRIVATE)
    spoil(f"PATCH .*{repo.path}$")
    spoil("POST .*/issues$")
    repo.make_public()
    [report] = posts(repo)
    assert (repo.visibility, "onrecord made it **private again**" in report) == ("private", True)


def test_a_head_that_is_not_readable_yet_is_retried_and_never_passed(world, bot, spoil):
    repo, seen = world.create_repo(files={MEMORY: record()}), []
    with world.paused():
        pull = repo.open_pull({MEMORY: ""})
        spoil(f"GET .*/compare/.*{pull.head}", 404)
        spoil(f"GET .*/git/trees/{pull.head}", 404)
        bot.while_waiting = lambda seconds: seen.append(pull.check)
    assert (seen, rules_in(pull.bot_comment)) == ([None, None], ["record-deleted"])


def test_a_long_digest_is_whole_though_answers_are_lost(world, bot, spoil, monkeypatch):
    # Gitea takes long over each issue, so the pages are short instead of the handoffs many.
    monkeypatch.setattr("bot.jobs.digest.MAX_BODY_BYTES", 5_000)
    bot.set_clock(datetime(2024, 11, 2, tzinfo=UTC))
    with bot.down():
        repo = world.create_repo()
        for n in range(55):
            issue = repo.open_issue(f"Handoff {n}: {'請求書' * 15}", handoff())
            issue.close()
            issue.backdate(datetime(2024, 10, 15, tzinfo=UTC))
    spoil("POST .*/issues$")
    spoil("POST .*/issues/56/comments")
    bot.sweep()
    [digest] = repo.issues("Handoff digest 2024-10")
    pages = [digest.body, *digest.bot_comments]
    listed = re.findall(r"^- #(\d+) ", "\n".join(pages), re.MULTILINE)
    assert (len(pages) > 2, listed) == (True, [str(n) for n in range(1, 56)])
