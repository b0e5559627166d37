"""The pull-request job keeps one pull request's check and comment true."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import structlog

from bot.audit.waivers import waived_hashes
from bot.check.change import Commits
from bot.context.job import Job
from bot.context.posts import own_comments, upsert_comment
from bot.context.repo import JobType, RepoContext, RunMode
from bot.contract.checker import Report
from bot.contract.text import content_hash
from bot.contract.tree import memory_version
from bot.forge.errors import NotFound, Refused, Unavailable
from bot.forge.values import MAX_BODY_BYTES, Comment, Event, PullRequest
from bot.jobs import acceptance, handoff, id_collisions
from bot.jobs.acceptance import PullSigners
from bot.jobs.change_check import ForgeCheck, fail_check_on_error
from bot.jobs.id_collisions import OpenPullIds, Taken
from bot.store.values import Stored
from bot.views.findings import pull_comment

COMMENT = "pull"

log = structlog.get_logger()


@dataclass(frozen=True)
class _Checked:
    """This is what a pull request's latest check was judged from, and what it showed."""

    # Empty if the result depends on more than a stamp knows.
    stamp: str
    # The hash of the base branch's name.
    base: str
    collisions: Taken
    # The acceptance code.
    code: str | None
    # The paths that its new or verified records cite, which the base branch may yet change.
    watched: tuple[str, ...] = ()


_CHECKED = Stored[_Checked]("pull/", _Checked)


def reconcile(context: RepoContext, job: Job) -> None:
    try:
        pull = context.pull(job.number)
    except NotFound:
        raise Unavailable(f"Pull request {job.number} is not readable yet.") from None
    if pull.is_open:
        _check(context, job, pull)
    else:
        _drop(context, pull.number)
    context.schedule(_colliding(context))
    if not job.is_indirect:
        handoff.schedule_awaiting(context)


def _check(context: RepoContext, job: Job, pull: PullRequest) -> None:
    with fail_check_on_error(context, pull.head):
        # Until it is done, a sweep must take it up again.
        _CHECKED.delete(context.store, pull.number)
        check = change_check_of(context, pull)
        id_collisions.declare(context, pull.number, check.change.added)
        others = OpenPullIds(context)
        people = PullSigners(context, pull)
        found = check.run(others.taken_from(pull.number), people.signers())
        is_silent = not found.shown and pull.comment_count == 0
        comments = [] if is_silent else context.api.comments(pull.number)
        report = acceptance.apply(context, pull.number, found, comments)
        comment = _comment(context, job, pull, check, report, comments)
        url = comment.url if comment and report.problems else None
        result = check.result(report, url, offers_code=True)
    # These depend on more than the stamp knows.
    is_provisional = (
        check.pins.had_transient_failure
        or check.publishing_settings is not None
        or people.was_asked
    )
    watched = tuple(check.code.watched)
    # A later workflow has no database, and so would not know what to watch.
    if context.bot.mode is RunMode.ACTION and not (is_provisional or watched):
        result = replace(result, stamp=check_stamp(context, pull, others))
    context.api.set_check(pull.head, result, again=job.again)
    checked = _Checked(
        "" if is_provisional else _stamp(context, pull, watched),
        content_hash(pull.base_branch),
        others.collisions_of(pull.number),
        found.acceptance_code,
        watched,
    )
    _CHECKED.put(context.store, checked, pull.number)
    check.pins.shared.run_again_at_news(job)
    check.pins.raise_if_transient()


def change_check_of(context: RepoContext, pull: PullRequest) -> ForgeCheck:
    tip = context.tip(pull.base_branch)
    if tip is None:
        raise Unavailable(f"The base branch of pull request {pull.number} is not readable.")
    comparison = context.api.compare(tip, pull.head, pull.number)
    commits = Commits(
        comparison.merge_base, pull.head, tip, context.default_tip, comparison.commits
    )
    return ForgeCheck(context, commits, pull.branch)


