"""What follows when a ref moves: activity, webhooks, pull requests, merges and the merge queue."""

from tests.support.fake_github.git import ZERO, Git
from tests.support.fake_github.model import Group

PASSING = ("success", "neutral", "skipped")


def move(hub, repo, ref, commit, by):
    before = repo.git.refs().get(ref, ZERO)
    repo.git.set_ref(ref, commit)
    moved(hub, repo, ref, before, commit, by)


def commit_files(hub, repo, branch, files, by, message="A change"):
    """A push with no git client, for tests that need many."""
    parent = repo.git.tip(branch) or repo.git.tip(repo.default_branch)
    commit = repo.git.commit(parent, files, message, hub.clock.now())
    move(hub, repo, f"refs/heads/{branch}", commit, by)
    return commit


def write_wiki(hub, repo, page, text, by):
    repo.wiki = repo.wiki or Git(hub.folder / f"{repo.id}.wiki.git", "master")
    commit = repo.wiki.commit(
        repo.wiki.tip("master"), {f"{page}.md": text}, f"Updated {page}", hub.clock.now()
    )
    repo.wiki.set_ref("refs/heads/master", commit)
    hub.emit("gollum", repo, by, pages=[{"page_name": page, "action": "edited", "sha": commit}])


def moved(hub, repo, ref, before, after, by):
    _, space, name = ref.split("/", 2)
    repo.pushed_at = hub.clock.now()
    created, deleted = before == ZERO, after == ZERO
    forced = not (created or deleted) and repo.git.merge_base(before, after) != before
    hub.emit(
        "push",
        repo,
        by,
        ref=ref,
        before=before,
        after=after,
        created=created,
        deleted=deleted,
        forced=forced,
    )
    if created or deleted:
        ref_type = "branch" if space == "heads" else "tag"
        hub.emit("create" if created else "delete", repo, by, ref=name, ref_type=ref_type)
    if space != "heads":
        return
    kind = (
        "branch_creation"
        if created
        else "branch_deletion"
        if deleted
        else "force_push"
        if forced
        else "push"
    )
    entry = {"ref": ref, "before": before, "after": after, "activity_type": kind}
    repo.activity.append(
        entry | {"id": hub.new_id(), "timestamp": hub.clock.now(), "actor": hub.render.user(by)}
    )
    for target in filter(None, (repo, repo.parent)):
        for pull in target.of_type("PullRequest"):
            if pull.state == "open" and pull.source is repo and pull.branch == name:
                _follow(hub, pull, after, forced, by)


def tell(hub, pull, action, by, **more):
    hub.emit(
        "pull_request",
        pull.repo,
        by,
        action=action,
        number=pull.number,
        pull_request=hub.render.pull(pull),
        **more,
    )


def set_head(pull, commit):
    pull.head = commit
    pull.repo.git.set_ref(f"refs/pull/{pull.number}/head", commit)


def _follow(hub, pull, commit, forced, by):
    pull.touch(hub.clock.now())
    if commit == ZERO:
        pull.state = "closed"
        tell(hub, pull, "closed", by)
        return
    before = pull.head
    if forced:
        pull.force_pushes.append((hub.clock.now(), before))
    set_head(pull, commit)
    tell(hub, pull, "synchronize", by, before=before, after=commit)


def latest_run(repo, commit, name):
    runs = (
        run
        for run in reversed(repo.check_runs)
        if (run.fields["head_sha"], run.fields["name"]) == (commit, name)
    )
    return next(runs, None)


def latest_status(repo, commit, name):
    return next(
        (
            each
            for each in reversed(repo.statuses)
            if (each["sha"], each["context"]) == (commit, name)
        ),
        None,
    )


def passes(repo, branch, commit):
    """Where a check run and a status have the same name, both must pass."""
    for name in repo.required.get(branch, ()):
        run, status = latest_run(repo, commit, name), latest_status(repo, commit, name)
        verdicts = ([run.fields.get("conclusion")] if run else []) + (
            [status["state"]] if status else []
        )
        if not verdicts or any(verdict not in PASSING for verdict in verdicts):
            return False
    return True


def merge_commit(pull, onto, method="merge"):
    """None for a conflict."""
    git = pull.repo.git
    if method == "rebase":
        for commit in git.between(onto, pull.head):
            message = git.text("log", "-1", "--format=%B", commit)
            onto = onto and git.merged(onto, commit, [onto], message)
        return onto
    parents = [onto, pull.head] if method == "merge" else [onto]
    return git.merged(onto, pull.head, parents, f"{pull.title} (#{pull.number})")


def land(hub, pull, commit, by):
    pull.state, pull.merge_commit = "closed", commit
    pull.touch(hub.clock.now())
    move(hub, pull.repo, f"refs/heads/{pull.base}", commit, by)
    tell(hub, pull, "closed", by)


def enqueue(hub, pull, by):
    """The new group, or None if the pull request's own checks or a conflict keep it out."""
    repo = pull.repo
    ahead = [group for group in repo.queue if group.pull.base == pull.base]
    base = ahead[-1].head if ahead else repo.git.tip(pull.base)
    head = passes(repo, pull.base, pull.head) and merge_commit(pull, base)
    if not head:
        return None
    group = Group(pull, f"gh-readonly-queue/{pull.base}/pr-{pull.number}-{base}", head, base)
    repo.queue.append(group)
    ref = f"refs/heads/{group.branch}"
    move(hub, repo, ref, head, by)
    shown = {
        "head_sha": head,
        "head_ref": ref,
        "base_sha": base,
        "base_ref": f"refs/heads/{pull.base}",
    }
    hub.emit("merge_group", repo, by, action="checks_requested", merge_group=shown)
    return group


def run_queue(hub, repo, by):
    """Merges from the front. At the first group that fails, those behind it are built again."""
    merged = []
    while repo.queue:
        group = repo.queue.pop(0)
        move(hub, repo, f"refs/heads/{group.branch}", ZERO, by)
        if not passes(repo, group.pull.base, group.head):
            behind, repo.queue = repo.queue, []
            for each in behind:
                move(hub, repo, f"refs/heads/{each.branch}", ZERO, by)
                enqueue(hub, each.pull, by)
            break
        land(hub, group.pull, group.head, by)
        merged.append(group.pull.number)
    return merged
