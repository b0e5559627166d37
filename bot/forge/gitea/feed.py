"""Read Gitea's activity feed, which remembers each push and how each comment began."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import takewhile
from typing import NamedTuple

from bot.forge.exposure import Push
from bot.forge.gitea.repo_client import RepoClient
from bot.forge.shapes import Shape, Text, Time
from bot.forge.values import Comment

# In a push's entry: the new tip, and the one that it replaced.
NEW_TIP = re.compile(r'"HeadCommit":\{"Sha1":"([0-9a-f]{40,64})"')
OLD_TIP = re.compile(r'"CompareURL":"[^"]*/compare/([0-9a-f]{40,64})\.\.\.')
PUSHES = {"commit_repo", "push_tag", "mirror_sync_push"}
DELETIONS = {"delete_branch", "delete_tag", "mirror_sync_delete"}
COMMENTS = {"comment_issue", "comment_pull"}
CUT_MARK = re.compile(r"(…|\.\.\.)\Z")


class Activity(Shape):
    id: int = 0
    op_type: str
    ref_name: Text = ""
    content: Text = ""
    comment_id: int = 0
    created: Time


class _Start(NamedTuple):
    text: str
    # Forgejo keeps only a comment's first line, and nothing if that opens a code block.
    is_first_line: bool

    def fits(self, body: str) -> bool:
        if self.is_first_line:
            body = "" if body.startswith("```") else body.partition("\n")[0]
        return body == self.text or (self.uncut != self.text and body.startswith(self.uncut))

    @property
    def uncut(self) -> str:
        return CUT_MARK.sub("", self.text)


def _start_in(content: str) -> _Start:
    """Read a comment's entry: `NUMBER|text` on Gitea, and `["NUMBER", "text"]` on Forgejo."""
    with suppress(ValueError):
        match json.loads(content):
            case [str(), str(text)]:
                return _Start(text, is_first_line=True)
    return _Start(content.partition("|")[2], is_first_line=False)


class Feed:
    def __init__(self, repo: RepoClient) -> None:
        self._repo = repo
        self._starts: dict[int, _Start] = {}
        self._days_read: set[date] = set()

    def past_tips(self, since: datetime | None) -> Iterator[str | Push]:
        """List the pushes since then, and what each ref pointed at before and after them."""
        created: set[str] = set()
        for activity in sorted(self._pushes(since), key=lambda it: it.id):
            ref, after = activity.ref_name, "".join(NEW_TIP.findall(activity.content)[:1])
            before = "".join(OLD_TIP.findall(activity.content)[-1:])
            yield from filter(None, (after, before))
            if not after:
                created.add(ref)
            elif _is_from(activity, since) and not ref.startswith("refs/tags/"):
                # A new branch has an empty entry first, and is then compared with its parent.
                yield Push(ref.removeprefix("refs/heads/"), "" if ref in created else before, after)
                created.discard(ref)

    def _pushes(self, since: datetime | None) -> Iterator[Activity]:
        # A deletion's entry names no commit, so its ref's last push is sought, however old.
        deleted: set[str] = set()
        for activity in self._newest_first():
            is_recent = _is_from(activity, since)
            if not is_recent and not deleted:
                return
            if is_recent and activity.op_type in DELETIONS:
                deleted.add(activity.ref_name)
            if activity.op_type in PUSHES and (is_recent or activity.ref_name in deleted):
                if activity.content:
                    deleted.discard(activity.ref_name)
                yield activity

    def remember_starts(self, since: datetime | None) -> None:
        """Read how each comment since then began, in one pass instead of day by day."""
        for activity in takewhile(lambda it: _is_from(it, since), self._newest_first()):
            self._remember(activity)

    def replaced_start(self, comment: Comment) -> str | None:
        """Give a comment's original first 200 or so characters, if an edit has replaced them."""
        start = self._start(comment)
        return None if start is None or start.fits(comment.body) else start.uncut

    def _start(self, comment: Comment) -> _Start | None:
        # The feed's days are those of the server's time zone.
        for shift in (0, 1, -1):
            day = comment.created_at.date() + timedelta(days=shift)
            if comment.id not in self._starts and day not in self._days_read:
                for activity in self._newest_first(date=day.isoformat()):
                    self._remember(activity)
                self._days_read.add(day)
        return self._starts.get(comment.id)

    def _remember(self, activity: Activity) -> None:
        if activity.op_type in COMMENTS:
            self._starts[activity.comment_id] = _start_in(activity.content)

    def _newest_first(self, **query: str) -> Iterator[Activity]:
        return self._repo.pages(Activity, "/activities/feeds", **query)


def _is_from(activity: Activity, since: datetime | None) -> bool:
    return since is None or activity.created >= since.replace(microsecond=0)
