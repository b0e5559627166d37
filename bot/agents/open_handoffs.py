"""Read the open handoffs for a session's start, or give the last answer if the forge has none."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from bot import scanner
from bot.contract.secrets import Secret
from bot.contract.text import content_hash, printable
from bot.errors import CannotRun
from bot.git.remotes import is_local, origin_url, push_urls
from bot.repository.checkout import Checkout
from bot.views.handoffs import HandoffList
from bot.views.results import age_in_words
from bot.writing.shared_state import keep, read_kept, state_file

# For this machine's own work, which is slow while it is busy. An agent gives a hook 30 seconds.
_LOADING_SECONDS = 20


@dataclass(frozen=True)
class _LastAnswer:
    time: float
    handoffs: HandoffList
    # The hashes of its texts in which the scanner, which is slow to load, found nothing.
    clean: frozenset[str]


class ForgeReading(threading.Thread):
    """This thread reads the handoffs while the memory is read. It is abandoned at a deadline."""

    def __init__(self, checkout: Checkout, repo: str | None, seconds: float) -> None:
        super().__init__(daemon=True)
        self._checkout, self._repo, self._seconds = checkout, repo, seconds
        self._name_of_answer = f"handoffs-{content_hash(repo or origin_url(checkout.root))}.json"
        self._last = read_kept(checkout, self._name_of_answer, _LastAnswer)
        self._clean: set[str] = set()
        self._deadline = self._end = time.monotonic() + _LOADING_SECONDS
        self._latest: HandoffList | None = None
        self._failure: str | None = "This machine took too long to get ready to ask."

    def run(self) -> None:
        try:
            if self._repo or _has_remote(self._checkout):
                self._read()
            self._failure = None
        except Exception as error:
            self._failure = cause_of(error)

    def _read(self) -> None:
        from bot.handoffs.reading import handoffs_of

        with handoffs_of(self._checkout, self._repo, self._scan, self._start_clock) as handoffs:
            for self._latest in handoffs.readings():
                if time.monotonic() > self._deadline:
                    return

    def _start_clock(self) -> None:
        """Count from the first call, since on a busy machine the libraries take seconds to load."""
        self._deadline = time.monotonic() + self._seconds
        self._failure = "The forge did not answer in time."

    def _scan(self, text: str) -> list[Secret]:
        name = content_hash(text)
        if self._last and name in self._last.clean:
            self._clean.add(name)
            return []
        # Nor is the time that the scanner takes the forge's.
        left, self._deadline = self._deadline - time.monotonic(), self._end
        is_thorough, secrets = scanner.is_ready(), scanner.scan_without_compiling(text)
        self._clean.update([name] if is_thorough and not secrets else [])
        self._deadline = time.monotonic() + left
        return secrets

    def result(self) -> tuple[HandoffList | None, list[str]]:
        while self.is_alive() and time.monotonic() < self._deadline:
            self.join(0.1)
        failure, latest = self._failure, self._latest
        if latest and not failure:
            with suppress(OSError):
                state_file(self._checkout, self._name_of_answer).touch(0o600)
                answer = _LastAnswer(time.time(), latest, frozenset(self._clean))
                keep(self._checkout, self._name_of_answer, answer)
        if failure and not latest and self._last:
            age = age_in_words(time.time() - self._last.time)
            return self._last.handoffs, [f"Open handoffs are as last read, {age}. {failure}"]
        how = "were read only in part" if latest else "were not read"
        return latest, [f"Open handoffs {how}. {failure}"] if failure else []


def _has_remote(checkout: Checkout) -> bool:
    return checkout.is_git and not all(map(is_local, push_urls(checkout.root)))


def cause_of(error: Exception) -> str:
    # Only our own messages are known to hold no secret.
    is_ours = isinstance(error, CannotRun | OSError)
    return printable(str(error))[:400] if is_ours else f"onrecord failed ({type(error).__name__})."
