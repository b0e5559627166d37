"""Create and update the bot's own comments and issues, so that each thing is said once."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.context.repo import CLOCK_MARGIN, RepoContext
from bot.contract.text import normalise
from bot.forge.values import Comment, Issue, Label
from bot.views.posts import marker_of, with_marker
from bot.views.templates import render

# A commit in a link, and the date in a line that a remedy suggests.
_NO_NEWS = re.compile(r"/[0-9a-f]{40,64}/|(?<=`- verified: )[0-9-]{10}( [0-9:]{8})?")


def own_comments(
    context: RepoContext, comments: Sequence[Comment], kind: str | None = None
) -> list[Comment]:
    return [
        comment for comment in comments if context.is_own_post(comment.author, comment.body, kind)
    ]


def upsert_comment(
    context: RepoContext,
    number: int,
    comments: Sequence[Comment],
    kind: str,
    text: str,
    *,
    may_start: bool = True,
) -> Comment | None:
    """Create or update the one comment of this kind. It is created only if `may_start`."""
    body = with_marker(kind, text)
    own = own_comments(context, comments, kind)
    if not own:
        return context.api.create_comment(number, body) if may_start else None
    # A POST that timed out can still take effect after its retry has.
    for twin in own[1:]:
        context.api.delete_comment(twin.id)
    if not says_the_same(own[0].body, body):
        context.api.edit_comment(own[0].id, body)
    return own[0]


def says_the_same(one: str, other: str) -> bool:
    """Compare two posts without their commits and days, since a new one of those is no news."""
    return len({_NO_NEWS.sub("/", normalise(body)).strip() for body in (one, other)}) == 1


@dataclass(frozen=True)
class OwnIssue:
    """The issue is known by its author and its marker, so people may retitle or relabel it."""

    context: RepoContext
    # One that ends in a colon stands for every marker that starts with it.
    marker: str
    title: str
    labels: Sequence[Label] = ()

    def is_it(self, issue: Issue) -> bool:
        found = marker_of(issue.body) or ""
        fits = found.startswith(self.marker) if self.marker.endswith(":") else found == self.marker
        return fits and self.context.is_own_post(issue.author, issue.body)

    def find(self, among: Iterable[Issue] | None = None) -> list[Issue]:
        """List the issue, open or closed, and then any duplicate that two racing bots made."""
        context = self.context
        if among is None and context.info.has_issues:
            among = context.api.issues(state="all", author=context.bot.forge.me())
        return list(filter(self.is_it, among or ()))

    def create(self, text: str, kind: str = "") -> Issue:
        body = with_marker(self.marker + kind, text)
        return self.context.api.create_issue(self.title, body, self.labels)

    def create_once(self, text: str) -> Issue:
        """Open the issue. If another run opened one at the same moment, keep only the first."""
        since = self.context.bot.now() - CLOCK_MARGIN
        created = self.create(text)
        recent = self.context.api.issues(state="all", since=since, author=created.author)
        return self.first_of(self.find(recent) or [created])

    def first_of(self, found: Sequence[Issue]) -> Issue:
        """Keep the first issue, and close and blank the rest, since no token may delete one."""
        for twin in found[1:]:
            title, _, text = render("duplicate.md", number=found[0].number).partition("\n")
            for label in self.labels:
                self.context.api.remove_label(twin.number, label.name)
            body = with_marker("duplicate", text)
            self.context.api.edit_issue(twin.number, title=title, body=body, is_open=False)
        return found[0]

    def update(self, issue: Issue, text: str, kind: str = "") -> None:
        """Replace the issue's text, unless the new text says the same."""
        body = with_marker(self.marker + kind, text)
        if not says_the_same(issue.body, body):
            self.context.api.edit_issue(issue.number, body=body)
