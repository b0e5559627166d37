"""An organisation on the fake GitHub, and what its people do in a working day."""

import random

from tests.support.driver_issue import PullDriver
from tests.support.samples import MEMORY, handoff, record

CHANGES_A_DAY = 10
RECORDS = 20


class Organisation:
    """All its repositories are private, which costs most. Every tenth uses the contract.

    Half of those hold private records. The others hold only public ones, so that each change
    needs an audit. Every third repository has an open issue and an open pull request.
    """

    def __init__(self, world, size):
        self._world = world
        self.visibilities, self.pulls, self.guarded = {}, [], []
        for number in range(size):
            repo = world.create_repo(files={})
            files = {"README.md": f"# Project {number}\n", "src/main.py": "pass\n"}
            if number % 10 == 9:
                visibility = self.visibilities[repo] = ("private", "public")[number // 10 % 2]
                files[MEMORY] = self._records(repo, RECORDS)
                self.guarded += [repo] * (visibility == "private")
            world.commit(repo, files)
            if number % 3 == 0:
                repo.open_issue("A bug", "It fails on Mondays.")
                self._open_pull(repo, "earlier", {"src/earlier.py": "pass\n"})

    def working_day(self, opens_at, closes_at):
        """Lists each change as its time, and the generator whose next step makes it."""
        chance, changes = random.Random(1), []
        for repo in self.visibilities:
            steps = self._changes(repo)
            changes += [
                (chance.randrange(opens_at, closes_at), steps) for _ in range(CHANGES_A_DAY)
            ]
        return sorted(changes, key=lambda change: change[0])

    def _changes(self, repo):
        world, visibility = self._world, self.visibilities[repo]
        yield (code := self._open_pull(repo, "code", {"src/new.py": "pass\n"}))
        yield world.commit(repo, {"src/new.py": "print()\n"}, "code")
        yield code.comment("This looks right.")
        yield world.api("PUT", f"{code.pull_path}/merge", json={})
        yield (added := self._open_pull(repo, "record", {MEMORY: self._records(repo, RECORDS + 1)}))
        yield world.api("PUT", f"{added.pull_path}/merge", json={})
        complete = handoff(visibility=visibility, evidence=f"#{code.number}")
        yield repo.open_issue("Handoff: the first session", complete)
        incomplete = handoff(visibility=visibility, uncertainty=None)
        yield (issue := repo.open_issue("Handoff: the second session", incomplete))
        yield issue.edit(complete)
        yield world.commit(repo, {"README.md": "# A better title\n"})

    def _records(self, repo, count):
        visibility = self.visibilities[repo]
        return "".join(
            record(f"D-{n}", f"Claim {n} of {repo.full_name}.", visibility=visibility)
            for n in range(1, count + 1)
        )

    def _open_pull(self, repo, branch, files):
        world = self._world
        world.commit(repo, files, branch, by=world.writer)
        fields = {"title": "A change", "head": branch, "base": "main"}
        number = world.api("POST", f"{repo.path}/pulls", by=world.writer, json=fields)["number"]
        self.pulls.append(world.state(repo).threads[number])
        return PullDriver(repo, number, repo.full_name, branch, world.writer)
