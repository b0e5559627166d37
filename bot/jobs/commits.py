"""Checks on commits that belong to no one pull request: merge groups, pushes and re-runs."""

from bot.forge.errors import NotFound, RepositoryGone, Unavailable
from bot.jobs import acceptance, handoff, pull
from bot.jobs.context import Visit
from bot.jobs.job import Job
from bot.jobs.judgement import Judgement, never_passing_unseen

# What a re-run needs to know of a commit whose check failed.
_FAILED = "failed/"
_JUDGED_TIP = "judged_tip"


def reconcile_commit(visit: Visit, job: Job) -> None:
    if job.before:
        _check(visit, job.commit, job.before, visit.default_tip)
    elif heads := [each for each in visit.repo.open_pulls() if each.head == job.commit]:
        # The event does not name the pull request when it comes from a fork.
        for each in heads:
            visit.bot.schedule(Job("pull", visit.key, each.number, again=True))
    elif failed := visit.notes.get(f"{_FAILED}{job.commit}"):
        _check(visit, job.commit, failed["before"], failed["ruled_by"], again=True)


def _check(
    visit: Visit, commit: str, before: str | None, ruled_by: str | None, *, again: bool = False
) -> None:
    name = f"{_FAILED}{commit}"
    visit.notes.put(name, {"before": before, "ruled_by": ruled_by})
    with never_passing_unseen(visit, commit):
        judgement = Judgement(visit, before, commit, before, ruled_by)
        report = acceptance.carry_over(visit, judgement.report({}))
        result = judgement.result(report, offers_code=False)
    visit.repo.set_check(commit, result, again=again)
    if not report.at("error"):
        visit.notes.delete(name)


def reconcile_push(visit: Visit, job: Job) -> None:
    is_default = job.branch == visit.repository.default_branch
    if not (job.commit.strip("0") and (is_default or pull.is_a_base(visit, job.branch))):
        return
    before = job.before if job.before.strip("0") else None
    judgement = Judgement(visit, before, job.commit, before, before)
    try:
        matters = judgement.touches_memory or judgement.touches_config
    except RepositoryGone:
        raise
    except NotFound:
        raise Unavailable("A pushed commit is not readable yet.") from None
    if matters:
        pull.schedule_outdated(visit)
    if matters and is_default:
        handoff.schedule_outdated(visit)
        # Its sources and its warnings were for the review; only a breach is worth a mark now.
        if acceptance.carry_over(visit, judgement.report({})).at("error"):
            _check(visit, job.commit, before, before)
    if is_default and job.commit == visit.default_tip:
        visit.notes.put(_JUDGED_TIP, job.commit)


def schedule_missed_push(visit: Visit) -> None:
    judged, tip = visit.notes.get(_JUDGED_TIP), visit.default_tip
    if tip and tip != judged:
        if judged:
            branch = visit.repository.default_branch
            visit.bot.schedule(Job("push", visit.key, 0, tip, judged, branch))
        visit.notes.put(_JUDGED_TIP, tip)
