"""The pull-request job: keeps one pull request's check and comment true."""

from collections.abc import Sequence
from typing import Any

import structlog

from bot.contract.checker import Report
from bot.contract.text import content_hash
from bot.contract.tree import memory_version
from bot.forge.errors import NotFound, Refused, RepositoryGone, Unavailable
from bot.forge.values import MAX_BODY_BYTES, Comment, PullRequest
from bot.jobs import acceptance, guard, rivals
from bot.jobs.comments import keep_comment, own_comments
from bot.jobs.context import Visit
from bot.jobs.job import Job
from bot.jobs.judgement import Judgement, never_passing_unseen
from bot.jobs.rivals import Rivals
from bot.views.findings import pull_comment

COMMENT = "pull"
_CHECKED = "pull/"

log = structlog.get_logger()


def reconcile(visit: Visit, job: Job) -> None:
    try:
        pull = visit.pull(job.number)
    except RepositoryGone:
        raise
    except NotFound:
        raise Unavailable(f"Pull request {job.number} is not readable yet.") from None
    if pull.is_open:
        _check(visit, job, pull)
    else:
        _drop(visit, pull.number)
    _schedule_rivals(visit)


def _check(visit: Visit, job: Job, pull: PullRequest) -> None:
    name = f"{_CHECKED}{pull.number}"
    with never_passing_unseen(visit, pull.head):
        # Until it is done, a sweep must take it up again.
        visit.notes.delete(name)
        judgement = judgement_of(visit, pull)
        rivals.declare(visit, pull.number, judgement.change)
        others = Rivals(visit)
        found = judgement.report(others.taken_from(pull.number))
        is_silent = not found.to_mend and pull.comment_count == 0
        comments = [] if is_silent else visit.repo.comments(pull.number)
        report = acceptance.apply(visit, pull.number, found, comments)
        comment = _comment(visit, job, pull, judgement, report, comments)
        url = comment.url if comment and report.to_mend else None
        result = judgement.result(report, url, offers_code=True)
    visit.repo.set_check(pull.head, result, again=job.again)
    # These depend on more than the stamp knows.
    is_provisional = judgement.pins.is_shaky or judgement.publishing_settings is not None
    checked = {
        "stamp": "" if is_provisional else _stamp(visit, pull),
        "base": content_hash(pull.base_branch),
        "collisions": others.collisions_of(pull.number),
        "code": found.acceptance_code,
    }
    visit.notes.put(name, checked)
    judgement.pins.raise_if_shaky()


def judgement_of(visit: Visit, pull: PullRequest) -> Judgement:
    tip = visit.tip(pull.base_branch)
    if tip is None:
        raise Unavailable(f"The base branch of pull request {pull.number} is not readable.")
    comparison = visit.repo.compare(tip, pull.head, pull.number)
    return Judgement(
        visit, comparison.merge_base, pull.head, tip, visit.default_tip, comparison.commits
    )


def _comment(
    visit: Visit,
    job: Job,
    pull: PullRequest,
    judgement: Judgement,
    report: Report,
    comments: Sequence[Comment],
) -> Comment | None:
    own = own_comments(visit, comments, COMMENT)
    # A lookup that failed must not make a finding seem mended.
    if own and judgement.pins.is_shaky and not visit.is_last_try:
        return own[0]
    predates_the_bot = job.is_indirect and pull.created_at < visit.first_seen
    # A commit status has no room for the summary, so the comment carries it.
    summary = None if visit.repo.has_check_runs else judgement.summary
    text = pull_comment(report, summary, judgement.links, MAX_BODY_BYTES - 100)
    try:
        may_start = bool(report.to_mend) and not predates_the_bot
        return keep_comment(visit, pull.number, comments, COMMENT, text, may_start=may_start)
    except RepositoryGone:
        raise
    except Refused as error:
        # A locked conversation, or a token that may only read. The check still tells.
        log.warning("comment refused", number=pull.number, cause=str(error))
        return None


def _stamp(visit: Visit, pull: PullRequest) -> str:
    base_memory = memory_version(visit.entries(visit.tip(pull.base_branch)))
    released = sorted(guard.released(visit)) if visit.is_public and visit.uses_contract else []
    return content_hash(visit.circumstances, pull.head, pull.base_branch, base_memory, *released)


def _drop(visit: Visit, number: int) -> None:
    rivals.declare(visit, number, None)
    visit.notes.delete(f"{_CHECKED}{number}")


def _checked(visit: Visit) -> dict[int, Any]:
    return {int(number): note for number, note in visit.notes.all(_CHECKED).items()}


def _schedule_rivals(visit: Visit) -> None:
    """Those whose check tells of other collisions than there are now."""
    others = Rivals(visit)
    for number, checked in _checked(visit).items():
        if checked["collisions"] != others.collisions_of(number):
            visit.bot.schedule(Job("pull", visit.key, number, is_indirect=True))


def shown_code(visit: Visit, number: int) -> str | None:
    """The acceptance code of the last check; empty if it had none, None if there was no check."""
    checked = visit.notes.get(f"{_CHECKED}{number}")
    return None if checked is None else checked["code"] or ""


def is_a_base(visit: Visit, branch: str) -> bool:
    return any(checked["base"] == content_hash(branch) for checked in _checked(visit).values())


def schedule_outdated(visit: Visit, *, everything: bool = False) -> None:
    """The open pull requests whose check may no longer be true."""
    # Read before the listing, so that one opened meanwhile is not taken for closed.
    checked = _checked(visit)
    known = checked.keys() | Rivals(visit).numbers
    pulls = visit.repo.open_pulls()
    for number in known - {pull.number for pull in pulls}:
        _drop(visit, number)
    for pull in pulls:
        if everything or checked.get(pull.number, {}).get("stamp") != _stamp(visit, pull):
            visit.bot.schedule(Job("pull", visit.key, pull.number, is_indirect=not everything))
    _schedule_rivals(visit)
