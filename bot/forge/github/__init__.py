"""This is the adapter for GitHub and Enterprise Server, as an App or with a token."""

from bot.forge.github.auth import credentials_from
from bot.forge.github.client import Client
from bot.forge.github.forge import GitHubForge
from bot.forge.protocol import Forge, Observer
from bot.settings import GITHUB_API, Settings


def connect(settings: Settings, observe: Observer) -> Forge:
    client = Client(settings.forge_url or GITHUB_API, observe)
    return GitHubForge(client, credentials_from(settings, client))
