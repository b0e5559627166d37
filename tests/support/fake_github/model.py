"""What the fake remembers."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from tests.support.fake_github.git import Git

ROLES = ("none", "read", "write", "admin")


class Clock:
    """Dates what people write, and times the rate limits. Tokens follow the real time."""

    def __init__(self):
        self._offset = timedelta()
        self._frozen = None

    def now(self):
        return (
            (self._frozen or datetime.now(UTC) + self._offset)
            .astimezone(UTC)
            .replace(microsecond=0)
        )

    def set(self, when):
        """It runs on from there."""
        self._frozen, self._offset = None, when - datetime.now(UTC)

    def freeze(self, when=None):
        self._frozen = when or self.now()

    def advance(self, **duration):
        self._offset += timedelta(**duration)
        if self._frozen:
            self._frozen += timedelta(**duration)


@dataclass(eq=False)
class Account:
    id: int
    login: str
    type: str  # User, Bot or Organization
    admins: list = field(default_factory=list)
    restricts_visibility: bool = False
    # The custom properties that an organisation has defined.
    properties: set = field(default_factory=set)


@dataclass(eq=False)
class Installation:
    id: int
    account: Account
    permissions: dict
    removed: set = field(default_factory=set)
    suspended_at: datetime | None = None

    def covers(self, repo):
        return repo.owner is self.account and repo.id not in self.removed


@dataclass(eq=False, kw_only=True)
class Text:
    """Whatever has a body and an edit history. `type` is its name in GraphQL."""

    type: str
    id: int
    repo: "Repo"
    author: Account | None
    body: str | None
    created_at: datetime
    updated_at: datetime
    parent: "Text | None" = None
    # Once edited, every version as (time, editor, body), oldest first.
    versions: list = field(default_factory=list)
    # Comments, reviews, review comments and replies.
    children: list = field(default_factory=list)
    commit: str | None = None
    # Of a review.
    verdict: str = "COMMENTED"

    @property
    def node_id(self):
        return f"{self.type}_{self.id}"

    def under(self, kind):
        return [child for child in self.children if child.type == kind]

    def touch(self, now):
        self.updated_at = now
        if isinstance(self.parent, Thread):
            self.parent.touch(now)
        elif self.parent:
            self.parent.parent.touch(now)

    def rewrite(self, body, editor, now):
        if body != self.body:
            self.versions = self.versions or [(self.created_at, self.author, self.body)]
            self.versions.append((now, editor, body))
            self.body = body
            self.touch(now)


@dataclass(eq=False, kw_only=True)
class Thread(Text):
    """An issue, a pull request or a discussion."""

    number: int
    title: str
    state: str = "open"
    labels: list = field(default_factory=list)
    earlier_titles: list = field(default_factory=list)
    source: "Repo | None" = None
    branch: str = ""
    head: str = ""
    base: str = ""
    merge_commit: str | None = None
    # Each as (time, the commit that was dropped).
    force_pushes: list = field(default_factory=list)
    # What an issue became in another repository.
    moved_to: "Thread | None" = None

    @property
    def is_pull(self):
        return self.type == "PullRequest"


@dataclass(eq=False)
class CheckRun:
    id: int
    app_id: int
    fields: dict
    annotations: list = field(default_factory=list)
    started_at: datetime | None = None


@dataclass(eq=False)
class Asset:
    id: int
    name: str
    content: bytes
    created_at: datetime
    # An upload that broke off leaves `starter`, and nothing to download.
    state: str = "uploaded"


@dataclass(eq=False)
class Release:
    id: int
    author: Account
    fields: dict
    created_at: datetime
    updated_at: datetime
    assets: list = field(default_factory=list)


@dataclass(eq=False)
class Group:
    """One entry of a merge queue."""

    pull: Thread
    branch: str
    head: str
    base: str


@dataclass(eq=False)
class Repo:
    id: int
    owner: Account
    name: str
    visibility: str
    created_at: datetime
    git: Git
    wiki: Git | None = None
    parent: "Repo | None" = None
    default_branch: str = "main"
    pushed_at: datetime | None = None
    archived: bool = False
    has_issues: bool = True
    has_pull_requests: bool = True
    has_wiki: bool = True
    has_discussions: bool = False
    stars: int = 0
    roles: dict = field(default_factory=dict)
    threads: dict = field(default_factory=dict)
    # Every text by its id, threads too.
    texts: dict = field(default_factory=dict)
    labels: dict = field(default_factory=dict)
    milestones: list = field(default_factory=list)
    description: str | None = None
    check_runs: list = field(default_factory=list)
    statuses: list = field(default_factory=list)
    # The names of the checks that each branch requires.
    required: dict = field(default_factory=dict)
    # The rulesets' rules that apply to it. None on a plan that has no rulesets.
    rules: list | None = field(default_factory=list)
    webhooks: list = field(default_factory=list)
    queue: list = field(default_factory=list)
    releases: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    activity: list = field(default_factory=list)
    events: list = field(default_factory=list)
    runs: set = field(default_factory=set)
    properties: dict = field(default_factory=dict)
    # How many more changes of visibility are answered "still in progress".
    busy_for: int = 0
    # How many more reads show the visibility from before the last change.
    stale_reads: int = 0
    earlier_visibility: str | None = None
    # Commits that the API does not know yet.
    unreadable: set = field(default_factory=set)

    @property
    def full_name(self):
        return f"{self.owner.login}/{self.name}"

    def visibility_as_read(self, caller):
        if not (self.stale_reads and self.earlier_visibility and caller.is_under_test):
            return self.visibility
        self.stale_reads -= 1
        return self.earlier_visibility

    def role_of(self, account):
        if account is self.owner or account in self.owner.admins:
            return "admin"
        return self.roles.get(account, "read" if self.visibility == "public" else "none")

    def of_type(self, kind):
        return [text for text in self.texts.values() if text.type == kind]

    def commit(self, name):
        """The id of the commit that the API finds under this name, or None."""
        found = self.git.find(name)
        return (
            found[0] if found and found[1] == "commit" and found[0] not in self.unreadable else None
        )
