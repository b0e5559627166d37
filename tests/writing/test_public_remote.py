"""A private record is not written where a push would publish it."""

import json
import socket
import threading
from contextlib import contextmanager, redirect_stdout
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.agents.conftest import _own_machine as _own_machine
from tests.cli.conftest import Folder
from tests.support.publication import on_gitea
from tests.support.samples import CONFIG, MEMORY, handoff, record

ADD = ("add", "--kind=fact", "--statement=The vendor is late.")
PUBLIC, PRIVATE = (200, {"private": False}), (404, {"url": "http://forge/api/swagger"})


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """A busy machine must not pass for a slow forge."""
    monkeypatch.setattr("bot.writing.remote_visibility.FORGE_SECONDS", 30)


@contextmanager
def forge_saying(answers):
    """A server that answers by a repository's name, and lists the tokens that it was sent."""
    tokens = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            tokens.append(self.headers["Authorization"])
            status, body = answers.get(self.path.split("?")[0].split("/")[-1], PRIVATE)
            if not self.path.startswith("/api/v1/"):
                status, body = 404, "Gitea has no such route."
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", tokens
        finally:
            server.shutdown()


@pytest.fixture
def forge():
    with forge_saying({"open": PUBLIC, "closed": PRIVATE}) as (url, _):
        yield url


@pytest.mark.parametrize("has_token", [False, True])
def test_the_forge_decides(world, folder, onrecord, monkeypatch, has_token):
    if has_token:
        monkeypatch.setenv("ONRECORD_FORGE", world.forge)
        monkeypatch.setenv("ONRECORD_FORGE_URL", world.forge_url)
        monkeypatch.setenv("ONRECORD_TOKEN", world.writer.token)
    elif world.forge == "github":
        # The fake's API is not where an Enterprise Server's is.
        monkeypatch.setenv("ONRECORD_FORGE_URL", world.forge_url)
    private, public = (world.create_repo(it, files={}) for it in ("private", "public"))
    folder.git("remote", "add", "origin", world.git_url(public.full_name))
    refused = onrecord(*ADD)
    assert refused.code == 1 and f"{public.full_name}, which is public" in refused.err
    assert folder.git("status", "--porcelain") == ""
    folder.git("remote", "set-url", "origin", world.git_url(private.full_name))
    assert onrecord(*ADD).code == 0


@on_gitea
@pytest.mark.parametrize("has_token", [False, True])
@pytest.mark.parametrize(
    ("part", "remote", "is_refused"),
    [("code", "", True), ("issues", "", False), ("wiki", ".wiki", True), ("code", ".wiki", False)],
)
def test_what_public_access_opens_is_public(
    world, folder, onrecord, monkeypatch, has_token, part, remote, is_refused
):
    if has_token:
        monkeypatch.setenv("ONRECORD_FORGE", "gitea")
        monkeypatch.setenv("ONRECORD_FORGE_URL", world.forge_url)
        monkeypatch.setenv("ONRECORD_TOKEN", world.writer.token)
    repo = world.create_repo(files={})
    repo.write_wiki("Home", "Hello")
    world.open_to_anonymous(repo, part)
    folder.write({CONFIG: "public: false"})
    folder.git("remote", "add", "origin", world.git_url(repo.full_name + remote))
    outcome = onrecord(*ADD)
    assert ("which is public" if is_refused else "Added") in outcome.out + outcome.err


def test_a_proxy_that_signs_in_does_not_pass_for_public_access(folder, onrecord):
    answers = {"app": (200, {"private": True}), "branches": (200, []), "user": (200, {"id": 1})}
    with forge_saying(answers) as (url, _):
        folder.git("remote", "add", "origin", f"{url}/acme/app.git")
        assert onrecord(*ADD).code == 0


def test_a_failed_question_about_public_access_is_no_answer(folder, onrecord):
    with forge_saying({"app": (200, {"private": True}), "branches": (502, {})}) as (url, _):
        folder.git("remote", "add", "origin", f"{url}/acme/app.git")
        assert "No forge has said" in onrecord(*ADD).err


def test_every_writer_and_check_goes_by_the_forge_even_under_false(forge, folder, onrecord):
    folder.git("remote", "add", "origin", f"{forge}/acme/open.git")
    log = "## 2024-03-04 Drop the vendor\n\nStatus: accepted\n\nThey are late.\n"
    files = {MEMORY: record("D-1", uncertainty=None), "log.md": log, "body.md": handoff()}
    folder.commit({CONFIG: "public: false", **files})
    for write in (
        ADD,
        ("supersede", "D-1", "--statement=It is on time."),
        ("withdraw", "D-1", "--reason=The vendor left."),
        ("fill", "D-1", "--uncertainty=The vendor may leave."),
        ("import", "log.md", "--apply"),
    ):
        assert "which is public" in onrecord(*write).err, write
    assert folder.git("status", "--porcelain") == ""
    for check in (["check"], ["pre-commit", MEMORY], ["check-handoff", "body.md"]):
        assert "error[private-in-public]" in onrecord(*check).out, check
    assert onrecord("verify", "D-1").code == 0 == onrecord(*ADD, "--visibility=public").code


