import json
import subprocess
import sys

import pytest

from bot.contract.file_tags import tagged_private
from tests.support.samples import CONFIG, MEMORY, record

RECORDS = "".join(
    (
        record("D-1", scope="project billing"),
        record("D-2", scope="path tax/", sources="tax/vat.py"),
        record("D-3", scope="path pay/*.py"),
        record("D-4", scope="path tax/", status="withdrawn", reason="wrong"),
    )
)


def edit_of(path, session="s-1", tool="Edit"):
    event = {"hook_event_name": "PreToolUse", "session_id": session, "tool_name": tool}
    return event | {"tool_input": {"file_path": str(path)}}


@pytest.fixture
def hook(onrecord, pipe, folder):
    folder.write({MEMORY: RECORDS})

    def context(event):
        pipe(json.dumps({"cwd": str(folder.root)} | event))
        done = onrecord("hook")
        assert (done.code, done.err) == (0, "")
        if not done.out:
            return ""
        text = done.json["hookSpecificOutput"]["additionalContext"]
        answer = {"hookEventName": event["hook_event_name"], "additionalContext": text}
        assert done.json == {"hookSpecificOutput": answer}
        return text

    return context


def test_an_edit_is_told_of_each_governing_record_once_in_a_session(hook, folder, onrecord):
    first = hook(edit_of(folder.root / "tax/vat.py"))
    assert tagged_private(first) == ["D-2", "D-1"]
    assert all(line in onrecord("prime").out for line in first.split("\n") if line.startswith("- "))
    assert hook(edit_of("tax/other.py")) == ""
    assert tagged_private(hook(edit_of("pay/card.py", tool="Write"))) == ["D-3"]
    assert hook(edit_of("tax/vat.py", "s-2")) == first
    assert hook(edit_of("tax/vat.py", "s-3", tool="WebFetch")) == ""
    assert hook(edit_of(folder.root.parent / "elsewhere.py", "s-3")) == ""

    assert (
        hook({"hook_event_name": "SessionStart", "session_id": "s-1", "source": "compact"}) + "\n"
        == onrecord("prime").out
    )
    assert hook(edit_of("tax/vat.py")) == first


def test_a_patch_names_its_files_and_copilot_gets_its_own_form(hook, onrecord, pipe):
    patch = "*** Begin Patch\n*** Update File: a.py\n*** Move to: pay/a.py\n*** End Patch\n"
    event = edit_of("", tool="apply_patch") | {"tool_input": {"command": patch}}
    assert tagged_private(hook(event)) == ["D-3", "D-1"]
    pipe(json.dumps(edit_of("", tool="create") | {"tool_input": {"path": "tax/new.py"}}))
    assert tagged_private(onrecord("hook", "--agent", "copilot").json["additionalContext"]) == [
        "D-2"
    ]


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Read", {"file_path": "tax/vat.py"}),
        ("view", {"path": "tax/vat.py"}),
        ("Bash", {"command": "sed -n 1,9p tax/vat.py|head"}),
        ("Bash", {"command": "cd tax && cat <vat.py"}),
        ("Bash", {"command": "echo it's && cat 'tax/(old) rates.py'"}),
        ("Bash", {"command": r"cat tax/new\ rates.py"}),
        ("Bash", {"command": """python -c "open('tax/vat.py', 'w')" """ + "x" * 5_000 + " \0"}),
        ("run_shell_command", {"command": "cat vat.py", "dir_path": "tax"}),
    ],
)
def test_a_read_or_a_shell_command_is_told_of_its_files(hook, folder, tool, given):
    folder.write(dict.fromkeys(("tax/vat.py", "tax/(old) rates.py", "tax/new rates.py"), ""))
    event = edit_of("", tool=tool) | {"tool_input": given}
    assert tagged_private(hook(event)) == ["D-2", "D-1"]
    assert hook(edit_of("tax/vat.py")) == ""


def test_a_command_that_names_no_file_of_the_project_is_told_nothing(hook, folder):
    folder.write({"tax/vat.py": ""})
    for command in ("git status", "ls tax", "cat tax/none.py", "/bin/sh -c true"):
        assert hook(edit_of("", tool="Bash") | {"tool_input": {"command": command}}) == ""


def test_a_files_memory_is_its_worktrees_or_its_parents(hook, folder):
    folder.commit({})
    folder.git("worktree", "add", "--quiet", ".claude/worktrees/w")
    folder.write({f".claude/worktrees/w/{MEMORY}": record("D-7", scope="path tax/")})
    assert tagged_private(hook(edit_of(".claude/worktrees/w/tax/vat.py"))) == ["D-7"]

    folder.git("init", "--quiet", "tax")
    assert hook(edit_of("tax/vat.py")) == ""
    folder.write({".gitmodules": ""})
    inside = {"cwd": str(folder.root / "tax")}
    assert tagged_private(hook(edit_of("vat.py") | inside)) == ["D-2", "D-1"]
    assert "· D-3 ·" in hook({"hook_event_name": "SessionStart"} | inside)


