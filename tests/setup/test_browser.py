"""The pages in Chromium, served by a real process. Each test leaves screenshots in its folder."""

import json
import re
import shutil
import socket
import stat

import pytest
from playwright.sync_api import expect

from tests.support.gitea_world import BOT_SCOPES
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
    for move in (page.reload, page.go_back, page.go_back):
        move()
        assert page.locator("h1").inner_text() == "The bot is connected"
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
    page.goto(f"http://localhost:{server.port}/setup")
    assert page.get_by_role("link", name="Install onrecord").get_attribute("href") == install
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
    assert "does not know this token" in page.get_by_role("alert").inner_text()
    shoot("gitea")
    assert page.goto(page.url).status == 200
    for number, (scopes, cause) in enumerate(
        [
            (
                ["read:issue", "read:repository", *BOT_SCOPES[2:]],
                "write:issue and write:repository.",
            ),
            (BOT_SCOPES[:2], "lacks read:user and read:organization."),
            (["public-only", *BOT_SCOPES], "for public repositories only"),
            (["public-only", "all"], "for public repositories only"),
        ]
    ):
        person = gitea.server.new_person(f"{gitea.bot.login}-{number}", scopes)
        if "all" in scopes:
            own = f"/admin/users/{person.login}/repos"
            gitea.server.as_admin("POST", own, json={"name": "own", "private": True})
        page.get_by_label("Access token").fill(person.token)
        press(page, "Connect")
        assert cause in page.get_by_role("alert").inner_text()
        assert person.token not in page.content()
    page.get_by_label("Access token").fill(f" {gitea.bot.token} ")
    # The second click comes while the first is being answered.
    page.evaluate("setTimeout(() => document.querySelector('button').click(), 50)")
    page.evaluate("document.querySelector('button').click()")
    expect(page.locator("h1")).to_have_text("The bot is connected", timeout=90_000)
    shoot("gitea-done")
    for part in ("app.ini", "[webhook]\nALLOWED_HOST_LIST = external, loopback", "restart Gitea"):
        assert part in page.locator("main").inner_text()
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
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)

    page.get_by_label("Markdown").fill(handoff())
    page.get_by_label("A handoff").check()
    press(page, "Check")
    assert "would say nothing" in page.get_by_role("status").inner_text()
    page.get_by_label("In a public repository").check()
    press(page, "Check")
    assert "anyone can read it" in page.locator("article").inner_text()
    assert all(url.startswith(server.url) for url in requested)


def stop_at_github(route):
    """Stand in for GitHub's own page, which the fake leaves out."""
    back = route.fetch(max_redirects=0).headers["location"]
    route.fulfill(content_type="text/html", body=f'<a href="{back}">Create GitHub App</a>')


def test_the_way_to_github_and_back_survives_back_a_restart_and_a_bad_folder(
    github, unconnected, page, shoot
):
    server = unconnected(github.forge_url)
    page.route("**/settings/apps/new?*", stop_at_github)
    page.goto(link_of(server))

    def assert_form_is_kept():
        assert page.get_by_label("Organisation").input_value() == "acme"
        assert not page.get_by_label("Administration").is_checked()

    page.get_by_label("Organisation").fill("acme")
    page.get_by_label("Administration").uncheck()
    page.get_by_label("Webhook address").fill("localhost")
    press(page, "Continue")
    assert "cannot reach localhost" in page.get_by_role("alert").inner_text()
    page.goto(page.url)
    assert_form_is_kept()
    page.get_by_label("Webhook address").fill("")
    press(page, "Continue")
    press(page, "Create it on GitHub")
    page.go_back()
    page.get_by_role("link", name="Start again").click()
    assert_form_is_kept()
    press(page, "Continue")
    press(page, "Create it on GitHub")

    assert server.stop() == 0
    server.start()
    folder = server.folder / ".onrecord"
    shutil.rmtree(folder)
    folder.write_text("A file stands where the folder was.")
    page.get_by_role("link", name="Create GitHub App").click()
    assert f"cannot write to {folder}" in page.get_by_role("alert").inner_text()
    shoot("returned")
    folder.unlink()
    page.get_by_role("link", name="Try again").click()
    assert page.locator("h1").inner_text() == "The bot is connected"
    assert "administration" not in github.fake.app_permissions
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_gitea_that_hangs_shows_progress_and_then_the_cause(unconnected, page):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        server = unconnected(f"http://127.0.0.1:{silent.getsockname()[1]}")
        page.goto(link_of(server))
        page.get_by_role("link", name="Gitea").click()
        page.get_by_label("Access token").fill("0" * 40)
        with page.expect_navigation():
            said = page.evaluate("document.forms[0].requestSubmit(), document.forms[0].innerText")
        assert "Asking Gitea…" in said
        assert "within 10 seconds" in page.get_by_role("alert").inner_text()


def test_a_gitea_that_is_down_gets_its_cause_in_plain_words(dead_url, unconnected, page):
    page.goto(link_of(unconnected(dead_url)))
    page.get_by_role("link", name="Gitea").click()
    page.get_by_label("Access token").fill("0" * 40)
    press(page, "Connect")
    said = page.get_by_role("alert").inner_text()
    assert "Check the name and the port" in said and "Error" not in said


def test_the_box_judges_only_what_it_can_and_loses_no_text(dead_url, unconnected, page):
    page.goto(unconnected(dead_url).url)
    box = page.get_by_label("Markdown")

    def check(text, kind):
        box.fill(text)
        page.get_by_label(kind).check()
        press(page, "Check")
        return page.locator("#result").inner_text()

    assert "Choose “A memory file”" in check(record(), "A handoff")
    assert "Choose “A handoff”" in check(handoff(), "A memory file")
    page.go_back()
    assert "Choose “A memory file”" in page.locator("#result").inner_text()
    elsewhere = record(supersedes="D-1", sources="F-2") + record("D-4", status="disputed")
    elsewhere += record("D-5", status="superseded", superseded_by="D-90")
    assert "would say nothing" in check(elsewhere, "A memory file")
    assert "does not say so" in check(elsewhere + record("D-1"), "A memory file")

    box.fill(too_long := "語" * 50_000)
    page.get_by_role("button", name="Check").click()
    assert "more than 64" in box.evaluate("(it) => it.validationMessage")
    assert box.input_value() == too_long