@pytest.mark.parametrize(
    ("settings", "is_refused"),
    [
        ({}, False),
        ({"remote.origin.pushurl": "{forge}/acme/open"}, True),
        ({"url.{forge}/acme/open.pushInsteadOf": "{forge}/acme/closed"}, True),
        ({"branch.main.remote": "upstream"}, True),
        ({"branch.main.remote": "{forge}/acme/open"}, True),
        ({"branch.main.remote": "."}, False),
        ({"branch.main.remote": "upstream", "remote.pushDefault": "origin"}, False),
        ({"branch.main.pushRemote": "upstream", "remote.pushDefault": "origin"}, True),
        ({"remote.origin.pushurl": "../elsewhere.git"}, False),
    ],
)
def test_the_remote_is_the_one_that_git_would_push_to(
    forge, folder, onrecord, settings, is_refused
):
    folder.git("remote", "add", "origin", f"{forge}/acme/closed")
    folder.git("remote", "add", "upstream", f"{forge}/acme/open")
    for key, value in settings.items():
        folder.git("config", key.format(forge=forge), value.format(forge=forge))
    assert onrecord(*ADD).code == int(is_refused)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((200, {"private": True}), "Added"),
        ((200, {"private": False, "owner": {"visibility": "limited"}}), "Added"),
        ((404, {"error": "404 Not Found"}), "Add the line `public: false` or `public: true`"),
        ((403, {"documentation_url": "rate limits"}), "Add the line"),
        ((200, ["another", "program"]), "Add the line"),
    ],
)
def test_only_a_forges_own_answer_counts(folder, onrecord, monkeypatch, answer, said):
    monkeypatch.setenv("ONRECORD_TOKEN", "for-another-forge")
    with forge_saying({"app": answer}) as (url, tokens):
        folder.git("remote", "add", "origin", f"{url}/acme/app.git")
        outcome = onrecord(*ADD)
    assert said in outcome.out + outcome.err and set(tokens) == {None}


def test_an_ssh_alias_is_looked_up_and_a_namesake_is_not_believed(
    folder, onrecord, monkeypatch, tmp_path
):
    (tmp_path / "bin/ssh").write_text(
        '#!/bin/sh\n[ "$2" = work ] && echo hostname 127.0.0.1 || echo hostname localhost\n'
    )
    (tmp_path / "bin/ssh").chmod(0o755)
    with forge_saying({"open": PUBLIC, "closed": PRIVATE}) as (url, _):
        monkeypatch.setenv("ONRECORD_FORGE", "gitea")
        monkeypatch.setenv("ONRECORD_FORGE_URL", url)
        monkeypatch.setenv("ONRECORD_TOKEN", "mine")
        # The guess at port 443 must reach no server either.
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        folder.git("remote", "add", "origin", "git@work:acme/open.git")
        assert "which is public" in onrecord(*ADD).err
        folder.git("remote", "set-url", "origin", "git@other:acme/closed.git")
        assert "No forge has said" in onrecord(*ADD).err


def test_the_answer_is_kept_for_all_worktrees_and_serves_offline(folder, onrecord, monkeypatch):
    folder.commit({CONFIG: "public: false"})
    folder.git("worktree", "add", "--quiet", "../other")
    answers = {"app": PRIVATE}
    with forge_saying(answers) as (url, asked):
        folder.git("remote", "add", "origin", f"{url}/acme/app.git")
        assert [onrecord(it).code for it in ("list", "index")] == [0, 0] and not asked
        assert onrecord(*ADD).code == 0
        monkeypatch.chdir(folder.root.parent / "other")
        assert (onrecord(*ADD).code, len(asked)) == (0, 1)
        answers["app"] = PUBLIC
        for kept in folder.root.glob(".git/onrecord-*.json"):
            kept.write_text("null")
        assert onrecord(*ADD).code == 1
    monkeypatch.setattr("bot.writing.remote_visibility.FRESH_SECONDS", 0)
    assert "which is public" in onrecord(*ADD).err


