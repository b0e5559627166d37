"""GitHub and GitHub Enterprise Server, as an App or with a token."""

from bot.forge.github.auth import credentials_from
from bot.forge.github.forge import GitHubForge
from bot.forge.github.wire import Wire
from bot.forge.protocol import Forge, Observer
from bot.settings import GITHUB_API, Settings


def connect(settings: Settings, observe: Observer) -> Forge:
    wire = Wire(settings.forge_url or GITHUB_API, observe)
    return GitHubForge(wire, credentials_from(settings, wire))
