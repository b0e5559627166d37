"""Tell whether a push from this checkout would publish what it holds."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

from bot.contract.paths import CONFIG_PATH, fixed_folder
from bot.contract.text import content_hash
from bot.git.remotes import ForgeAddress, forge_address, is_local, push_urls
from bot.git.run import GitFailed
from bot.repository.checkout import Checkout
from bot.repository.files import project_root
from bot.writing.shared_state import keep, read_kept

FRESH_SECONDS = 300
FORGE_SECONDS = 2.0
UNKNOWN = (
    "No forge has said whether this repository is public. "
    f"Add the line `public: false` or `public: true` to {CONFIG_PATH}."
)


@dataclass(frozen=True)
class Visibility:
    # None if neither the forge nor the config says.
    is_public: bool | None
    # This sentence says why a private record may not be written, if it may not.
    obstacle: str = ""


def visibility_of(
    checkout: Checkout, *, may_wait: bool = True, urls: Sequence[str] | None = None
) -> Visibility:
    """Go by `public: true`, else by the forge's latest answer, else by `public: false`.

    Unless `urls` are given, the question is about where the memory files would be pushed.
    """
    if checkout.config.public:
        return Visibility(True, f"{CONFIG_PATH} says that this repository is public.")
    is_declared = "public" in checkout.config.model_fields_set
    try:
        urls = _memory_urls(checkout) if urls is None else urls
        addresses = {forge_address(url) for url in urls if not is_local(url)}
    except GitFailed:
        # A sandbox may hide the git folder, which does not mean that there is no remote.
        addresses = {None}
    answers = _answers(checkout, {it for it in addresses if it}, may_wait, is_declared)
    if public := next((address for address, answer in answers.items() if answer), None):
        return Visibility(True, f"This branch pushes to {public.full_name}, which is public.")
    if is_declared or not (None in addresses or None in answers.values()):
        return Visibility(False)
    return Visibility(None, UNKNOWN)


def _memory_urls(checkout: Checkout) -> list[str]:
    """List where the memory is pushed. One in a submodule goes to the submodule's remote."""
    homes = {project_root(checkout.root / fixed_folder(it)) for it in checkout.config.memory}
    return [url for home in homes if (home / ".git").exists() for url in push_urls(home)]


def _answers(
    checkout: Checkout, addresses: set[ForgeAddress], may_wait: bool, is_declared: bool
) -> dict[ForgeAddress, bool | None]:
    """Give each forge's kept answer, first asking those whose answer is old."""
    names = {it: f"public-{content_hash(repr(it))[:12]}.json" for it in addresses}
    answers, due = {}, []
    for address, name in names.items():
        answer, asked_at = read_kept(checkout, name, tuple[bool | None, float]) or (None, 0)
        answers[address] = answer
        # A failure is not tried again for a while either, unless there is nothing to go by.
        is_fresh = 0 <= time.time() - asked_at < FRESH_SECONDS
        if may_wait and not (is_fresh and (answer is not None or is_declared)):
            due.append(address)
    answers |= _ask(checkout, due) if due else {}
    for address in due:
        keep(checkout, names[address], (answers[address], time.time()))
    return answers


def _ask(checkout: Checkout, addresses: list[ForgeAddress]) -> dict[ForgeAddress, bool]:
    # The HTTP library is slow to load, and most commands have a kept answer.
    from bot.forge.visibility import ask_if_public

    answers = {}

    def ask(address: ForgeAddress) -> None:
        if (answer := ask_if_public(checkout.root, address, FORGE_SECONDS)) is not None:
            answers[address] = answer

    # No time-out covers looking up a host's name, so a thread that is late is left behind.
    threads = [threading.Thread(target=ask, args=[it], daemon=True) for it in addresses]
    deadline = time.monotonic() + FORGE_SECONDS
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    return dict(answers)
