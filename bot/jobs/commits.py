"""Check the commits that belong to no one pull request: merge groups, pushes and re-runs."""

from bot.forge.errors import NotFound, Unavailable
from bot.jobs import acceptance, dashboard, handoff, owner_changes, pull, shared_pins
from bot.jobs.change_check import ChangeCheck, fail_check_on_error
from bot.jobs.context import RepoContext
from bot.jobs.job import Job

# What a re-run needs to know of a commit whose check failed.
_FAILED = "failed/"
_JUDGED_TIP = "judged_tip"


def reconcile_commit(context: RepoContext, job: Job) -> None:
    if job.before:
        _check(context, job.commit, job.before, context.default_tip)
    elif heads := [each for each in context.api.open_pulls() if each.head == job.commit]:
        # The event does not name the pull request when it comes from a fork.
        for each in heads:
            context.bot.schedule(Job("pull", context.key, each.number, again=True))
    elif failed := context.store.get(f"{_FAILED}{job.commit}"):
        _check(context, job.commit, failed["before"], failed["ruled_by"], again=True)


def _check(
    context: RepoContext,
    commit: str,
    before: str | None,
    config_commit: str | None,
    *,
    again: bool = False,
) -> None:
    name = f"{_FAILED}{commit}"
    context.store.put(name, {"before": before, "ruled_by": config_commit})
    with fail_check_on_error(context, commit):
        check = ChangeCheck(context, before, commit, before, config_commit)
        report = acceptance.carry_over(context, check.report({}))
        result = check.result(report, offers_code=False)
    context.api.set_check(commit, result, again=again)
    if not report.at("error"):
        context.store.delete(name)


def reconcile_push(context: RepoContext, job: Job) -> None:
    is_default = job.branch == context.info.default_branch
    if not (job.commit.strip("0") and (is_default or pull.is_a_base(context, job.branch))):
        return
    owner_changes.look_if_owners(context)
    before = job.before if job.before.strip("0") else None
    check = ChangeCheck(context, before, job.commit, before, before)
    try:
        matters = check.touches_memory or check.touches_config
    except NotFound:
        raise Unavailable("A pushed commit is not readable yet.") from None
    if is_default:
        dashboard.schedule(context)
    if matters:
        pull.schedule_outdated(context)
    if matters and is_default:
        handoff.schedule_outdated(context)
        shared_pins.schedule_waiting(context)
        # Its sources and its warnings were for the review; only a breach is worth a mark now.
        if acceptance.carry_over(context, check.report({})).at("error"):
            _check(context, job.commit, before, before)
    elif is_default:
        handoff.schedule_awaiting(context)
    if is_default and job.commit == context.default_tip:
        context.store.put(_JUDGED_TIP, job.commit)


def schedule_missed_push(context: RepoContext) -> None:
    judged, tip = context.store.get(_JUDGED_TIP), context.default_tip
    if tip and tip != judged:
        if judged:
            branch = context.info.default_branch
            context.bot.schedule(Job("push", context.key, 0, tip, judged, branch, is_missed=True))
        context.store.put(_JUDGED_TIP, tip)
