"""The adapter against a GitHub that someone else wrote."""

from contextlib import closing

import pytest

from bot.forge.connect import connect
from bot.forge.errors import Refused
from bot.forge.values import Label
from tests.support.emulator import INSTALLATION, emulator, running_emulator  # noqa: F401
from tests.support.fake_github.bot_side import failing
from tests.support.gitea_inbox import Inbox
from tests.support.waiting import eventually


def test_an_app_signs_in_comments_and_sets_a_check(emulator):
    number = emulator.open_issue("Handoff: invoices", "## State\nHalf done")
    files = {"memory/a.md": "First, in 日本語\n", "memory/b.md": "Second\n"}
    opened = emulator.open_pull(files)

    with closing(connect(emulator.settings)) as forge:
        found = forge.find(emulator.full_name)
        assert (found.key.installation, found.visibility) == (INSTALLATION, "private")
        repo = forge.open(found.key)
        assert repo.describe().full_name == emulator.full_name

        assert repo.issue(number).body == "## State\nHalf done"
        comment = repo.create_comment(number, "Evidence is missing")
        assert comment.author == forge.me()
        repo.edit_comment(comment.id, "Complete now")
        assert emulator.bot_comments(number) == ["Complete now"]
        repo.add_labels(number, [Label("handoff:incomplete", "d93f0b", "Lacks something")])
        assert repo.issue(number).labels == {"handoff:incomplete"}
        repo.remove_label(number, "handoff:incomplete")
        assert repo.issue(number).labels == set()

        head = repo.pull(opened["number"]).head
        tip = repo.branch_tip("main")
        assert repo.compare(tip, head).merge_base == tip
        tree = repo.tree(head)
        blobs = repo.blobs([tree[path].blob for path in files])
        assert {path: blobs[tree[path].blob].decode() for path in files} == files

        repo.set_check(head, failing(2))
        repo.set_check(head, failing(2))
        [run] = emulator.check_runs(head)
        assert (run["name"], run["conclusion"]) == ("onrecord", "failure")
        assert run["output"]["annotations_count"] == 2

    stranger = emulator.settings.model_copy(update={"app_id": "1"})
    with closing(connect(stranger)) as forge, pytest.raises(Refused, match="ONRECORD_APP_ID"):
        forge.find(emulator.full_name)


def test_its_webhooks_are_read(tmp_path):
    with closing(Inbox()) as inbox, running_emulator(tmp_path, inbox.url) as emulator:
        number = emulator.open_issue("Handoff: invoices", "")
        [delivery] = eventually(inbox.take, "the emulator's webhook")
        with closing(connect(emulator.settings)) as forge:
            [event] = forge.read_event(delivery.event, delivery.payload)
            assert (event.kind, event.number) == ("issue", number)
            assert event.repository == forge.find(emulator.full_name).key
