"""Which token would go where. Nothing here makes a call."""

import pytest

from bot.errors import CannotRun
from bot.forge.credentials import user_settings
from bot.git.remotes import forge_address, origin_of

GITHUB = "git@github.com:acme/app.git"
OTHER = "https://git.example.com/acme/app.git"


@pytest.fixture
def destination(tmp_path, monkeypatch):
    monkeypatch.delenv("ONRECORD_FORGE_URL")

    def find(origin, dotenv="", **variables):
        (tmp_path / ".env").write_text(dotenv)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        settings = user_settings(tmp_path, origin and forge_address(origin))
        return settings.token.get_secret_value(), settings.forge_url

    return find


@pytest.mark.parametrize(
    "url",
    [
        GITHUB,
        "github.com:acme/app",
        "https://github.com/acme/app/",
        "https://me:pw@GitHub.com/acme/app.git",
        "ssh://git@ssh.github.com:443/acme/app.git",
    ],
)
def test_origin_is_read_in_each_spelling(url):
    origin = forge_address(url)
    assert (origin.host, origin.full_name) == ("github.com", "acme/app")


@pytest.mark.parametrize(
    "url", ["/srv/acme/app.git", "../acme/app", "file:///acme/app", "https://me:pw@host/app"]
)
def test_an_origin_that_is_on_no_forge_is_not_quoted(url, folder):
    folder.git("remote", "add", "origin", url)
    with pytest.raises(CannotRun, match=r"^`origin` is not a repository on a forge\. Give --repo"):
        origin_of(folder.root)


def test_the_tokens_of_gh_count_in_its_order(destination, gh_login):
    with pytest.raises(CannotRun, match=r"No token for github\.com"):
        destination(GITHUB)
    gh_login("github.com", "stored")
    assert destination(GITHUB) == ("stored", None)
    for name in ("GITHUB_TOKEN", "GH_TOKEN", "ONRECORD_TOKEN"):
        assert destination(GITHUB, **{name: f"ghp_{name}"}) == (f"ghp_{name}", None)


def test_a_remote_gets_only_a_login_that_was_stored_for_its_host(destination, gh_login):
    gh_login("github.com", "stored")
    with pytest.raises(CannotRun, match=r"No token for git\.example\.com"):
        destination(OTHER, GH_TOKEN="a", GITHUB_TOKEN="b", GH_ENTERPRISE_TOKEN="c")
    gh_login("git.example.com", "its own")
    assert destination(OTHER) == ("its own", "https://git.example.com/api/v3")
    with pytest.raises(CannotRun, match=r"the token is for github\.com"):
        destination(OTHER, ONRECORD_TOKEN="ghp_mine")


def test_a_token_for_github_goes_to_no_other_forge(destination):
    with pytest.raises(CannotRun, match="No token"):
        destination(OTHER, GH_TOKEN="a", ONRECORD_FORGE_URL="https://git.example.com/api/v3")
    with pytest.raises(CannotRun, match="No token"):
        destination(OTHER, ONRECORD_FORGE="gitea", ONRECORD_FORGE_URL="https://git.example.com")


@pytest.mark.parametrize("origin", [GITHUB, None])
def test_a_dotenv_cannot_redirect_a_token(destination, origin):
    elsewhere = "ONRECORD_FORGE_URL=https://git.example.com\n"
    assert destination(origin, elsewhere, GH_TOKEN="a") == ("a", None)
    borrowed = destination(OTHER, f"{elsewhere}ONRECORD_TOKEN=${{GH_TOKEN}}")
    assert borrowed == ("${GH_TOKEN}", "https://git.example.com")
    with pytest.raises(CannotRun, match="Set both in the same place"):
        destination(origin, elsewhere, ONRECORD_TOKEN="mine")


def test_a_dotenv_with_its_own_token_and_forge_works(destination):
    dotenv = "ONRECORD_FORGE=gitea\nONRECORD_FORGE_URL=https://git.example.com\nONRECORD_TOKEN=own"
    assert destination(OTHER, dotenv) == ("own", "https://git.example.com")
    alias = "ssh://git@ssh.example.com:2222/acme/app.git"
    for origin in (GITHUB, alias):
        with pytest.raises(CannotRun, match="`origin` is at"):
            destination(origin, dotenv)
    assert destination(alias, dotenv, ONRECORD_FORGE_URL="https://git.example.com")[0] == "own"
