import pytest

from bot.forge.gitea.listings import Listed, patched
from bot.jobs.job import Job
from tests.cli.conftest import folder as folder
from tests.support.driver import Symlink
from tests.support.samples import record, rules_in


def listing(folder):
    rows = (row.split() for row in folder.git("ls-tree", "-rtl", "HEAD").split("\n"))
    return {path: Listed(*about, int(size.strip("-") or 0)) for *about, size, path in rows}


def test_a_patched_listing_is_gits_own_or_none(folder):
    folder.commit({"a/b/c": "1", "a/b.md": "2", "a/gone/x": "3", "z": "4"})
    base = listing(folder)
    changes = {"a/b/c": "5", "a/gone/x": None, "a/new/deep/y": "6", "top": "7"}
    folder.commit(changes)
    head = listing(folder)
    top = {path: entry for path, entry in head.items() if "/" not in path}
    assert patched(base, {path: head.get(path) for path in changes}, top) == head
    for untold in changes:
        assert (
            patched(base, {path: head.get(path) for path in changes if path != untold}, top) is None
        )


@pytest.mark.parametrize("world", ["gitea"], indirect=True)
def test_a_large_tree_is_listed_once_and_a_new_link_is_still_seen(world, bot, monkeypatch):
    monkeypatch.setattr("bot.forge.gitea.objects.TREE_PAGE_SIZE", 3)
    repo = world.create_repo(files={f".oss-oo/memory/{n}.md": record(f"D-{n}") for n in range(40)})
    repo.open_pull({"a.py": "pass\n"})
    with bot.down():
        added = repo.open_pull({".oss-oo/memory/new/x.md": record("D-99")})
    job = Job("pull", bot.core.forge.find(repo.full_name).key, added.number)
    with bot.counting() as calls:
        bot.run(job)
    # Listing the tree alone would take 14.
    assert added.check.conclusion == "success" and len(calls) < 14
    linked = repo.open_pull({".oss-oo/memory/1.md": Symlink("2.md"), "b.py": "pass\n"})
    assert "unreadable-file" in rules_in(linked.bot_comment)
