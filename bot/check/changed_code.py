"""Compare a work tree's code with a base, for the rules on a change and for `index --base`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bot.contract.change import Change
from bot.contract.evidence import CodeChange
from bot.drift.change import ChangedCode
from bot.drift.files import Files
from bot.repository.checkout import Checkout
from bot.repository.drift import drift_in


@contextmanager
def code_change(
    checkout: Checkout, change: Change, merge_base: str, tip: str, patterns: Sequence[str]
) -> Iterator[CodeChange]:
    """Give what the work tree does to the code. The history stays open for the rules to ask."""
    with drift_in(checkout, ()) as here, drift_in(checkout, change.tip.records, tip) as past:
        before, latest = (Files.of(here.timeline.listing(each)) for each in (merge_base, tip))
        yield ChangedCode(
            change,
            change.merged,
            change.after,
            patterns,
            before,
            here.work.files,
            latest,
            here.texts,
            lambda record, pin: (past.versions(record, pin, before), past.texts),
        ).effects()