def test_with_no_answer_the_config_decides(folder, onrecord, monkeypatch):
    monkeypatch.setattr("bot.writing.remote_visibility.FORGE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/acme/app.git"
        folder.git("remote", "add", "origin", url)
        folder.write({MEMORY: record()})
        assert "Add the line `public: false`" in onrecord(*ADD).err
        assert "Private records were let pass" in onrecord("check").err
        folder.write({CONFIG: "public: false"})
        assert onrecord(*ADD).code == 0


@pytest.mark.parametrize("before", [None, "", "strict: true", "strict: true\r\n"])
@pytest.mark.parametrize(
    ("name", "line"),
    [("open", "public: true"), ("closed", "public: false"), (None, "public: true")],
)
def test_init_writes_the_key(forge, dead_url, folder, onrecord, before, name, line):
    folder.git("remote", "add", "origin", f"{forge if name else dead_url}/acme/{name}.git")
    folder.write({} if before is None else {CONFIG: before})
    outcome = onrecord("init")
    text = (folder.root / CONFIG).read_bytes().decode()
    assert line in text.splitlines() and text.startswith(before or "")
    assert ("set `public: false`" in outcome.out) == (name is None)


@pytest.mark.parametrize(("outer", "inner", "code"), [("open", "closed", 0), ("closed", "open", 1)])
def test_a_memory_in_a_repository_of_its_own_goes_by_that(
    forge, folder, onrecord, outer, inner, code
):
    (folder.root / ".oss-oo/memory").mkdir(parents=True)
    Folder(folder.root / ".oss-oo/memory").git("remote", "add", "origin", f"{forge}/acme/{inner}")
    folder.git("remote", "add", "origin", f"{forge}/acme/{outer}")
    assert onrecord(*ADD).code == code


def test_a_hidden_git_folder_is_not_taken_for_no_remote(folder, onrecord):
    folder.write({CONFIG: "ids: random", ".git/HEAD": None})
    assert "No forge has said" in onrecord(*ADD).err


def test_a_push_is_judged_by_the_remote_that_it_names(forge, folder, onrecord, monkeypatch):
    folder.git("remote", "add", "origin", f"{forge}/acme/closed")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", folder.commit({MEMORY: record()}))
    assert onrecord("pre-commit").code == 0
    monkeypatch.setenv("PRE_COMMIT_REMOTE_URL", f"{forge}/acme/open")
    assert "error[private-in-public]" in onrecord("pre-commit").out


@pytest.fixture
def inner_memory(forge, folder):
    (folder.root / ".oss-oo").mkdir()
    inner = Folder(folder.root / ".oss-oo")
    inner.git("remote", "add", "origin", f"{forge}/acme/closed")
    folder.git("remote", "add", "origin", f"{forge}/acme/open")
    return inner


@pytest.mark.parametrize("command", [["index"], ["prime"], ["search", "vendor"]])
def test_its_views_are_not_saved_in_the_public_repository_around_it(
    inner_memory, folder, onrecord, command
):
    assert onrecord(*ADD).code == 0
    with (folder.root / "view.md").open("w") as file, redirect_stdout(file):
        assert onrecord(*command).code == 1
    assert (folder.root / "view.md").read_text() == ""


def test_its_own_ignore_rules_count(inner_memory, onrecord):
    inner_memory.write({".gitignore": "memory/\n"})
    assert "Change the rule `memory/` in `.oss-oo/.gitignore`, line 1." in onrecord(*ADD).err


def test_a_wiki_is_as_public_as_its_repository(forge, folder, onrecord):
    folder.write({CONFIG: "public: false"})
    folder.git("remote", "add", "origin", f"{forge}/acme/open.wiki.git")
    assert "which is public" in onrecord(*ADD).err


def test_a_url_that_cannot_be_read_does_not_stop_the_question(forge, folder, onrecord):
    dotenv = "ONRECORD_TOKEN=t\nONRECORD_FORGE=gitea\nONRECORD_FORGE_URL=http://127.0.0.1:${PORT}\n"
    folder.write({CONFIG: "public: false", ".env": dotenv})
    folder.git("remote", "add", "origin", f"{forge}/acme/open.git")
    assert "which is public" in onrecord(*ADD).err


@pytest.mark.parametrize("scheme", ["ssh", "git+ssh", "ssh+git"])
def test_another_programs_dotenv_does_not_hide_the_forge(
    forge, folder, onrecord, monkeypatch, scheme
):
    monkeypatch.setenv("ONRECORD_FORGE", "gitea")
    monkeypatch.setenv("ONRECORD_FORGE_URL", forge)
    folder.write({CONFIG: "public: false", ".env": "# für lokal\nDB=1\n".encode("latin-1")})
    folder.git("remote", "add", "origin", f"{scheme}://git@127.0.0.1/acme/open.git")
    assert "which is public" in onrecord(*ADD).err
