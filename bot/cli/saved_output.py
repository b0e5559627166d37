"""Keep another memory's private records out of a public checkout, where no guard could help."""

import os
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bot.contract.text import code
from bot.errors import Refusal
from bot.git.remotes import push_urls
from bot.git.run import GitFailed, git
from bot.repository.checkout import Checkout
from bot.repository.files import is_in_inner_repository
from bot.views.snapshot import Snapshot
from bot.writing.naming import why_ignored
from bot.writing.remote_visibility import visibility_of


def refuse_publishing(
    checkout: Checkout, snapshots: Sequence[Snapshot], output: Path | None = None
) -> None:
    """Refuse if `output`, or else the file that standard output goes to, could be pushed."""
    if not checkout.is_git:
        return
    if output is None:
        name = file_of_stdout(checkout.root)
    else:
        name = checkout.name_of(output) if output.resolve().is_relative_to(checkout.root) else None
    others = (
        file
        for each in snapshots
        for file in each.memory.files
        if each.name or is_in_inner_repository(checkout.root, file.path)
    )
    if name is None or all(record.is_public for file in others for record in file.records):
        return
    if why_ignored(checkout, [name]):
        return
    urls = push_urls(checkout.root)
    if obstacle := visibility_of(checkout, urls=urls).obstacle:
        raise Refusal(
            f"A push of {code(name)} could publish another memory's private records. {obstacle} "
            "Add --public, or have git ignore the file."
        )


def file_of_stdout(root: Path) -> str | None:
    """Find the file in the checkout to which the shell has redirected standard output."""
    with suppress(OSError, ValueError, GitFailed):
        output = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(output.st_mode):
            listing = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
            for name in os.fsdecode(listing).split("\0")[:-1]:
                if (root / name).exists() and os.path.samestat((root / name).stat(), output):
                    return name
    return None
