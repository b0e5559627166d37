"""Mark the search results whose cited code has drifted. The hook waits for this after an edit."""

from collections.abc import Sequence
from pathlib import Path

from bot.contract.evidence import has_drifted, not_compared
from bot.contract.memory_file import read_memory_text
from bot.errors import CannotRun
from bot.git.objects import GitFolder
from bot.repository.clone import WORK_TREE, CloneReader
from bot.repository.drift import Drift
from bot.repository.files import git_folder
from bot.views.results import Results

_FAILED = "Cited code was not compared, so any record may have drifted. Run `onrecord drift`."


def mark_drifted(root: Path, found: Results, patterns: Sequence[str] | None) -> Results:
    """Compare only these results. Knowing the memory's patterns saves loading the config."""
    pins = []
    for name in {result["checkout"] for result in found.results if result["citing"]}:
        citing = {
            record: result
            for result in found.results
            if result["checkout"] == name
            for record in read_memory_text(result["file"], result["citing"]).records
        }
        try:
            drift = _opened(root, name, patterns)
            states = drift.states(list(citing)) if drift else {}
        except (CannotRun, OSError):
            return found._replace(problems=[*found.problems, _FAILED])
        pins += list(states.values())
        for record, result in citing.items():
            result["marks"][:0] = ["DRIFTED"] * has_drifted(states.get(record.key, ()))
    return found._replace(problems=[*found.problems, *filter(None, [not_compared(pins)])])


def _opened(root: Path, shared: str | None, patterns: Sequence[str] | None) -> Drift | None:
    if patterns and not shared:
        folder = git_folder(root)
        return Drift(CloneReader(GitFolder(folder), root), WORK_TREE, patterns) if folder else None
    from bot.reading.shared_clones import OriginRemote
    from bot.repository.checkout import Checkout

    own = Checkout(root)
    checkout = OriginRemote(root).clone_of(own.config.shared[shared]) if shared else own
    return Drift.of(checkout) if checkout.is_git else None
