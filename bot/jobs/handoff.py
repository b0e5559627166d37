"""The handoff job keeps one issue's comment and labels true."""

from collections.abc import Iterator
from dataclasses import replace

from bot.audit.waivers import in_public_view, waived_hashes
from bot.context.job import Job
from bot.context.posts import own_comments, upsert_comment
from bot.context.repo import JobType, RepoContext
from bot.contract.checker import Report, check_handoff
from bot.contract.handoff import DECISIONS, EVIDENCE, EXEMPTING_LABEL, Handoff
from bot.contract.ids import id_key
from bot.contract.memory import Memory
from bot.contract.memory_file import MemoryFile
from bot.contract.rules.references import named_decisions
from bot.contract.rules.subjects import Facts, HandoffSubject
from bot.contract.secrets import Secret
from bot.contract.text import content_hash, normalise, unwrap
from bot.forge.errors import NotFound, Unavailable
from bot.forge.values import Issue, Label, handoff_label
from bot.guard.transitions import exposed_since
from bot.jobs import dashboard
from bot.jobs.id_collisions import OpenPullIds
from bot.jobs.pins import ForgePins
from bot.scanner import scan
from bot.store.values import Stored
from bot.views.findings import handoff_comment

COMMENT = "handoff"
INCOMPLETE = Label("handoff:incomplete", "fbca04", "A later reader could not rely on this yet")
# By issue: the stamp of its latest check, or nothing while that is not done.
_CHECKED = Stored[str]("handoff/", str)
# By issue: the default branch's tip at its first check.
_WRITTEN_AT = Stored[str]("handoff-tip/", str)
_MOST_PULLS = 5
# A push or a pull request can clear or cause these, with no edit of the handoff.
_RULES_ON_LOOKUPS = ("source-not-found", "source-mismatch", "unknown-reference")
_AWAITS = " awaits "


def reconcile(context: RepoContext, job: Job) -> None:
    try:
        issue = context.api.issue(job.number)
    except NotFound:
        # Deleted; or else the webhook was ahead of the API.
        if context.is_last_try:
            return
        raise Unavailable(f"Issue {job.number} is not readable yet.") from None
    dashboard.schedule_if_about(context, issue.number)
    if handoff := context.handoff_in(issue):
        dashboard.schedule(context)
        _check(context, issue, replace(handoff, secrets=_secrets_in(issue)))
    elif _is_incomplete(issue) or _CHECKED.get(context.store, issue.number) is not None:
        comments = context.api.comments(issue.number)
        text = handoff_comment(Report([]), is_handoff=False)
        if upsert_comment(context, issue.number, comments, COMMENT, text, may_start=False):
            _set_labels(context, issue, is_handoff=False, is_incomplete=False)
        _CHECKED.delete(context.store, issue.number)


def _secrets_in(issue: Issue) -> list[Secret]:
    found = scan(normalise(f"{unwrap(issue.title)}\n{issue.body}"))
    return [replace(secret, line=secret.line - 1) for secret in found]


def _pins(context: RepoContext, issue: Issue) -> ForgePins:
    written_at = _WRITTEN_AT.get(context.store, issue.number)
    return ForgePins(context, [context.default_tip], written_at=written_at)


def _report(context: RepoContext, issue: Issue, handoff: Handoff, pins: ForgePins) -> Report:
    # A comment on what a flip has exposed would show strangers where to look.
    exposed_at = exposed_since(context.store) if context.is_public else None
    was_exposed = exposed_at is not None and issue.created_at <= exposed_at
    facts = Facts(context.today, context.is_public and not was_exposed, in_public_view(context))
    return check_handoff(handoff, _memory_for(context, handoff, pins), context.config, facts, pins)


def _check(context: RepoContext, issue: Issue, handoff: Handoff) -> None:
    if context.default_tip and not _WRITTEN_AT.get(context.store, issue.number):
        _WRITTEN_AT.put(context.store, context.default_tip, issue.number)
    pins = _pins(context, issue)
    report = _report(context, issue, handoff, pins)
    pins.shared.run_again_at_news(Job("handoff", context.key, issue.number))
    needs_comments = report.problems or issue.comment_count or _is_incomplete(issue)
    comments = context.api.comments(issue.number) if needs_comments else []
    # A lookup that failed must not make a finding seem mended.
    if own_comments(context, comments, COMMENT):
        pins.raise_if_transient()
    _CHECKED.put(context.store, "", issue.number)
    text = handoff_comment(
        report,
        config_problem=context.config_problem,
        exempting_label=None if handoff.sections else EXEMPTING_LABEL,
    )
    may_start = bool(report.problems if issue.is_open else report.at("error"))
    comment = upsert_comment(context, issue.number, comments, COMMENT, text, may_start=may_start)
    _set_labels(context, issue, is_handoff=True, is_incomplete=bool(comment and report.problems))
    pins.raise_if_transient()
    if not pins.had_transient_failure:
        labels = issue.labels - {INCOMPLETE.name} | {context.config.handoff.label}
        labelled = replace(issue, labels=labels | {INCOMPLETE.name} if report.problems else labels)
        stamp = _stamp(context, labelled, handoff) + (_awaited(report) if issue.is_open else "")
        _CHECKED.put(context.store, stamp, issue.number)