def test_an_answer_fits_in_bytes_and_counts_the_rest(hook, folder):
    sides = [f"F-{n}" for n in range(9)]
    many = (record(each, "𠮷" * 200, scope="tax/vat.py") for each in sides)
    question = record("Q-1", "𠮷" * 200, kind="open-question", disputes=", ".join(sides))
    folder.write({MEMORY: "".join(many) + question})
    told = hook(edit_of("tax/vat.py"))
    assert len(told.encode()) < 9_000 and f"Left out: {10 - len(tagged_private(told))} more" in told


def test_a_record_is_told_again_when_the_code_that_it_cites_has_changed(hook, folder, onrecord):
    folder.commit({"tax/vat.py": "RATE = 19\n"})
    onrecord("verify", "D-2")
    folder.commit({})
    assert "DRIFTED" not in hook(edit_of("tax/vat.py"))
    folder.write({"tax/vat.py": "RATE = 20\n"})
    told = hook(edit_of("tax/vat.py"))
    assert tagged_private(told) == ["D-2"] and "DRIFTED" in told


def test_a_prompt_is_told_of_up_to_three_close_records(hook, folder, onrecord):
    def prompt(text, session="s-1"):
        return hook({"hook_event_name": "UserPromptSubmit", "session_id": session, "prompt": text})

    retries = (
        record(f"F-{n}", f"A failed payment is retried on day {n}, @mira.") for n in range(5)
    )
    folder.write({MEMORY: RECORDS + "".join(retries) + record("F-9", "Tests run in parallel.")})
    task = "Change how failed payments are retried"
    told = prompt(task)
    found = onrecord("search", task, "--limit=3", "--format=json").json["results"]
    assert tagged_private(told) == [each["id"] for each in found] == ["F-4", "F-3", "F-2"]
    assert "“A failed payment is retried on day 4, @mira.”" in told
    assert prompt(task) == prompt("thanks", "s-2") == prompt("run the tests again", "s-2") == ""
    assert tagged_private(prompt("What does `tax/vat.py:4` do?")) == ["D-2"]


def test_a_dispute_comes_whole_and_damage_is_told_once(hook, folder):
    question = record("Q-1", kind="open-question", disputes="D-2, D-3", scope="rounding")
    folder.write({MEMORY: RECORDS + question + record("D-9", status="accepted")})
    told = hook(edit_of("tax/vat.py"))
    assert tagged_private(told) == ["D-2", "Q-1", "D-3", "D-1"] and "is damaged" in told
    assert hook(edit_of("tax/vat.py")) == ""


def test_a_file_gets_its_first_five_and_a_count_of_the_rest(hook, folder):
    wide = "".join(record(f"D-{n}", scope="project billing") for n in range(12))
    folder.write({MEMORY: record("F-1", scope="tax/vat.py", on="2020-01-01") + wide})
    told = hook(edit_of("tax/vat.py"))
    assert tagged_private(told) == ["F-1", "D-11", "D-10", "D-9", "D-8"]
    assert "Left out: 8 more" in told and hook(edit_of("tax/vat.py")) == ""
    assert "No record names `web/a.ts`" in hook(edit_of("web/a.ts", "s-2"))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (b"", "not a JSON object"),
        (b"\xff{", "not a JSON object"),
        (b"[1]", "not a JSON object"),
        (b'{"hook_event_name": "Stop\\n"}', "not an event 'Stop"),
        (b'{"hook_event_name": [1]}', "without a `hook_event_name`"),
        (json.dumps(edit_of("a.py")).encode(), "onrecord.yml"),
    ],
)
def test_bad_input_is_one_line_and_exit_0(folder, onrecord, pipe, given, cause):
    folder.write({CONFIG: "layout: ["})
    pipe(given)
    done = onrecord("hook")
    assert (done.code, done.out, done.err.count("\n")) == (0, "", 1) and cause in done.err


def test_an_edit_with_a_warm_cache_loads_no_library(hook, folder):
    hook(edit_of("tax/vat.py"))
    script = "import sys; from bot.cli.hook import run; run([]); print(*sys.modules)"
    given = json.dumps(edit_of("pay/card.py", "s-2"))
    out = subprocess.check_output([sys.executable, "-c", script], input=given, text=True)
    reply, loaded = out.splitlines()
    assert "D-3" in reply
    assert not {"httpx", "jinja2", "pydantic", "pyromark", "socket", "typer"} & set(loaded.split())
