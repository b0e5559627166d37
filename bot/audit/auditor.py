"""Run one audit through the forge, in stages, so that a flip can stop at the first private item."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from datetime import timedelta
from functools import cached_property, partial
from itertools import chain
from typing import TypeVar

from prometheus_client import Counter

from bot import scanner
from bot.audit import cached_verdict
from bot.audit.cache import AuditCache
from bot.audit.cached_verdict import CachedVerdict
from bot.audit.clones import Clones, forget
from bot.audit.detections import Detection, Place, unread
from bot.audit.git_audit import GitAudit
from bot.audit.history import Progress
from bot.audit.memory_paths import records_at
from bot.audit.non_writers import NonWriters
from bot.audit.records import in_memory_file
from bot.audit.text_audit import TextAudit
from bot.audit.verdict import NEVER_JUDGED, Audit, judge, record_keys, skipped_files
from bot.audit.waivers import rebuild, waived_hashes
from bot.context.repo import USES_CONTRACT, RepoContext
from bot.contract.config import Config
from bot.contract.records import Record
from bot.contract.secrets import Scan
from bot.contract.text import content_hash
from bot.contract.tree import memory_entries
from bot.forge.errors import ForgeError, RateLimited, Refused, RepositoryGone
from bot.forge.values import Focus
from bot.git.run import GitFailed

T = TypeVar("T")

AUDITS = Counter("onrecord_audits", "Audits that came to a verdict.", ["verdict"])

_CODE = "all files and messages in the history of every branch, tag and pull request"
_DROPPED = "force-pushed commits and deleted branches that the forge names"
_TEXTS = "issues, pull requests, reviews, comments, discussions, releases and their attachments"
_SETTINGS = "milestones, labels and the repository's description"
# Some edits and deletions show in no listing of what changed. The daily sweep must find it due.
_ALL_TEXTS_EVERY = timedelta(hours=23)
_REFUSED_TEXTS_EVERY = timedelta(minutes=30)
_REREADS, _REREAD_FOR = 30, timedelta(seconds=30)


class Auditor:
    def __init__(
        self,
        context: RepoContext,
        clones: Clones,
        non_writers: NonWriters | None,
        progress: Progress | None,
        scan: Scan,
    ) -> None:
        self._context = context
        self.cache = AuditCache(context.store)
        self._git = GitAudit(context, self.cache, clones, non_writers, progress, scan)
        self._scan = scan
        self._non_writers = non_writers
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
        return (
            self._attempt("the list of releases", partial(waived_hashes, self._context))
            or frozenset()
        )

    @property
    def uses_contract(self) -> bool:
        """Tell whether the repository uses the contract, ignoring what non-writers have added."""
        git, entries = self.cache.git, self.cache.entries.values()
        in_texts = (detection for entry in entries for detection in entry.all_detections)
        return (
            (self.cache.cursor.code.uses_contract and not self._context.holds_owners_config)
            or self._has_contract_files
            or any(entry.has_the_form for entry in entries)
            or any(
                detection.is_private and not detection.is_only_named
                for detection in chain(git.code.listed(), git.wiki.listed(), in_texts)
            )
        )

    @property
    def has_read_code(self) -> bool:
        return _CODE in self._inspected

    def read_changes(self, focus: Focus = "") -> None:
        """Read what is new. With a focus, that is git's refs and at most one kind of text."""
        if (
            focus
            and not self._are_all_texts_due
            and self._texts.can_continue
            and self._git.is_cloned
        ):
            self._attempt("the git history", self._git.read_code, _CODE)
            self.read_texts(focus=focus)
        else:
            self.read_code()
            self.read_wiki()
            self.read_texts()

    @property
    def _are_all_texts_due(self) -> bool:
        cursor = self.cache.cursor
        longest = _REFUSED_TEXTS_EVERY if cursor.refused else _ALL_TEXTS_EVERY
        return not cursor.all_texts_at or self._context.bot.now() - cursor.all_texts_at > longest

    def read_code(self) -> None:
        self._attempt("the git history", self._git.read_code, _CODE)
        if self.has_read_code:
            detections = self._attempt("the force-pushed commits", self._git.read_dropped, _DROPPED)
            self._unread.update((detection.id, detection) for detection in detections or ())

    def read_wiki(self) -> None:
        self._attempt("the wiki", self._git.read_wiki, "the wiki and its history")

    def read_texts(self, *, everything: bool = False, focus: Focus = "") -> None:
        if self._texts.has_read_all:
            return
        cursor = self.cache.cursor
        everything = everything or self._are_all_texts_due
        read = partial(self._texts.read, everything=everything, focus=focus)
        shows_revisions = self._context.api.exposure.shows_revisions
        what = f"{_TEXTS}{', with their edit history' * shows_revisions}; {_SETTINGS}"
        self._attempt("the issues, comments and releases", read, what)
        sources = {detection.source_file for detection in self._text_detections()} | {
            *cursor.wiki.source_files
        }
        self._attempt("the git history", partial(self._git.read_source_files, sources))

    def result(self) -> Audit:
        audit = self.judged([*self.cache.git.wiki.listed(), *self._text_detections()])
        if audit.items and not self._rests_on_git(audit):
            private = [item for item in audit.items if item.kind != "unread"] or audit.items
            hashes = frozenset(hashed for item in private for hashed in item.hashes)
            self._attempt("the issues, comments and releases", partial(self._texts.confirm, hashes))
            audit = self.judged([*self.cache.git.wiki.listed(), *self._text_detections()])
        return audit

    def judged(self, more: list[Detection]) -> Audit:
        """Judge the items found in the code's history together with the given ones.

        Before git has been fetched, that is what earlier audits found and what the API shows.
        """
        entries = self.cache.entries.values()
        detections = [*self.cache.git.code.listed(), *more]
        if not self.has_read_code:
            detections += self._attempt("the default branch", self._on_default_branch) or ()
        public = self._attempt("the default branch", partial(self._public, record_keys(detections)))
        waived = self.waived
        items, count = judge(
            [*detections, *self._unread_parts],
            public or (),
            public_handoffs={entry.number for entry in entries if entry.is_public},
            waived=waived,
        )
        blind = dict.fromkeys((*self._context.api.exposure.not_readable, *NEVER_JUDGED))
        return Audit(
            items, tuple(self._inspected), tuple(blind), count, skipped=skipped_files(detections)
        )

    def _on_default_branch(self) -> list[Detection]:
        """Find what is private in the default branch's memory files, by the API with no clone."""
        context = self._context
        files = context.memory_entries(context.default_tip)
        place = Place("file", f"refs/heads/{context.info.default_branch}")
        return [
            detection.at(
                replace(place, commit=context.default_tip or "", path=file.path, line=line)
            )
            for file in context.files.memory(files, self._scan).files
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
        """Store the verdict, unless the repository is public and anyone may have added to it."""
        context = self._context
        stored = CachedVerdict.load(context.store)
        is_news = self.cache.has_news or audit.fingerprint != stored.fingerprint
        if context.is_public or (is_news and context.api.describe().visibility == "public"):
            return
        is_firm = not audit.items or self._rests_on_git(audit)
        private = [item for item in audit.items if item.kind != "unread"]
        handoffs = [
            place.issue
            for item in private
            for place in item.places
            if item.kind == "handoff" and place.kind == "issue" and not place.is_earlier
        ]
        is_used = self.uses_contract
        cached_verdict.note_audit(
            context.store,
            audit.verdict if is_used else None,
            audit.fingerprint,
            basis=self.basis if is_firm else "",
            was_whole=not self._unread_parts,
            handoff=0 if is_firm else next(iter(handoffs), 0),
            default_branch=(context.default_tip or "", self.config.guard.mode)
            if self.config
            else None,
        )
        self.cache.save()
        if is_used:
            context.note_use_of_contract()
        AUDITS.labels(audit.verdict).inc()

    @cached_property
    def _texts(self) -> TextAudit:
        known = self.cache.cursor.handoff_label or Config().handoff.label
        label = self.config.handoff.label if self.config else known
        return TextAudit(self._context, self.cache, label, self._non_writers)

    @cached_property
    def _has_contract_files(self) -> bool:
        context = self._context
        if USES_CONTRACT.get(context.store):
            return True
        return bool(self.config and context.is_known_to_use_contract)

    def _text_detections(self) -> list[Detection]:
        detections = (
            detection for entry in self.cache.entries.values() for detection in entry.all_detections
        )
        is_used = self.uses_contract
        return [detection for detection in detections if is_used or not detection.is_only_named]

    def _rests_on_git(self, audit: Audit) -> bool:
        """Tell whether git holds a blocking item, which no deletion on the forge can clear."""
        code = self.cache.git.code.by_hash
        return any(code[hashed].is_private for hashed in audit.hashes if hashed in code)

    def _public(self, keys: set[str]) -> list[Record]:
        if not keys:
            return []
        if self._git.default:
            return list(records_at(*self._git.default, self.cache.cursor.code.patterns, keys))
        context = self._context
        patterns = [*self.cache.cursor.code.patterns, *context.config.memory]
        files = memory_entries(context.files.tree(context.default_tip), patterns)
        return context.files.memory(files, self._scan).records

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
    context: RepoContext,
    non_writers: NonWriters | None = None,
    progress: Progress | None = None,
    scan: Scan = scanner.scan,
) -> Iterator[Auditor]:
    """Start an audit.

    An audit of a flip or of a public repository uses temporary clones, and waits for no other.
    """
    is_kept = not (non_writers or context.is_public)
    with context.store.lock("guard-audit") if is_kept else nullcontext():
        try:
            with Clones(context.bot, context.key, is_kept=is_kept) as clones:
                yield Auditor(context, clones, non_writers, progress, scan)
        except RepositoryGone:
            forget(context.bot, context.key)
            raise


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
    return replace(audit, may_improve=auditor.transient_error is not None)


def audit_afresh(context: RepoContext, progress: Progress | None = None) -> Audit:
    """Audit everything for a command, first reading the releases from the forge again."""
    # The audit meets the same refusal, and reports it.
    with suppress(Refused):
        rebuild(context)
    return audit_in_full(context, progress)
