"""An admin's releases. The forge holds them: the command, and the receipt that answers it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.contract.commands import read_commands
from bot.contract.text import content_hash
from bot.forge.errors import Refused, RepositoryGone
from bot.forge.values import Comment
from bot.jobs.comments import keep_comment, own_comments
from bot.jobs.context import Visit
from bot.jobs.guard.audit_issue import AuditIssue
from bot.publication.verdict import Audit, fingerprint_of
from bot.views.markers import marker_of
from bot.views.templates import render

_NOTE = "guard/released"
_HASH_LINE = re.compile(r"^([0-9a-f]{32})\r?$", re.MULTILINE)
_HASHES_A_COMMENT = 1_800


@dataclass(frozen=True)
class Request:
    """A `release` command, with the comments of the issue that it stands in."""

    visit: Visit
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
            and self.visit.wrote(each.author, each.body)
        ]

    @property
    def hashes(self) -> frozenset[str]:
        """Those in the receipt, if they are the very ones that the admin named."""
        listed = frozenset(it for each in self.receipts for it in _HASH_LINE.findall(each.body))
        return listed if fingerprint_of(listed) == self.fingerprint else frozenset()

    @property
    def was_declined(self) -> bool:
        return bool(own_comments(self.visit, self.thread, self._kind))

    @property
    def is_an_admins(self) -> bool:
        repo, author = self.visit.repo, self.comment.author
        if author.is_bot or repo.was_edited(self.comment):
            return False
        # The bot asked before it wrote them, and a release outlasts its admin's time in office.
        if self.hashes and not any(map(repo.was_edited, self.receipts)):
            return True
        try:
            return repo.permission(author) == "admin"
        except RepositoryGone:
            raise
        except Refused:
            return False

    def decline(self, cause: str, fingerprint: str = "") -> None:
        text = render("not_released.md", cause=cause, fingerprint=fingerprint, url=self.comment.url)
        keep_comment(self.visit, self.number, self.thread, self._kind, text)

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
                is_public=self.visit.is_public,
            )
            keep_comment(self.visit, self.number, self.thread, f"{self._kind}:{number}", text)


def released(visit: Visit) -> frozenset[str]:
    known = visit.notes.get(_NOTE)
    return rebuild(visit) if known is None else frozenset(known)


def rebuild(visit: Visit) -> frozenset[str]:
    with visit.notes.lock("guard-released"):
        granted = (each for each in requests(visit) if each.hashes and each.is_an_admins)
        hashes = frozenset(digest for each in granted for digest in each.hashes)
        if visit.notes.get(_NOTE) != sorted(hashes):
            visit.notes.put(_NOTE, sorted(hashes))
    return hashes


def requests(visit: Visit) -> Iterator[Request]:
    """Whoever wrote them."""
    for issue, thread in AuditIssue(visit).threads:
        for comment in thread:
            is_own = visit.wrote(comment.author, comment.body)
            for command in () if is_own else read_commands(comment.body):
                if command.name == "release" and command.has_reason:
                    yield Request(visit, issue.number, thread, comment, command.argument)
