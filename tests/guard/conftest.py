from contextlib import contextmanager

import pytest

from bot.forge.errors import Unavailable
from bot.forge.exposure import GitRemote
from bot.forge.gitea.exposure import GiteaExposure
from bot.forge.gitea.repo import GiteaRepo
from bot.forge.github.exposure import GitHubExposure
from bot.forge.github.repo import GitHubRepo


@pytest.fixture
def failing_fetch(monkeypatch, dead_url):
    """Within its block the bot's git reaches no server, while the API goes on working."""

    @contextmanager
    def failing():
        with monkeypatch.context() as patch:
            for exposure in (GitHubExposure, GiteaExposure):
                patch.setattr(exposure, "code_remote", lambda _: GitRemote(dead_url, "Basic eDp5"))
            yield patch.undo

    return failing


@pytest.fixture
def failing_revert(monkeypatch):
    """Within its block each of the bot's reverts is answered as a gateway's 502 would be."""

    def bad_gateway(*_):
        raise Unavailable("PATCH answered 502")

    @contextmanager
    def failing():
        with monkeypatch.context() as patch:
            for adapter in (GitHubRepo, GiteaRepo):
                patch.setattr(adapter, "set_visibility", bad_gateway)
            yield

    return failing


@pytest.fixture
def as_the_bot(world, monkeypatch, tmp_path):
    """Commands run with the bot's settings."""
    monkeypatch.chdir(tmp_path)
    for name, value in world.environment.items():
        monkeypatch.setenv(name, value)
