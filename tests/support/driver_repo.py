"""What people do to a repository."""

from functools import cached_property
from itertools import count

from tests.support.driver_git import Clone, as_bytes
from tests.support.driver_issue import IssueDriver, PullDriver, verb


class RepoDriver:
    default_branch = "main"

    def __init__(self, world, created):
        self.world = world
        self.id = created["id"]
        self.full_name = created["full_name"]
        self.is_deleted = False
        self._forks = {}
        self._branch_numbers = count(1)

    @property
    def path(self):
        return f"/repos/{self.full_name}"

    @property
    def url(self):
        return self.world.api("GET", self.path)["html_url"]

    @property
    def visibility(self):
        return self.world.visibility_of(self)

    def tip(self, branch=default_branch):
        return self._clone.fetch(self._git_url, self.world.owner).get(branch)

    def check(self, commit):
        return self.world.check_of(self, commit)

    def issues(self, title=None):
        """Open and closed, by rising number, without pull requests."""
        found = self.world.listing(f"{self.path}/issues", state="all")
        return [
            IssueDriver(self, issue["number"])
            for issue in sorted(found, key=lambda issue: issue["number"])
            if not issue.get("pull_request") and title in (None, issue["title"])
        ]

    @verb
    def push(self, files, branch=default_branch, message=None, force=False, start=None, by=None):
        """Commits on top of the branch, or of `main` if it is new. Returns the commit's id.

        A file is text, bytes, a `Symlink`, or None to delete it. `force` replaces the branch's
        last commit. `start` names another branch or commit to build on.
        """
        return self.push_to(self.full_name, files, branch, message, force, start, by)

    def push_to(self, full_name, files, branch, message, force, start, by):
        """The same to this repository or to a fork of it."""
        by = by or self.world.owner
        url = self.world.git_url(full_name)
        tips = own_tips = self._clone.fetch(self._git_url, self.world.owner)
        if full_name != self.full_name:
            tips = self._clone.fetch(url, by)
        if start:
            parent = own_tips.get(start, start)
        elif branch not in tips:
            parent = own_tips.get(self.default_branch)
        else:
            parent = self._clone.first_parent(tips[branch]) if force else tips[branch]
        commit = self._clone.commit(parent, files, message, by)
        self._clone.push(url, f"{'+' if force else ''}{commit}:refs/heads/{branch}", by)
        self.world.pushed(full_name, branch, commit)
        return commit

    @verb
    def push_merge(self, first, second, files, branch=default_branch):
        """A merge of two commits that also changes these files, as mending a conflict does."""
        commit = self._clone.commit(first, files, None, self.world.owner, second)
        self._clone.push(self._git_url, f"{commit}:refs/heads/{branch}", self.world.owner)
        self.world.pushed(self.full_name, branch, commit)

    @verb
    def delete_branch(self, branch, by=None):
        self._clone.push(self._git_url, f":refs/heads/{branch}", by or self.world.owner)

    @verb
    def tag(self, name, commit=None, by=None):
        refspec = f"{commit or self.tip()}:refs/tags/{name}"
        self._clone.push(self._git_url, refspec, by or self.world.owner)

    @verb
    def open_issue(self, title, body="", by=None, labels=()):
        issue = {"title": title, "body": body, "labels": self.world.label_references(self, labels)}
        created = self.world.api("POST", f"{self.path}/issues", by=by, json=issue)
        return IssueDriver(self, created["number"])

    @verb
    def open_pull(
        self,
        files,
        by=None,
        base=default_branch,
        fork=False,
        title="A change",
        body="",
        branch=None,
    ):
        """One commit on a new branch. The writer opens it, or from a fork the reader."""
        by = by or (self.world.reader if fork else self.world.writer)
        branch = branch or f"change-{next(self._branch_numbers)}"
        source = self.fork(by) if fork else self.full_name
        self.push_to(source, files, branch, None, False, base, by)
        head = f"{by.login}:{branch}" if fork else branch
        pull = {"title": title, "body": body, "head": head, "base": base}
        created = self.world.api("POST", f"{self.path}/pulls", by=by, json=pull)
        return PullDriver(self, created["number"], source, branch, by)

    @verb
    def fork(self, by):
        """Returns the full name of this person's fork."""
        if by not in self._forks:
            name = self.full_name.replace("/", "-")
            created = self.world.api("POST", f"{self.path}/forks", by=by, json={"name": name})
            self._forks[by] = created["full_name"]
        return self._forks[by]

    @verb
    def require_check(self, branch=default_branch):
        self.world.require_check(self, branch)

    @verb
    def make_public(self, by=None):
        self.world.change_visibility(self, "public", by)

    @verb
    def make_private(self, by=None):
        self.world.change_visibility(self, "private", by)

    @verb
    def write_wiki(self, page, text, by=None):
        self.world.write_wiki(self, page, text, by)

    @verb
    def release(self, notes="", assets=None, tag=None, by=None):
        """Of `main`. `assets` maps names to text or bytes. Returns the release's JSON."""
        tag = tag or f"v{len(self.world.listing(f'{self.path}/releases')) + 1}"
        release = {
            "tag_name": tag,
            "name": tag,
            "body": notes,
            "target_commitish": self.default_branch,
        }
        created = self.world.api("POST", f"{self.path}/releases", by=by, json=release)
        for name, content in (assets or {}).items():
            self.world.upload_asset(self, created, name, as_bytes(content), by)
        return created

    @verb
    def rename(self, name):
        self.full_name = self.world.api("PATCH", self.path, json={"name": name})["full_name"]

    @verb
    def archive(self, archived=True):
        self.world.api("PATCH", self.path, json={"archived": archived})

    @verb
    def remove_bot(self):
        self.world.remove_bot(self)

    @verb
    def delete(self):
        self.world.api("DELETE", self.path)
        self.is_deleted = True

    @cached_property
    def _clone(self):
        return Clone(self.world.folder / "clones" / str(self.id))

    @property
    def _git_url(self):
        return self.world.git_url(self.full_name)
