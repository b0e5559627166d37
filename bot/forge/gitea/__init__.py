"""This is the adapter for Gitea, which uses a token."""

import time

from bot.errors import CannotRun
from bot.forge.gitea.client import Client
from bot.forge.gitea.forge import GiteaForge
from bot.forge.protocol import Forge, Observer
from bot.forge.rate_limits import Clock
from bot.settings import Settings


def connect(
    settings: Settings, observe: Observer = lambda call: None, clock: Clock = time.monotonic
) -> Forge:
    if settings.forge_url is None:
        raise CannotRun("ONRECORD_FORGE_URL is not set. Set it to the address of your Gitea.")
    token = settings.token.get_secret_value().strip() if settings.token else ""
    if not token:
        raise CannotRun("ONRECORD_TOKEN is not set. Gitea has no Apps, so the bot needs a token.")
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise CannotRun("ONRECORD_TOKEN holds a character that no token has. Copy it again.")
    return GiteaForge(Client(settings.forge_url, token, observe, clock))
