"""One job's calls on both forges must not grow with the memory or the open pull requests."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import report
from bot.context.job import Job
from bot.context.repo import CLOCK_MARGIN
from bot.logs import configure_logs
from tests.support.attached import AttachedBot
from tests.support.gitea_server import running_gitea
from tests.support.gitea_world import GiteaWorld
from tests.support.github_world import GitHubWorld
from tests.support.samples import MEMORY, handoff, record

TARGETS = {
    "a pull request that touches no memory": 8,
    "a pull request that adds a record with two pins": 14,
    "an incomplete handoff with a pin": 8,
}
# Memory files, records in each, and other open pull requests.
SMALL, CROWDED = (1, 1, 0), (40, 25, 10)


def count_calls(world, bot, files, records, pulls):
    """For each of `TARGETS`; and those of a sweep when nothing has changed."""
    memory = {
        f".oss-oo/memory/{file}.md": "".join(record(f"D-{file}.{n}") for n in range(records))
        for file in range(files)
    }
    repo = world.create_repo(files=memory)
    for n in range(pulls):
        repo.open_pull({MEMORY: record(f"F-{n}")})
    cited = repo.open_issue("Handoff: first", handoff(session=None))
    bot.sweep()
    key = bot.core.forge.find(repo.full_name).key
    pins = f"issue {cited.number}, commit {repo.tip()[:12]}"
    with bot.down():
        jobs = [
            Job("pull", key, repo.open_pull({"a.py": "pass\n"}).number),
            Job("pull", key, repo.open_pull({MEMORY: record(sources=pins)}).number),
            Job(
                "handoff",
                key,
                repo.open_issue(
                    "Handoff", handoff(evidence=f"#{cited.number}", session=None)
                ).number,
            ),
        ]
    counts = []
    for job in jobs:
        with bot.counting() as calls:
            bot.run(job)
        counts.append(len(calls))
    # What changed in the last few minutes is read again, in case the forge's clock differs.
    bot.set_clock(bot.now() + 2 * CLOCK_MARGIN)
    bot.sweep()
    with bot.counting() as swept:
        bot.run(Job("sweep", key))
    bot.set_clock(datetime.now(UTC))
    assert not bot.failures, bot.failures
    return counts, len(swept)


def measure(name, world):
    with closing(world), closing(AttachedBot(world)) as bot:
        (few, few_swept), (many, many_swept) = (
            count_calls(world, bot, *size) for size in (SMALL, CROWDED)
        )
    for (what, most), small, crowded in zip(TARGETS.items(), few, many, strict=True):
        figure = f"{small} calls; {crowded} with 1,000 records and 10 other pull requests"
        report(f"{name}, {what}", figure, f"at most {most}, no growth", crowded <= small <= most)
    figure = f"{few_swept} calls; {many_swept} when crowded"
    report(
        f"{name}, a sweep of an unchanged repository", figure, "no growth", many_swept <= few_swept
    )


if __name__ == "__main__":
    configure_logs(level=30)
    with TemporaryDirectory() as github, TemporaryDirectory() as gitea, running_gitea() as server:
        measure("fake GitHub", GitHubWorld(Path(github)))
        measure("Gitea", GiteaWorld(Path(gitea), server))
