"""What every job is given: the bot, and one visit to one repository."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from bot.contract.config import Config, read_config
from bot.contract.handoff import Handoff, is_handoff, read_handoff
from bot.contract.limits import MAX_CONFIG_BYTES, size
from bot.contract.memory import Memory
from bot.contract.memory_file import MemoryFile, read_memory_file
from bot.contract.paths import CONFIG_PATH, MISNAMED, MISNAMED_CONFIG_PATH
from bot.contract.text import Unreadable
from bot.contract.tree import Tree, TreeEntry, load_memory, memory_entries
from bot.forge.protocol import Forge, Repo
from bot.forge.values import Issue, PullRequest, RepoKey, Repository, User
from bot.jobs.cache import Cache
from bot.jobs.job import Job
from bot.scanner import scan
from bot.settings import Settings
from bot.store.notes import Store
from bot.views.markers import marker_of

# Allows for the forge's clock, and for a listing that lags behind a write.
OVERLAP = timedelta(minutes=5)


@dataclass
class Bot:
    settings: Settings
    forge: Forge
    store: Store
    schedule: Callable[[Job], None]
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    may_change_visibility: bool = True
    # Sized in entries, and in bytes of text.
    trees: Cache[Tree] = field(default_factory=lambda: Cache(150_000))
    files: Cache[MemoryFile] = field(default_factory=lambda: Cache(8 * 2**20))
    configs: Cache[Config | str] = field(default_factory=lambda: Cache(2_000))


class Visit:
    """Each fact is asked of the forge when it is first needed, and once."""

    def __init__(self, bot: Bot, key: RepoKey, *, is_last_try: bool = True) -> None:
        self.bot = bot
        self.key = key
        self.is_last_try = is_last_try
        self.notes = bot.store.of(key.id)
        self._known = self.notes.get("repository", {})
        self.repo: Repo = bot.forge.open(key, self._known.get("name"))
        self._tips: dict[str, str | None] = {}
        self._pulls: dict[int, PullRequest] = {}
        self._trees: dict[str, Tree] = {}

    @cached_property
    def repository(self) -> Repository:
        repository = self.repo.describe()
        known = {
            "name": repository.full_name,
            "installation": self.key.installation,
            "since": self.first_seen.isoformat(),
        }
        if known != self._known:
            self.notes.put("repository", known)
        return repository

    @cached_property
    def first_seen(self) -> datetime:
        since = self._known.get("since")
        # Forges tell the time in whole seconds.
        return datetime.fromisoformat(since) if since else self.bot.now().replace(microsecond=0)

    @property
    def is_public(self) -> bool:
        return self.repository.visibility == "public"

    def tip(self, branch: str) -> str | None:
        if branch not in self._tips:
            self._tips[branch] = self.repo.branch_tip(branch)
        return self._tips[branch]

    def pull(self, number: int) -> PullRequest:
        if number not in self._pulls:
            self._pulls[number] = self.repo.pull(number)
        return self._pulls[number]

    @property
    def default_tip(self) -> str | None:
        return self.tip(self.repository.default_branch)

    def tree(self, commit: str | None) -> Tree:
        if commit is None:
            return {}
        if commit not in self._trees:
            tree = self.bot.trees.get((self.key.id, commit))
            if tree is None:
                tree = self.repo.tree(commit)
                self.bot.trees.put((self.key.id, commit), tree, len(tree) + 10)
            self._trees[commit] = tree
        return self._trees[commit]

    def config_at(self, commit: str | None) -> Config | str:
        """Or else why it cannot be read."""
        entry = self.tree(commit).get(CONFIG_PATH)
        if entry is None:
            return MISNAMED if MISNAMED_CONFIG_PATH in self.tree(commit) else Config()
        key = (self.key.id, entry.blob)
        return self.bot.configs.get(key) or self.bot.configs.put(key, self._read_config(entry))

    def _read_config(self, entry: TreeEntry) -> Config | str:
        if entry.is_symlink:
            return "is a symbolic link"
        if entry.size > MAX_CONFIG_BYTES:
            return f"is larger than {size(MAX_CONFIG_BYTES)}"
        try:
            return read_config(self.repo.blobs([entry.blob])[entry.blob])
        except Unreadable as error:
            return str(error)

    @property
    def config_problem(self) -> str | None:
        reading = self.config_at(self.default_tip)
        return reading if isinstance(reading, str) else None

    @cached_property
    def config(self) -> Config:
        """The default branch's. The defaults if it is broken."""
        reading = self.config_at(self.default_tip)
        return Config() if isinstance(reading, str) else reading

    @property
    def circumstances(self) -> str:
        """Changes when every result in the repository may have."""
        tree = self.tree(self.default_tip)
        entry = tree.get(CONFIG_PATH) or tree.get(MISNAMED_CONFIG_PATH)
        return f"{self.is_public} {entry.blob if entry else ''} {CONFIG_PATH in tree}"

    @cached_property
    def today(self) -> date:
        return self.bot.now().astimezone(ZoneInfo(self.config.digest.timezone)).date()

    @cached_property
    def memory(self) -> Memory:
        """The default branch's."""
        return self.load(self.entries(self.default_tip))

    def entries(self, commit: str | None, config: Config | None = None) -> Tree:
        return memory_entries(self.tree(commit), (config or self.config).memory)

    def load(self, entries: Tree) -> Memory:
        return load_memory(entries, self._read_files)

    def _read_files(self, wanted: Tree) -> dict[str, MemoryFile]:
        keys = {path: (self.key.id, path, entry.blob) for path, entry in wanted.items()}
        files = {path: file for path, key in keys.items() if (file := self.bot.files.get(key))}
        absent = {path: entry.blob for path, entry in wanted.items() if path not in files}
        blobs = self.repo.blobs(set(absent.values())) if absent else {}
        for path, blob in absent.items():
            file = read_memory_file(path, blobs[blob], scan)
            files[path] = self.bot.files.put(keys[path], file, len(blobs[blob]) + 500)
        return files

    def wrote(self, author: User, body: str, kind: str | None = None) -> bool:
        """By marker and author: a person can type the marker, or own the bot's token."""
        marker = marker_of(body)
        return marker is not None and kind in (None, marker) and author.id == self.bot.forge.me().id

    def handoff_in(self, issue: Issue) -> Handoff | None:
        """None if the issue is no handoff. Its text has not been scanned for secrets."""
        if issue.is_pull or self.wrote(issue.author, issue.body):
            return None
        handoff, label = read_handoff(issue.body), self.config.handoff.label
        if handoff.has_the_form:
            self.note_use_of_contract()
        could_be = is_handoff(handoff, issue.title, issue.labels, label=label, uses_contract=True)
        return handoff if could_be and self.uses_contract else None

    def note_use_of_contract(self) -> None:
        if not self.notes.get("uses_contract"):
            self.notes.put("uses_contract", True)
        self.uses_contract = True

    @cached_property
    def uses_contract(self) -> bool:
        if self.notes.get("uses_contract"):
            return True
        tip = self.default_tip
        if CONFIG_PATH in self.tree(tip) or self.entries(tip) or self._has_the_form():
            self.note_use_of_contract()
            return True
        return False

    def _has_the_form(self) -> bool:
        if not self.repository.has_issues:
            return False
        started, looked = self.bot.now(), self.notes.get("looked_for_handoffs")
        since = datetime.fromisoformat(looked) - OVERLAP if looked else None
        issues = self.repo.issues(state="all", since=since)
        if any(read_handoff(issue.body).has_the_form for issue in issues):
            return True
        self.notes.put("looked_for_handoffs", started.isoformat())
        return False
