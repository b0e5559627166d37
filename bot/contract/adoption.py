"""Tell whether a repository uses the contract. The bot leaves alone one that does not."""

from collections.abc import Iterable, Sequence

from bot.contract.handoff import Handoff
from bot.contract.paths import CONFIG_PATH
from bot.contract.tree import Tree, memory_entries


def uses_contract(tree: Tree, patterns: Sequence[str], issues: Iterable[Handoff] = ()) -> bool:
    """Tell whether a repository has a config, a memory file or an issue in the handoff form.

    `issues` is read only if the files do not settle it.
    """
    return (
        CONFIG_PATH in tree
        or bool(memory_entries(tree, patterns))
        or any(issue.has_the_form for issue in issues)
    )
