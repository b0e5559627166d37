"""Forge calls for a pull request, with warm caches: a file for each record against one for all."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import memory_files, one_file_each
from benchmarks.measure import report
from bot.context.job import Job
from bot.logs import configure_logs
from tests.support.attached import AttachedBot
from tests.support.gitea_server import running_gitea
from tests.support.gitea_world import GiteaWorld
from tests.support.github_world import GitHubWorld
from tests.support.samples import MEMORY, record

RECORDS = 10_000


def count_for_files(world, bot, files):
    """Count the calls for a pull request that adds a record, and for one that changes code."""
    repo = world.create_repo(files=files)
    repo.open_pull({MEMORY: record("X-1")})
    key = bot.core.forge.find(repo.full_name).key
    counts = []
    for change in ({".oss-oo/memory/new.md": record("X-2")}, {"src/a.py": "pass\n"}):
        with bot.down():
            job = Job("pull", key, repo.open_pull(change).number)
        with bot.counting() as calls:
            bot.run(job)
        counts.append(len(calls))
    assert not bot.failures, bot.failures
    return counts


def measure(name, world, more=0):
    with closing(world), closing(AttachedBot(world)) as bot:
        shared = count_for_files(world, bot, memory_files(RECORDS, files=1))
        own = count_for_files(world, bot, one_file_each(RECORDS))
    target = f"at most {more} more" if more else "no more"
    for what, one, many in zip(("adds a record", "changes code"), shared, own, strict=True):
        figure = f"{many} calls with {RECORDS:,} records in as many files, {one} with them in one"
        report(f"{name}, a pull request that {what}", figure, target, many <= one + more)


if __name__ == "__main__":
    configure_logs(level=30)
    with TemporaryDirectory() as github, TemporaryDirectory() as gitea, running_gitea() as server:
        measure("fake GitHub", GitHubWorld(Path(github)))
        # Gitea lists 1,000 entries in a call.
        measure("Gitea", GiteaWorld(Path(gitea), server), more=RECORDS // 1000)
