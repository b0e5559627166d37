"""Decisions and notes are found, listed and shown with no import, config or record."""

import json

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.documents.test_gone_paths import ADR, CODE, MODELS, adr
from tests.reading.test_mcp import converse
from tests.support.samples import CONFIG, MEMORY, fake_token, record

OLD, NOTE = "docs/adr/0002-sql.md", "memory-bank/deploying.md"
FILES = {
    ADR: adr(),
    OLD: "# ADR-0002: Handwritten SQL\n\nStatus: Superseded by [7](0007-orm.md)\n\nUse cursors.\n",
    NOTE: "# Deploying\n\nNever on a Friday.\n",
    "AGENTS.md": "Never use cursors on a Friday.\n",
    MODELS: CODE,
}


@pytest.fixture
def found(folder, onrecord):
    folder.commit(FILES)

    def search(*arguments):
        done = onrecord("search", "--format=json", *arguments)
        assert done.code == 0, done.err
        return [(result["id"], result["status"]) for result in done.json["results"]]

    return search


def test_search_finds_them_by_words_path_and_id(found, onrecord):
    assert found("which orm") == found("--path", MODELS) == [("ADR-7", "current")]
    assert found("friday") == [(NOTE, "current")]
    assert found("cursors") == [("ADR-7", "current")]
    assert found("adr-2")[0] == ("ADR-0002", "superseded")
    assert onrecord("search", "orm", "--format=json").json["results"][0]["type"] == "document"
    text = onrecord("search", "orm").out
    assert f"document (decision) · accepted · 2024-03-01 · {ADR}:1" in text
    assert "It is no record with evidence." in text
    assert "private" not in text


def test_the_index_follows_edits_additions_and_the_config(folder, found):
    assert found("queue") == []
    folder.write({ADR: adr("Use a queue.", status="Parked"), "docs/adr/0008-x.md": "# A queue\n"})
    assert found("queue") == [("ADR-7", "Parked")]
    folder.git("add", "--all")
    folder.write({ADR: None})
    assert found("queue") == [("ADR-8", "current")]
    folder.write({CONFIG: "documents: []\n"})
    assert found("queue") == []


def test_an_imported_entry_appears_once_as_its_record(folder, found, onrecord):
    def types():
        results = onrecord("search", "orm", "--format=json").json["results"]
        return [result["type"] for result in results]

    assert types() == ["document"]
    assert onrecord("import", ADR, "--apply").code == 0
    assert types() == ["record"]
    folder.git("mv", "docs/adr", "docs/decisions")
    assert types() == ["record"]
    folder.write({".oss-oo/memory/imported/adr.md": None})
    assert types() == ["document"]


def test_show_takes_an_id_or_a_path_and_says_when_two_share_an_id(folder, found, onrecord):
    assert f"Models are in `{MODELS}`." in onrecord("show", "adr-0007").out
    shown = onrecord("show", NOTE, "--format=json")
    assert (shown.json["document"]["title"], shown.err) == ("Deploying", "")
    folder.commit({"pay/adr/0007-cards.md": "# Cards\n"})
    assert f"Give one of `{ADR}:1` and `pay/adr/0007-cards.md:1`" in onrecord("show", "ADR-7").err


def test_the_index_lists_them_and_public_views_and_list_do_not(folder, found, onrecord):
    folder.commit({MEMORY: record(visibility="public")})
    listed = onrecord("index", "--format=json").json["documents"]
    assert [entry["id"] for entry in listed] == ["ADR-7", NOTE]
    narrowed = onrecord("index", "--path", "src", "--format=json").json
    assert (len(narrowed["documents"]), narrowed["left_out"]["documents"]) == (1, 1)
    assert "Use an ORM" in onrecord("index", "--format=html").out
    assert found("orm", "--public") == []
    assert onrecord("show", "ADR-7", "--public").code != 0
    for command in (["index", "--public"], ["index", "--public", "--format=html"], ["list"]):
        assert "Use an ORM" not in onrecord(*command).out


def test_secrets_are_hidden_and_an_unreadable_document_is_named(folder, found, onrecord):
    token = fake_token()
    folder.commit({NOTE: f"# Deploy with {token}\n\n\x1b[2J Friday: {token}\n", OLD: b"\xff"})
    for command in (
        ["search", "deploy"],
        ["show", NOTE],
        ["index"],
        ["prime"],
        ["index", "--format=html"],
    ):
        done = onrecord(*command)
        assert "Deploy with" in done.out
        assert token[8:20] not in done.out and "\x1b" not in done.out
    assert f"`{OLD}` was skipped, as it is not UTF-8" in onrecord("search", "deploy").err


@pytest.mark.parametrize("is_compiled", [True, False])
def test_prime_puts_the_closest_first_and_drops_it_last(
    folder, found, onrecord, monkeypatch, is_compiled
):
    monkeypatch.setattr("bot.scanner.is_ready", lambda: is_compiled)
    folder.commit(
        {f"docs/adr/{n:04}-x.md": f"# Rule {n}\n\nDate: 2025-01-01\n" for n in range(10, 40)}
    )
    text = onrecord("prime", "--task", "a Friday deploy", "--budget", "1500").out
    assert f"## Closest to this work\n\n- “Deploying” · `{NOTE}` · document (note)\n" in text
    assert "“Rule 39” · ADR-39" in text and "entries of documents." in text
    assert "No memory file" not in text and "Handwritten" not in text
    assert (folder.root / ".git/onrecord-search.sqlite").exists() == is_compiled


