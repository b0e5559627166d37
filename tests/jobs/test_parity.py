"""The same changes, played to `check --base` and to the bot, give the same findings."""

import random

import pytest

from bot.jobs.change_check import ForgeCheck
from tests.support.driver_git import git
from tests.support.samples import CONFIG, MEMORY, fake_token, record

pytestmark = pytest.mark.usefixtures("bot")
RETRY, OTHER = "lib/src/retry.py", ".oss-oo/memory/other.md"
CODE = "CAP = 5\n\n\ndef retry(call):\n    return call(CAP)\n\n\ndef other():\n    return 7\n"
OLD = [
    record("D-1", sources=f"{RETRY}#retry", scope="path lib/"),
    record("D-2", sources=f"{RETRY}:9", scope="path docs/guide.txt"),
    record("D-3", sources="docs/", uncertainty=None),
]
ADR = "docs/adr/0001-retry.md"
DOCUMENTS = {
    "AGENTS.md": f"Read `docs/guide.txt`, then `{RETRY}`.\nRun `bin/setup`.\n",
    ADR: "# 1. Retry\n\nSee [the guide](../guide.txt), and `bin/`.\n",
    "bin/setup": "make\n",
}
START = {RETRY: CODE, "docs/guide.txt": "Read me.\n", MEMORY: "".join(OLD), **DOCUMENTS}


def edits(commits):
    """Each is what one commit does. `commits` are the base's and the branch's latest."""
    base, own = (commit[:10] for commit in commits)

    def adding(**fields):
        return {OTHER: record("D-9", **{"scope": "path lib/"} | fields)}

    return [
        {RETRY: CODE.replace("5", "6")},
        {RETRY: "import os\n" + CODE.replace("7", "8")},
        {RETRY: CODE.replace("retry", "again")},
        {RETRY: CODE.replace("call(CAP)", "call(CAP $")},
        {RETRY: None, "lib/http.py": CODE},
        {"docs/guide.txt": None},
        {"bin/setup": None, "tools/setup": "make\n"},
        {"bin/setup": None, ADR: b"\xff"},
        {"bin/setup": None, ".gitignore": "bin/\n"},
        {"docs/more.txt": "More.\n"},
        {MEMORY: "".join(OLD[1:])},
        {MEMORY: "".join(OLD).replace("claim of D-2", "other claim")},
        {MEMORY: "".join(OLD).replace("- visibility", "- verified: 2024-05-01\n- visibility", 1)},
        {CONFIG: "rules: {record-deleted: off, missing-uncertainty: error}\n"},
        {CONFIG: "stict: true\n"},
        {CONFIG: "memory: notes\n", "notes/a.md": record("D-8", author="mira")},
        adding(sources=f"src/retry.py@{base}"),
        adding(sources=f"src/new.py@{own}"),
        adding(sources=f"commit {own}, {RETRY}#retry"),
        adding(sources=f"{RETRY}#nothing, commit 9c41d7a"),
        adding(sources="lib/never.py", scope="path nowhere/"),
        adding(supersedes="D-1", uncertainty=None),
        adding(statement=f"Use {fake_token()}."),
        {OTHER: record("D-1", "A namesake.")},
    ]


def comparable(findings):
    return sorted(
        (f["rule"], f["level"], f["path"] or "", f["line"] or 0, f["message"]) for f in findings
    )


@pytest.mark.parametrize(
    ("seed", "config"), [(0, None), (1, "strict: true\n"), (2, "stict: true\n")], ids=range(3)
)
def test_the_terminal_and_the_bot_agree(world, onrecord, tmp_path, monkeypatch, seed, config):
    reports, run = [], ForgeCheck.run

    def noting(*arguments):
        reports.append(run(*arguments))
        return reports[-1]

    monkeypatch.setattr(ForgeCheck, "run", noting)
    repo = world.create_repo(files=START | ({CONFIG: config} if config else {}))
    url, as_writer = (
        world.git_url(repo.full_name),
        {"authorization": world.writer.basic_authorization},
    )
    git(tmp_path, "clone", "--quiet", url, "clone", **as_writer)
    git(tmp_path / "clone", "remote", "remove", "origin")
    monkeypatch.chdir(tmp_path / "clone")
    chance, seen = random.Random(seed), set()
    order = chance.sample(range(count := len(edits(["", ""]))), count)
    # The three seeds share the edits out, so that each is played on each forge.
    for first in range(seed, count, 3):
        branch = f"change-{first}"
        with world.paused():
            pull = repo.open_pull({"src/new.py": "x = 1\n"}, branch=branch)
            commits = repo.tip(), repo.tip(branch)
            for number in (order[first], first):
                pull.push(edits(commits)[number])
        git(
            ".",
            "fetch",
            "--quiet",
            "--update-head-ok",
            url,
            "+refs/heads/*:refs/heads/*",
            **as_writer,
        )
        git(".", "checkout", "--quiet", "--force", branch)
        local = onrecord("check", "--base=main", "--format=json")
        assert comparable(local.json["findings"]) == comparable(
            f.as_json() for f in reports[-1].findings
        )
        assert (local.code == 1) == (pull.check.conclusion == "failure")
        assert (pull.bot_comment is None) == (not reports[-1].shown)
        seen |= {finding.rule for finding in reports[-1].findings}
        pull.close()
    assert len(seen) > 4
    assert "document-outdated" in seen
