"""A bot for the length of one command."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.forge.connect import connect, find_repository
from bot.forge.protocol import Forge
from bot.jobs.context import Bot, Visit
from bot.jobs.inline import InlineQueue
from bot.logs import configure_logs
from bot.settings import load_settings
from bot.store.notes import Store


@dataclass(frozen=True)
class Session:
    visit: Visit
    queue: InlineQueue


@contextmanager
def session(
    full_name: str, *, remembers: bool, wrap: Callable[[Forge], Forge] = lambda forge: forge
) -> Iterator[Session]:
    """Unless it `remembers`, its database and its clones are gone when it ends."""
    settings = load_settings()
    configure_logs()
    with ExitStack() as stack:
        forge = stack.enter_context(closing(connect(settings)))
        repository = find_repository(forge, full_name)
        if not remembers:
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix="onrecord-")))
            settings = settings.model_copy(update={"data_dir": scratch, "database_url": None})
        store, queue = stack.enter_context(closing(Store(settings))), InlineQueue()
        bot = Bot(settings, wrap(forge), store, queue.schedule, may_change_visibility=False)
        yield Session(Visit(bot, repository.key), queue)