def test_the_hook_gives_them_for_a_file_and_a_prompt(folder, found, onrecord, pipe):
    for event in (
        {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": MODELS}},
        {"hook_event_name": "UserPromptSubmit", "prompt": "change the ORM models"},
    ):
        pipe(json.dumps({"cwd": str(folder.root)} | event))
        text = onrecord("hook").json["hookSpecificOutput"]["additionalContext"]
        assert "- “Use an ORM” · ADR-7 · document (decision) · accepted" in text
        assert "It is no record with evidence." in text


def test_an_agent_finds_and_reads_them_over_mcp(folder, found):
    async def conversation(client):
        results = (await client.call_tool("memory_search", {"task": "orm"})).structured_content
        read = await client.call_tool("memory_read", {"id": results["results"][0]["id"]})
        assert MODELS in read.structured_content["document"]["text"]
        assert "“Use an ORM”" in (await client.call_tool("memory_index")).content[0].text

    converse(folder, conversation)


def test_an_import_hides_the_document_after_a_rename_and_no_namesake(folder, found, onrecord):
    def files():
        results = onrecord("search", "orm", "--format=json").json["results"]
        return [it["file"] for it in results if it["type"] == "document"]

    onrecord("import", ADR, "--apply")
    folder.commit({"pay/adr/0007-orm.md": adr()})
    assert files() == ["pay/adr/0007-orm.md"]
    folder.commit({"pay/adr/0007-orm.md": None, ADR: None, "docs/adr/0007-use-an-orm.md": adr()})
    assert files() == []


def test_a_successor_is_sought_in_the_documents_own_folder(folder, found, onrecord):
    folder.commit({"pay/adr/0007-cards.md": "# Cards\n"})
    results = onrecord("search", "cursors", "--format=json").json["results"]
    assert [it["file"] for it in results] == [ADR]


@pytest.mark.parametrize("name", [f"./{ADR}", "0007-orm.md", "adr/0007-orm.md", f"./{ADR}:1"])
def test_show_takes_a_path_as_people_write_it(found, onrecord, name):
    assert onrecord("show", name, "--format=json").json["document"]["file"] == ADR


def test_a_numbered_chapter_is_not_given_the_id_of_a_decision(folder, found, onrecord):
    chapter = "docs/architecture/06-tls.md"
    decided = {"docs/architecture/08-certificates.md": "# Certificates\n\nStatus: Accepted\n"}
    folder.commit({chapter: "# 06 · Networking\n\nEverything is encrypted.\n"} | decided)
    assert found("encrypted") == [(chapter, "current")]
    assert found("certificates") == [("ADR-8", "current")]
    assert onrecord("show", chapter, "--format=json").json["document"]["title"] == "Networking"


def test_a_saved_view_of_private_records_is_no_document(folder, found, onrecord):
    folder.commit({MEMORY: record("D-1", "The codename is Heron.")})
    folder.commit({"memory-bank/start.md": onrecord("prime").out})
    assert found("heron") == [("D-1", "current")]
    assert "start.md` was skipped, as it is tagged" in onrecord("search", "heron").err


def test_a_name_that_is_not_utf_8_is_named_and_skipped(folder, found, onrecord):
    folder.commit({"docs/adr/0009-caf\udce9.md": "# An ORM for the café\n"})
    assert found("orm") == [("ADR-7", "current")]
    assert "was skipped, as it has a name that is not UTF-8" in onrecord("search", "orm").err
    for command in (["show", "ADR-7"], ["index"], ["prime"], ["drift"]):
        assert onrecord(*command).code == 0


def test_a_secret_of_many_lines_or_with_escapes_is_hidden_in_place(folder, found, onrecord):
    token = fake_token()
    pair = rsa.generate_private_key(65537, 2048)
    key = pair.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()
    escaped = token.replace("_", "\\_")
    log = f"# Decisions\n\n## D1: Keys\n\n{key}\n\n{escaped}\n\n## D2: Herons\n\nYes.\n"
    folder.commit({"decisions.md": log})
    assert token[8:20] not in onrecord("show", "D1").out
    shown = onrecord("show", "D2", "--format=json").json["document"]
    assert log.split("\n")[shown["line"] - 1] == "## D2: Herons"


def test_the_scope_follows_the_files_that_come_and_go(folder, found):
    folder.commit({"docs/adr/0008-x.md": "# A queue\n\nWorkers are in `jobs/` and `setup.py`.\n"})
    assert found("--path=jobs/a.py") == []
    folder.commit({"jobs/a.py": "", "setup.py": ""})
    assert found("--path=jobs/a.py") == [("ADR-8", "current")]
    folder.commit({"setup.py": None, "tools/setup.py": ""})
    assert found("--path=tools/setup.py") == [("ADR-8", "current")]


def test_the_hook_tells_two_decisions_of_one_number_and_title_apart(folder, found, onrecord, pipe):
    for name in "ab":
        path = f"{name}/adr/0001-x.md"
        folder.commit({path: f"# Use Postgres\n\nSee `{name}/db.py`.\n", f"{name}/db.py": ""})
        event = {"hook_event_name": "PreToolUse", "tool_name": "Read", "session_id": "one"}
        pipe(
            json.dumps(
                event | {"cwd": str(folder.root), "tool_input": {"file_path": f"{name}/db.py"}}
            )
        )
        assert f"`{path}`" in onrecord("hook").json["hookSpecificOutput"]["additionalContext"]
