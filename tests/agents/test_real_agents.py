"""What reaches the model of each real agent, and when."""

import json
import re
import shlex
import shutil
from itertools import product

import pytest

from bot.agents.doctor import CODEX_APPROVAL
from tests.support.coding_agents import Claude, Codex, Copilot, Gemini, Sessions
from tests.support.samples import MEMORY, handoff, record

AGENTS = (Claude, Codex, Copilot, Gemini)
STATE = "Invoices are numbered from the sequence."
BEFORE, AFTER = "RATE = 19", "RATE = 20"
FILES = {
    "tax/vat.py": f"{BEFORE}\n",
    "pay/card.py": "LIMIT = 5\n",
    MEMORY: record("D-1", "Rates come from the ministry.", scope="path tax/")
    + record("D-2", "Cards are charged at night.", scope="path pay/")
    + record("D-3", "A failed refund is retried twice.", scope="refunds"),
}


@pytest.fixture
def sessions(tmp_path, github):
    yield Sessions(tmp_path, github)
    # Copilot unpacks over 200 MB there.
    shutil.rmtree(tmp_path / "home", ignore_errors=True)


@pytest.fixture
def issue(github, work_on, folder, onrecord):
    """An open handoff, in a project that is set up for every agent."""
    repo = work_on(github.create_repo(files={}))
    assert onrecord("init", *(f"--agent={agent.name}" for agent in AGENTS)).code == 0
    folder.commit(FILES)
    return repo.open_issue("Handoff: invoices", handoff())


def checkout_at(place, folder):
    if place == "root":
        return folder.root
    if place == "worktree":
        folder.git("worktree", "add", "--quiet", "../worktree")
        return folder.root.parent / "worktree"
    folder.commit({"README.md": "A second commit.\n"})
    clone = folder.root.parent / "shallow"
    folder.git("clone", "--quiet", "--depth=1", folder.root.as_uri(), clone)
    folder.git(
        "-C", clone, "remote", "set-url", "origin", folder.git("remote", "get-url", "origin")
    )
    assert folder.git("-C", clone, "rev-parse", "--is-shallow-repository") == "true"
    return clone


def told_for_a_file(statement):
    """Matches the hook's answer for a file, and not the same record in the session's start."""
    return re.compile(rf"govern the files in this step.*\n.*\n\n- “{statement}")


@pytest.mark.parametrize(
    ("agent", "place"),
    [*product((Claude, Codex, Copilot), ("root", "worktree", "shallow")), (Gemini, "root")],
)
def test_a_session_is_primed_told_before_it_edits_and_can_record(
    agent, place, sessions, issue, folder
):
    agent, root = agent(), checkout_at(place, folder)
    file = root / "tax/vat.py"
    script = [
        agent.read(file),
        agent.edit(file, BEFORE, AFTER),
        agent.shell("cd pay && cat card.py"),
        *agent.find_tools("memory_append"),
        agent.mcp("memory_append", statement="The rate is 20.", author="m (agent)", kind="fact"),
    ]
    prompt = "Change how a failed refund is retried"
    session = sessions.run(agent, root, script, prompt, observe=file.read_text)

    first, last = session.requests[0].text, session.requests[-1].text
    assert STATE in first
    assert re.search(r"may bear on this task.*\n.*\n\n- “A failed refund", first)
    assert last.count("# Project memory") == last.count("## Sessions") == 1
    assert session.first_with(told_for_a_file("Rates come")).observed == f"{BEFORE}\n"
    assert len(told_for_a_file("Rates come").findall(last)) == 1
    assert file.read_text() == f"{AFTER}\n"
    assert told_for_a_file("Cards are charged").search(last)
    [written] = root.glob(".oss-oo/memory/**/F-*.md")
    assert "The rate is 20." in written.read_text()


@pytest.mark.parametrize("agent", AGENTS)
def test_a_teammate_without_the_command_is_told_how_to_get_it(agent, sessions, issue, folder):
    agent, file = agent(), folder.root / "tax/vat.py"
    script = [agent.read(file), agent.edit(file, BEFORE, AFTER)]
    session = sessions.run(agent, folder.root, script, installed=False)
    assert "onrecord, which is not on PATH" in session.requests[0].text
    assert file.read_text() == f"{AFTER}\n"


def test_codex_gets_all_of_a_start_in_japanese(sessions, issue, folder):
    many = (
        record(f"F-{n}", f"請求書の番号は連番から取る。{n}" * 2, kind="fact") for n in range(120)
    )
    folder.commit({MEMORY: "".join(many)})
    [request] = sessions.run(Codex(), folder.root, []).requests
    left_out = int(re.search(r"(\d+) records to fit the budget", request.text)[1])
    assert len(re.findall(r"· F-\d+ · fact by human", request.text)) == 120 - left_out > 20


def test_headless_codex_reads_a_handoff_and_takes_it_only_if_allowed(sessions, issue, folder):
    def pick_up(*options):
        codex = Codex(*options)
        script = [
            *codex.find_tools("handoff_read", "handoff_pickup"),
            codex.mcp("handoff_read", number=issue.number),
            codex.mcp("handoff_pickup", number=issue.number, session_id="s-9"),
        ]
        session = sessions.run(codex, folder.root, script)
        assert "MCP tools `handoff_read` and `handoff_pickup`" in session.requests[0].text
        assert "s-4412" in session.requests[-1].text
        return [each["body"] for each in issue.repo.world.listing(f"{issue.path}/comments")]

    assert pick_up() == []
    [comment] = pick_up(*shlex.split(CODEX_APPROVAL))
    assert "Session `s-9` picked this up." in comment


def test_claude_in_a_subfolder_is_told_by_the_server_what_to_call(sessions, issue, folder):
    claude = Claude()
    script = [*claude.find_tools("handoff_list"), claude.mcp("handoff_list")]
    session = sessions.run(claude, folder.root / "tax", script)
    assert STATE not in session.first_with(re.compile("call handoff_list and memory_index")).text
    assert STATE in session.requests[-1].text


def test_claude_is_told_of_a_file_in_a_nested_worktree(sessions, issue, folder):
    folder.git("worktree", "add", "--quiet", ".claude/worktrees/w")
    claude = Claude()
    script = [claude.read(folder.root / ".claude/worktrees/w/tax/vat.py")]
    assert sessions.run(claude, folder.root, script).first_with(told_for_a_file("Rates come"))


def test_copilot_keeps_a_slow_server_and_takes_claudes_hooks(sessions, issue, folder):
    slow = {"command": "sh", "args": ["-c", "sleep 11; exec onrecord mcp"]}
    settings = json.dumps({"mcpServers": {"onrecord": slow}})
    folder.commit({".mcp.json": settings, ".github/hooks/onrecord.json": None})
    copilot = Copilot()
    session = sessions.run(copilot, folder.root, [copilot.mcp("handoff_read", number=issue.number)])
    assert STATE in session.requests[0].text and "s-4412" in session.requests[-1].text
