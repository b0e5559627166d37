from contextlib import contextmanager

import pytest

from bot.forge.exposure import GitRemote
from bot.forge.gitea.exposure import GiteaExposure
from bot.forge.github.exposure import GitHubExposure


@pytest.fixture
def failing_fetch(monkeypatch, dead_url):
    """Within its block the bot's git reaches no server, while the API goes on working."""

    @contextmanager
    def failing():
        with monkeypatch.context() as patch:
            for exposure in (GitHubExposure, GiteaExposure):
                patch.setattr(exposure, "code_remote", lambda _: GitRemote(dead_url, "Basic eDp5"))
            yield

    return failing


@pytest.fixture
def as_the_bot(world, monkeypatch, tmp_path):
    """Commands run with the bot's settings."""
    monkeypatch.chdir(tmp_path)
    for name, value in world.environment.items():
        monkeypatch.setenv(name, value)
