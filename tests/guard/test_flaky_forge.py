import pytest

from bot.context.job import Job
from bot.forge.values import RepoKey
from bot.jobs import runner
from tests.support.publication import PUBLIC, on_github, posts


@on_github
@pytest.mark.parametrize(("failures", "ends"), [(5, "public"), (None, "private")])
def test_a_clear_repository_is_reverted_as_unknown_only_if_a_part_stays_unreadable(
    world, bot, failures, ends
):
    repo = world.create_repo(files=PUBLIC)
    with bot.down():
        repo.make_public()
    world.faults.fail("error", "GET ~/releases", times=failures)

    flip = Job("flip", RepoKey(repo.id, world.installation.id), is_signed=True)
    runner.run(bot.core, flip, is_last_try=True)

    assert repo.visibility == ends
    assert len(posts(repo)) == (ends == "private")
