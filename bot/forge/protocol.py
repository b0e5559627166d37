"""What a forge must offer. Calls block, are thread-safe, and raise `ForgeError`.

An adapter never repeats a write whose outcome it does not know, and never sleeps. The job is
run again instead, and reads before it writes.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

from bot.forge.exposure import Exposure
from bot.forge.values import (
    Answer,
    CheckResult,
    Comment,
    Comparison,
    Event,
    Issue,
    Label,
    Lookup,
    Permission,
    PullRequest,
    RepoKey,
    Repository,
    TreeEntry,
    User,
    Visibility,
)


@dataclass(frozen=True, slots=True)
class Call:
    """One request, for the metrics. `status` is 0 if no answer came."""

    method: str
    status: int
    installation: int = 0
    rate_limit_left: int | None = None


Observer = Callable[[Call], None]


class Repo(Protocol):
    """One repository, for the length of one job."""

    @property
    def key(self) -> RepoKey: ...

    @property
    def exposure(self) -> Exposure: ...

    @property
    def has_check_runs(self) -> bool:
        """False where a check is a commit status, which shows no summary and no annotation."""

    def describe(self) -> Repository:
        """Always asks the forge, by id. Raises `RepositoryGone`."""

    def set_visibility(self, visibility: Visibility) -> None:
        """One call. Being so already is success; a change in progress is `Unavailable`."""

    def set_property(self, name: str, value: str) -> None:
        """Sets an organisation custom property if it differs. `Refused` where there are none."""

    def permission(self, user: User) -> Permission: ...

    def branch_tip(self, branch: str) -> str | None:
        """None if the branch does not exist, as in an empty repository."""

    def commit_before(self, branch: str, when: datetime) -> str | None:
        """The branch's newest commit up to that time, by the commits' own dates."""

    def tree(self, commit: str) -> Mapping[str, TreeEntry]:
        """Every file by path, however many there are. Submodules are left out."""

    def blobs(self, ids: Collection[str]) -> Mapping[str, bytes]:
        """Every one of them byte for byte, in as few calls as the forge allows."""

    def file_url(self, commit: str, path: str, line: int) -> str:
        """A page that shows this line of the file's source."""

    def issue(self, number: int) -> Issue: ...

    def issues(
        self,
        *,
        state: Literal["open", "all"],
        since: datetime | None = None,
        author: User | None = None,
    ) -> list[Issue]:
        """By rising number, without pull requests. `since` is about the last update."""

    def create_issue(self, title: str, body: str, labels: Collection[Label] = ()) -> Issue: ...

    def edit_issue(
        self,
        number: int,
        *,
        title: str | None = None,
        body: str | None = None,
        is_open: bool | None = None,
    ) -> None: ...

    def add_labels(self, number: int, labels: Collection[Label]) -> None:
        """Creates those that the repository lacks."""

    def remove_label(self, number: int, name: str) -> None:
        """Being absent already is success."""

    def comments(self, number: int) -> list[Comment]:
        """Of an issue or a pull request, oldest first."""

    def recent_comments(self, since: datetime) -> list[tuple[int, Comment]]:
        """The whole repository's, updated from then on, each with its issue's number."""

    def was_edited(self, comment: Comment) -> bool:
        """True also for an edit within the second in which it was written, if that can be told."""

    def create_comment(self, number: int, body: str) -> Comment: ...

    def edit_comment(self, comment_id: int, body: str) -> None: ...

    def delete_comment(self, comment_id: int) -> None: ...

    def pull(self, number: int) -> PullRequest: ...

    def open_pulls(self) -> list[PullRequest]: ...

    def compare(self, base: str, head: str, pull: int | None = None) -> Comparison:
        """Of two commits; `pull` is the pull request that they belong to, if any."""

    def set_check(self, commit: str, result: CheckResult, *, again: bool = False) -> None:
        """Makes the finished check say this. Writes nothing if it does already, unless `again`.

        After a failure half-way, the next call ends with each annotation shown once.
        """

    def look_up(self, lookups: Collection[Lookup]) -> Mapping[Lookup, Answer]:
        """In one batch where the forge allows. Raises only `RateLimited`."""


class Forge(Protocol):
    def me(self) -> User:
        """Whose name stands on what the bot writes. Asked once."""

    def repositories(self) -> list[Repository]:
        """All that the bot serves. Raises rather than leave one out because a call failed."""

    def public_among(self, repositories: Collection[Repository]) -> set[RepoKey]:
        """The visibility poll: which of these are public now, in few calls."""

    def find(self, full_name: str) -> Repository: ...

    def open(self, key: RepoKey, full_name: str | None = None) -> Repo:
        """Makes no call. The last known name saves one where the forge has no routes by id."""

    def read_event(self, name: str, payload: Mapping[str, Any]) -> list[Event]:
        """Makes no call. Empty if it concerns no job; `ValueError` if a needed field is bad."""

    def redeliver_failed(self, since: datetime) -> int:
        """Asks again for the webhooks that never arrived, where the forge can. How many."""

    def close(self) -> None: ...
