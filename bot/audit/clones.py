"""Keep the bot's clones of each repository, under `clones/` in the data folder."""

import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from uuid import uuid4

from bot.context.repo import Bot
from bot.contract.text import content_hash
from bot.forge.exposure import GitRemote
from bot.forge.values import RepoKey
from bot.git.mirror import Mirror
from bot.settings import Settings


class Clones(ExitStack):
    """This opens one repository's clones.

    Unless `is_kept`, each is temporary, borrows the kept clone's objects, and is deleted on exit.
    """

    def __init__(self, bot: Bot, key: RepoKey, *, is_kept: bool) -> None:
        super().__init__()
        self._folder = _folder(bot, key)
        self._is_kept = is_kept

    def open(self, part: str, remote: GitRemote) -> Mirror:
        kept = self._folder / f"{part}.git"
        if self._is_kept:
            return Mirror(kept, remote.url, remote.authorization)
        temporary = self._folder / f"{part}-{uuid4().hex}.git"
        self.callback(self._remove, temporary)
        return Mirror(temporary, remote.url, remote.authorization, borrows_from=kept)

    def is_kept(self, part: str) -> bool:
        return (self._folder / f"{part}.git/HEAD").exists()

    def _remove(self, clone: Path) -> None:
        shutil.rmtree(clone, ignore_errors=True)
        with suppress(OSError):
            self._folder.rmdir()


def forget(bot: Bot, key: RepoKey) -> None:
    shutil.rmtree(_folder(bot, key), ignore_errors=True)


def forget_audited(bot: Bot, key: RepoKey) -> None:
    """Delete the clones that only audits read. The history's is needed in public too."""
    for part in ("code", "wiki"):
        shutil.rmtree(_folder(bot, key) / f"{part}.git", ignore_errors=True)
    with suppress(OSError):
        _folder(bot, key).rmdir()


def free_bytes(settings: Settings) -> int:
    """Measure the room on the disk that holds the clones, or will hold them."""
    folder = (settings.data_dir / "clones").absolute()
    return shutil.disk_usage(next(it for it in (folder, *folder.parents) if it.exists())).free


def _folder(bot: Bot, key: RepoKey) -> Path:
    # Ids mean nothing on another forge.
    return bot.settings.data_dir / "clones" / f"{content_hash(bot.store.forge)[:8]}-{key.id}"
