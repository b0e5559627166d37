"""Read every text that people wrote in a Gitea repository outside git, with its attachments."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeVar

from bot.forge.errors import Refused
from bot.forge.exposure import Attachment, ForgeText, Revision, TextKind, Unread
from bot.forge.gitea.feed import Feed
from bot.forge.gitea.issues import changed_since
from bot.forge.gitea.repo_client import RepoClient
from bot.forge.gitea.shapes import (
    Asset,
    GiteaComment,
    GiteaIssue,
    Release,
    Review,
    TimelineEntry,
)
from bot.forge.shapes import CommentShape, Described, Many, described_texts, own_description

T = TypeVar("T")


def or_unread(what: str, found: Iterable[T]) -> Iterator[T | Unread]:
    """Turn a lasting refusal into an `Unread`, so that it ends this part alone."""
    try:
        yield from found
    except Refused as error:
        yield Unread(what, str(error))


def changed_issues(repo: RepoClient, kind: str, since: datetime | None) -> Iterator[GiteaIssue]:
    # One kind at a time: asked for both, Gitea silently omits one that the bot may not read.
    return repo.pages(GiteaIssue, "/issues", type=kind, state="all", **changed_since(since))


def timeline(repo: RepoClient, number: int) -> list[TimelineEntry]:
    # Whole if no page is named. Its pages are filtered after they are cut, so have no clear end.
    return repo.get(Many[TimelineEntry], f"/issues/{number}/timeline")


class Texts:
    def __init__(self, repo: RepoClient, since: datetime | None) -> None:
        self._repo = repo
        self._since = since
        self._feed = Feed(repo)

    def __iter__(self) -> Iterator[ForgeText | Unread]:
        # A part that is switched off shows nothing to anyone.
        repository = self._repo.info
        if repository.holds_issues:
            yield from or_unread("the issues", self._conversations("issues"))
        if repository.holds_pulls:
            yield from or_unread("the pull requests", self._conversations("pulls"))
        if repository.holds_issues or repository.holds_pulls:
            yield from or_unread("the comments", self._comments())
            yield from or_unread("the milestones", self._described("milestone", state="all"))
            yield from or_unread("the labels", self._described("label"))
        yield from own_description(self._repo.cache.value(repository))
        if repository.has_releases:
            yield from or_unread("the releases", self._releases())

    def _conversations(self, kind: str) -> Iterator[ForgeText | Unread]:
        for issue in changed_issues(self._repo, kind, self._since):
            yield from or_unread(f"#{issue.number}", self._conversation(issue))

    def _conversation(self, answer: GiteaIssue) -> Iterator[ForgeText]:
        issue = answer.value()
        entries = timeline(self._repo, issue.number)
        kind: TextKind = "pull" if issue.is_pull else "issue"
        yield ForgeText(
            kind=kind,
            id=f"{kind}/{issue.number}",
            number=issue.number,
            url=issue.url,
            author=issue.author,
            created_at=issue.created_at,
            updated_at=issue.updated_at,
            body=issue.body,
            title=issue.title,
            labels=issue.labels,
            earlier_titles=tuple(it.old_title for it in entries if it.type == "change_title"),
            attachments=self._attachments(answer.assets),
        )
        if any(entry.review_id for entry in entries):
            yield from self._reviews(issue.number, entries)

    def _reviews(self, number: int, entries: list[TimelineEntry]) -> Iterator[ForgeText]:
        reviews = list(self._repo.pages(Review, f"/pulls/{number}/reviews"))
        # Editing a review does not date its pull request, so only a full look is sure to see it.
        # An edit changes the timeline's copy of a review, while the API goes on showing the first.
        first_bodies = {review.id: review.body for review in reviews}
        for entry in entries:
            if entry.type in ("review", "dismiss_review"):
                first = first_bodies.get(entry.review_id) if entry.type == "review" else None
                yield self._review_text(number, entry, None if first == entry.body else first)
        for review in reviews:
            if review.comments_count and review.state != "PENDING":
                route = f"/pulls/{number}/reviews/{review.id}/comments"
                for comment in self._repo.get(Many[CommentShape], route):
                    yield self._review_text(number, comment, None)

    def _review_text(self, number: int, comment: CommentShape, first: str | None) -> ForgeText:
        assets = self._repo.get(Many[Asset], f"/issues/comments/{comment.id}/assets")
        return self._comment_text("review", number, comment, assets, first)

    def _comments(self) -> Iterator[ForgeText]:
        query = changed_since(self._since)
        for index, comment in enumerate(
            self._repo.pages(GiteaComment, "/issues/comments", **query)
        ):
            if index == 0:
                self._feed.remember_starts(self._since)
            first = self._feed.replaced_start(comment.value())
            yield self._comment_text("comment", comment.number, comment, comment.assets, first)

    def _comment_text(
        self,
        kind: TextKind,
        number: int,
        answer: CommentShape,
        assets: list[Asset],
        first: str | None,
    ) -> ForgeText:
        comment = answer.value()
        return ForgeText(
            kind=kind,
            id=f"{kind}/{comment.id}",
            number=number,
            url=comment.url,
            author=comment.author,
            created_at=comment.created_at,
            updated_at=comment.updated_at,
            body=comment.body,
            earlier_bodies=(Revision(comment.created_at, first),) if first else (),
            attachments=self._attachments(assets),
        )

    def _releases(self) -> Iterator[ForgeText]:
        # All of them each time, since a release does not say when it was edited.
        for release in self._repo.pages(Release, "/releases"):
            if not release.draft:
                yield ForgeText(
                    kind="release",
                    id=f"release/{release.id}",
                    number=0,
                    url=release.html_url,
                    author=release.author.value(),
                    created_at=release.created_at,
                    updated_at=max([release.created_at, *(it.created_at for it in release.assets)]),
                    body=release.body,
                    title=release.name,
                    attachments=self._attachments(release.assets),
                )

    def _described(self, kind: TextKind, **query: str) -> Iterator[ForgeText]:
        items = self._repo.pages(Described, f"/{kind}s", **query)
        return described_texts(self._repo.cache.value(self._repo.info), kind, items)

    def _attachments(self, assets: list[Asset]) -> tuple[Attachment, ...]:
        # Not the URL that Gitea gives, whose host is the one for browsers and would get no token.
        folder = f"{self._repo.client.root}/attachments"
        return tuple(
            Attachment(
                asset.uuid, f"{folder}/{asset.uuid}", asset.name, asset.size, asset.created_at
            )
            for asset in assets
            if asset.type != "external"
        )
