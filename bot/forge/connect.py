"""Build the adapter for the configured forge, and find a repository by name."""

import time
from importlib import import_module

from bot.errors import CannotRun
from bot.forge.errors import NotFound, RepositoryGone
from bot.forge.protocol import Forge, Observer
from bot.forge.rate_limits import Clock
from bot.forge.values import FULL_NAME, Repository
from bot.settings import Settings


def connect(
    settings: Settings, observe: Observer = lambda call: None, clock: Clock = time.monotonic
) -> Forge:
    """Build the adapter that the settings name. This makes no call."""
    if not settings.has_credentials:
        raise CannotRun(
            f"No credentials, and no {settings.credentials_file}. If set-up stored them elsewhere, "
            "set ONRECORD_DATA_DIR. Or set ONRECORD_FORGE_URL with ONRECORD_TOKEN, or with "
            "ONRECORD_APP_ID and ONRECORD_PRIVATE_KEY_PATH."
        )
    forge: Forge = import_module(f"bot.forge.{settings.forge}").connect(settings, observe, clock)
    return forge


def find_repository(forge: Forge, full_name: str) -> Repository:
    """Look up a repository by a name that a person typed, with a plain error if that fails."""
    if not FULL_NAME.fullmatch(full_name):
        raise CannotRun(f"{full_name!r} is not a repository's name. Write it as OWNER/NAME.")
    try:
        return forge.find(full_name)
    except (NotFound, RepositoryGone):
        raise CannotRun(f"{full_name} does not exist, or the bot may not see it.") from None
