"""A forge that tells of each write, and can leave it undone."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from bot.forge.protocol import Forge
from bot.forge.proxy import Proxy, with_repos_wrapped
from bot.forge.values import CheckResult, Comment, Issue, Label


@dataclass(frozen=True)
class Write:
    action: str
    target: str
    text: str = ""


def narrated(forge: Forge, tell: Callable[[Write], None], *, dry_run: bool) -> Forge:
    return with_repos_wrapped(forge, lambda repo: _Narrated(repo, forge, tell, dry_run))


def _labels(labels: Collection[Label]) -> str:
    return ", ".join(label.name for label in labels)


def _check(commit: str, result: CheckResult, **_: object) -> Write:
    return Write("check", commit[:12], f"{result.conclusion}: {result.title}")


# Every method of `Repo` that writes.
WRITES: dict[str, Callable[..., Write]] = {
    "set_visibility": lambda visibility: Write("set visibility", visibility),
    "set_property": lambda name, value: Write("set property", name, value),
    "create_issue": lambda title, body, labels=(): Write("open issue", title, body),
    "edit_issue": lambda number, body="", **_: Write("edit issue", f"#{number}", body or ""),
    "add_labels": lambda number, labels: Write("label", f"#{number}", _labels(labels)),
    "remove_label": lambda number, name: Write("unlabel", f"#{number}", name),
    "create_comment": lambda number, body: Write("comment on", f"#{number}", body),
    "edit_comment": lambda comment_id, body: Write("edit comment", str(comment_id), body),
    "delete_comment": lambda comment_id: Write("delete comment", str(comment_id)),
    "set_check": _check,
}


@dataclass
class _Narrated(Proxy):
    forge: Forge
    tell: Callable[[Write], None]
    dry_run: bool

    def __getattr__(self, name: str) -> Any:
        if name not in WRITES:
            return getattr(self.real, name)

        def write(*arguments: Any, **options: Any) -> Any:
            described = WRITES[name](*arguments, **options)
            if self.dry_run:
                result = self._imagined(name, described)
            else:
                result = getattr(self.real, name)(*arguments, **options)
            self.tell(described)
            return result

        return write

    def comments(self, number: int) -> list[Comment]:
        # Number 0 is an issue that a dry run only imagined.
        return list(self.real.comments(number)) if number else []

    def _imagined(self, name: str, write: Write) -> Issue | Comment | None:
        me, now = self.forge.me(), datetime.now(UTC)
        if name == "create_issue":
            return Issue(0, me, frozenset(), True, False, 0, now, now, "", write.target, write.text)
        return Comment(0, me, now, now, "", write.text) if name == "create_comment" else None
