"""Set up a bot for the length of one command, and open a repository with it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.context.repo import Bot, RepoContext, RunMode
from bot.forge.connect import connect, find_repository
from bot.forge.protocol import Forge
from bot.jobs.runner import InlineQueue
from bot.logs import configure_logs
from bot.settings import load_settings
from bot.store.key_value import Store


@dataclass(frozen=True)
class Session:
    context: RepoContext
    queue: InlineQueue


@contextmanager
def open_bot(
    *, keeps_data: bool, wrap: Callable[[Forge], Forge] = lambda forge: forge
) -> Iterator[tuple[Bot, InlineQueue]]:
    """Connect to the forge. Unless the bot `keeps_data`, its database is temporary."""
    settings = load_settings()
    configure_logs()
    with ExitStack() as stack:
        forge = stack.enter_context(closing(connect(settings)))
        if not keeps_data:
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix="onrecord-")))
            settings = settings.model_copy(update={"data_dir": scratch, "database_url": None})
        store, queue = stack.enter_context(closing(Store(settings))), InlineQueue()
        yield Bot(settings, wrap(forge), store, queue.schedule, mode=RunMode.COMMAND), queue


@contextmanager
def open_session(
    full_name: str, *, keeps_data: bool, wrap: Callable[[Forge], Forge] = lambda forge: forge
) -> Iterator[Session]:
    with open_bot(keeps_data=keeps_data, wrap=wrap) as (bot, queue):
        repository = find_repository(bot.forge, full_name)
        # No server may be running that keeps the stored one up to date.
        if bot.owner_configs.stored(repository.owner):
            bot.owner_configs.renew(repository.owner)
        yield Session(RepoContext(bot, repository.key), queue)
