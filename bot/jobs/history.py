"""Open a repository's git history in the bot's own clone, to work out drift.

Drift needs the chain of first parents, which no forge's API gives.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from bot.contract.records import Record
from bot.forge.errors import Unavailable
from bot.git.run import GitFailed
from bot.jobs.audit.clones import Clones
from bot.jobs.context import RepoContext
from bot.repository.drift import Drift
from bot.repository.timeline import Timeline


@contextmanager
def drift_at(context: RepoContext, commit: str, records: Sequence[Record]) -> Iterator[Drift]:
    """Open the history up to a commit, fetching it only if the clone lacks that commit."""
    # The audit's clone is not shared, so that a long audit holds up no check.
    with context.store.lock("history"), Clones(context.bot, context.key, is_kept=True) as clones:
        mirror = clones.open("history", context.api.exposure.code_remote())
        try:
            with closing(Timeline(mirror.git, commit)) as timeline:
                if mirror.is_new or not timeline.resolve([commit]):
                    mirror.update(is_sha256=len(commit) > 40, under="heads/")
                    if mirror.keep([commit]):
                        raise Unavailable(f"The forge would not send commit {commit[:12]}.")
                with mirror.discarded_if_damaged():
                    yield Drift(timeline, None, records, context.config.memory)
        except GitFailed as error:
            raise Unavailable(f"The history could not be read: {error}") from None
