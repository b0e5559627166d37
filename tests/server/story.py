"""A seeded day on the fake GitHub. What people do never depends on what the bot did."""

import random
from dataclasses import dataclass, field
from itertools import count

from tests.server.samples import MEMORY, handoff, last_month, record
from tests.support.driver_issue import PullDriver


@dataclass
class Project:
    repo: object
    # Of all its records and handoffs. With public ones only, going public must be allowed.
    visibility: str
    handoffs: list = field(default_factory=list)
    pulls: list = field(default_factory=list)
    closed: list = field(default_factory=list)
    # Those whose only change is a file with a new, complete record.
    mergeable: list = field(default_factory=list)

    def record(self, *arguments, **changed):
        return record(*arguments, visibility=self.visibility, **changed)


class Story:
    def __init__(self, world, seed, events):
        self.world, self._random, self._serial = world, random.Random(seed), count(100)
        self.projects = [self._project(number) for number in range(max(4, events // 60))]
        # Each goes public once, since a second flip would depend on when the first was reverted.
        moments = self._random.sample(range(events), len(self.projects))
        self._flips = dict(zip(moments, self.projects, strict=True))
        self._acts = {
            self._open_handoff: 14,
            self._edit_handoff: 22,
            self._open_other_issue: 4,
            self._comment: 10,
            self._close: 8,
            self._reopen: 4,
            self._open_pull: 12,
            self._push_to_pull: 16,
            self._merge: 4,
            self._push_to_main: 6,
        }

    def act(self, moment):
        """One thing that one person does, which sends at least one webhook."""
        if moment in self._flips:
            self._flips[moment].repo.make_public()
            return
        sent = len(self.world.hooks.attempts)
        while True:
            (act,) = self._random.choices(list(self._acts), list(self._acts.values()))
            if act(self._random.choice(self.projects)):
                break
        assert len(self.world.hooks.attempts) > sent, act

    def _project(self, number):
        # An installation each, or rate limits would leave the bot hardly any time to fail in.
        self.world.organisation = f"org{number}"
        self.world.new_organisation(self.world.organisation)
        visibility = "public" if number % 3 == 2 else "private"
        repo = self.world.create_repo(files={MEMORY: record(visibility=visibility)})
        repo.open_issue("Handoff: last month", handoff(visibility=visibility)).backdate(
            last_month()
        )
        return Project(repo, visibility)

    def _pick(self, threads):
        return self._random.choice(threads) if threads else None

    def _handoff(self, project):
        gaps = self._random.sample(["evidence", "uncertainty"], self._random.randint(0, 2))
        return handoff(
            visibility=project.visibility,
            session=f"s-{next(self._serial)}",
            **dict.fromkeys(gaps),
        )

    def _open_handoff(self, project):
        by = self._random.choice([self.world.writer, self.world.other_bot])
        title = f"Handoff: {next(self._serial)}"
        project.handoffs.append(project.repo.open_issue(title, self._handoff(project), by=by))
        return True

    def _edit_handoff(self, project):
        if issue := self._pick(project.handoffs):
            issue.edit(self._handoff(project))
        return issue

    def _open_other_issue(self, project):
        return project.repo.open_issue(f"Bug {next(self._serial)}", "It crashes.")

    def _comment(self, project):
        text = self._random.choice(["Thanks.", "Looks right.", "/onrecord recheck"])
        thread = self._pick(project.handoffs + project.pulls)
        return thread and thread.comment(text, by=self.world.writer)

    def _close(self, project):
        threads = self._random.choice([project.handoffs, project.pulls])
        if thread := self._pick(threads):
            thread.close()
            threads.remove(thread)
            project.closed.append((thread, threads))
        return thread

    def _reopen(self, project):
        if found := self._pick(project.closed):
            project.closed.remove(found)
            thread, threads = found
            thread.reopen()
            threads.append(thread)
        return found

    def _commit(self, project, branch):
        """Replaces what the branch adds. Returns whether it is fit to merge."""
        serial = next(self._serial)
        changes = {
            "good": project.record(f"G-{serial}"),
            "gap": project.record(f"G-{serial}", uncertainty=None),
            # Few ids, so that pull requests collide with each other and with `main`.
            "rival": project.record(f"R-{self._random.randrange(4)}", claim=f"is {serial}"),
            # More annotations than one request takes.
            "many": "".join(project.record(f"M{n}-{serial}", sources=None) for n in range(60)),
            "rewrite": project.record(f"G-{serial}"),
        }
        (kind,) = self._random.choices(list(changes), [4, 3, 2, 1, 2])
        files = {
            f".oss-oo/memory/{branch}.md": changes[kind],
            MEMORY: project.record(claim="is off") if kind == "rewrite" else project.record(),
        }
        self.world.commit(project.repo, files, branch, by=self.world.writer)
        return kind == "good"

    def _open_pull(self, project):
        branch, by = f"change-{next(self._serial)}", self.world.writer
        is_good = self._commit(project, branch)
        asked = {"title": branch, "head": branch, "base": "main"}
        number = self.world.api("POST", f"{project.repo.path}/pulls", by=by, json=asked)["number"]
        pull = PullDriver(project.repo, number, project.repo.full_name, branch, by)
        project.pulls.append(pull)
        project.mergeable += [pull] * is_good
        return True

    def _push_to_pull(self, project):
        if pull := self._pick(project.pulls):
            others = [each for each in project.mergeable if each is not pull]
            project.mergeable = others + [pull] * self._commit(project, pull.branch)
        return pull

    def _merge(self, project):
        if pull := self._pick([each for each in project.pulls if each in project.mergeable]):
            assert pull.merge()
            project.pulls.remove(pull)
        return pull

    def _push_to_main(self, project):
        id = self._random.choice([f"R-{self._random.randrange(4)}", f"N-{next(self._serial)}"])
        files = {
            f".oss-oo/memory/{id}.md": project.record(id),
            "notes.txt": f"{next(self._serial)}",
        }
        return self.world.commit(project.repo, files)
