"""Look up pins such as `team:D-1` in the repositories that the config's `shared` names."""

from contextlib import suppress

from bot.context.job import Job
from bot.context.repo import RepoContext
from bot.contract.memory import Memory
from bot.contract.pins import Pin, PinStatus
from bot.contract.shared import name_and_id, shared_status
from bot.forge.errors import RateLimited, Refused, RepositoryGone, Unavailable
from bot.forge.values import RepoKey
from bot.store.values import Stored

# In a shared repository's store, these name the checks that a new record there could mend.
# Each holds the installation of the repository that waits.
_WAITING = Stored[int]("waiting/", int)


class SharedPins:
    def __init__(self, context: RepoContext) -> None:
        self._context = context
        self._memories: dict[str, tuple[RepoKey, Memory] | None] = {}
        self._awaited: set[RepoKey] = set()
        self.had_transient_failure = False

    def status(self, pin: Pin) -> PinStatus | None:
        """Look a pin up, or return None if its memory belongs to another owner."""
        context, (name, record_id) = self._context, name_and_id(pin.name)
        # Only the default branch says what is shared, or a pull request could ask about anything.
        full_name = context.config.shared.get(name, "")
        if full_name.partition("/")[0].lower() != context.info.owner.login.lower():
            return None
        if name not in self._memories:
            self._memories[name] = self._read(full_name)
        if not (found := self._memories[name]):
            return "unchecked"
        key, memory = found
        status = shared_status(memory.get(record_id), is_cited_in_public=context.is_public)
        if status != "found":
            self._awaited.add(key)
        is_partial = any(file.unreadable or file.malformed for file in memory.files)
        return "unchecked" if is_partial and status.startswith("not-shared") else status

    def run_again_at_news(self, job: Job) -> None:
        """Have a job run again when a shared memory that lacked a pinned record changes."""
        for key in self._awaited:
            name = f"{job.repository.id}/{job.kind}/{job.number}"
            _WAITING.put(self._context.bot.store.of(key.id), job.repository.installation, name)

    def _read(self, full_name: str) -> tuple[RepoKey, Memory] | None:
        bot = self._context.bot
        try:
            with suppress(Refused, RepositoryGone):
                found = bot.forge.find(full_name)
                # The old name of a transferred repository still leads to it.
                if found.owner.id == self._context.info.owner.id:
                    other = RepoContext.of_described(bot, found)
                    return None if other.config_problem else (found.key, other.memory)
        except RateLimited:
            raise
        except Unavailable:
            self.had_transient_failure = True
        return None


def schedule_waiting(context: RepoContext) -> None:
    """Queue the checks in other repositories that waited for this one's memory to change."""
    for name, installation in _WAITING.all(context.store).items():
        repository_id, kind, number = name.split("/")
        _WAITING.delete(context.store, name)
        key = RepoKey(int(repository_id), installation)
        context.bot.schedule(
            Job("pull" if kind == "pull" else "handoff", key, int(number), is_indirect=True)
        )