def _comment(
    context: RepoContext,
    job: Job,
    pull: PullRequest,
    check: ForgeCheck,
    report: Report,
    comments: Sequence[Comment],
) -> Comment | None:
    own = own_comments(context, comments, COMMENT)
    # A lookup that failed must not make a finding seem mended.
    if own and check.pins.had_transient_failure and not context.is_last_try:
        return own[0]
    predates_the_bot = job.is_indirect and pull.created_at < context.first_seen
    # To a workflow every pull request is old, and a status that fails does not say why.
    if context.bot.mode is RunMode.ACTION and not context.api.has_check_runs and report.at("error"):
        predates_the_bot = False
    # A commit status has no room for the summary, so the comment carries it.
    summary = None if context.api.has_check_runs else check.summary
    text = pull_comment(
        report, summary, check.links, MAX_BODY_BYTES - 100, has_memory=bool(check.merged.files)
    )
    try:
        may_start = bool(report.shown) and not predates_the_bot
        return upsert_comment(context, pull.number, comments, COMMENT, text, may_start=may_start)
    except Refused as error:
        # A locked conversation, or a token that may only read. The check still tells.
        log.warning("comment refused", number=pull.number, cause=str(error))
        return None


def _stamp(context: RepoContext, pull: PullRequest, watched: Sequence[str] = ()) -> str:
    tip = context.tip(pull.base_branch)
    tree = context.files.tree(tip)
    cited = {path: tree[path] for path in watched if path in tree}
    on_base = memory_version({**context.memory_entries(tip), **cited})
    waived = sorted(waived_hashes(context)) if context.is_public and context.uses_contract else []
    return content_hash(context.config_stamp, pull.head, pull.base_branch, on_base, *waived)


def check_stamp(context: RepoContext, pull: PullRequest, others: OpenPullIds) -> str:
    return content_hash(
        _stamp(context, pull), str(sorted(others.collisions_of(pull.number).items()))
    )


def _drop(context: RepoContext, number: int) -> None:
    id_collisions.declare(context, number)
    _CHECKED.delete(context.store, number)


def _checked(context: RepoContext) -> dict[int, _Checked]:
    return {int(number): note for number, note in _CHECKED.all(context.store).items()}


def _colliding(context: RepoContext) -> Iterator[Job]:
    """Give a job for each pull request whose check shows other id collisions than there are now."""
    others = OpenPullIds(context)
    for number, checked in _checked(context).items():
        if checked.collisions != others.collisions_of(number):
            yield Job("pull", context.key, number, is_indirect=True)


def shown_code(context: RepoContext, number: int) -> str | None:
    """Give the last check's acceptance code: empty if it had none, None if there was none."""
    checked = _CHECKED.get(context.store, number)
    return None if checked is None else checked.code or ""


def is_watched(context: RepoContext, paths: Sequence[str]) -> bool:
    """Tell whether an open pull request adds or verifies a record that cites one of these files."""
    return any(not set(checked.watched).isdisjoint(paths) for checked in _checked(context).values())


def is_a_base(context: RepoContext, branch: str) -> bool:
    return any(checked.base == content_hash(branch) for checked in _checked(context).values())


def outdated(context: RepoContext, everything: bool = False) -> Iterator[Job]:
    """Give a job for each open pull request whose check may no longer be true."""
    # Read before the listing, so that one opened meanwhile is not taken for closed.
    checked = _checked(context)
    known = checked.keys() | OpenPullIds(context).numbers
    pulls = context.api.open_pulls()
    for number in known - {pull.number for pull in pulls}:
        _drop(context, number)
    for pull in pulls:
        last = checked.get(pull.number)
        if everything or not last or last.stamp != _stamp(context, pull, last.watched):
            yield Job("pull", context.key, pull.number, is_indirect=not everything)
    yield from _colliding(context)


def _job_for(event: Event) -> Job:
    return Job("pull", event.repository, event.number)


JOB = JobType(
    "pull", reconcile, events={"pull": _job_for, "pull_closed": _job_for}, outdated=outdated
)
