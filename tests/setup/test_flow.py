"""Set-up's refusals and choices, without a browser."""

import html
import json
import re
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
from starlette.testclient import TestClient

from bot.errors import CannotRun
from bot.git.run import git_line
from bot.server.process import build_app
from bot.server.runtime import AppState
from bot.server.setup import addresses
from bot.server.setup.flow import Setup
from bot.server.setup.home import MAX_TEXT_BYTES, MEMORY_PATH, _as_html
from bot.settings import load_settings, store_credentials
from tests.support.fake_github.server import Listener
from tests.support.fake_github.web import Response
from tests.support.github_world import GitHubWorld
from tests.support.samples import fake_token, handoff, record


class Owner:
    """At the pages of a bot that takes its settings but starts no job."""

    def __init__(self):
        self.service = service = AppState(load_settings())
        service.start()
        service.apply = lambda settings: setattr(service, "settings", settings)
        self.setup = Setup(service)
        self.link = f"/setup?token={self.setup.session.token}"
        self.http = self.other_browser()

    def other_browser(self):
        return TestClient(build_app(self.service, self.setup), base_url="http://localhost:8000")

    def post(self, forge, **fields):
        self.http.get(self.link)
        fields = {"key": self.setup.session.form_key, "forge": forge} | fields
        return self.http.post(f"/setup/{forge}", data=fields)

    def at_github(self, **fields):
        """Returns the manifest, and the query with which GitHub sends the browser back."""
        text = self.post("github", **fields).text
        target, manifest = (
            html.unescape(re.search(f'{name}="([^"]+)"', text)[1]) for name in ("action", "value")
        )
        assert target.startswith("http://127.0.0.1:")
        back = httpx.post(target, data={"manifest": manifest}, trust_env=False).headers["location"]
        return json.loads(manifest), dict(parse_qsl(urlsplit(back).query))

    def come_back(self, query):
        return self.http.get("/setup/github/created", params=query)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def owner(github, monkeypatch):
    monkeypatch.setenv("ONRECORD_FORGE_URL", github.forge_url)
    return Owner()


def test_the_link_lets_one_browser_in(owner):
    other = owner.other_browser()
    for path in ("/setup", "/setup?token=", "/setup?token=wröng", "/setup/github/created"):
        assert other.get(path).status_code == 403
    assert [owner.http.get(owner.link).status_code for _ in range(2)] == [200, 200]
    assert "has been used" in other.get(owner.link).text
    assert (
        other.post("/setup/github", data={"key": owner.setup.session.form_key}).status_code == 403
    )
    assert owner.post("github", key="from another page").status_code == 403
    assert owner.post("github", organisation="x" * 9000).status_code == 403


def test_an_answer_with_another_state_is_ignored_and_its_code_not_spent(owner, github):
    _, query = owner.at_github()
    for spoilt in ({"state": "other"}, {"state": ""}, {"code": "../x"}):
        assert owner.come_back(query | spoilt).status_code == 400
    assert owner.other_browser().get("/setup/github/created", params=query).status_code == 403
    assert "refused the code" in owner.come_back(query | {"code": "expired"}).text
    assert not load_settings().has_credentials
    assert owner.come_back(query).status_code == 200
    assert owner.come_back(query).status_code == 410
    assert owner.post("gitea", token="another").status_code == 410


def test_with_no_address_and_no_administration_it_polls_and_only_alerts(owner, monkeypatch):
    manifest, query = owner.at_github()
    assert not {"hook_attributes", "default_events"} & manifest.keys()
    assert "administration" not in manifest["default_permissions"]
    assert "within 5 minutes" in owner.come_back(query).text
    settings = load_settings()
    assert (settings.poll_interval, settings.sweep_minutes, settings.webhook_secret) == (
        30,
        5,
        None,
    )
    monkeypatch.setenv("ONRECORD_SWEEP_MINUTES", "9")
    assert load_settings().sweep_minutes == 9


def test_enterprise_server_is_found_again_by_other_commands(tmp_path, monkeypatch, onrecord):
    with closing(GitHubWorld(tmp_path / "world", enterprise_server=True)) as world:
        # The form gives the loopback URL instead.
        monkeypatch.delenv("ONRECORD_FORGE_URL")
        monkeypatch.setenv("ONRECORD_WEBHOOK_SECRET", "left over")
        owner = Owner()
        _, query = owner.at_github(server=f"{world.fake.url}/", webhook="http://10.0.0.5:8000")
        assert owner.come_back(query).status_code == 200
        settings = load_settings()
        assert settings.forge_url == world.forge_url
        assert settings.webhook_secret.get_secret_value() == world.webhook_secret
        assert "The bot is onrecord[bot]." in onrecord("doctor").out


