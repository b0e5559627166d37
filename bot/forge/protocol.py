"""Define what a forge must offer. Calls block, are thread-safe, and raise `ForgeError`.

An adapter never repeats a write whose outcome it does not know, and never sleeps. The job is
run again instead, and reads before it writes.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

from bot.forge.exposure import Exposure
from bot.forge.values import (
    Activity,
    Branch,
    CheckResult,
    Comment,
    Comparison,
    Event,
    Issue,
    Label,
    Lookup,
    LookupResult,
    Permission,
    PullRequest,
    PullSurvey,
    RepoKey,
    Repository,
    RepoStatus,
    Review,
    TreeEntry,
    User,
    Visibility,
)


@dataclass(frozen=True, slots=True)
class Call:
    """This describes one request for the metrics. `status` is 0 if no answer came."""

    method: str
    status: int
    installation: int = 0
    rate_limit_left: int | None = None
    # The allowance that `rate_limit_left` is of. GitHub counts `graphql` apart.
    resource: str = "core"


Observer = Callable[[Call], None]


class Repo(Protocol):
    """This is the API of one repository, for the length of one job."""

    @property
    def key(self) -> RepoKey: ...

    @property
    def exposure(self) -> Exposure: ...

    @property
    def has_check_runs(self) -> bool:
        """Tell whether checks are check runs. A commit status has no summary or annotations."""

    def describe(self) -> Repository:
        """Ask the forge for the repository, by id. Raises `RepositoryGone`."""

    def status(self, body_of: int = 0, comments_of: int = 0) -> RepoStatus:
        """Read the visibility, the tip and these issues' texts, in as few calls as can be."""

    def set_visibility(self, visibility: Visibility) -> None:
        """Set the visibility in one call. Only a refusal known to be lasting is `Refused`."""

    def set_property(self, name: str, value: str) -> None:
        """Set an organisation's custom property if it differs. `Refused` if there are none."""

    def permission(self, user: User) -> Permission: ...

    def is_member(self, user: User) -> bool:
        """Tell whether issues can be assigned to a user. Unlike `permission`, anyone may ask."""

    def branch_tip(self, branch: str) -> str | None:
        """Give a branch's commit, or None if it does not exist, as in an empty repository."""

    def commit_before(self, branch: str, when: datetime) -> str | None:
        """Give the branch's newest commit up to that time, by the commits' own dates."""

    def tree(self, commit: str) -> Mapping[str, TreeEntry]:
        """List every file of a commit by path, however many there are, without submodules."""

    def blobs(self, ids: Collection[str]) -> Mapping[str, bytes]:
        """Fetch these blobs byte for byte, in as few calls as the forge allows."""

    def file_url(self, at: str | Branch, path: str, line: int) -> str:
        """Link to this line of a file's source. Only on a branch can the file be edited."""

    def issue(self, number: int) -> Issue: ...

    def issues(
        self,
        *,
        state: Literal["open", "all"],
        since: datetime | None = None,
        author: User | None = None,
    ) -> list[Issue]:
        """List issues by rising number, without pull requests. `since` goes by the last update."""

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
        """Add labels to an issue, creating those that the repository lacks."""

    def remove_label(self, number: int, name: str) -> None:
        """Remove a label from an issue. It is no error if the label is absent."""

    def comments(self, number: int) -> list[Comment]:
        """List the comments of an issue or a pull request, oldest first."""

    def recent_comments(self, since: datetime) -> list[tuple[int, Comment]]:
        """List the repository's comments updated since then, each with its issue's number."""

    def was_edited(self, comment: Comment) -> bool:
        """Tell whether a comment was edited, if possible also within its first second."""

    def create_comment(self, number: int, body: str) -> Comment: ...

    def edit_comment(self, comment_id: int, body: str) -> None: ...

    def delete_comment(self, comment_id: int) -> None: ...

    def pull(self, number: int) -> PullRequest: ...

    def open_pulls(self) -> list[PullRequest]: ...

    def survey_pulls(self, is_wanted: Callable[[str], bool]) -> Mapping[int, PullSurvey]:
        """Look over the open pull requests in few calls, leaving out any that it cannot."""

    def reviews(self, number: int) -> list[Review]:
        """List a pull request's reviews that approve or ask for changes, oldest first."""

    def compare(self, base: str, head: str, pull: int | None = None) -> Comparison:
        """Compare two commits. `pull` is the pull request that they belong to, if any."""

    def set_check(self, commit: str, result: CheckResult, *, again: bool = False) -> None:
        """Make the commit's check show this result. An equal one is rewritten only if `again`.

        After a failure half-way, the next call ends with each annotation shown once.
        """

    def look_up(self, lookups: Collection[Lookup]) -> Mapping[Lookup, LookupResult]:
        """Look up what pins name, in one batch where the forge allows. Raises `RateLimited`."""


class Forge(Protocol):
    def me(self) -> User:
        """Give the account whose name stands on what the bot writes. The forge is asked once."""

    def repositories(self) -> list[Repository]:
        """List every repository that the bot serves. A failed call raises, and omits none."""

    def public_among(self, repositories: Collection[Repository]) -> set[RepoKey]:
        """Tell which of these repositories are public now, in few calls."""

    def activity(
        self, repositories: Collection[Repository], audited: Collection[RepoKey]
    ) -> Mapping[RepoKey, Activity]:
        """Sum up one installation's repositories in few calls, leaving out any that it cannot.

        A stamp covers settings, pushes, issues and pull requests. For the `audited` ones it also
        covers the other things that going public would show.
        """

    def find(self, full_name: str) -> Repository: ...

    def open(self, key: RepoKey, full_name: str | None = None) -> Repo:
        """Open a repository's API without a call. Its last known name can save one later."""

    def read_event(self, name: str, payload: Mapping[str, Any]) -> list[Event]:
        """Reduce a webhook to events, without a call. A bad payload raises `ValueError`."""

    def redeliver_failed(self, since: datetime) -> int:
        """Ask again for the webhooks that never arrived, where the forge can, and count them."""

    def close(self) -> None: ...
