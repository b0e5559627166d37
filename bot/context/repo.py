"""Define what every job is given: the bot's shared parts, and one repository's context."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from enum import Enum, auto
from functools import cached_property
from zoneinfo import ZoneInfo

from bot.context.job import Job, JobKind
from bot.context.owner_config import OwnerConfig, OwnerConfigs
from bot.contract.config import Config
from bot.contract.handoff import Handoff, is_handoff, read_handoff
from bot.contract.inheritance import inherited, is_owners_repository
from bot.contract.memory import Memory
from bot.contract.paths import CONFIG_PATH, MISNAMED_CONFIG_PATH
from bot.contract.tree import Tree, memory_entries, uses_contract
from bot.forge.protocol import Forge, Repo
from bot.forge.values import Event, EventKind, Issue, PullRequest, RepoKey, Repository, User
from bot.repository.forge import FileCaches, ForgeReader
from bot.settings import Settings
from bot.store.key_value import Store
from bot.store.values import Stored, Time
from bot.views.posts import marker_of

# Allows for the forge's clock, and for a listing that lags behind a write.
CLOCK_MARGIN = timedelta(minutes=5)


class RunMode(Enum):
    # Only the server changes a visibility, and only it serves more than one repository.
    SERVER = auto()
    COMMAND = auto()
    # A workflow has no database, so each check that it writes says what it was judged from.
    ACTION = auto()


@dataclass(frozen=True)
class KnownRepository:
    name: str
    installation: int
    since: Time


KNOWN = Stored[KnownRepository]("repository", KnownRepository)
USES_CONTRACT = Stored[bool]("uses_contract", bool)
_LOOKED_FOR_HANDOFFS = Stored[datetime]("looked_for_handoffs", Time)


@dataclass
class Bot:
    settings: Settings
    forge: Forge
    store: Store
    schedule: Callable[[Job], None]
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    mode: RunMode = RunMode.SERVER
    file_caches: FileCaches = field(default_factory=FileCaches)

    @property
    def owner_configs(self) -> OwnerConfigs:
        return OwnerConfigs(self.forge, self.store, self.file_caches)


class RepoContext:
    """A job sees its repository through this. Each fact is asked of the forge at most once."""

    def __init__(self, bot: Bot, key: RepoKey, *, is_last_try: bool = True) -> None:
        self.bot = bot
        self.key = key
        self.is_last_try = is_last_try
        self.store = bot.store.of(key.id)
        self._known = KNOWN.get(self.store)
        self.api: Repo = bot.forge.open(key, self._known.name if self._known else None)
        self._tips: dict[str, str | None] = {}
        self._pulls: dict[int, PullRequest] = {}
        self.files = ForgeReader(self.api, bot.file_caches)

    @classmethod
    def of_described(cls, bot: Bot, repository: Repository) -> "RepoContext":
        """Open a repository that the forge has just described, without asking again."""
        context = cls(bot, repository.key)
        context.info = repository
        return context

    @cached_property
    def info(self) -> Repository:
        repository = self.api.describe()
        known = KnownRepository(repository.full_name, self.key.installation, self.first_seen)
        if known != self._known:
            KNOWN.put(self.store, known)
            self._known = known
        return repository

    @property
    def is_known(self) -> bool:
        return self._known is not None

    def schedule(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self.bot.schedule(job)

    def describe_again(self) -> Repository:
        self.__dict__.pop("info", None)
        return self.info

    @cached_property
    def first_seen(self) -> datetime:
        # Forges tell the time in whole seconds.
        return self._known.since if self._known else self.bot.now().replace(microsecond=0)

    @property
    def is_public(self) -> bool:
        return self.info.visibility == "public"

    def tip(self, branch: str) -> str | None:
        if branch not in self._tips:
            self._tips[branch] = self.api.branch_tip(branch)
        return self._tips[branch]

    def pull(self, number: int) -> PullRequest:
        if number not in self._pulls:
            self._pulls[number] = self.api.pull(number)
        return self._pulls[number]

    @property
    def default_tip(self) -> str | None:
        return self.tip(self.info.default_branch)

    @property
    def config_problem(self) -> str | None:
        reading = self.files.config_at(self.default_tip)
        return reading if isinstance(reading, str) else None

    @cached_property
    def config(self) -> Config:
        return self.config_at(self.default_tip)

    @cached_property
    def owners(self) -> OwnerConfig:
        return self.bot.owner_configs.of(self.info.owner)

    def config_at(self, commit: str | None) -> Config:
        return inherited(*self.configs_at(commit))

    def configs_at(self, commit: str | None) -> tuple[Config, Config]:
        """Give the repository's own config at a commit, and what applies of its owner's."""
        return self.files.configs_at(commit, self.owners.config)

    @property
    def config_stamp(self) -> str:
        """Give a text that changes with the config or visibility, which every result depends on."""
        tree = self.files.tree(self.default_tip)
        entry = tree.get(CONFIG_PATH) or tree.get(MISNAMED_CONFIG_PATH)
        own = f"{self.is_public} {entry.blob if entry else ''} {CONFIG_PATH in tree}"
        return own + self.owners.stamp

    @cached_property
    def today(self) -> date:
        return self.bot.now().astimezone(ZoneInfo(self.config.digest.timezone)).date()

    @cached_property
    def memory(self) -> Memory:
        """Read the default branch's memory."""
        return self.files.memory(self.memory_entries(self.default_tip)).sharing(self.config.shared)

    @cached_property
    def open_issues(self) -> list[Issue]:
        return self.api.issues(state="open") if self.info.has_issues else []

    def memory_entries(self, commit: str | None, config: Config | None = None) -> Tree:
        return memory_entries(self.files.tree(commit), (config or self.config).memory)

    def is_own_post(self, author: User, body: str, kind: str | None = None) -> bool:
        """Tell whether a post has both the bot's marker and the bot as its author.

        Either alone is not enough: a person can type the marker, or share the bot's account.
        """
        marker = marker_of(body)
        return marker is not None and kind in (None, marker) and author.id == self.bot.forge.me().id

    def handoff_in(self, issue: Issue) -> Handoff | None:
        """Parse an issue as a handoff, or return None. It is not scanned for secrets."""
        if issue.is_pull or self.is_own_post(issue.author, issue.body):
            return None
        handoff, label = read_handoff(issue.body), self.config.handoff.label
        if handoff.has_the_form:
            self.note_use_of_contract()
        could_be = is_handoff(handoff, issue.title, issue.labels, label=label, uses_contract=True)
        return handoff if could_be and self.uses_contract else None

    def note_use_of_contract(self) -> None:
        if not USES_CONTRACT.get(self.store):
            USES_CONTRACT.put(self.store, True)
        self.uses_contract = True

    @property
    def is_known_to_use_contract(self) -> bool:
        """Tell from earlier jobs and from the files, without listing the issues."""
        if USES_CONTRACT.get(self.store):
            return True
        if self.holds_owners_config:
            return bool(self.memory_entries(self.default_tip))
        return uses_contract(self.files.tree(self.default_tip), self.config.memory)

    @property
    def holds_owners_config(self) -> bool:
        """Tell whether this is the owner's `.github` repository.

        Its config is the owner's, and so is no sign that this repository uses the contract.
        """
        return is_owners_repository(self.info.full_name)

    @cached_property
    def uses_contract(self) -> bool:
        if self.is_known_to_use_contract or any(
            handoff.has_the_form for handoff in self._unread_issues()
        ):
            self.note_use_of_contract()
            return True
        return False

    def _unread_issues(self) -> Iterator[Handoff]:
        """Read the issues that have changed since all were last found to be no handoffs."""
        if not self.info.has_issues:
            return
        started, looked = self.bot.now(), _LOOKED_FOR_HANDOFFS.get(self.store)
        since = looked - CLOCK_MARGIN if looked else None
        yield from (read_handoff(it.body) for it in self.api.issues(state="all", since=since))
        _LOOKED_FOR_HANDOFFS.put(self.store, started)


@dataclass(frozen=True)
class JobType:
    """A feature defines one of these for each kind of job, and the runner lists it."""

    kind: JobKind
    run: Callable[[RepoContext, Job], None]
    # Each gives the job that an event of its kind calls for, if any.
    events: Mapping[EventKind, Callable[[Event], Job | None]] = field(default_factory=dict)
    # A sweep asks it for the jobs whose result may be out of date or, given True, for all.
    outdated: Callable[[RepoContext, bool], Iterable[Job]] = lambda context, everything: ()
    # This runs first and makes no call. It returns whether the rest of the job is needed.
    prepare: Callable[[RepoContext, Job], bool] = lambda context, job: True
    waits_for_flips: bool = True
    runs_if_archived: bool = False
