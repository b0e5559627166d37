import os
import socket
from contextlib import closing

import pytest

from tests.speed import avoid_repeated_work

avoid_repeated_work()
pytest.register_assert_rewrite("tests.support")

BODY_PASSED = pytest.StashKey[bool]()


@pytest.fixture(scope="session")
def dead_url():
    """A loopback URL that refuses every connection: the port is held, and nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(scope="session", autouse=True)
def _compiled_scanner():
    """On a new machine, the first command to scan would otherwise have more to say on stderr."""
    from bot.scanner import compile_rules

    compile_rules(print)


@pytest.fixture(autouse=True)
def _no_real_forge(monkeypatch, dead_url):
    """The default forge is github.com, and a developer's shell may hold real credentials."""
    for name in list(os.environ):
        if name.upper().startswith(("ONRECORD_", "GH_", "GITHUB_TOKEN", "GITHUB_ENTERPRISE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("ONRECORD_FORGE_URL", dead_url)


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch, dead_url):
    """A write asks the forge of the checkout's remote, whichever host a test has named there."""
    for spell in (str.lower, str.upper):
        for scheme in ("http", "https", "all"):
            monkeypatch.setenv(spell(f"{scheme}_proxy"), dead_url)
        monkeypatch.setenv(spell("no_proxy"), "127.0.0.1,localhost,::1")


@pytest.fixture(scope="session", autouse=True)
def _no_git_settings(tmp_path_factory):
    """Git reads none of the developer's variables, config, ignore rules or attributes."""
    config = tmp_path_factory.mktemp("git") / "config"
    config.write_text(f"[core]\nexcludesFile = {os.devnull}\nattributesFile = {os.devnull}\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name == "EMAIL" or name.startswith(("GIT_", "PRE_COMMIT_")):
                patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(config))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        yield


@pytest.fixture(params=["github", "gitea"])
def world(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def repo(world):
    return world.create_repo()


@pytest.fixture
def bare_repo(world):
    """Without a commit, which is much quicker to make."""
    return world.create_repo(files={})


@pytest.fixture
def adapter(world):
    from tests.support.adapter import Adapter

    with closing(Adapter(world)) as adapter:
        yield adapter


@pytest.fixture
def bot(world):
    """The jobs, run in this process after each thing that a person does."""
    from tests.support.attached import AttachedBot

    with closing(AttachedBot(world)) as attached:
        yield attached
    assert not attached.failures, "The bot gave up on jobs that the test did not expect it to."


@pytest.fixture
def onrecord(capsys):
    """Runs a command in this process."""
    from tests.support.command import Command

    return Command(capsys)


@pytest.fixture
def github(request, tmp_path_factory):
    from tests.support.github_world import GitHubWorld

    yield from _lend(GitHubWorld(tmp_path_factory.mktemp("github")), request)


@pytest.fixture
def gitea(request, tmp_path_factory, gitea_server):
    from tests.support.gitea_world import GiteaWorld

    yield from _lend(GiteaWorld(tmp_path_factory.mktemp("gitea"), gitea_server), request)


@pytest.fixture(scope="session")
def gitea_server():
    from tests.support.gitea_server import running_gitea

    with running_gitea() as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    from tests.support.postgres import running_postgres

    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """Of an empty database. None stands for SQLite."""
    return request.getfixturevalue("postgres").new_database() if request.param != "sqlite" else None


def _lend(world, request):
    yield world
    try:
        # After a failure, the comments that the test did not get to are only noise.
        unread = world.unread_comments() if request.node.stash.get(BODY_PASSED, False) else []
    finally:
        world.close()
    if unread:
        pytest.fail(
            "The test never read what the bot said:\n\n" + "\n\n".join(unread), pytrace=False
        )


@pytest.hookimpl(tryfirst=True)  # The marks must be there before `-m` selects by them.
def pytest_collection_modifyitems(items):
    from tests.support.marks import mark_slow_tests

    mark_slow_tests(items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.when == "call":
        item.stash[BODY_PASSED] = report.passed
    return report


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    from tests.support import tools

    program = tools.chromium()
    with sync_playwright() as playwright:
        # Whatever Chromium would call by itself resolves to nothing.
        only_loopback = (
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        )
        with closing(
            playwright.chromium.launch(executable_path=program, args=[only_loopback])
        ) as it:
            yield it
