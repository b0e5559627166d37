"""Every command that a post or the index page prints runs as it is printed.

A word in capitals is for the reader to fill in. A command that asks at a terminal is answered.
"""

import html
import re
import shlex

from bot import resource
from bot.contract.config import Config
from bot.contract.rules import RULES
from tests.agents.conftest import work_on as work_on
from tests.cli.conftest import folder as folder
from tests.contract.test_rule_examples import findings_of
from tests.support.publication import on_github
from tests.support.samples import CONFIG, MEMORY, handoff, record

# What the templates' own expressions come to in the dashboard.
DASHBOARD = (
    "drift",
    "handoff list",
    "list --due",
    "list --kind open-question",
    "list --status disputed",
)
FILLED = {"ID": "D-31", "DATE": "2099-01-01", "DIR": "../public", "FILE": "log.md", "S": "D-31"}
ANSWERS = {
    "supersede": ["--statement=It is so.", "--author=mira (human)", "--kind=decision"],
    "dispute": ["--statement=Which holds?", "--author=mira (human)"],
    "withdraw": ["--reason=It never held."],
}


def printed():
    templates = resource("templates")
    texts = [path.read_text() for path in (*templates.glob("*.md"), *templates.glob("page/*"))]
    texts = [re.sub(r"(?m)^\s*//.*", "", text) for text in texts]
    texts += [f.message for rule in RULES.values() for f in findings_of(rule.bad, Config())]
    spans = re.findall(
        r"(?:`|<code>)onrecord ([^`<\n]+)(?:`|</code>)", html.unescape("\n".join(texts))
    )
    return sorted({*spans, *DASHBOARD} - {"{{ command }}"})


@on_github
def test_each_runs(world, bot, folder, work_on, onrecord, monkeypatch):
    world.allow_unread_comments()
    monkeypatch.setattr("bot.handoffs.pickup._SETTLE_SECONDS", 0)
    repo = work_on(world.create_repo(files={MEMORY: record()}), world.owner.token)
    number = str(repo.open_issue("Handoff: refunds", handoff()).number)
    memory = "".join(record(id, visibility="public") for id in ("D-17", "D-31", "D-32", "F-4"))
    log = "## 2024-03-04: Use the sequence\n\nStatus: accepted\n\nIt is safe.\n"
    start = folder.commit({MEMORY: memory, "log.md": log, CONFIG: "public: false\n"})
    folder.git("update-ref", "refs/remotes/origin/HEAD", start)
    commands = printed()
    assert len(commands) > 20
    # An export comes before the audit of it.
    for command in sorted(commands, key=lambda it: not it.startswith("export")):
        line = re.sub(r"\{\{ [\w.]*number \}\}|\bN\b", number, command)
        words = shlex.split(re.sub(r"\{\{ [\w.]*full_name \}\}", repo.full_name, line))
        if words[0] == "audit" and words[1] == "DIR":
            folder.git("-C", FILLED["DIR"], "init", "--quiet")
        outcome = onrecord(*(FILLED.get(it, it) for it in words), *ANSWERS.get(words[0], ()))
        # These two report what they find by their exit code.
        allowed = (0, 1) if words[0] in ("audit", "doctor") else (0,)
        assert outcome.code in allowed, f"onrecord {command}: {outcome.err}"
        folder.git("reset", "--quiet", "--hard")
        folder.git("clean", "--quiet", "-fd")
