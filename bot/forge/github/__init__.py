"""This is the adapter for GitHub and Enterprise Server, as an App or with a token."""

from bot.forge.github.auth import credentials_from
from bot.forge.github.client import Client
from bot.forge.github.forge import GitHubForge
from bot.forge.protocol import Forge, Observer
from bot.forge.rate_limits import Clock
from bot.settings import GITHUB_API, Settings


def connect(settings: Settings, observe: Observer, clock: Clock) -> Forge:
    client = Client(settings.forge_url or GITHUB_API, observe, clock)
    return GitHubForge(client, credentials_from(settings, client), settings.commit_status)
