"""File a handoff as an issue, once however often that is tried."""

from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from bot.check.work_tree import check_handoff_in
from bot.contract.file_tags import tagged_private
from bot.contract.findings import Finding
from bot.contract.handoff import STATE, read_handoff
from bot.contract.rules.subjects import Facts
from bot.contract.secrets import without_secrets
from bot.contract.text import code, content_hash, listed, normalise, unwrap
from bot.errors import CannotRun, Refusal
from bot.forge.errors import ForgeError, Unavailable
from bot.forge.values import MAX_BODY_BYTES, Issue, handoff_label
from bot.handoffs.reading import Handoffs, handoffs_of
from bot.reading.shared import all_snapshots
from bot.repository.checkout import Checkout
from bot.scanner import scan
from bot.writing.quotations import PrivateWords
from bot.writing.shared_state import state_file

_LONGEST_TITLE = 255


@dataclass(frozen=True)
class NewHandoff:
    title: str = field(repr=False)
    body: str = field(repr=False)
    continues: int | None = None
    repo: str | None = None
    is_dry_run: bool = False


@dataclass(frozen=True)
class Filed:
    # None after a dry run.
    issue: Issue | None
    findings: list[Finding]
    was_there: bool = False

    def as_json(self) -> dict[str, object]:
        return {
            "number": self.issue and self.issue.number,
            "url": self.issue and self.issue.url,
            "already_filed": self.was_there,
            "findings": [finding.as_json() for finding in self.findings],
        }


def file_handoff(checkout: Checkout, new: NewHandoff, today: date, *, keep_copy: bool) -> Filed:
    """Check a handoff and file it. With `keep_copy`, a failure leaves its body in a file."""
    new = replace(new, title=unwrap(normalise(new.title)), body=normalise(new.body))
    copy = state_file(checkout, f"unfiled-{content_hash(new.body)[:12]}.md")
    try:
        filed = _file(checkout, new, today)
    except (CannotRun, Refusal) as error:
        if keep_copy and new.body.strip() and not new.is_dry_run:
            error.args = (f"{error} {_keep(copy, new.body)}",)
        raise
    if filed.issue:
        copy.unlink(missing_ok=True)
    return filed


def _keep(copy: Path, body: str) -> str:
    try:
        copy.touch(0o600)
        copy.write_bytes(without_secrets(body, scan(body)).encode())
    except OSError as error:
        return f"The body could not be kept either: {error.strerror}."
    return f"The body is kept in {copy}."


def _file(checkout: Checkout, new: NewHandoff, today: date) -> Filed:
    body = f"Continues #{new.continues}.\n\n{new.body}" if new.continues else new.body
    _refuse_unfit(new, body)
    handoff = read_handoff(new.body)
    if checkout.config.public:
        _refuse_private(checkout, new, today)
    report = check_handoff_in(checkout, handoff, Facts(today), strict=False)
    if errors := report.at("error"):
        raise Refusal("`onrecord check-handoff` would fail on it.", errors)
    with handoffs_of(checkout, new.repo) as handoffs:
        if handoffs.are_public():
            _refuse_private(checkout, new, today)
        if not handoffs.repository.has_issues:
            raise CannotRun(f"{handoffs.repository.full_name} has its issues switched off.")
        earlier = handoffs.issue(new.continues) if new.continues else None
        if new.is_dry_run:
            return Filed(None, report.findings)
        twin = _twin(handoffs, new.title, body)
        issue = twin or _create(handoffs, new.title, body, checkout.config.handoff.label)
        if earlier:
            _close(handoffs, earlier, issue)
    return Filed(issue, report.findings, was_there=twin is not None)


def _refuse_unfit(new: NewHandoff, body: str) -> None:
    """Refuse what no forge would take, and a secret, whatever level the config gives its rule."""
    if not 0 < len(new.title) <= _LONGEST_TITLE:
        raise CannotRun(f"The title must have 1 to {_LONGEST_TITLE} characters.")
    if not new.body.strip():
        raise CannotRun("The body is empty. `onrecord handoff draft` prints one to fill in.")
    if len(body.encode()) > MAX_BODY_BYTES:
        raise CannotRun(f"The body has over {MAX_BODY_BYTES:,} bytes. Link to logs instead.")
    for part, text in (("title", new.title), ("body", new.body)):
        for secret in scan(text):
            raise Refusal(
                f"Line {secret.line} of the {part} looks like a credential ({secret.kind}). "
                "Nothing was sent. Remove it."
            )
    if not read_handoff(new.body).text(STATE):
        raise Refusal(f"It has no state. Say where the work stands, under `### {STATE}`.")


def _refuse_private(checkout: Checkout, new: NewHandoff, today: date) -> None:
    if not read_handoff(new.body).is_public:
        raise Refusal(
            "The repository is public, and the handoff's Visibility is not `public`. "
            "Nothing was sent. If it may be published, write `public` there."
        )
    if tagged_private(new.body):
        raise Refusal("The repository is public, and the body quotes a view of private items.")
    private = PrivateWords(all_snapshots(checkout, today))
    if quoted := private.quoted_in(f"{new.title}\n{new.body}"):
        raise Refusal(
            f"The repository is public, and the handoff quotes {listed(list(map(code, quoted)))}, "
            "which is private. Nothing was sent. Remove the quotation."
        )


def _twin(handoffs: Handoffs, title: str, body: str) -> Issue | None:
    """Find the issue that an earlier try filed, whose answer may have been lost."""
    said = (title, unwrap(body))
    issues = handoffs.api.issues(state="open")
    alike = (it for it in issues if (unwrap(it.title), unwrap(normalise(it.body))) == said)
    return next((issue for issue in alike if issue.author not in handoffs.strangers), None)


def _create(handoffs: Handoffs, title: str, body: str, label: str) -> Issue:
    try:
        return handoffs.api.create_issue(title, body, [handoff_label(label)])
    except Unavailable as error:
        raise CannotRun(
            f"The forge did not confirm the handoff ({error}). It is safe to run this again."
        ) from None


def _close(handoffs: Handoffs, earlier: Issue, successor: Issue) -> None:
    link = f"Continued in #{successor.number}."
    try:
        if all(comment.body.strip() != link for comment in handoffs.api.comments(earlier.number)):
            handoffs.api.create_comment(earlier.number, link)
        if earlier.is_open:
            handoffs.api.edit_issue(earlier.number, is_open=False)
    except ForgeError as error:
        raise CannotRun(
            f"It is filed as #{successor.number}, but #{earlier.number} was not closed ({error}). "
            "It is safe to run this again."
        ) from None
