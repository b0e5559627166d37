import json
import subprocess
import sys

import pytest

from bot.contract.file_tags import tagged_private
from bot.views.snapshot import Snapshot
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
    assert all(line in onrecord("index").out for line in first.split("\n") if line.startswith("- "))
    assert hook(edit_of("tax/other.py")) == ""
    assert tagged_private(hook(edit_of("pay/card.py", tool="Write"))) == ["D-3"]
    assert hook(edit_of("tax/vat.py", "s-2")) == first
    assert hook(edit_of("tax/vat.py", "s-3", tool="Read")) == ""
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


def test_the_cache_changes_no_answer(hook, folder, monkeypatch):
    event, cache = edit_of("tax/vat.py", session=None), folder.root / ".git/onrecord-hook.json"
    first = hook(event)
    for spoil in (cache.unlink, lambda: cache.write_text("{"), lambda: cache.write_text("[]")):
        spoil()
        assert hook(event) == first
    folder.write({MEMORY: RECORDS.replace("path pay/*.py", "path tax/*.py")})
    assert "D-3" in tagged_private(hook(event))
    folder.write({CONFIG: "unexamined_after_days: 100000"})
    assert "UNEXAMINED" in first and "UNEXAMINED" not in hook(event)

    monkeypatch.setattr(Snapshot, "marks", lambda self, record: ["opinion"])
    assert "opinion" not in hook(event)
    folder.write({"tax/vat.py": "RATE = 20\n"})
    assert "opinion" in hook(event)


def test_a_dispute_comes_whole_and_damage_is_told_once(hook, folder):
    question = record("Q-1", kind="open-question", disputes="D-2, D-3", scope="rounding")
    folder.write({MEMORY: RECORDS + question + record("D-9", status="accepted")})
    told = hook(edit_of("tax/vat.py"))
    assert tagged_private(told) == ["Q-1", "D-2", "D-3", "D-1"] and "is damaged" in told
    assert hook(edit_of("tax/vat.py")) == ""


def test_what_does_not_fit_comes_at_the_next_edit(hook, folder):
    folder.write({MEMORY: "".join(record(f"D-{n}", scope="tax/") for n in range(150))})
    answers = [hook(edit_of("tax/vat.py")) for _ in range(2)]
    assert max(map(len, answers)) <= 9_000 and "Left out: " in answers[0]
    assert sorted(tagged_private("".join(answers))) == sorted(f"D-{n}" for n in range(150))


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
    given = json.dumps(edit_of("tax/vat.py", "s-2"))
    out = subprocess.check_output([sys.executable, "-c", script], input=given, text=True)
    reply, loaded = out.splitlines()
    assert "D-2" in reply
    assert not {"httpx", "jinja2", "pydantic", "pyromark", "socket", "typer"} & set(loaded.split())
