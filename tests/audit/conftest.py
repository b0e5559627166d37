import pytest

from bot.audit.local_clone import audit_clone
from tests.support.driver import Person
from tests.support.driver_git import Clone, git


class History:
    """A bare repository whose commits a test writes."""

    def __init__(self, folder):
        self._clone = Clone(folder)
        self.folder = folder
        self.tips = {}
        self.git("symbolic-ref", "HEAD", "refs/heads/main")

    def git(self, *arguments, stdin=None):
        return git(self.folder, *arguments, stdin=stdin)

    def commit(self, files, branch="main", message=None, merged=None):
        parent = self.tips.get(branch) or self.tips.get("main")
        commit = self._clone.commit(parent, files, message, Person(1, "mira", ""), merged)
        orders = f"update refs/heads/{branch} {commit}\ndelete refs/draft\n"
        self.git("update-ref", "--stdin", stdin=orders.encode())
        self.tips[branch] = commit
        return commit

    @property
    def items(self):
        return [(item.kind, item.id) for item in audit_clone(self.folder).items]

    @property
    def kinds(self):
        return [kind for kind, _ in self.items]


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "history.git")
