"""One audit through the forge, in stages, so that a flip can stop at the first private item."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import cached_property, partial
from typing import TypeVar

from bot.audit.detections import Detection, Place, unread
from bot.audit.history import Progress
from bot.audit.memory_paths import records_at
from bot.audit.records import in_memory_file
from bot.audit.verdict import NEVER_JUDGED, Audit, judge, record_keys
from bot.contract.adoption import uses_contract
from bot.contract.config import Config
from bot.contract.records import Record
from bot.contract.text import content_hash
from bot.forge.errors import ForgeError, RateLimited, Refused, RepositoryGone
from bot.git import GitFailed
from bot.jobs.audit.audit_cache import AuditCache
from bot.jobs.audit.git_audit import GitAudit, forget
from bot.jobs.audit.outsiders import Outsiders
from bot.jobs.audit.text_audit import TextAudit
from bot.jobs.audit.waivers import waived
from bot.jobs.context import RepoContext
from bot.jobs.guard.metrics import AUDITS
from bot.jobs.guard.state import CachedVerdict, State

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
        self, context: RepoContext, outsiders: Outsiders | None, progress: Progress | None
    ) -> None:
        self._context = context
        self.cache = AuditCache(context.store)
        self._git = GitAudit(context, self.cache, outsiders, progress)
        self._outsiders = outsiders
        self._unread: dict[str, Detection] = {}
        self._inspected: dict[str, None] = {}
        # A failure that another try may not meet.
        self.transient_error: Exception | None = None
        self._rereads, self._reread_until = 0, context.bot.now()

    def enable_retries(self) -> None:
        """Read a part again after a temporary failure, since `unknown` would cause a revert."""
        self._rereads, self._reread_until = _REREADS, self._context.bot.now() + _REREAD_FOR

    @cached_property
    def config(self) -> Config | None:
        """Give the default branch's config, or None if the forge would not show it."""
        return self._attempt("the default branch", lambda: self._context.config)

    @cached_property
    def waived(self) -> frozenset[str]:
        return self._attempt("the list of releases", partial(waived, self._context)) or frozenset()

    @property
    def uses_contract(self) -> bool:
        """Tell whether the repository uses the contract, ignoring what outsiders have added."""
        return (
            self.cache.cursor.code.uses_contract
            or self._has_contract_files
            or any(entry.has_the_form for entry in self.cache.entries.values())
        )

    @property
    def has_read_code(self) -> bool:
        return _CODE in self._inspected

    def read_code(self) -> None:
        self._attempt("the git history", self._git.read_code, _CODE)
        if self.has_read_code:
            detections = self._attempt("the force-pushed commits", self._git.read_dropped, _DROPPED)
            self._unread.update((detection.id, detection) for detection in detections or ())

    def read_wiki(self) -> None:
        self._attempt("the wiki", self._git.read_wiki, "the wiki and its history")

    def read_texts(self, *, everything: bool = False) -> None:
        if self._texts.has_read_all:
            return
        cursor = self.cache.cursor
        longest = _REFUSED_TEXTS_EVERY if cursor.refused else _ALL_TEXTS_EVERY
        is_due = not cursor.all_texts_at or self._context.bot.now() - cursor.all_texts_at > longest
        read = partial(self._texts.read, everything=everything or is_due)
        shows_revisions = self._context.api.exposure.shows_revisions
        what = _TEXTS + ", with their edit history" * shows_revisions
        self._attempt("the issues, comments and releases", read, what)
        sources = {detection.source_file for detection in self._text_detections()} | {
            *cursor.wiki.source_files
        }
        self._attempt("the git history", partial(self._git.read_source_files, sources))

    def result(self) -> Audit:
        audit = self.judged(self._text_detections())
        if audit.items and not self._rests_on_git(audit):
            private = [item for item in audit.items if item.kind != "unread"] or audit.items
            hashes = frozenset(hashed for item in private for hashed in item.hashes)
            self._attempt("the issues, comments and releases", partial(self._texts.confirm, hashes))
            audit = self.judged(self._text_detections())
        return audit

    def judged(self, more: list[Detection]) -> Audit:
        """Judge the items found in git together with the given ones."""
        git, entries = self.cache.git, self.cache.entries.values()
        detections = [*git.code.listed(), *git.wiki.listed(), *more]
        if not self.has_read_code:
            detections += self._attempt("the default branch", self.default_branch_detections) or ()
        public = self._attempt("the default branch", partial(self._public, record_keys(detections)))
        waived = self.waived
        items, count = judge(
            [*detections, *self._unread_parts],
            public or (),
            public_handoffs={entry.number for entry in entries if entry.is_public},
            waived=waived,
        )
        blind = dict.fromkeys((*self._context.api.exposure.not_readable, *NEVER_JUDGED))
        return Audit(items, tuple(self._inspected), tuple(blind), count)

    def default_branch_detections(self) -> list[Detection]:
        """Find what is private in the default branch's memory files, by the API with no clone."""
        context = self._context
        place = Place("file", f"refs/heads/{context.info.default_branch}")
        return [
            detection.at(
                replace(place, commit=context.default_tip or "", path=file.path, line=line)
            )
            for file in context.memory.files
            for detection, line in in_memory_file(file)
        ]

    @property
    def basis(self) -> str:
        """Hash all that the verdict was judged from, to tell when it must be judged again."""
        cursor = self.cache.cursor
        unread = [detection.hash for detection in self._unread_parts]
        default = self._git.default[1] if self._git.default else ""
        return content_hash(
            default, *cursor.code.tips, *cursor.wiki.tips, *unread, *sorted(self.waived)
        )

    def save(self, audit: Audit) -> None:
        context, state = self._context, State.load(self._context.store)
        cached = CachedVerdict.load(context.store)
        if not state.is_settled:
            # Had it gone public meanwhile, this might hold what outsiders have added since.
            is_news = self.cache.has_news or audit.fingerprint != cached.fingerprint
            if state.phase == "flipping" or context.is_public:
                return
            if is_news and context.api.describe().visibility == "public":
                return
        is_firm = not audit.items or self._rests_on_git(audit)
        with CachedVerdict.updating(context.store) as cached:
            cached.verdict = audit.verdict if self.uses_contract else None
            cached.fingerprint = audit.fingerprint
            cached.basis = self.basis if is_firm else ""
            cached.tip = self._git.default[1] if self._git.default else ""
            cached.mode = self.config.guard.mode if self.config else cached.mode
        self.cache.save()
        if self.uses_contract:
            context.note_use_of_contract()
        AUDITS.labels(audit.verdict).inc()

    @cached_property
    def _texts(self) -> TextAudit:
        known = self.cache.cursor.handoff_label or Config().handoff.label
        label = self.config.handoff.label if self.config else known
        return TextAudit(self._context, self.cache, label, self._outsiders)

    @cached_property
    def _has_contract_files(self) -> bool:
        context = self._context
        if context.store.get("uses_contract"):
            return True
        tip = context.default_tip if self.config else None
        return bool(tip and uses_contract(context.files.tree(tip), context.config.memory))

    def _text_detections(self) -> list[Detection]:
        detections = (
            detection for entry in self.cache.entries.values() for detection in entry.all_detections
        )
        is_used = self.uses_contract
        return [detection for detection in detections if is_used or not detection.is_only_named]

    def _rests_on_git(self, audit: Audit) -> bool:
        """Tell whether git holds a blocking item, which no deletion on the forge can clear."""
        code = self.cache.git.code.by_hash
        return any(code[hashed].kind != "unread" for hashed in audit.hashes if hashed in code)

    def _public(self, keys: set[str]) -> list[Record]:
        if not keys:
            return []
        if self._git.default:
            return list(records_at(*self._git.default, self.cache.cursor.code.patterns, keys))
        return self._context.memory.records

    @property
    def _unread_parts(self) -> list[Detection]:
        """List the unread parts, tied to the tip so that a waiver does not cover later content."""
        tip = self._context.default_tip if self.config else None
        parts = (*self._unread.values(), *self.cache.cursor.refused)
        return [
            replace(detection, hash=content_hash(detection.hash, tip or "")) for detection in parts
        ]

    def _attempt(self, what: str, read: Callable[[], T], inspected: str = "") -> T | None:
        try:
            result = read()
        except (RepositoryGone, RateLimited):
            raise
        except (ForgeError, GitFailed) as error:
            may_reread = self._rereads and self._context.bot.now() < self._reread_until
            if may_reread and not isinstance(error, Refused):
                self._rereads -= 1
                return self._attempt(what, read, inspected)
            self._unread.setdefault(what, unread(what, str(error)))
            if not isinstance(error, Refused):
                self.transient_error = error
            return None
        if inspected:
            self._inspected[inspected] = None
        return result


@contextmanager
def auditing(
    context: RepoContext, outsiders: Outsiders | None = None, progress: Progress | None = None
) -> Iterator[Auditor]:
    with context.store.lock("guard-audit"):
        try:
            yield Auditor(context, outsiders, progress)
        except RepositoryGone:
            forget(context.bot, context.key)
            raise
        state = State.load(context.store)
        if state.is_settled or (state.phase == "unseen" and context.is_public):
            forget(context.bot, context.key)


def audit_in_full(context: RepoContext, progress: Progress | None = None) -> Audit:
    """Audit everything. A temporary failure is raised, unless this is the last try."""
    with auditing(context, progress=progress) as auditor:
        auditor.read_code()
        auditor.read_wiki()
        auditor.read_texts(everything=True)
        audit = auditor.result()
        auditor.save(audit)
    if auditor.transient_error and not context.is_last_try:
        raise auditor.transient_error
    return audit
