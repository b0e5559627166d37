"""Audit a repository's code and its wiki, through clones that the bot keeps."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache

import structlog

from bot.audit.cache import AuditCache
from bot.audit.clones import Clones
from bot.audit.commit_refs import note_merges
from bot.audit.detections import Detection, unread
from bot.audit.history import HistoryAudit, HistoryProgress, Progress
from bot.audit.non_writers import NonWriters
from bot.audit.pushes import BranchAccount, heard_pushes
from bot.context.repo import CLOCK_MARGIN, RepoContext
from bot.contract.secrets import Scan
from bot.forge.errors import Unavailable
from bot.forge.exposure import Push, Unread
from bot.forge.values import Lookup
from bot.git.mirror import Mirror
from bot.git.objects import GitFolder
from bot.git.run import GitFailed

log = structlog.get_logger()

_PULL_REF = re.compile(r"refs/pull/(\d+)/")
_COMMIT = re.compile(r"[0-9a-f]{40}(?:[0-9a-f]{24})?")


def _in_the_wiki(detection: Detection) -> Detection:
    return replace(
        detection, places=tuple(replace(at, kind=f"wiki {at.kind}") for at in detection.places)
    )


class GitAudit:
    def __init__(
        self,
        context: RepoContext,
        cache: AuditCache,
        clones: Clones,
        non_writers: NonWriters | None,
        progress: Progress | None,
        scan: Scan,
    ) -> None:
        self._context = context
        self._exposure = context.api.exposure
        self._cache = cache
        self._clones = clones
        self._scan = scan
        self._non_writers = non_writers
        self._progress = progress
        self._mirror: Mirror | None = None
        self._refs: dict[str, str] = {}
        # The clone and its default branch, once they have been read.
        self.default: tuple[GitFolder, str] | None = None

    @property
    def is_cloned(self) -> bool:
        return self._clones.is_kept("code")

    def read_code(self) -> None:
        tip = self._context.default_tip
        mirror = self._clones.open("code", self._exposure.code_remote())
        refs = self._fetch(mirror, self._cache.cursor.code)
        if refs is None:
            return
        branch = self._branch
        if tip and branch not in refs:
            raise GitFailed("git was not sent the default branch")
        if self._non_writers:
            refs = self._without_non_writers(refs, self._non_writers)
        self._mirror, self._refs = mirror, ({branch: refs[branch]} if branch in refs else {}) | refs
        self._read_refs(mirror)
        self.default = (mirror.git, refs[branch]) if branch in refs else None

    def read_dropped(self) -> list[Detection]:
        """Audit the force-pushed commits, and return the ones that could not be read."""
        mirror, cursor, started = self._mirror, self._cache.cursor, self._context.bot.now()
        is_continued = mirror is None or mirror.has_history
        may_hide_pushes = self._exposure.may_hide_pushes
        is_continued &= cursor.branches is not None or not may_hide_pushes
        since = cursor.dropped_at - CLOCK_MARGIN if cursor.dropped_at and is_continued else None
        named = set(self._exposure.dropped_commits(since))
        if self._non_writers and named and self._non_writers.pulls():
            # The forge does not say who pushed these.
            recent = set(self._exposure.dropped_commits(self._non_writers.since))
            named -= {each for each in recent if isinstance(each, str)}
        refused = [unread(each.what, each.why) for each in named if isinstance(each, Unread)]
        commits = {each for each in named if isinstance(each, str) and _COMMIT.fullmatch(each)}
        heard = heard_pushes(self._context, since) if may_hide_pushes else set()
        commits |= {commit for push in heard for commit in (push.before, push.after) if commit}
        wanted = commits | set(cursor.unsent)
        if mirror:
            with mirror.discarded_if_damaged():
                unsent = mirror.keep(wanted - set(self._refs.values()))
            self._read_refs(mirror)
        else:
            unsent = sorted(wanted - {*cursor.named, *cursor.code.tips})
        lookups = [Lookup("commit", commit) for commit in unsent]
        answers = self._context.api.look_up(lookups) if lookups else {}
        cursor.unsent = sorted(each.name for each in lookups if answers[each] != "missing")
        if not refused:
            if may_hide_pushes:
                pushes = heard | {each for each in named if isinstance(each, Push)}
                self._account_for(pushes, is_continued=since is not None)
            cursor.dropped_at, cursor.named = started, sorted(commits - set(unsent))
        why = "it was force-pushed away, and the forge would not send it"
        lost = [unread(f"commit {name[:12]}", why, name) for name in cursor.unsent]
        return refused + lost + (cursor.branches.unread_parts() if cursor.branches else [])

    def _account_for(self, pushes: set[Push], *, is_continued: bool) -> None:
        cursor = self._cache.cursor
        before = cursor.branches or BranchAccount()
        tips = {
            name.removeprefix("refs/heads/"): tip
            for name, tip in self._refs.items()
            if name.startswith("refs/heads/")
        }
        cursor.branches = before.continued(
            tips if self._mirror else before.tips,
            pushes,
            set(cursor.named if is_continued else ()),
            cache(self._exposure.came_without_a_push),
        )

    def read_source_files(self, paths: set[str]) -> None:
        """Look in git for the files that records outside git were imported from."""
        if self._mirror and paths - {"", *self._cache.cursor.code.source_files}:
            self._read_refs(self._mirror, paths)

    def read_wiki(self) -> None:
        if not (remote := self._exposure.wiki_remote()):
            self._cache.forget_wiki()
            return
        mirror = self._clones.open("wiki", remote)
        refs = self._fetch(mirror, self._cache.cursor.wiki)
        if refs is None:
            return
        audit = HistoryAudit(mirror.git, self._cache.cursor.wiki, refs, self._progress)
        with mirror.discarded_if_damaged():
            self._cache.add("wiki", list(map(_in_the_wiki, audit.of_what_is_new())))

    @property
    def _branch(self) -> str:
        return f"refs/heads/{self._context.info.default_branch}"

    def _fetch(self, mirror: Mirror, read: HistoryProgress) -> dict[str, str] | None:
        """Fetch and return the refs.

        If that fails, as on a full disk, but earlier audits have read every tip, return None.
        """
        try:
            return mirror.update(is_sha256=len(self._context.default_tip or "") > 40)
        except GitFailed as error:
            with suppress(GitFailed, OSError):
                tips = set(mirror.remote_refs().values())
                if tips and tips <= set(read.tips):
                    log.warning("clone not updated, but no ref has moved", error=str(error))
                    return None
            raise

    def _read_refs(self, mirror: Mirror, source_files: set[str] | None = None) -> None:
        cursor = self._cache.cursor
        # A failure half-way must not leave a new pattern noted as read.
        history = replace(
            cursor.code,
            patterns=list(cursor.code.patterns),
            source_files=list(cursor.code.source_files),
        )
        if added := sorted(self._inherited_patterns() - set(history.patterns)):
            # Files that were judged as any other may be memory files by these.
            history.patterns, history.tips = [*history.patterns, *added], []
        audit = HistoryAudit(
            mirror.git,
            history,
            self._refs,
            self._progress,
            dropped=mirror.dropped(),
            scan=self._scan,
        )
        with mirror.discarded_if_damaged():
            new = audit.of_what_is_new(source_files or ())
            self._cache.add("code", new)
            if tip := self._refs.get(self._branch):
                note_merges(mirror.git, self._branch, tip, self._cache.git.code, new)
        cursor.code = history

    def _inherited_patterns(self) -> set[str]:
        """Give the memory's patterns if the owner may have set them. Git has all others."""
        context = self._context
        # Git must be read even so. The audit tells of the config that it could not read.
        with suppress(Unavailable):
            if "memory" in context.owners.given:
                return set(context.config.memory)
        return set()

    def _without_non_writers(self, refs: dict[str, str], non_writers: NonWriters) -> dict[str, str]:
        known = set(self._cache.cursor.code.tips)
        moved = {
            name: int(match[1])
            for name, tip in refs.items()
            if (match := _PULL_REF.match(name)) and tip not in known
        }
        # Asked after the fetch, so that every pull request in the clone is among the answers.
        theirs = non_writers.pulls() if moved else {}
        left_out = {
            name for name, number in moved.items() if number in theirs and (theirs[number] or known)
        }
        return {name: tip for name, tip in refs.items() if name not in left_out}
