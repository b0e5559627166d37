"""Define the models of Gitea's JSON answers that differ from GitHub's."""

from typing import Annotated

from pydantic import Field

from bot.forge.shapes import (
    Author,
    CommentShape,
    IssueShape,
    Many,
    PullShape,
    Shape,
    Text,
    Time,
    UserShape,
)
from bot.forge.values import RepoKey, Repository, Visibility

ObjectId = Annotated[str, Field(pattern=r"^[0-9a-f]{40}([0-9a-f]{24})?$")]
# Asks for commits without the details, which are slow to compute.
BRIEF = {"files": False, "stat": False, "verification": False}


class Owner(UserShape):
    visibility: str


class Rights(Shape):
    push: bool = False


class RepositoryShape(Shape):
    id: int
    full_name: str
    owner: Owner
    private: bool
    default_branch: str
    html_url: str
    created_at: Time
    permissions: Rights
    forks_count: int = 0
    description: Text = ""
    archived: bool = False
    empty: bool = False
    mirror: bool = False
    fork: bool = False
    # Where it was migrated from.
    original_url: Text = ""
    has_issues: bool = True
    has_pull_requests: bool = True
    has_releases: bool = True
    has_wiki: bool = False
    external_tracker: Shape | None = None
    external_wiki: Shape | None = None

    @property
    def visibility(self) -> Visibility:
        if self.private:
            return "private"
        return "public" if self.owner.visibility == "public" else "internal"

    @property
    def holds_issues(self) -> bool:
        return self.has_issues and self.external_tracker is None

    @property
    def holds_pulls(self) -> bool:
        return self.has_pull_requests and not self.empty and not self.mirror

    @property
    def holds_wiki(self) -> bool:
        return self.has_wiki and self.external_wiki is None

    def value(self, owner_is_organisation: bool) -> Repository:
        return Repository(
            key=RepoKey(self.id),
            full_name=self.full_name,
            owner=self.owner.value(),
            owner_is_organisation=owner_is_organisation,
            visibility=self.visibility,
            default_branch=self.default_branch,
            url=self.html_url,
            created_at=self.created_at,
            archived=self.archived,
            description=self.description,
            has_issues=self.holds_issues,
            has_wiki=self.holds_wiki,
        )


class Asset(Shape):
    uuid: str
    name: str
    size: int
    created_at: Time
    # On Forgejo, an `external` one is a link to another host.
    type: str = "attachment"


class GiteaIssue(IssueShape):
    assets: Many[Asset] = Field(default_factory=list)


class GiteaComment(CommentShape):
    assets: Many[Asset] = Field(default_factory=list)
    # One of the two is empty. Nothing else names the issue.
    issue_url: Annotated[Text, Field(pattern=r"^$|/\d+$")] = ""
    pull_request_url: Annotated[Text, Field(pattern=r"^$|/\d+$")] = ""

    @property
    def number(self) -> int:
        return int((self.issue_url or self.pull_request_url).rpartition("/")[2] or 0)


class GiteaPull(PullShape):
    merge_base: Text = ""
    mergeable: bool = False
    merge_commit_sha: str | None = None


class Sha(Shape):
    sha: ObjectId


class Commit(Sha):
    parents: Many[Sha]


class _Signature(Shape):
    date: Time


class _Signatures(Shape):
    committer: _Signature


class DatedCommit(Commit):
    commit: _Signatures


class TimelineEntry(CommentShape):
    type: str
    old_title: Text = ""
    review_id: int = 0


class Review(Shape):
    id: int
    user: Author
    state: str
    body: Text = ""
    comments_count: int


class Release(Shape):
    id: int
    author: Author
    name: Text = ""
    body: Text = ""
    draft: bool
    html_url: str
    created_at: Time
    assets: Many[Asset]
