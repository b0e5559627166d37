"""The docs' commands run, and what the docs quote is what the product prints."""

import os
import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

from scripts.reference import DOCS
from tests.support.publication import on_gitea, posts
from tests.support.samples import MEMORY, handoff, record, visible

BLOCK = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.DOTALL | re.MULTILINE)
VARYING = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d)?|\b[0-9a-f]{12}\b|\d+ seconds?")


def pattern_of(shown):
    """`…` stands for any text. Dates, commits and durations may differ."""
    parts = VARYING.sub("~", shown).strip().split("…")
    return re.compile(".*".join(re.escape(part.strip("\n")) for part in parts), re.DOTALL)


def test_the_walkthrough(tmp_path):
    isolated = Path(os.environ["GIT_CONFIG_GLOBAL"]).read_text()
    (tmp_path / "gitconfig").write_text(f"{isolated}[user]\nname = Mira\nemail = mira@example.com")
    (tmp_path / "demo").mkdir()
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig"),
    }
    page = (DOCS / "walkthrough.md").read_text("utf-8")
    blocks = BLOCK.findall(page)
    assert sum(map(bool, sum(blocks, ()))) == page.count("```") // 2
    for commands, shown in blocks:
        done = subprocess.run(
            ["sh", "-ec", commands],
            cwd=tmp_path / "demo",
            env=environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert (done.returncode, done.stderr) == (int("# exits with 1" in commands), ""), commands
        assert pattern_of(shown).fullmatch(VARYING.sub("~", done.stdout).strip()), done.stdout


def test_the_readme_shows_output_from_the_walkthrough():
    page = (DOCS / "walkthrough.md").read_text("utf-8")
    readme = (DOCS.parent / "README.md").read_text("utf-8")
    shown = [output for _, output in BLOCK.findall(readme) if output]
    assert shown
    assert [output for output in shown if output not in page] == []


def test_every_link_between_pages_leads_somewhere():
    def prose(page):
        return re.sub(r"(?ms)^ *(`{3,}).*?^ *\1$", "", page.read_text("utf-8"))

    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", prose(page))
        return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}

    links = [
        (page.name, (page.parent / (path or page.name)), anchor)
        for page in [*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")]
        for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", prose(page))
    ]
    assert len(links) > 100
    assert [
        (name, target.name, anchor)
        for name, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors(target))
    ] == []


@on_gitea
def test_the_readme_quotes_the_bot(world, bot):
    repo = world.create_repo(files={MEMORY: record("D-17", on="2024-10-01")})
    issue = repo.open_issue("Handoff", handoff(evidence="PR 88", uncertainty=None))
    pull = repo.open_pull({MEMORY: record("D-17", "Numbers are serial.", on="2024-10-01")})
    repo.make_public()
    said = [issue.bot_comment, pull.bot_comment, *posts(repo)]
    issue.backdate(datetime(2024, 10, 15, tzinfo=UTC))
    bot.set_clock(datetime(2024, 11, 2, tzinfo=UTC))
    bot.sweep()
    said += (digest.body for digest in repo.issues("Handoff digest 2024-10"))

    text = VARYING.sub("~", visible("\n".join(said)))
    quotes = re.findall(r"^> (.+)", (DOCS.parent / "README.md").read_text("utf-8"), re.MULTILINE)
    assert len(quotes) > 5
    assert [line for line in quotes if not pattern_of(line).search(text)] == [], text
