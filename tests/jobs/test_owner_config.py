"""An owner's config gives its repositories their defaults, and may lock them."""

import pytest

from benchmarks import allowance
from tests.cli.conftest import folder as folder
from tests.support.publication import PRIVATE, on_github, posts, verdict
from tests.support.samples import CONFIG, MEMORY, record, rules_in

LOCK = "guard: {mode: revert}\nlocked: [guard.mode]\n"
UNGUARDED = PRIVATE | {CONFIG: "guard: {mode: off}"}
GAP = {MEMORY: record(uncertainty=None)}


def owners(world, text):
    return world.create_repo(name=".github", files={CONFIG: text})


def is_reverted(repo):
    repo.make_public()
    posts(repo)
    return repo.visibility == "private"


def test_a_change_to_it_checks_the_open_pull_requests_again(world, bot):
    world.allow_unread_comments()
    files = ({MEMORY: ""}, {CONFIG: "strict: false"})
    plain, own = (world.create_repo(files=each).open_pull(GAP) for each in files)

    def failing():
        return [pull.check.conclusion == "failure" for pull in (plain, own)]

    assert failing() == [False, False]
    defaults = owners(world, "strict: true")
    assert failing() == [True, False]
    defaults.push({CONFIG: "strict: true\nlocked: strict"})
    assert failing() == [True, True]

    broken = defaults.push({CONFIG: "strict: false\nlocked: [strikt]"})
    assert failing() == [True, True]
    assert defaults.check(broken).conclusion == "failure"
    with bot.down():
        defaults.push({CONFIG: None})
    bot.sweep()
    assert failing() == [False, False]


@on_github
def test_a_lock_reaches_the_guard_through_the_stored_verdict(world, bot):
    repo = world.create_repo(files=UNGUARDED)
    assert verdict(bot, repo) is None
    owners(world, LOCK)
    bot.restart()
    bot.core.forge.open(bot.core.forge.find(repo.full_name).key).describe()
    with world.counting() as calls:
        assert is_reverted(repo)
    assert list(map(str, calls[:2])) == ["POST /graphql", "PATCH ~"]


@on_github
@pytest.mark.parametrize(
    ("own", "before", "after", "reverts"),
    [
        ("guard: {mode: alert}", "", LOCK, True),
        ("", "", "guard: {mode: alert}", False),
        ("guard: {mode: alert}", LOCK, "", False),
        ("guard: {mode: revert}", "", LOCK.replace("revert", "off"), False),
    ],
)
def test_a_new_mode_counts_before_the_repositories_are_swept(
    world, bot, own, before, after, reverts
):
    defaults, repo = owners(world, before), world.create_repo(files=PRIVATE | {CONFIG: own})
    schedule = bot.core.schedule
    bot.core.schedule = lambda job: job.kind == "sweep" or schedule(job)
    defaults.push({CONFIG: after})
    assert is_reverted(repo) == reverts


BREAKS = {
    "broken": lambda defaults: defaults.push({CONFIG: "guard: {mode: off}\nlocked: ["}),
    "hidden": lambda defaults: defaults.remove_bot(),
}


@pytest.mark.parametrize("how", BREAKS)
def test_a_lock_outlasts_a_file_that_can_no_longer_be_read(world, bot, how):
    defaults, repo = owners(world, LOCK), world.create_repo(files=UNGUARDED)
    BREAKS[how](defaults)
    bot.restart(lose_data=how == "broken")
    bot.sweep()
    assert is_reverted(repo)


@on_github
def test_the_owners_memory_patterns_outlast_a_hidden_file(world, bot):
    defaults, empty = owners(world, "memory: notes\nstrict: true"), world.create_repo()
    defaults.remove_bot()
    bot.sweep()
    files = {
        "notes/a.md": record(visibility="public"),
        "notes/b.md": "## Pay\n\nMira earns more.\n",
    }
    assert is_reverted(world.create_repo(files=files))
    # Its other keys go, since the forge answers alike for a deleted repository.
    world.allow_unread_comments()
    pull = empty.open_pull({"notes/a.md": record(uncertainty=None)})
    assert pull.check.conclusion == "neutral"


@on_github
def test_the_guard_acts_while_the_forge_fails_to_show_the_file(world, bot):
    owners(world, LOCK)
    repo = world.create_repo(files=UNGUARDED)
    bot.restart(lose_data=True)
    world.faults.fail("error", "/.github", times=10_000)
    repo.make_public()
    assert repo.visibility == "private"
    assert "flip" not in {failure.job.kind for failure in bot.given_up()}


@on_github
def test_a_repositorys_broken_config_does_not_fall_back_on_an_owners_off(world, bot):
    owners(world, "guard: {mode: off}")
    assert not is_reverted(world.create_repo(files=PRIVATE))
    assert is_reverted(world.create_repo(files=PRIVATE | {CONFIG: "gaurd: {mode: revert}"}))


def test_it_does_not_by_itself_make_a_repository_use_the_contract(world, bot):
    defaults = owners(world, f"{LOCK}memory: notes\ndashboard: {{enabled: true}}\n")
    prose = {"notes/ideas.md": "# Ideas\n\n## Caching\n\nWe might.\n"}
    bystander = world.create_repo(files=prose)
    bot.sweep()
    for repo in (defaults, bystander):
        assert not is_reverted(repo) and repo.issues() == []

    user = world.create_repo(files=prose)
    pull = user.open_pull({"notes/first.md": record(visibility="public", uncertainty=None)})
    assert rules_in(pull.bot_comment) == ["missing-uncertainty"]
    pull.merge()
    # The prose beside the record is now free-form memory, which is private.
    assert verdict(bot, user) == "blocked"


@on_github
def test_it_is_read_once_for_all_repositories(world, bot):
    with bot.down():
        owners(world, "strict: true")
        repos = [world.create_repo(files=PRIVATE) for _ in range(3)]
    bot.restart(lose_data=True)
    with world.counting() as calls:
        for repo in repos:
            repo.open_pull({"a.py": "pass\n"})
    assert len([call for call in calls if call.path.endswith("/installation")]) == 1


@on_github
def test_the_call_targets_hold_under_an_owners_config(world, bot):
    world.allow_unread_comments()
    owners(world, f"{LOCK}unexamined_after_days: 30")
    paid = allowance.count_actions(world, bot, "private records")
    assert {it: calls for it, calls in paid.items() if len(calls) > allowance.TARGETS[it]} == {}
    assert not [call for calls in paid.values() for call in calls if ".github" in call]


def test_a_terminal_with_a_token_goes_by_it_too(world, folder, onrecord, monkeypatch):
    owners(world, "strict: true")
    folder.git("remote", "add", "origin", world.git_url(world.create_repo().full_name))
    folder.commit({CONFIG: "public: false\n"})
    folder.write(GAP)
    monkeypatch.setenv("ONRECORD_FORGE", world.forge)
    monkeypatch.setenv("ONRECORD_FORGE_URL", world.forge_url)
    without = onrecord("check", "--base=main")
    assert (without.code, without.err.count("\n")) == (0, 1)
    assert "owner's config" in without.err and "was not read" in without.err
    monkeypatch.setenv("ONRECORD_TOKEN", world.owner.token)
    checked = onrecord("check", "--base=main")
    assert (checked.code, checked.err) == (1, "")
