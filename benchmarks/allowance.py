"""What each action takes from an installation's allowance, with all that it causes.

Each action starts with a new token, so no earlier answer can be revalidated for free.
"""

from contextlib import contextmanager
from datetime import timedelta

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
