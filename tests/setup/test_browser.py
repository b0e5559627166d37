"""The pages in Chromium, served by a real process. Each test leaves screenshots in its folder."""

import json
import re
import stat

import pytest

from tests.support.samples import handoff, record
from tests.support.waiting import eventually


@pytest.fixture
def shoot(page, tmp_path):
    def take(name):
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=tmp_path / f"{name}-{scheme}.png", full_page=True)
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.set_viewport_size({"width": 900, "height": 700})

    return take


def link_of(server):
    return re.search(r"http://\S+/setup\?token=\S+", server.log)[0]


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def test_from_the_link_to_a_comment_with_no_restart_and_after_one(github, unconnected, page, shoot):
    repo, server = github.create_repo(), unconnected(github.forge_url)
    # As another site than GitHub's, so that the cookie has to survive the way back.
    page.goto(link_of(server).replace("127.0.0.1", "localhost"))
    assert "token" not in page.url
    shoot("choose")
    page.get_by_label("Organisation").fill("acme")
    page.get_by_label("Webhook address").fill("bot.example.com")
    press(page, "Continue")
    shoot("confirm")
    sent = json.loads(page.locator("[name=manifest]").input_value())
    assert sent["hook_attributes"] == {"url": "https://bot.example.com/webhook"}
    press(page, "Create it on GitHub")
    assert page.locator("h1").inner_text() == "The bot is connected"
    shoot("done")
    install = page.get_by_role("link", name="Install onrecord").get_attribute("href")
    assert install == f"{github.fake.url}/apps/onrecord/installations/new"
    assert github.fake.app_permissions["administration"] == "write"
    assert "organization_custom_properties" not in github.fake.app_permissions

    stored = server.folder / ".onrecord" / "credentials.json"
    assert stat.S_IMODE(stored.stat().st_mode) == 0o600
    github.send_webhooks_to(f"{server.url}/webhook")
    for _ in range(2):
        issue = repo.open_issue("Handoff: invoices", handoff(uncertainty=None))
        assert "Open uncertainty" in eventually(lambda issue=issue: issue.bot_comment)
        assert page.goto(link_of(server)).status == 410
        assert server.stop() == 0
        server.start()
    assert server.log.count("/setup?token=") == 1
    assert "PRIVATE KEY" not in server.log
    assert github.webhook_secret not in server.log
    page.goto(server.url)
    assert page.locator("textarea").count() == 0


def test_gitea_takes_a_token_after_a_wrong_one(gitea, unconnected, page, shoot):
    repo = gitea.create_repo()
    issue = repo.open_issue("Handoff: invoices", handoff(uncertainty=None))
    server = unconnected(gitea.forge_url)
    page.goto(link_of(server))
    page.get_by_role("link", name="Gitea").click()
    page.get_by_label("Access token").fill("0" * 40)
    press(page, "Connect")
    assert "401" in page.get_by_role("alert").inner_text()
    shoot("gitea")
    page.get_by_label("Access token").fill(f" {gitea.bot.token} ")
    press(page, "Connect")
    shoot("gitea-done")
    assert f"--create-webhook {server.url}/webhook" in page.locator("main").inner_text()
    assert gitea.bot.token not in page.content() + server.log
    assert "Open uncertainty" in eventually(lambda: issue.bot_comment)


def test_the_box_shows_the_comment_and_pasted_text_stays_text(dead_url, unconnected, page, shoot):
    server, requested = unconnected(dead_url), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(server.url)
    page.get_by_role("link", name="memory file").click()
    assert "what is unverified" in page.locator("article").inner_text()
    shoot("try")

    markup = '</textarea><img src="/x"><script>document.title = 1</script>'
    pasted = "\n" + record(**{"colour": markup, "`<img src=x>`": "1"}, statement=markup)
    page.get_by_label("Markdown").fill(pasted)
    press(page, "Check")
    assert "colour" in page.locator("article").inner_text()
    assert page.get_by_label("Markdown").input_value() == pasted
    assert page.locator("img, script").count() == 0

    page.get_by_label("Markdown").fill(handoff())
    page.get_by_label("A handoff").check()
    press(page, "Check")
    assert "would say nothing" in page.get_by_role("status").inner_text()
    page.get_by_label("In a public repository").check()
    press(page, "Check")
    assert "anyone can read it" in page.locator("article").inner_text()
    assert all(url.startswith(server.url) for url in requested)
