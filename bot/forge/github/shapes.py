"""Define the models of GitHub's JSON answers that several modules read."""

from typing import Annotated, Generic, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from bot.forge.shapes import GHOST, CommentShape, Many, Shape, Text, Time, UserShape
from bot.forge.values import RepoKey, Repository, User, Visibility

T = TypeVar("T")


class Identified(Shape):
    id: int


class Sha(Shape):
    sha: str


class Rights(Shape):
    push: bool = False


class RepositoryShape(Shape):
    id: int
    full_name: str
    owner: UserShape
    visibility: Visibility
    default_branch: str
    html_url: str
    created_at: Time
    description: Text = ""
    archived: bool = False
    has_issues: bool = True
    has_pull_requests: bool = True
    has_wiki: bool = False
    has_discussions: bool = False
    permissions: Rights = Rights()

    def value(self, installation: int) -> Repository:
        return Repository(
            key=RepoKey(self.id, installation),
            full_name=self.full_name,
            owner=self.owner.value(),
            owner_is_organisation=self.owner.type == "Organization",
            visibility=self.visibility,
            default_branch=self.default_branch,
            url=self.html_url,
            created_at=self.created_at,
            archived=self.archived,
            description=self.description,
            has_issues=self.has_issues,
            has_wiki=self.has_wiki,
            has_discussions=self.has_discussions,
        )


class RestComment(CommentShape):
    """This is a comment on an issue, a diff or a commit. A URL names its issue, if any."""

    node_id: str
    issue_url: str = Field("/0", pattern=r"/\d+$")
    pull_request_url: str = Field("/0", pattern=r"/\d+$")

    @property
    def number(self) -> int:
        return max(int(url.rpartition("/")[2]) for url in (self.issue_url, self.pull_request_url))


class Node(Shape):
    """This is an object in a GraphQL answer, whose keys are in camel case."""

    model_config = ConfigDict(alias_generator=to_camel)


ACTOR = """{
  kind: __typename login
  ... on User { databaseId } ... on Bot { databaseId } ... on Mannequin { databaseId }
}"""


class ActorNode(Node):
    kind: str = "User"
    login: str
    database_id: int | None = None

    def value(self) -> User:
        # GraphQL leaves out the suffix that REST gives an App's login.
        is_bot = self.kind == "Bot" or self.login.endswith("[bot]")
        login = self.login.removesuffix("[bot]") + ("[bot]" if is_bot else "")
        return User(self.database_id or GHOST.id, login, is_bot)


Actor = Annotated[ActorNode, BeforeValidator(lambda actor: actor or {"login": GHOST.login})]


class Named(Node):
    name: str


class Oid(Node):
    oid: str


class PageInfo(Node):
    has_next_page: bool = False
    end_cursor: str | None = None


class Page(Node, Generic[T]):
    nodes: Many[T]
    page_info: PageInfo = PageInfo()
