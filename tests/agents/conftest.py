import io
import os
import tempfile

import pytest

from tests.cli.conftest import folder as folder


@pytest.fixture(autouse=True)
def _own_machine(tmp_path, monkeypatch):
    """Each test has its own sessions, and a `gh` that nobody has signed in to."""
    for name in ("bin", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setenv("TMPDIR", tempfile.tempdir)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    # As the real one does, it answers with a variable's token for any host.
    (tmp_path / "bin/gh").write_text(
        "#!/bin/sh\n"
        '[ -n "$GH_ENTERPRISE_TOKEN" ] && exec echo "$GH_ENTERPRISE_TOKEN"\n'
        f'exec cat "{tmp_path}/bin/login-$4"\n'
    )
    (tmp_path / "bin/gh").chmod(0o755)
    monkeypatch.setattr("bot.handoffs.pickup._SETTLE_SECONDS", 0)
    # A busy machine must not pass for a slow forge.
    monkeypatch.setattr("bot.agents.prime.FORGE_SECONDS", 60)


@pytest.fixture
def gh_login(tmp_path):
    return lambda host, token: (tmp_path / f"bin/login-{host}").write_text(f"{token}\n")


@pytest.fixture
def pipe(monkeypatch):
    def give(text):
        data = text if isinstance(text, bytes) else text.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))

    return give


@pytest.fixture
def work_on(folder, monkeypatch):
    """Makes the working directory a checkout of a repository, with the writer's own token."""

    def connect(repo, token=None):
        world = repo.world
        folder.git("remote", "add", "origin", world.git_url(repo.full_name))
        monkeypatch.setenv("ONRECORD_FORGE", world.forge)
        monkeypatch.setenv("ONRECORD_FORGE_URL", world.forge_url)
        monkeypatch.setenv("ONRECORD_TOKEN", token or world.writer.token)
        return repo

    return connect
