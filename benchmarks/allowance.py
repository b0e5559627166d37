"""What each action takes from an installation's allowance, with all that it causes.

Each action starts with a new token, so no earlier answer can be revalidated for free.
"""

from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import report
from bot.context.repo import Bot, RepoContext, RunMode
from bot.forge.connect import connect
from bot.jobs.action import ActionRun
from bot.jobs.runner import InlineQueue
from bot.logs import configure_logs
from bot.store.key_value import Store
from tests.support.attached import AttachedBot
from tests.support.github_world import GitHubWorld
from tests.support.samples import MEMORY, handoff, record

KINDS = {
    "private records": {MEMORY: record()},
    "only public ones": {MEMORY: record(visibility="public")},
    "no contract": None,
}
TARGETS = {"pull request": 8, "handoff": 6, "push": 6}


def advance(world, bot, **duration):
    world.clock.advance(**duration)
    bot.set_clock(bot.now() + timedelta(**duration))


def settle(world, bot):
    """Sweeps until all that was found has been dealt with, and has been seen to be."""
    for _ in range(3):
        advance(world, bot, minutes=6)
        bot.sweep()


@contextmanager
def paying(world):
    """Gives a list that, after the block, names each point that was taken from the allowance."""
    world.fake.tokens.expire()
    paid = []
    with world.counting() as calls:
        yield paid
    paid += [str(call) for call in calls for _ in range(call.cost)]


def count_actions(world, bot, kind):
    """Maps each of `TARGETS` that can happen in this kind of repository to its calls."""
    bot.polls = False
    repo, paid = world.create_repo(files=KINDS[kind]), {}
    visibility = "public" if kind == "only public ones" else "private"
    if KINDS[kind]:
        repo.open_issue("Handoff: first", handoff(visibility=visibility))
    repo.open_pull({"earlier.py": "pass\n"})
    settle(world, bot)
    with paying(world) as paid["pull request"]:
        repo.push({"a.py": "pass\n"}, "topic")
        world.api(
            "POST", f"{repo.path}/pulls", json={"title": "A", "head": "topic", "base": "main"}
        )
        world.settle()
    if KINDS[kind]:
        with paying(world) as paid["handoff"]:
            repo.open_issue("Handoff: next", handoff(visibility=visibility, evidence="#2"))
    with paying(world) as paid["push"]:
        repo.push({"b.py": "pass\n"})
    return paid


def count_sweeps(world, bot, kind, repositories):
    """The mean cost of a repository in a day of hourly sweeps, with the listing's share."""
    bot.polls = False
    # The end of a month is a change: each repository is then swept for its digest.
    if bot.now().day > 25:
        advance(world, bot, days=7)
    for _ in range(repositories):
        world.create_repo(files=KINDS[kind])
    settle(world, bot)
    total = 0
    for _ in range(24):
        advance(world, bot, hours=1)
        with paying(world) as paid:
            bot.sweep()
        total += len(paid)
    return total / 24 / repositories


def count_action_runs(world, pulls):
    """Maps runs of the Action to their calls, with so many other pull requests that add records."""
    repo, paid = world.create_repo(files={MEMORY: record()}), {}
    world.use_workflow_token(repo)

    def adding(number):
        return repo.open_pull({MEMORY: record() + record(f"D-{100 + number}")})

    def run(event):
        payloads = [each.payload for each in world.deliveries() if each.event == event]
        with paying(world) as calls, TemporaryDirectory() as data:
            settings = world.settings.model_copy(update={"data_dir": Path(data)})
            with closing(connect(settings)) as forge, closing(Store(settings)) as store:
                queue = InlineQueue()
                bot = Bot(settings, forge, store, queue.schedule, mode=RunMode.COMMAND)
                action = ActionRun(RepoContext(bot, forge.find(repo.full_name).key), queue)
                action.answer(event, payloads[-1] if payloads else {})
        assert not action.failures, action.failures
        return calls

    for number in range(pulls):
        adding(number)
    run("schedule")
    pull = adding(pulls)
    paid["a pull request that adds a record"] = run("pull_request")
    repo.push({"a.py": "pass\n"})
    paid["a push of code"] = run("push")
    paid["the daily run"] = run("schedule")
    world.enqueue(pull)
    paid["a merge group"] = run("merge_group")
    return paid


def _in_a_new_world(count, *arguments, has_bot=True):
    with TemporaryDirectory() as folder, closing(GitHubWorld(Path(folder))) as world:
        if not has_bot:
            return count(world, *arguments)
        with closing(AttachedBot(world)) as bot:
            return count(world, bot, *arguments)


if __name__ == "__main__":
    configure_logs(level=30)
    for kind in KINDS:
        mean = _in_a_new_world(count_sweeps, kind, 25)
        report(f"{kind}, a sweep", f"{mean:.2f} calls", "at most 1", mean <= 1)
        for what, calls in _in_a_new_world(count_actions, kind).items():
            most = TARGETS[what]
            report(
                f"{kind}, a {what}", f"{len(calls)} calls", f"at most {most}", len(calls) <= most
            )
    few, many = (_in_a_new_world(count_action_runs, n, has_bot=False) for n in (1, 20))
    for what in few:
        figure = f"{len(few[what])} calls with 2 open pull requests, {len(many[what])} with 21"
        report(f"the Action, {what}", figure, "no growth", len(many[what]) <= len(few[what]))
