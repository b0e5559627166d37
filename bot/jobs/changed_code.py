"""Compare a change's code through the forge, reading only the files that records cite."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache

from bot.contract.change import Change
from bot.contract.evidence import CodeChange
from bot.contract.memory import Memory
from bot.contract.pins import Pin
from bot.contract.records import Record
from bot.drift.change import ChangedCode
from bot.drift.files import Texts
from bot.drift.pin_states import Versions
from bot.jobs.context import RepoContext
from bot.jobs.history import drift_at
from bot.repository.drift import Drift


@contextmanager
def code_change(
    context: RepoContext,
    change: Change,
    memories: tuple[Memory, Memory],
    commits: tuple[str | None, str, str | None],
    patterns: Sequence[str],
) -> Iterator[CodeChange]:
    """Give what a change does to the code. The history stays open for the rules to ask.

    `memories` are the merged one and the head's. `commits` are the merge base, head and tip.
    """
    merge_base, _, tip = commits
    before, after, latest = map(context.files.listing, commits)
    with ExitStack() as stack:

        @cache
        def history(commit: str) -> Drift:
            records = change.tip.records or memories[0].records
            return stack.enter_context(drift_at(context, commit, records))

        def past(record: Record, pin: Pin | None) -> tuple[Versions | None, Texts]:
            if not (tip and merge_base):
                return None, context.files.texts
            return history(tip).versions(record, pin, before), history(tip).texts

        texts = context.files.texts
        yield ChangedCode(change, *memories, patterns, before, after, latest, texts, past).effects()
