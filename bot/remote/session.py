"""Set up a bot for the length of one command, and open a repository with it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.forge.connect import connect, find_repository
from bot.forge.protocol import Forge
from bot.jobs.context import Bot, RepoContext
from bot.jobs.inline_queue import InlineQueue
from bot.logs import configure_logs
from bot.settings import load_settings
from bot.store.key_value import Store


@dataclass(frozen=True)
class Session:
    context: RepoContext
    queue: InlineQueue


@contextmanager
def open_session(
    full_name: str, *, keeps_data: bool, wrap: Callable[[Forge], Forge] = lambda forge: forge
) -> Iterator[Session]:
    """Open a repository on the forge. Unless it `keeps_data`, its database is temporary."""
    settings = load_settings()
    configure_logs()
    with ExitStack() as stack:
        forge = stack.enter_context(closing(connect(settings)))
        repository = find_repository(forge, full_name)
        if not keeps_data:
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix="onrecord-")))
            settings = settings.model_copy(update={"data_dir": scratch, "database_url": None})
        store, queue = stack.enter_context(closing(Store(settings))), InlineQueue()
        bot = Bot(settings, wrap(forge), store, queue.schedule, may_change_visibility=False)
        yield Session(RepoContext(bot, repository.key), queue)
