"""A forge with people on it, so that a test reads as a conversation and runs on every forge.

`World` is the forge; its repositories, issues and pull requests have a user's verbs. A subclass
supplies only what its forge does differently.
"""

from abc import ABC, abstractmethod
from contextlib import contextmanager

import httpx

from bot.settings import Settings
from tests.support.driver_repo import RepoDriver
from tests.support.driver_values import Check, Delivery, Person, Symlink

__all__ = ["Check", "Delivery", "Person", "Symlink", "World"]

MAX_ROUNDS = 20


class World(ABC):
    """One for each test. A subclass sets the attributes below and calls `__init__`."""

    forge: str  # `github` or `gitea`
    forge_url: str  # as the bot is told it
    api_url: str  # the root of the REST routes
    organisation: str
    owner: Person  # owns the organisation; acts unless a verb is given `by=`
    writer: Person
    reader: Person  # can read every repository, and so file issues and fork
    stranger: Person  # has an account and nothing else
    other_bot: Person  # a writer
    bot: Person  # the bot under test

    webhook_secret = "a secret for tests"
    # The conclusion of a check that has warnings and no error.
    warned = "success"

    def __init__(self, folder):
        self.folder = folder
        self.repos = []
        self.read_comments = set()
        self._http = httpx.Client(timeout=60, trust_env=False, verify=False)  # Loopback has no TLS.
        self._bot = None
        self._pauses = 0
        self._minds_unread = True

    @property
    def environment(self):
        return {
            "ONRECORD_FORGE": self.forge,
            "ONRECORD_FORGE_URL": self.forge_url,
            "ONRECORD_WEBHOOK_SECRET": self.webhook_secret,
            "ONRECORD_DATA_DIR": str(self.folder / "data"),
            **self.credentials(),
        }

    @property
    def settings(self):
        named = {k.removeprefix("ONRECORD_").lower(): v for k, v in self.environment.items()}
        return Settings(_env_file=None, **named)

    def create_repo(self, visibility="private", files=None, name=None):
        """With a README on `main`, unless given `files`. `files={}` leaves it without a commit."""
        with self.paused():
            created = self.new_repository(name or f"repo{len(self.repos) + 1}", visibility)
            repo = RepoDriver(self, created)
            self.repos.append(repo)
            if files != {}:
                repo.push(files or {"README.md": "# A project\n"})
        return repo

    def request(self, method, path, *, by=None, **options):
        """A REST call as a person, whatever comes of it. `path` may be a whole URL."""
        url = path if path.startswith("http") else self.api_url + path
        by = by or self.owner
        headers = {"Authorization": by.basic_authorization if by.password else f"token {by.token}"}
        return self._http.request(
            method, url, headers=headers | options.pop("headers", {}), **options
        )

    def api(self, method, path, *, by=None, **options):
        """A REST call that must succeed. Returns its JSON."""
        response = self.request(method, path, by=by, **options)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None

    def listing(self, path, **query):
        """Every page of a list."""
        items = []
        while True:
            page = {"page": len(items) // 50 + 1, "per_page": 50, "limit": 50}
            found = self.api("GET", path, params=query | page) or []
            # Some of Gitea's lists ignore paging, and come whole each time.
            if found and items and found[0] == items[0]:
                return items
            items += found
            if len(found) != 50:
                return items

    def attach(self, bot):
        """From now on each verb ends in `bot(deliveries)`."""
        self._bot = bot

    def settle(self):
        """Runs the attached bot until its own writes cause no more webhooks.

        It runs at least once, if need be with none, since some changes are only found by polling.
        """
        if self._bot is None or self._pauses:
            return
        deliveries = self.deliveries()
        for _ in range(MAX_ROUNDS):
            self._bot(deliveries)
            if not (deliveries := self.deliveries()):
                return
        raise AssertionError(f"The bot keeps answering itself: {deliveries}")

    @contextmanager
    def paused(self):
        """The bot sees nothing until the block ends, and then all of it at once."""
        self._pauses += 1
        try:
            yield
        finally:
            self._pauses -= 1
        self.settle()

    def allow_unread_comments(self):
        self._minds_unread = False

    def unread_comments(self):
        """What the bot said and the test never looked at. Any fails the test."""
        return [
            comment["body"]
            for repo in self.repos
            if self._minds_unread and not repo.is_deleted
            for comment in self.listing(f"{repo.path}/issues/comments")
            if self.is_by_bot(comment) and comment["id"] not in self.read_comments
        ]

    def is_by_bot(self, text):
        return (text["user"] or {}).get("login") == self.bot.login

    def close(self):
        self._http.close()

    # What differs between forges. `repo`, `issue` and `pull` are drivers. None of these settles.

    @abstractmethod
    def credentials(self):
        """The bot's `ONRECORD_*` variables for signing in."""

    @abstractmethod
    def deliveries(self):
        """Waits for every webhook of what was done so far. Returns those not returned before."""

    @abstractmethod
    def send_webhooks_to(self, url):
        """From now on they go to this URL, and `deliveries` only waits for them."""

    @abstractmethod
    def new_repository(self, name, visibility):
        """An empty one with the default branch `main` and everyone's rights. Returns its JSON."""

    @abstractmethod
    def git_url(self, full_name):
        """Where people push, with their login and token as Basic authentication."""

    @abstractmethod
    def pushed(self, full_name, branch, commit):
        """Told after each push to a branch, for a forge that reacts late."""

    @abstractmethod
    def visibility_of(self, repo): ...

    @abstractmethod
    def change_visibility(self, repo, visibility, by): ...

    @abstractmethod
    def remove_bot(self, repo): ...

    @abstractmethod
    def label_references(self, repo, names):
        """What the issue routes take for these labels, which are created if need be."""

    @abstractmethod
    def check_of(self, repo, commit):
        """A `Check`, or None."""

    @abstractmethod
    def require_check(self, repo, branch):
        """Nobody can then merge without the check. The owner can still push."""

    @abstractmethod
    def merge(self, pull, method, by):
        """Whether the forge allowed it. `method` is `merge`, `squash` or `rebase`."""

    @abstractmethod
    def write_wiki(self, repo, page, text, by): ...

    @abstractmethod
    def upload_asset(self, repo, release, name, content, by):
        """`release` is its JSON."""

    @abstractmethod
    def attach_file(self, text, name, content, by):
        """To an issue, pull request or comment, whose REST route is `text.path`."""

    @abstractmethod
    def review_comment(self, path, line, body):
        """The JSON of a comment on a line, within a new review."""

    @abstractmethod
    def backdate(self, issue, when):
        """Makes it look opened, and last updated, at that time."""