def test_stored_credentials_go_to_no_other_forge_and_yield_to_the_environment(owner, monkeypatch):
    owner.come_back(owner.at_github()[1])
    monkeypatch.setenv("ONRECORD_FORGE_URL", "http://127.0.0.1:1")
    with pytest.raises(CannotRun, match=r"ONRECORD_FORGE_URL is http://127\.0\.0\.1:1, but"):
        load_settings()
    monkeypatch.setenv("ONRECORD_TOKEN", "mine")
    assert load_settings().private_key is None


@pytest.mark.parametrize("content", [b"", b"[]", b"7", b"\xff", b'{"forge": "hunter2"}'])
def test_a_damaged_file_is_named_and_not_quoted(owner, content):
    owner.service.settings.credentials_file.write_bytes(content)
    with pytest.raises(CannotRun, match=r"^\S+credentials\.json is damaged[^2]*$"):
        load_settings()


def test_git_ignores_the_stored_credentials(owner, tmp_path):
    store_credentials(owner.service.settings, {"token": "t"})
    git_line(tmp_path, "init")
    assert git_line(tmp_path, "check-ignore", ".onrecord/credentials.json")


@pytest.mark.parametrize(
    ("forge", "fields", "cause"),
    [
        ("github", {"webhook": "http://localhost:8000/webhook"}, "cannot reach localhost"),
        ("github", {"webhook": "http://192.168.1.4/"}, "cannot reach 192.168.1.4"),
        ("github", {"webhook": "ftp://bot.example.com"}, "should look like"),
        ("github", {"webhook": "https://[::"}, "should look like"),
        ("github", {"webhook": "https://me:pw@bot.example.com"}, "no user or password"),
        ("github", {"webhook": "https:/bot.example.com"}, "should look like"),
        ("github", {"webhook": "https//bot.example.com"}, "should look like"),
        ("github", {"webhook": "https://bot..example.com"}, "should look like"),
        ("github", {"webhook": "https://-bot.example.com,"}, "should look like"),
        ("github", {"webhook": "https://bot.example.com/hooks"}, "only at /webhook"),
        ("github", {"organisation": '"><b>'}, "organisation"),
        ("gitea", {"token": "two words"}, "no space"),
        ("gitea", {"token": "a-token"}, "does not know this token"),
    ],
)
def test_a_bad_answer_names_its_cause_and_stores_nothing(owner, forge, fields, cause):
    answer = owner.post(forge, **fields)
    assert answer.status_code == 400
    assert cause in re.search(r'role="alert">(.*)</p>', answer.text)[1]
    assert "<b>" not in answer.text
    assert owner.setup.is_open


@pytest.mark.parametrize(
    ("status", "headers", "cause"),
    [
        (200, {"Content-Type": "text/html"}, "not as Gitea does"),
        (404, {"Content-Type": "application/json"}, "not as Gitea does"),
        (403, {"Content-Type": "application/json"}, "refuses the token"),
        (502, {}, "Is Gitea running?"),
        (308, {"Location": "/git/api/v1/user"}, "/git. If that is Gitea"),
    ],
)
def test_a_server_that_is_no_working_gitea_is_named_plainly(monkeypatch, status, headers, cause):
    with closing(Listener(lambda *_: Response(status, b"{}", headers))) as server:
        monkeypatch.setenv("ONRECORD_FORGE_URL", server.url)
        assert cause in Owner().post("gitea", token="a-token").text


def test_a_gitea_that_is_down_is_told_from_a_wrong_token():
    assert "Check the name and the port" in Owner().post("gitea", token="a-token").text


@pytest.mark.parametrize(
    ("typed", "root", "allowed"),
    [
        ("127.0.0.1:3000", "http://127.0.0.1:3000", "loopback"),
        ("https://localhost/", "https://localhost", "loopback"),
        ("10.0.0.5:3000", "https://10.0.0.5:3000", "10.0.0.5"),
        ("git.example.com/api/v1", "https://git.example.com", ""),
    ],
)
def test_only_an_address_on_this_machine_goes_without_tls(typed, root, allowed):
    assert addresses.gitea_root(typed) == root
    assert addresses.for_allowed_host_list(urlsplit(root).hostname) == allowed


