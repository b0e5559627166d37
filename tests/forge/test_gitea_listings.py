import pytest

from tests.support.driver import Symlink
from tests.support.samples import record, rules_in


@pytest.mark.parametrize("world", ["gitea"], indirect=True)
def test_a_tree_of_many_pages_is_read_whole(world, bot, monkeypatch):
    monkeypatch.setattr("bot.forge.gitea.objects.TREE_PAGE_SIZE", 3)
    repo = world.create_repo(files={f".oss-oo/memory/{n}.md": record(f"D-{n}") for n in range(40)})
    added = repo.open_pull({".oss-oo/memory/new/x.md": record("D-99")})
    assert added.check.conclusion == "success"
    linked = repo.open_pull({".oss-oo/memory/9.md": Symlink("2.md"), "b.py": "pass\n"})
    assert "unreadable-file" in rules_in(linked.bot_comment)
