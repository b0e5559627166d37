"""The real jobs as an App, against somebody else's reading of GitHub."""

from contextlib import closing

from bot.context.job import Job
from bot.context.repo import Bot
from bot.forge.connect import connect
from bot.jobs import runner
from bot.store.key_value import Store
from tests.support.emulator import emulator  # noqa: F401
from tests.support.samples import MEMORY, handoff, record, rules_in


def test_a_handoff_comment_and_a_check_run(emulator):  # noqa: F811
    settings = emulator.settings
    number = emulator.open_issue("Handoff", handoff(uncertainty=None))
    pull = emulator.open_pull({MEMORY: record(supersedes="D-1")})
    with closing(connect(settings)) as forge, closing(Store(settings)) as store:
        bot, key = Bot(settings, forge, store, lambda job: None), forge.find(emulator.full_name).key
        runner.run(bot, Job("handoff", key, number))
        runner.run(bot, Job("pull", key, pull["number"]))

    assert list(map(rules_in, emulator.bot_comments(number))) == [["missing-uncertainty"]]
    [run] = emulator.check_runs(pull["head"]["sha"])
    assert (run["name"], run["conclusion"]) == ("onrecord", "failure")
    assert run["output"]["title"] == "1 error: unknown-reference in D-31"
