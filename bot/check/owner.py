"""Read the owner's config with the user's token, so that a terminal can judge as the bot does."""

from contextlib import closing, suppress
from pathlib import Path

from bot.contract.config import Config
from bot.contract.inheritance import OWNERS_REPOSITORY
from bot.errors import CannotRun
from bot.git.remotes import origin_of


def owners_config(root: Path) -> tuple[Config, str]:
    """Give the owner's config, or else the default and a sentence on why it was not read."""
    try:
        origin = origin_of(root)
    except CannotRun:
        # With no forge there is no owner.
        return Config(), ""
    # These are slow to load, and most checks need none of them.
    from bot.forge.connect import connect
    from bot.forge.credentials import user_settings
    from bot.forge.errors import ForgeError, NotFound, RepositoryGone
    from bot.repository.forge import FileCaches, ForgeReader

    name = f"{origin.full_name.partition('/')[0]}/{OWNERS_REPOSITORY}"
    reading: Config | str = Config()
    try:
        with (
            closing(connect(user_settings(root, origin))) as forge,
            suppress(NotFound, RepositoryGone),
        ):
            found = forge.find(name)
            # The old name of a renamed or transferred repository still leads to it.
            if found.full_name.lower() == name.lower():
                api = forge.open(found.key, found.full_name)
                tip = api.branch_tip(found.default_branch)
                reading = ForgeReader(api, FileCaches()).config_at(tip)
        cause = f"It {reading}." if isinstance(reading, str) else ""
    except (CannotRun, ForgeError) as error:
        cause = str(error)
    if isinstance(reading, Config) and not cause:
        return reading, ""
    return (
        Config(),
        f"The owner's config in {name} was not read, so the bot may be stricter. {cause}",
    )
