"""One audit through the forge, in stages, so that a flip can stop at the first private item."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import cached_property, partial
from typing import TypeVar

from bot.contract.config import Config
from bot.contract.paths import CONFIG_PATH
from bot.contract.records import Record
from bot.contract.text import content_hash
from bot.forge.errors import ForgeError, RateLimited, Refused, RepositoryGone
from bot.git import GitFailed
from bot.jobs.context import Visit
from bot.jobs.guard.gits import GitAudit, forget
from bot.jobs.guard.ledger import Ledger
from bot.jobs.guard.metrics import AUDITS
from bot.jobs.guard.outsiders import Outsiders
from bot.jobs.guard.releases import released
from bot.jobs.guard.state import Standing, State
from bot.jobs.guard.texts import TextAudit
from bot.publication.finds import Find, Place, unread
from bot.publication.history import Progress
from bot.publication.memory_paths import records_at
from bot.publication.records import in_memory_file
from bot.publication.verdict import NEVER_JUDGED, Audit, judge, record_keys

T = TypeVar("T")

_CODE = "all files and messages in the history of every branch, tag and pull request"
_DROPPED = "force-pushed commits and deleted branches that the forge names"
_TEXTS = "issues, pull requests, reviews, comments, discussions, releases and their attachments"
# Some edits and deletions show in no listing of what changed.
_ALL_TEXTS_EVERY = timedelta(days=1)
_REFUSED_TEXTS_EVERY = timedelta(minutes=30)
_REREADS, _REREAD_FOR = 30, timedelta(seconds=30)


class Auditor:
    def __init__(
        self, visit: Visit, outsiders: Outsiders | None, progress: Progress | None
    ) -> None:
        self._visit = visit
        self.ledger = Ledger(visit.notes)
        self._git = GitAudit(visit, self.ledger, outsiders, progress)
        self._outsiders = outsiders
        self._unread: dict[str, Find] = {}
        self._inspected: dict[str, None] = {}
        # A failure that another try may not meet.
        self.passing_failure: Exception | None = None
        self._rereads, self._reread_until = 0, visit.bot.now()

    def insist(self) -> None:
        """A part that fails in passing is read again, for when `unknown` would cause a revert."""
        self._rereads, self._reread_until = _REREADS, self._visit.bot.now() + _REREAD_FOR

    @cached_property
    def config(self) -> Config | None:
        """None if the forge would not show it."""
        return self._attempt("the default branch", lambda: self._visit.config)

    @cached_property
    def released(self) -> frozenset[str]:
        return self._attempt("the list of releases", partial(released, self._visit)) or frozenset()

    @property
    def uses_contract(self) -> bool:
        """Unlike the visit's answer, not swayed by what outsiders have added."""
        return (
            self.ledger.cursor.code.uses_contract
            or self._has_contract_files
            or any(entry.has_the_form for entry in self.ledger.entries.values())
        )

    @property
    def has_read_code(self) -> bool:
        return _CODE in self._inspected

    def read_code(self) -> None:
        self._attempt("the git history", self._git.read_code, _CODE)
        if self.has_read_code:
            finds = self._attempt("the force-pushed commits", self._git.read_dropped, _DROPPED)
            self._unread.update((find.id, find) for find in finds or ())

    def read_wiki(self) -> None:
        self._attempt("the wiki", self._git.read_wiki, "the wiki and its history")

    def read_texts(self, *, everything: bool = False) -> None:
        if self._texts.has_read_all:
            return
        cursor = self.ledger.cursor
        longest = _REFUSED_TEXTS_EVERY if cursor.refused else _ALL_TEXTS_EVERY
        is_due = not cursor.all_texts_at or self._visit.bot.now() - cursor.all_texts_at > longest
        read = partial(self._texts.read, everything=everything or is_due)
        shows_revisions = self._visit.repo.exposure.shows_revisions
        what = _TEXTS + ", with their edit history" * shows_revisions
        self._attempt("the issues, comments and releases", read, what)
        sources = {find.source_file for find in self._text_finds()} | {*cursor.wiki.source_files}
        self._attempt("the git history", partial(self._git.read_source_files, sources))

    def result(self) -> Audit:
        audit = self.judged(self._text_finds())
        if audit.items and not self._rests_on_git(audit):
            private = [item for item in audit.items if item.kind != "unread"] or audit.items
            hashes = frozenset(digest for item in private for digest in item.hashes)
            self._attempt("the issues, comments and releases", partial(self._texts.confirm, hashes))
            audit = self.judged(self._text_finds())
        return audit

    def judged(self, more: list[Find]) -> Audit:
        """What git holds, and these."""
        git, entries = self.ledger.git, self.ledger.entries.values()
        finds = [*git.code.listed(), *git.wiki.listed(), *more]
        if not self.has_read_code:
            finds += self._attempt("the default branch", self.default_branch_finds) or ()
        public = self._attempt("the default branch", partial(self._public, record_keys(finds)))
        released = self.released
        items, count = judge(
            [*finds, *self._unread_parts],
            public or (),
            public_handoffs={entry.number for entry in entries if entry.is_public},
            released=released,
        )
        blind = dict.fromkeys((*self._visit.repo.exposure.blind_spots, *NEVER_JUDGED))
        return Audit(items, tuple(self._inspected), tuple(blind), count)

    def default_branch_finds(self) -> list[Find]:
        """By the API, with no clone."""
        visit = self._visit
        place = Place("file", f"refs/heads/{visit.repository.default_branch}")
        return [
            find.at(replace(place, commit=visit.default_tip or "", path=file.path, line=line))
            for file in visit.memory.files
            for find, line in in_memory_file(file)
        ]

    @property
    def basis(self) -> str:
        """The same as long as the result must be."""
        cursor = self.ledger.cursor
        unread = [find.digest for find in self._unread_parts]
        default = self._git.default[1] if self._git.default else ""
        return content_hash(
            default, *cursor.code.tips, *cursor.wiki.tips, *unread, *sorted(self.released)
        )

    def save(self, audit: Audit) -> None:
        visit, state = self._visit, State.of(self._visit.notes)
        standing = Standing.of(visit.notes)
        if not state.is_settled:
            # Had it gone public meanwhile, this might hold what outsiders have added since.
            is_news = self.ledger.has_news or audit.fingerprint != standing.fingerprint
            if state.phase == "flipping" or visit.is_public:
                return
            if is_news and visit.repo.describe().visibility == "public":
                return
        is_firm = not audit.items or self._rests_on_git(audit)
        with Standing.changing(visit.notes) as standing:
            standing.verdict = audit.verdict if self.uses_contract else None
            standing.fingerprint = audit.fingerprint
            standing.basis = self.basis if is_firm else ""
            standing.tip = self._git.default[1] if self._git.default else ""
            standing.mode = self.config.guard.mode if self.config else standing.mode
        self.ledger.save()
        if self.uses_contract:
            visit.note_use_of_contract()
        AUDITS.labels(audit.verdict).inc()

    @cached_property
    def _texts(self) -> TextAudit:
        known = self.ledger.cursor.handoff_label or Config().handoff.label
        label = self.config.handoff.label if self.config else known
        return TextAudit(self._visit, self.ledger, label, self._outsiders)

    @cached_property
    def _has_contract_files(self) -> bool:
        visit = self._visit
        if visit.notes.get("uses_contract"):
            return True
        tip = visit.default_tip if self.config else None
        return bool(tip and (CONFIG_PATH in visit.tree(tip) or visit.entries(tip)))

    def _text_finds(self) -> list[Find]:
        finds = (find for entry in self.ledger.entries.values() for find in entry.all_finds)
        uses_contract = self.uses_contract
        return [find for find in finds if uses_contract or not find.is_only_named]

    def _rests_on_git(self, audit: Audit) -> bool:
        """Then no deletion can clear it."""
        code = self.ledger.git.code.by_digest
        return any(code[digest].kind != "unread" for digest in audit.hashes if digest in code)

    def _public(self, keys: set[str]) -> list[Record]:
        if not keys:
            return []
        if self._git.default:
            return list(records_at(*self._git.default, self.ledger.cursor.code.patterns, keys))
        return self._visit.memory.records

    @property
    def _unread_parts(self) -> list[Find]:
        """Releasing a part that cannot be read must not release all that it will ever hold."""
        tip = self._visit.default_tip if self.config else None
        parts = (*self._unread.values(), *self.ledger.cursor.refused)
        return [replace(find, digest=content_hash(find.digest, tip or "")) for find in parts]

    def _attempt(self, what: str, read: Callable[[], T], inspected: str = "") -> T | None:
        try:
            result = read()
        except (RepositoryGone, RateLimited):
            raise
        except (ForgeError, GitFailed) as error:
            may_reread = self._rereads and self._visit.bot.now() < self._reread_until
            if may_reread and not isinstance(error, Refused):
                self._rereads -= 1
                return self._attempt(what, read, inspected)
            self._unread.setdefault(what, unread(what, str(error)))
            if not isinstance(error, Refused):
                self.passing_failure = error
            return None
        if inspected:
            self._inspected[inspected] = None
        return result


@contextmanager
def auditing(
    visit: Visit, outsiders: Outsiders | None = None, progress: Progress | None = None
) -> Iterator[Auditor]:
    with visit.notes.lock("guard-audit"):
        try:
            yield Auditor(visit, outsiders, progress)
        except RepositoryGone:
            forget(visit.bot, visit.key)
            raise
        state = State.of(visit.notes)
        if state.is_settled or (state.phase == "unseen" and visit.is_public):
            forget(visit.bot, visit.key)


def audit_in_full(visit: Visit, progress: Progress | None = None) -> Audit:
    """For a person who is waiting. A passing failure is raised, unless this is the last try."""
    with auditing(visit, progress=progress) as auditor:
        auditor.read_code()
        auditor.read_wiki()
        auditor.read_texts(everything=True)
        audit = auditor.result()
        auditor.save(audit)
    if auditor.passing_failure and not visit.is_last_try:
        raise auditor.passing_failure
    return audit