def _unmerged_ids(context: RepoContext, handoff: Handoff) -> list[str]:
    named = named_decisions(HandoffSubject(handoff, context.memory, Facts(context.today)))
    return [id_key(word) for word in named if not context.memory.get(word)]


def _memory_for(context: RepoContext, handoff: Handoff, pins: ForgePins) -> Memory:
    """Give the default branch's memory, with the records that the cited open pull requests add.

    Most sessions end before their pull request is merged.
    """
    memory = context.memory
    if not _unmerged_ids(context, handoff):
        return memory
    numbers = handoff.cited_numbers(context.info.full_name, context.info.url)
    for number in pins.open_pulls_among(numbers)[:_MOST_PULLS]:
        proposed = context.files.memory(context.memory_entries(context.pull(number).head))
        added = [record for record in proposed.records if not memory.get(record.key)]
        memory = Memory([*memory.files, MemoryFile("", records=added)])
    return memory


def _is_incomplete(issue: Issue) -> bool:
    return INCOMPLETE.name in map(str.lower, issue.labels)


def is_complete(context: RepoContext, issue: Issue, handoff: Handoff) -> bool:
    """Tell whether a handoff is complete.

    An open one's label says what its sources came to. One that was closed in time has no label.
    """
    if _is_incomplete(issue):
        return False
    if not issue.is_open:
        return not _report(context, issue, handoff, _pins(context, issue)).problems
    report = check_handoff(handoff, context.memory, context.config, Facts(context.today))
    return all(finding.rule in _RULES_ON_LOOKUPS for finding in report.problems)


def _set_labels(
    context: RepoContext, issue: Issue, *, is_handoff: bool, is_incomplete: bool
) -> None:
    wanted = [INCOMPLETE] if is_incomplete else []
    if is_handoff:
        wanted.append(handoff_label(context.config.handoff.label))
    present = set(map(str.lower, issue.labels))
    if absent := [label for label in wanted if label.name.lower() not in present]:
        context.api.add_labels(issue.number, absent)
    if _is_incomplete(issue) and not is_incomplete:
        context.api.remove_label(issue.number, INCOMPLETE.name)


def _stamp(context: RepoContext, issue: Issue, handoff: Handoff) -> str:
    """Hash all that the result depends on and that a sweep knows without asking."""
    cited = context.memory.cited(f"{handoff.text(EVIDENCE)} {handoff.text(DECISIONS)}")
    labels = sorted(set(map(str.lower, issue.labels)))
    is_waived = context.is_public and handoff.hash in waived_hashes(context)
    known = (context.config_stamp, issue.title, issue.body, str(is_waived))
    # A pull request that gains or loses a record, or is closed, changes the result.
    unmerged = _unmerged_ids(context, handoff)
    pending = OpenPullIds(context).adding(unmerged) if unmerged else []
    stamp = content_hash(*known, *labels, *(record.key for record in cited), *map(str, pending))
    # An earlier release's stamp does not say what an incomplete handoff awaits, so it must differ.
    return f"incomplete {stamp}" if _is_incomplete(issue) else stamp


def _awaited(report: Report) -> str:
    """Give the end of the stamp of a handoff whose sources may yet arrive, or nothing."""
    messages = [f.message for f in report.problems if f.rule in _RULES_ON_LOOKUPS]
    return _AWAITS + content_hash(*messages) if messages else ""


def _has_news(context: RepoContext, issue: Issue, handoff: Handoff, stored: str) -> bool:
    stamp, awaits, awaited = stored.partition(_AWAITS)
    if stamp != _stamp(context, issue, handoff):
        return True
    if not awaits:
        return False
    handoff = replace(handoff, secrets=_secrets_in(issue))
    report = _report(context, issue, handoff, _pins(context, issue))
    return _awaited(report) != awaits + awaited


def schedule_awaiting(context: RepoContext) -> None:
    """Queue the handoffs whose missing sources have arrived. With none waiting, make no call."""
    if any(_AWAITS in stamp for stamp in _CHECKED.all(context.store).values()):
        context.schedule(outdated(context))


def outdated(context: RepoContext, everything: bool = False) -> Iterator[Job]:
    """Give a job for each open issue whose comment or labels may no longer be true."""
    if not (context.info.has_issues and context.uses_contract):
        return
    stamps = _CHECKED.all(context.store)
    for issue in context.open_issues:
        stamp = stamps.pop(str(issue.number), None)
        if handoff := context.handoff_in(issue):
            is_outdated = everything or _has_news(context, issue, handoff, stamp or "")
        else:
            is_outdated = stamp is not None or _is_incomplete(issue)
        if is_outdated:
            yield Job("handoff", context.key, issue.number, is_indirect=not everything)
    # The rest were closed, so they await nothing any more.
    for number in (number for number, stamp in stamps.items() if _AWAITS in stamp):
        _CHECKED.put(context.store, "", number)


JOB = JobType(
    "handoff",
    reconcile,
    events={"issue": lambda event: Job("handoff", event.repository, event.number)},
    outdated=outdated,
)
