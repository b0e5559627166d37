"""The pages in Chromium, served by a real process. Each test leaves screenshots in its folder."""

import json
import os
import re
import shutil
import socket
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.driver_git import git
from tests.support.fake_github.server import Listener
from tests.support.fake_github.web import Response
from tests.support.gateway import gateway
from tests.support.gitea_world import BOT_SCOPES
from tests.support.samples import handoff, record
from tests.support.waiting import equals, eventually


@pytest.fixture
def shoot(page, tmp_path):
    def take(name):
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=tmp_path / f"{name}-{scheme}.png", full_page=True)
        page.set_viewport_size({"width": 360, "height": 700})
        page.emulate_media(color_scheme="light")
        page.screenshot(path=tmp_path / f"{name}-phone.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.set_viewport_size({"width": 900, "height": 700})

    return take


def link_of(server):
    return re.search(r"http://\S+/setup\?token=\S+", server.log)[0]


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def test_from_the_link_to_a_comment_with_no_restart_and_after_one(github, unconnected, page, shoot):
    repo, server = github.create_repo(), unconnected(github.forge_url, forge="github")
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
    server = unconnected(github.forge_url, forge="github")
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


PHONE = {"width": 360, "height": 640}


def tab_to(page, target):
    """With the keyboard alone."""
    for _ in range(20):
        page.keyboard.press("Tab")
        if target.evaluate("(it) => it === document.activeElement"):
            return
    pytest.fail(f"The keyboard does not reach {target}.")


def enter(page, role, name):
    tab_to(page, page.get_by_role(role, name=name))
    with page.expect_navigation():
        page.keyboard.press("Enter")


def run_commands(page, repo, server, **variables):
    """Runs each command on the page in a new shell, where the page says. Gives what they printed."""
    clone, printed = server.folder.with_name("clone"), []
    git(clone.parent, "init", "--quiet", clone.name)
    shell = {name: value for name, value in os.environ.items() if "ONRECORD" not in name}
    shell["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{shell['PATH']}"
    for command in page.locator("pre", has_text="onrecord ").all_inner_texts():
        done = subprocess.run(
            ["sh", "-c", command.replace("OWNER/NAME", repo.full_name)],
            cwd=clone if command.endswith("init") else server.folder,
            env=shell | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        printed.append(done.stdout + done.stderr)
    return printed


def test_the_printed_commands_run_with_a_data_folder_of_ones_own(gitea, unconnected, page, shoot):
    repo, data = gitea.create_repo(), "the bot's data"
    server = unconnected(gitea.forge_url, data_dir=data)
    page.set_viewport_size(PHONE)
    page.goto(link_of(server))
    tab_to(page, page.get_by_label("Access token"))
    page.keyboard.insert_text(gitea.bot.token)
    enter(page, "button", "Connect")
    shoot("steps")
    hook, init, doctor = run_commands(page, repo, server)
    assert ("Created the webhook" in hook, "Created" in init, "guard" in doctor) == (True,) * 3

    page.context.clear_cookies()
    for path, name in (("/", "running"), ("/setup", "closed")):
        page.goto(server.url + path)
        shoot(name)
        [doctor] = run_commands(page, repo, server, ONRECORD_DATA_DIR=data)
        assert "guard" in doctor


def test_a_proxys_refusal_and_a_closed_browser_lose_nothing(github, unconnected, browser, page):
    answers, convert = [Response(403, b"Blocked")], github.fake.answer

    def behind_a_proxy(method, target, *rest):
        return (
            answers.pop()
            if "/conversions" in target and answers
            else convert(method, target, *rest)
        )

    with closing(Listener(behind_a_proxy)) as proxy:
        server = unconnected(proxy.url, forge="github")
        page.set_viewport_size(PHONE)
        page.goto(link_of(server))
        enter(page, "button", "Continue")
        enter(page, "button", "Create it on GitHub")
        assert "proxy" in page.get_by_role("alert").inner_text()
        assert "delete" not in page.locator("main").inner_text()
        enter(page, "link", "Try again")
        assert page.locator("h1").inner_text() == "The bot is connected"

        # A browser that closes keeps only the cookies that have an end.
        with closing(browser.new_context(viewport=PHONE)) as reopened:
            reopened.add_cookies([it for it in page.context.cookies() if it["expires"] > 0])
            page = reopened.new_page()
            page.goto(server.url)
            said = page.locator("main").inner_text()
            assert "without a webhook" in said and "every 30 seconds" in said
            assert "refused" not in said + server.log
            enter(page, "link", "what is left")
            tab_to(page, page.get_by_role("link", name="Install onrecord"))


@pytest.mark.parametrize("world", ["github", "gitea"], indirect=True)
def test_the_advice_for_dotenv_connects_and_a_failing_poll_shows(world, unconnected, page, shoot):
    if world.forge == "github":
        world.use_token()
    server, is_down = unconnected(world.forge_url, poll_seconds=1), True
    page.goto(server.url)
    advice = page.locator(f"#{world.forge}").inner_text()
    server.stop()
    with gateway(world.forge_url, rewrite=lambda _, it: Response(404) if is_down else it) as url:
        filled = re.sub(r"https://\S+", url, advice).replace("=TOKEN", f"={world.bot.token}")
        (server.folder / ".env").write_text(filled)
        server.configure(forge_url=url)
        server.start()

        def title():
            page.reload()
            return page.locator("h1").inner_text()

        eventually(title, until=equals("The bot cannot read its forge"))
        shoot("failing")
        is_down = False
        server.await_round("poll")
        eventually(title, until=equals("The bot is running"))


def test_the_box_on_a_phone_numbers_its_lines_and_explains_what_is_no_record(
    dead_url, unconnected, page, tmp_path
):
    page.set_viewport_size(PHONE)
    page.goto(unconnected(dead_url).url)
    enter(page, "link", "memory file")
    expect(page.locator("article > h2")).to_be_in_viewport()
    box = page.get_by_label("Markdown")

    def check(text):
        box.fill(text)
        enter(page, "button", "Check")
        return page.locator("#result").inner_text()

    fields = record().partition("\n")[2]
    said = check(
        f"{'Long enough to wrap. ' * 9}\n\n## 2025-03-04 · note · N-1 · active\n{fields * 2}"
    )
    assert "second part is not a kind" in said and "last part is not a status" in said
    assert "line 3" in said
    lines = page.locator("#lines div")
    assert "N-1" in lines.nth(2).inner_text()
    assert "counter(line)" in lines.first.evaluate(
        "(it) => getComputedStyle(it, ':before').content"
    )
    # The numbers are level with the text only if both wrap alike.
    heights = "[text.scrollHeight, text.clientHeight, lines.lastChild.offsetTop + lines.lastChild.offsetHeight]"
    assert max(found := page.evaluate(heights)) - min(found) <= 1
    page.screenshot(path=tmp_path / "box-phone.png", full_page=True)

    assert "code fence" in check(f"```markdown\n{record()}```")
    page.get_by_label("A handoff").check()
    assert "code fence" in check(f"```markdown\n{handoff()}```")
    page.get_by_label("A memory file").check()
    assert "What a record looks like" in check("We went with the database sequence.")
    assert "would say nothing" in check(page.locator("#record").inner_text())