def test_after_a_restart_the_old_browser_only_finishes_and_a_new_link_shuts_it_out(owner):
    _, query = owner.at_github()
    restarted = Owner()
    earlier = restarted.other_browser()
    earlier.cookies = owner.http.cookies
    assert earlier.get("/setup").status_code == 403
    restarted.http.get(restarted.link)
    assert "delete the App" in earlier.get("/setup/github/created", params=query).text
    assert "delete the App" in restarted.come_back(query | {"state": "lost"}).text
    assert "The bot is connected" in restarted.come_back(query).text
    assert earlier.get("/setup").status_code == 410


def test_a_key_that_could_not_be_stored_is_kept_for_the_next_try(owner, monkeypatch):
    def disk_is_full(*_):
        raise OSError(28, "No space left on device")

    _, query = owner.at_github()
    with monkeypatch.context() as patch:
        patch.setattr("bot.server.setup.flow.store_credentials", disk_is_full)
        assert "No space left" in owner.come_back(query).text
    assert owner.come_back(query).status_code == 200
    assert load_settings().private_key


@pytest.mark.parametrize(
    ("typed", "root"),
    [
        ("", "https://api.github.com"),
        ("https://GitHub.com/acme", "https://api.github.com"),
        ("acme.ghe.com", "https://api.acme.ghe.com"),
        ("git.example.com:8443/api/v3/", "https://git.example.com:8443/api/v3"),
    ],
)
def test_a_servers_address_becomes_its_api_root(typed, root):
    assert addresses.github_api_root(typed) == root


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("bot.example.com/", "https://bot.example.com/webhook"),
        ("https://example.com/bot/webhook/", "https://example.com/bot/webhook"),
        ("http://[fd00::5]:8000", "http://[fd00::5]:8000/webhook"),
        ("http://onrecord_bot:8000/webhook?a=1", "http://onrecord_bot:8000/webhook?a=1"),
        ("bücher.example", "https://xn--bcher-kva.example/webhook"),
    ],
)
def test_a_webhooks_address_is_completed(typed, url):
    assert str(addresses.webhook_url(typed)) == url


@pytest.mark.parametrize(
    ("variables", "tab"),
    [
        ({"FORGE_URL": "http://127.0.0.1:1/git"}, "Gitea"),
        ({"FORGE_URL": "http://127.0.0.1:1/api/v3/"}, "GitHub"),
        ({"FORGE_URL": "http://api.localhost:1"}, "GitHub"),
        ({"FORGE": "github"}, "GitHub"),
    ],
)
def test_the_page_opens_on_the_tab_of_the_forge_that_is_set(monkeypatch, variables, tab):
    for name, value in variables.items():
        monkeypatch.setenv(f"ONRECORD_{name}", value)
    owner = Owner()
    assert f'aria-current="page">{tab}<' in owner.http.get(owner.link).text


def test_behind_a_proxy_on_another_address_the_webhook_keeps_its_scheme(owner):
    owner.http.base_url = "http://bot.example.com"
    owner.http.get(owner.link)
    text = owner.http.get("/setup?forge=github", headers={"X-Forwarded-Proto": "https"}).text
    assert 'value="https://bot.example.com/webhook"' in text


def tried(owner, text, kind):
    # A browser sends every line end as CRLF.
    page = owner.http.post("/", data={"text": text.replace("\n", "\r\n"), "kind": kind}).text
    return html.unescape(re.search(r"<pre>(.*?)</pre>", page, re.DOTALL)[1])


@pytest.mark.parametrize("world", ["github"], indirect=True)
def test_the_box_shows_the_very_comment_that_the_bot_writes(owner, repo, bot):
    body = handoff(uncertainty=None, evidence=f"A call, with {fake_token()}")
    assert repo.open_issue("Handoff", body).bot_comment.endswith(tried(owner, body, "handoff"))
    memory = record(sources=None) + record(id="D-31")
    unlinked = re.sub(
        r"\[(.*?)\]\(http\S+\)", r"\1", repo.open_pull({MEMORY_PATH: memory}).bot_comment
    )
    assert unlinked.endswith(tried(owner, memory, "memory"))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("a" * MAX_TEXT_BYTES, 200),
        ("語" * (MAX_TEXT_BYTES // 3 + 1), 413),
        ("a" * 2**20, 413),
        (" ", 400),
    ],
    ids=["at the limit", "past it in bytes", "far past it", "empty"],
)
def test_the_box_is_limited(owner, text, status):
    assert owner.http.post("/", data={"text": text}).status_code == status


def test_markup_that_escaped_a_code_span_would_still_be_text():
    shown = _as_html("<script>1</script>\n\na <img src=x> ![i](x) [l](javascript:1)<br>")
    assert set(re.findall(r"<(\w+)", shown)) == {"p", "br"}
