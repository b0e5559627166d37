"""Random histories, against an oracle that simply remembers the code that each author saw.

Each function and each record has a file to itself, so that git merges by whole files. Where two
branches differ, one side's file wins, which is as good a resolution as any.
"""

import random
import re
import subprocess
from contextlib import suppress

import pytest

NAMES = ("alpha", "beta", "gamma")
ACTS = [
    *["add", "switch", "merge"] * 2,
    *["edit"] * 3,
    "verify",
    "squash",
    "rebase",
    "amend",
    "revert",
]
CAP = re.compile(r"CAP = (\d+)")


def source(name, cap, noise):
    above = "".join(f"import module{n}\n" for n in range(noise % 3))
    return f"{above}CAP = {cap}\n\n\ndef {name}(call):\n    return call(CAP)\n\n\ndef other():\n    return {noise}\n"


class Play:
    def __init__(self, folder, onrecord, seed):
        self.folder, self.onrecord, self.random = folder, onrecord, random.Random(seed)
        # By the very text of each version of a record: the function and the cap that its author saw.
        self.saw = {}
        self.count = 0
        folder.commit({f"src/{name}.py": source(name, 1, 0) for name in NAMES})
        folder.git("branch", "topic")

    def cap_of(self, name):
        return int(CAP.search((self.folder.root / f"src/{name}.py").read_text())[1])

    def commit(self, *options):
        self.folder.git("add", "--all")
        self.folder.git("commit", "--quiet", "--allow-empty", "--message=A change", *options)

    def remember(self, path, name):
        self.saw[path.read_text()] = name, self.cap_of(name)

    @property
    def records(self):
        return sorted((self.folder.root / ".oss-oo/memory").glob("*.md"))

    def add(self):
        name, self.count = self.random.choice(NAMES), self.count + 1
        lines = (self.folder.root / f"src/{name}.py").read_text().split("\n")
        part = self.random.choice([f"#{name}", f":{lines.index('    return call(CAP)') + 1}"])
        file = f".oss-oo/memory/{self.count}.md"
        flags = ("--kind=fact", "--author=mira (human)", "--uncertainty=none", "--scope=path src/")
        claim = (f"--id=F-{self.count}", f"--statement=Claim {self.count}.", f"--file={file}")
        assert self.onrecord("add", *flags, *claim, f"--sources=src/{name}.py{part}").code == 0
        self.remember(self.folder.root / file, name)

    def verify(self):
        if self.records:
            path = self.random.choice(self.records)
            name, _ = self.saw[path.read_text()]
            assert self.onrecord("verify", f"F-{path.stem}").code == 0
            self.remember(path, name)

    def edit(self):
        name = self.random.choice(NAMES)
        cap = self.random.choice([self.cap_of(name), 1, 2, 3])
        self.folder.write({f"src/{name}.py": source(name, cap, self.random.randrange(9))})

    def parents(self):
        return self.folder.git("log", "-1", "--format=%P").split()

    def other_branch(self):
        return {"main": "topic", "topic": "main"}[self.folder.git("branch", "--show-current")]

    def take_sides(self, *command):
        """Run a merge, a rebase or a revert. One that cannot be settled by a side is given up."""
        side = self.random.choice(["ours", "theirs"])
        try:
            self.folder.git(command[0], f"--strategy-option={side}", *command[1:])
        except subprocess.CalledProcessError:
            with suppress(subprocess.CalledProcessError):
                self.folder.git(command[0], "--abort")
            self.folder.git("reset", "--quiet", "--hard")

    def step(self):
        act = self.random.choice(ACTS)
        if act == "switch":
            self.folder.git("switch", "--quiet", self.other_branch())
        elif act == "merge":
            self.take_sides("merge", "--quiet", "--no-ff", "--no-edit", self.other_branch())
        elif act == "squash":
            self.take_sides("merge", "--quiet", "--squash", self.other_branch())
            self.commit()
        elif act == "rebase":
            self.take_sides("rebase", "--quiet", self.other_branch())
        elif act == "revert":
            if len(self.parents()) == 1:
                self.take_sides("revert", "--no-edit", "HEAD")
        elif act == "amend":
            self.edit()
            self.commit(*["--amend"] * bool(self.parents()))
        else:
            getattr(self, act)()
            self.commit()

    def expected(self):
        saw = {f"F-{path.stem}": self.saw.get(path.read_text()) for path in self.records}
        # A merge may have mixed the lines of two versions of a record, which no author wrote.
        return {id: self.cap_of(it[0]) != it[1] for id, it in saw.items() if it}

    def found(self, ids):
        listed = self.onrecord("drift", "--format=json").json["records"]
        states = {each["id"]: each["pins"][0]["state"] for each in listed}
        return {
            id: {"unchanged": False, "changed": True}.get(it := states.get(id, "unchanged"), it)
            for id in ids
        }


@pytest.mark.parametrize("seed", range(6))
def test_a_pin_is_unchanged_exactly_when_the_code_is_what_its_author_saw(
    folder, onrecord, monkeypatch, seed
):
    play = Play(folder, onrecord, seed)
    play.add()
    play.commit()
    for step in range(30):
        play.step()
        if step % 3 == 2 and (expected := play.expected()):
            assert play.found(expected) == expected, f"after step {step}"
    play.add()
    play.commit()
    expected = play.expected()
    folder.git("config", "uploadpack.allowFilter", "true")
    for option in ("--depth=1", "--filter=blob:none"):
        folder.git("clone", "--quiet", option, folder.root.as_uri(), f"../{option[2:7]}")
        monkeypatch.chdir(folder.root.parent / option[2:7])
        assert play.found(expected) == expected, option
