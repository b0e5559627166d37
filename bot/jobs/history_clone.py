"""Keep the clone from which the bot reads a repository's history, which no forge's API gives."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from bot.audit.clones import Clones
from bot.context.repo import RepoContext
from bot.forge.errors import Unavailable
from bot.git.mirror import Mirror
from bot.git.run import GitFailed
from bot.repository.clone import CloneReader


@contextmanager
def history_of(context: RepoContext) -> Iterator[Callable[[str], CloneReader]]:
    """Give a function that opens the clone, and fetches only if that lacks a given commit."""

    @cache
    def opened() -> Mirror:
        # The audit's clone is not shared, so that a long audit holds up no check.
        stack.enter_context(context.store.lock("history"))
        clones = stack.enter_context(Clones(context.bot, context.key, is_kept=True))
        mirror = clones.open("history", context.api.exposure.code_remote())
        stack.enter_context(mirror.discarded_if_damaged())
        return mirror

    def clone_with(commit: str) -> CloneReader:
        mirror = opened()
        if not (mirror.exists and mirror.git.commit_of(commit)):
            mirror.update(is_sha256=len(commit) > 40, under="heads/")
            if mirror.keep([commit]):
                raise Unavailable(f"The forge would not send commit {commit[:12]}.")
        return CloneReader(mirror.git)

    try:
        with ExitStack() as stack:
            yield clone_with
    except GitFailed as error:
        raise Unavailable(f"The history could not be read: {error}") from None
