from importlib import import_module

from bot.errors import CannotRun
from bot.forge.protocol import Forge, Observer
from bot.settings import Settings


def connect(settings: Settings, observe: Observer = lambda call: None) -> Forge:
    """Makes no call. Each forge's folder offers `connect(settings, observe)`."""
    if not settings.has_credentials:
        raise CannotRun(
            "No credentials. Set ONRECORD_TOKEN, or ONRECORD_APP_ID and ONRECORD_PRIVATE_KEY_PATH."
        )
    forge: Forge = import_module(f"bot.forge.{settings.forge}").connect(settings, observe)
    return forge
