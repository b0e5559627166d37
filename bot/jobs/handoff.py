"""The handoff job: keeps one issue's comment and labels true."""

from dataclasses import replace

from bot.contract.checker import Report, check_handoff
from bot.contract.handoff import DECISIONS, EVIDENCE, EXEMPTING_LABEL, Handoff
from bot.contract.rules.subjects import Facts
from bot.contract.secrets import Secret
from bot.contract.text import content_hash, normalise, unwrap
from bot.forge.errors import NotFound, RepositoryGone, Unavailable
from bot.forge.values import Issue, Label
from bot.jobs import guard
from bot.jobs.comments import keep_comment, own_comments
from bot.jobs.context import Visit
from bot.jobs.job import Job
from bot.jobs.pins import ForgePins
from bot.scanner import scan
from bot.views.findings import handoff_comment

COMMENT = "handoff"
INCOMPLETE = Label("handoff:incomplete", "fbca04", "A later reader could not rely on this yet")
_CHECKED = "handoff/"


def reconcile(visit: Visit, job: Job) -> None:
    try:
        issue = visit.repo.issue(job.number)
    except RepositoryGone:
        raise
    except NotFound:
        # Deleted; or else the webhook was ahead of the API.
        if visit.is_last_try:
            return
        raise Unavailable(f"Issue {job.number} is not readable yet.") from None
    if handoff := visit.handoff_in(issue):
        _check(visit, issue, replace(handoff, secrets=_secrets_in(issue)))
    elif _is_incomplete(issue) or visit.notes.get(f"{_CHECKED}{issue.number}") is not None:
        comments = visit.repo.comments(issue.number)
        text = handoff_comment(Report([]), is_handoff=False)
        if keep_comment(visit, issue.number, comments, COMMENT, text, may_start=False):
            _set_labels(visit, issue, is_handoff=False, is_incomplete=False)
        visit.notes.delete(f"{_CHECKED}{issue.number}")


def _secrets_in(issue: Issue) -> list[Secret]:
    found = scan(normalise(f"{unwrap(issue.title)}\n{issue.body}"))
    return [replace(secret, line=secret.line - 1) for secret in found]


def _check(visit: Visit, issue: Issue, handoff: Handoff) -> None:
    pins = ForgePins(visit, [visit.default_tip])
    released = guard.released(visit) if visit.is_public else frozenset()
    # A comment on what a flip has exposed would show strangers where to look.
    exposed_at = guard.exposed_since(visit) if visit.is_public else None
    was_exposed = exposed_at is not None and issue.created_at <= exposed_at
    facts = Facts(visit.today, visit.is_public and not was_exposed, released)
    report = check_handoff(handoff, visit.memory, visit.config, facts, pins)
    needs_comments = report.to_mend or issue.comment_count or _is_incomplete(issue)
    comments = visit.repo.comments(issue.number) if needs_comments else []
    # A lookup that failed must not make a finding seem mended.
    if own_comments(visit, comments, COMMENT):
        pins.raise_if_shaky()
    visit.notes.put(f"{_CHECKED}{issue.number}", "")
    text = handoff_comment(
        report,
        config_problem=visit.config_problem,
        exempting_label=None if handoff.sections else EXEMPTING_LABEL,
    )
    may_start = bool(report.to_mend if issue.is_open else report.at("error"))
    comment = keep_comment(visit, issue.number, comments, COMMENT, text, may_start=may_start)
    _set_labels(visit, issue, is_handoff=True, is_incomplete=bool(comment and report.to_mend))
    pins.raise_if_shaky()
    if not pins.is_shaky:
        labels = issue.labels - {INCOMPLETE.name} | {visit.config.handoff.label}
        labelled = replace(issue, labels=labels | {INCOMPLETE.name} if report.to_mend else labels)
        visit.notes.put(f"{_CHECKED}{issue.number}", _stamp(visit, labelled, handoff))


def _is_incomplete(issue: Issue) -> bool:
    return INCOMPLETE.name in map(str.lower, issue.labels)


def _set_labels(visit: Visit, issue: Issue, *, is_handoff: bool, is_incomplete: bool) -> None:
    wanted = [INCOMPLETE] if is_incomplete else []
    if is_handoff:
        wanted.append(Label(visit.config.handoff.label, "1d76db", "Notes for whoever comes next"))
    present = set(map(str.lower, issue.labels))
    if absent := [label for label in wanted if label.name.lower() not in present]:
        visit.repo.add_labels(issue.number, absent)
    if _is_incomplete(issue) and not is_incomplete:
        visit.repo.remove_label(issue.number, INCOMPLETE.name)


def _stamp(visit: Visit, issue: Issue, handoff: Handoff) -> str:
    """A hash of all that the result depends on and that a sweep knows without asking."""
    cited = visit.memory.cited(f"{handoff.text(EVIDENCE)} {handoff.text(DECISIONS)}")
    labels = sorted(set(map(str.lower, issue.labels)))
    is_released = visit.is_public and handoff.digest in guard.released(visit)
    known = (visit.circumstances, issue.title, issue.body, str(is_released))
    return content_hash(*known, *labels, *(record.key for record in cited))


def schedule_outdated(visit: Visit, *, everything: bool = False) -> None:
    """The open issues whose comment or labels may no longer be true."""
    if not (visit.repository.has_issues and visit.uses_contract):
        return
    stamps = visit.notes.all(_CHECKED)
    for issue in visit.repo.issues(state="open"):
        stamp = stamps.get(str(issue.number))
        if handoff := visit.handoff_in(issue):
            is_outdated = everything or stamp != _stamp(visit, issue, handoff)
        else:
            is_outdated = stamp is not None or _is_incomplete(issue)
        if is_outdated:
            visit.bot.schedule(Job("handoff", visit.key, issue.number))
