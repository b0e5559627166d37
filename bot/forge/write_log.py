"""Wrap a forge to log its writes, to only log them in a dry run, or to keep each check's result."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, cast

from bot.forge.errors import NotFound, Refused
from bot.forge.protocol import Forge, Repo
from bot.forge.values import CheckResult, Comment, Issue, Label, RepoKey


@dataclass
class Proxy:
    real: Any

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)


@dataclass
class _Forge(Proxy):
    wrap: Callable[[Repo], Proxy]

    def open(self, key: RepoKey, full_name: str | None = None) -> Repo:
        return cast(Repo, self.wrap(self.real.open(key, full_name)))


def with_repos_wrapped(forge: Forge, wrap: Callable[[Repo], Proxy]) -> Forge:
    return cast(Forge, _Forge(forge, wrap))


@dataclass(frozen=True)
class ForgeWrite:
    action: str
    target: str
    text: str = ""


def with_write_log(forge: Forge, log: Callable[[ForgeWrite], None], *, dry_run: bool) -> Forge:
    return with_repos_wrapped(forge, lambda repo: _LoggedRepo(repo, forge, log, dry_run))


def _labels(labels: Collection[Label]) -> str:
    return ", ".join(label.name for label in labels)


def _check(commit: str, result: CheckResult, **_: object) -> ForgeWrite:
    return ForgeWrite("check", commit[:12], f"{result.conclusion}: {result.title}")


# Every method of `Repo` that writes.
WRITES: dict[str, Callable[..., ForgeWrite]] = {
    "set_visibility": lambda visibility: ForgeWrite("set visibility", visibility),
    "set_property": lambda name, value: ForgeWrite("set property", name, value),
    "create_issue": lambda title, body, labels=(): ForgeWrite("open issue", title, body),
    "edit_issue": lambda number, body="", **_: ForgeWrite("edit issue", f"#{number}", body or ""),
    "add_labels": lambda number, labels: ForgeWrite("label", f"#{number}", _labels(labels)),
    "remove_label": lambda number, name: ForgeWrite("unlabel", f"#{number}", name),
    "create_comment": lambda number, body: ForgeWrite("comment on", f"#{number}", body),
    "edit_comment": lambda comment_id, body: ForgeWrite("edit comment", str(comment_id), body),
    "delete_comment": lambda comment_id: ForgeWrite("delete comment", str(comment_id)),
    "set_check": _check,
}


@dataclass
class _LoggedRepo(Proxy):
    forge: Forge
    log: Callable[[ForgeWrite], None]
    dry_run: bool

    def __getattr__(self, name: str) -> Any:
        if name not in WRITES:
            return getattr(self.real, name)

        def write(*arguments: Any, **options: Any) -> Any:
            described = WRITES[name](*arguments, **options)
            if self.dry_run:
                result = self._dry_run_result(name, described)
            else:
                result = getattr(self.real, name)(*arguments, **options)
            self.log(described)
            return result

        return write

    def comments(self, number: int) -> list[Comment]:
        # Number 0 is an issue that a dry run only imagined.
        return list(self.real.comments(number)) if number else []

    def _dry_run_result(self, name: str, write: ForgeWrite) -> Issue | Comment | None:
        me, now = self.forge.me(), datetime.now(UTC)
        if name == "create_issue":
            return Issue(0, me, frozenset(), True, False, 0, now, now, "", write.target, write.text)
        return Comment(0, me, now, now, "", write.text) if name == "create_comment" else None


@dataclass
class CheckLog:
    # By commit.
    results: dict[str, CheckResult] = field(default_factory=dict)
    refused: set[str] = field(default_factory=set)

    def recording(self, forge: Forge) -> Forge:
        return with_repos_wrapped(forge, lambda repo: _Recording(repo, self))


@dataclass
class _Recording(Proxy):
    checks: CheckLog

    def set_check(self, commit: str, result: CheckResult, *, again: bool = False) -> None:
        self.checks.results[commit] = result
        try:
            self.real.set_check(commit, result, again=again)
        except NotFound:
            raise
        except Refused:
            self.checks.refused.add(commit)
