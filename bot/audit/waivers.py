"""Read and grant waivers, which admins ask for with `/onrecord release`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.audit.issue import AuditIssue
from bot.audit.verdict import Audit, fingerprint_of
from bot.context.posts import own_comments, upsert_comment
from bot.context.repo import RepoContext
from bot.contract.commands import read_commands
from bot.contract.text import content_hash
from bot.forge.errors import Refused
from bot.forge.values import Comment
from bot.store.values import Stored
from bot.views.posts import marker_of
from bot.views.templates import render

_RELEASED = Stored[list[str]]("guard/released", list[str])
_HASH_LINE = re.compile(r"^([0-9a-f]{32})\r?$", re.MULTILINE)
_HASHES_A_COMMENT = 1_800


@dataclass(frozen=True)
class WaiverRequest:
    """This is an `/onrecord release` command, with the comments of its issue."""

    context: RepoContext
    number: int
    thread: list[Comment]
    comment: Comment
    fingerprint: str

    @property
    def _kind(self) -> str:
        return f"release:{self.comment.id}:{content_hash(self.fingerprint)[:8]}"

    @property
    def receipts(self) -> list[Comment]:
        return [
            each
            for each in self.thread
            if (marker_of(each.body) or "").startswith(f"{self._kind}:")
            and self.context.is_own_post(each.author, each.body)
        ]

    @property
    def hashes(self) -> frozenset[str]:
        """Give the hashes in the receipt, if they are the very ones that the admin named."""
        listed = frozenset(it for each in self.receipts for it in _HASH_LINE.findall(each.body))
        return listed if fingerprint_of(listed) == self.fingerprint else frozenset()

    @property
    def was_declined(self) -> bool:
        return bool(own_comments(self.context, self.thread, self._kind))

    @property
    def is_an_admins(self) -> bool:
        repo, author = self.context.api, self.comment.author
        if author.is_bot or repo.was_edited(self.comment):
            return False
        # The bot asked before it wrote them, and a release outlasts its admin's time in office.
        if self.hashes and not any(map(repo.was_edited, self.receipts)):
            return True
        try:
            return repo.permission(author) == "admin"
        except Refused:
            return False

    def decline(self, cause: str, fingerprint: str = "") -> None:
        text = render("not_released.md", cause=cause, fingerprint=fingerprint, url=self.comment.url)
        upsert_comment(self.context, self.number, self.thread, self._kind, text)

    def grant(self, audit: Audit) -> None:
        hashes, most = sorted(audit.hashes), _HASHES_A_COMMENT
        pages = [hashes[start : start + most] for start in range(0, len(hashes), most)]
        for number, page in enumerate(pages, 1):
            text = render(
                "receipt.md",
                hashes=page,
                page=number,
                pages=len(pages),
                audit=audit,
                comment=self.comment,
                is_public=self.context.is_public,
            )
            upsert_comment(self.context, self.number, self.thread, f"{self._kind}:{number}", text)


def waived_hashes(context: RepoContext) -> frozenset[str]:
    known = _RELEASED.get(context.store)
    return rebuild(context) if known is None else frozenset(known)


def in_public_view(context: RepoContext) -> frozenset[str]:
    """Give the hashes of the released items, if the repository is public."""
    return waived_hashes(context) if context.is_public else frozenset()


def rebuild(context: RepoContext) -> frozenset[str]:
    with context.store.lock("guard-released"):
        granted = (each for each in requests(context) if each.hashes and each.is_an_admins)
        hashes = frozenset(hashed for each in granted for hashed in each.hashes)
        if _RELEASED.get(context.store) != sorted(hashes):
            _RELEASED.put(context.store, sorted(hashes))
    return hashes


def waiting_requests(context: RepoContext) -> list[WaiverRequest]:
    """List the admins' requests that have no answer yet, after reading the granted ones again."""
    # The database may be from a backup that is older than the latest waiver.
    rebuild(context)
    unanswered = (it for it in requests(context) if not (it.hashes or it.was_declined))
    return [request for request in unanswered if request.is_an_admins]


def requests(context: RepoContext) -> Iterator[WaiverRequest]:
    """List the `release` commands in the audit issue, whoever wrote them."""
    for issue, thread in AuditIssue(context).threads:
        for comment in thread:
            is_own = context.is_own_post(comment.author, comment.body)
            for command in () if is_own else read_commands(comment.body):
                if command.name == "release" and command.has_reason:
                    yield WaiverRequest(context, issue.number, thread, comment, command.argument)
