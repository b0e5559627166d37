"""Store the latest audit's verdict, so that a flip can be judged with one look at the forge."""

from typing import Literal

from bot.audit.verdict import AuditVerdict
from bot.contract.commands import Command, read_commands
from bot.contract.handoff import read_handoff
from bot.forge.values import RepoStatus
from bot.store.key_value import RepoStore
from bot.store.values import StoredModel

Mode = Literal["revert", "alert", "off"]


class CachedVerdict(StoredModel):
    """Only the functions of this module change it."""

    NAME = "guard/verdict"

    verdict: AuditVerdict | None = None
    fingerprint: str = ""
    mode: Mode = "revert"
    # This hashes all that it was judged from. It is empty if a deletion could change the verdict.
    basis: str = ""
    # The audit left no part unread.
    was_whole: bool = False
    # This was the default branch's commit.
    tip: str = ""
    # If only handoffs block, this is the number of one.
    handoff: int = 0
    # The audit issue, of this number, last showed this fingerprint. An admin may be waiving it.
    offered: str = ""
    offered_in: int = 0
    # This is the status line that the audit issue has, or None if that is not known.
    shown_status: str | None = None

    @property
    def was_offered(self) -> bool:
        return self.offered == self.fingerprint

    @property
    def can_be_confirmed(self) -> bool:
        """Tell whether one look can show that the repository is still blocked."""
        is_waiver_visible = self.offered_in or not self.was_offered
        return bool(self.verdict == "blocked" and self.fingerprint and is_waiver_visible)

    def holds(self, now: RepoStatus) -> bool:
        """Tell whether nothing has happened since that could clear the verdict."""
        if self.handoff and (now.body is None or read_handoff(now.body).is_public):
            return False
        waiver = Command("release", self.fingerprint, has_reason=True)
        is_waived = any(waiver in read_commands(comment) for comment in now.comments)
        return (now.tip or "") == self.tip and not is_waived


def note_audit(
    store: RepoStore,
    verdict: AuditVerdict | None,
    fingerprint: str,
    *,
    basis: str,
    was_whole: bool,
    handoff: int,
    default_branch: tuple[str, Mode] | None,
) -> None:
    """Store an audit's result. `default_branch` is its tip and its mode, if they could be read."""
    with CachedVerdict.updating(store) as cached:
        cached.verdict, cached.fingerprint, cached.basis = verdict, fingerprint, basis
        cached.was_whole, cached.handoff = was_whole, handoff
        cached.tip, cached.mode = default_branch or (cached.tip, cached.mode)


def note_flip(store: RepoStore, *, is_blocked: bool) -> None:
    """Store what a flip's audit found, for a later try that cannot look."""
    with CachedVerdict.updating(store) as cached:
        cached.verdict = "blocked" if is_blocked else None
        cached.fingerprint = cached.basis = ""


def note_mode(store: RepoStore, mode: Mode) -> None:
    with CachedVerdict.updating(store) as cached:
        cached.mode = mode


def note_report(store: RepoStore, issue: int, fingerprint: str | None) -> None:
    with CachedVerdict.updating(store) as cached:
        cached.offered = fingerprint or cached.offered
        cached.offered_in, cached.shown_status = issue, None


def note_status(store: RepoStore, status: str) -> None:
    with CachedVerdict.updating(store) as cached:
        cached.shown_status = status


def require_audit(store: RepoStore) -> None:
    """Keep the verdict, but let no flip take it as current."""
    with CachedVerdict.updating(store) as cached:
        cached.fingerprint = cached.basis = ""


def forget(store: RepoStore) -> None:
    with CachedVerdict.updating(store) as cached:
        cached.verdict, cached.basis = None, ""
