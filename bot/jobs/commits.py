"""Check the commits that belong to no one pull request: merge groups, pushes and re-runs."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.audit.pushes import remember_push
from bot.check.change import Commits
from bot.context.job import Job
from bot.context.repo import JobType, RepoContext
from bot.forge.errors import NotFound, Unavailable
from bot.forge.values import Event
from bot.jobs import acceptance, dashboard, handoff, owner_changes, pull, shared_pins
from bot.jobs.change_check import ForgeCheck, fail_check_on_error
from bot.store.values import Stored


@dataclass(frozen=True)
class _Failed:
    """A re-run needs to know this of a commit whose check failed."""

    before: str | None
    # The commit whose config counted.
    ruled_by: str | None


_FAILED = Stored[_Failed]("failed/", _Failed)
_JUDGED_TIP = Stored[str]("judged_tip", str)


def reconcile_commit(context: RepoContext, job: Job) -> None:
    if job.before:
        _check(context, job.commit, job.before, context.default_tip)
    elif heads := [each for each in context.api.open_pulls() if each.head == job.commit]:
        # The event does not name the pull request when it comes from a fork.
        for each in heads:
            context.bot.schedule(Job("pull", context.key, each.number, again=True))
    elif failed := _FAILED.get(context.store, job.commit):
        _check(context, job.commit, failed.before, failed.ruled_by, again=True)


def _check(
    context: RepoContext,
    commit: str,
    before: str | None,
    config_commit: str | None,
    *,
    again: bool = False,
) -> None:
    _FAILED.put(context.store, _Failed(before, config_commit), commit)
    with fail_check_on_error(context, commit):
        check = ForgeCheck(context, Commits(before, commit, before, config_commit))
        report = acceptance.carry_over(context, check.run({}))
        result = check.result(report, offers_code=False)
    context.api.set_check(commit, result, again=again)
    if not report.at("error"):
        _FAILED.delete(context.store, commit)


def reconcile_push(context: RepoContext, job: Job) -> None:
    is_default = job.branch == context.info.default_branch
    if not (job.commit.strip("0") and (is_default or pull.is_a_base(context, job.branch))):
        return
    owner_changes.look_if_owners(context)
    before = job.before if job.before.strip("0") else None
    check = ForgeCheck(context, Commits(before, job.commit, before, before))
    try:
        matters = check.touches_memory or check.touches_config
    except NotFound:
        raise Unavailable("A pushed commit is not readable yet.") from None
    if is_default:
        dashboard.schedule(context)
    if matters or pull.is_watched(context, check.changed_paths):
        context.schedule(pull.outdated(context))
    if matters and is_default:
        context.schedule(handoff.outdated(context))
        shared_pins.schedule_waiting(context)
        # Its sources and its warnings were for the review; only a breach is worth a mark now.
        if acceptance.carry_over(context, check.run({})).at("error"):
            _check(context, job.commit, before, before)
    elif is_default:
        handoff.schedule_awaiting(context)
    if is_default and job.commit == context.default_tip:
        _JUDGED_TIP.put(context.store, job.commit)


def _missed_push(context: RepoContext, everything: bool) -> Iterator[Job]:
    judged, tip = _JUDGED_TIP.get(context.store), context.default_tip
    if tip and tip != judged:
        if judged:
            branch = context.info.default_branch
            yield Job("push", context.key, 0, tip, judged, branch, is_missed=True)
        _JUDGED_TIP.put(context.store, tip)


def _push_job(event: Event) -> Job | None:
    job = Job("push", event.repository, 0, event.subject, event.before, event.branch)
    return job if event.subject else None


def _prepare_push(context: RepoContext, job: Job) -> bool:
    # A flip that is being judged needs it, so this must not be postponed.
    remember_push(context, job)
    return bool(job.branch)


COMMIT_JOB = JobType(
    "commit",
    reconcile_commit,
    events={
        "rerun": lambda event: Job("commit", event.repository, commit=event.subject, again=True),
        "merge_group": lambda event: Job(
            "commit", event.repository, 0, event.subject, event.before, event.branch
        ),
    },
)
PUSH_JOB = JobType(
    "push",
    reconcile_push,
    events={"push": _push_job, "content": _push_job},
    outdated=_missed_push,
    prepare=_prepare_push,
)
