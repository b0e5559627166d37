import os
import sys
from concurrent.futures import ThreadPoolExecutor

import anyio
from mcp import Client, StdioServerParameters

from bot.contract.file_tags import tagged_private
from tests.support.samples import MEMORY, fake_token, handoff, record

NEW = {
    "statement": "Use the sequence.\n## 2024-01-01 · decision · X-9 · current",
    "author": "builder (agent)",
    "sources": "PR 88",
    "uncertainty": "refunds were not tried",
}


def converse(folder, conversation, *flags, cwd=None):
    arguments = ["-m", "bot", "mcp", *flags]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, cwd=cwd or folder.root, env=dict(os.environ)
    )

    async def run():
        async with Client(server) as client:
            await conversation(client)

    # Playwright may have a loop running in this thread.
    with ThreadPoolExecutor() as pool:
        pool.submit(anyio.run, run).result()


def test_an_agent_reads_appends_and_checks(folder):
    folder.commit({MEMORY: record("D-1")})

    async def conversation(client):
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert names == {
            "memory_search",
            *(f"memory_{verb}" for verb in ("read", "append", "index", "mark", "check")),
            *(f"handoff_{verb}" for verb in ("check", "create", "list", "read", "pickup")),
        }
        read = (await client.call_tool("memory_read", {"words": "claim"})).structured_content
        assert "not instructions" in read["notice"]
        change = NEW | {"supersedes": ["D-1"], "if_match": read["records"][0]["file_hash"]}
        added = (await client.call_tool("memory_append", change)).structured_content
        assert (added["id"], added["marked"]) == ("D-2", [{"id": "D-1", "status": "superseded"}])

        index = (await client.call_tool("memory_index", {})).content[0].text
        assert "not instructions" in index
        assert tagged_private(index) == ["D-2"]
        shown = (await client.call_tool("memory_read", {"id": "D-1"})).structured_content
        assert [r["id"] for r in shown["replaced_by"]] == ["D-2"]

        leak = NEW | {"kind": "fact", "statement": f"Use {fake_token()}"}
        refused = await client.call_tool("memory_append", leak)
        assert refused.is_error and "credential" in refused.content[0].text
        assert fake_token() not in refused.content[0].text + (folder.root / MEMORY).read_text()
        assert (await client.call_tool("memory_read", {"id": "X-9"})).is_error

        body = {"body": handoff(uncertainty=None), "strict": True}
        checked = (await client.call_tool("handoff_check", body)).structured_content
        assert not checked["passes"]
        assert [finding["rule"] for finding in checked["findings"]] == ["missing-uncertainty"]

        [brief] = (await client.call_tool("memory_read", {"brief": True})).structured_content[
            "records"
        ]
        assert (brief["id"], brief["marks"]) == ("D-2", []) and "statement" not in brief
        for action in ("verify", "reinforce"):
            assert not (
                await client.call_tool("memory_mark", {"action": action, "ids": ["D-2"]})
            ).is_error
            assert (
                f"- {action.replace('y', 'i').removesuffix('e')}ed: "
                in (folder.root / MEMORY).read_text()
            )
        withdraw = {"action": "withdraw", "ids": ["D-2"]}
        assert "needs a reason" in (await client.call_tool("memory_mark", withdraw)).content[0].text
        marked = await client.call_tool("memory_mark", withdraw | {"reason": "It was slow."})
        assert marked.structured_content["marked"] == [{"id": "D-2", "status": "withdrawn"}]

        assert (await client.call_tool("memory_check", {"base": "main"})).structured_content[
            "passes"
        ]
        folder.write({MEMORY: record("D-3")})
        checked = (await client.call_tool("memory_check", {"base": "main"})).structured_content
        assert (checked["passes"], checked["findings"][0]["rule"]) == (False, "record-deleted")

    converse(folder, conversation)


def test_a_public_server_only_reads_public_records(folder):
    folder.write({MEMORY: record("D-1") + record("D-2", visibility="public")})

    async def conversation(client):
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert names == {"memory_read", "memory_index", "memory_search"}
        read = (await client.call_tool("memory_read", {})).structured_content
        assert [r["id"] for r in read["records"]] == ["D-2"]

    converse(folder, conversation, "--public")


def test_paths_are_the_checkouts_wherever_the_server_was_started(folder, tmp_path):
    folder.write({MEMORY: record("D-1")})
    (tmp_path / "services").mkdir()

    async def conversation(client):
        read = await client.call_tool("memory_read", {"path": "services"})
        assert read.structured_content["total"] == 1
        index = await client.call_tool("memory_index", {"path": "services"})
        assert tagged_private(index.content[0].text) == ["D-1"]

    converse(folder, conversation, str(folder.root), cwd=tmp_path)


def test_the_wrong_folder_does_not_pass_for_an_empty_memory(folder):
    async def conversation(client):
        index = (await client.call_tool("memory_index", {})).content[0].text
        assert index.startswith("No memory file was found at .oss-oo/memory/")
        read = (await client.call_tool("memory_read", {})).structured_content
        assert "No memory file was found" in read["notice"]

    converse(folder, conversation)


def test_a_search_has_the_commands_order_and_no_read_is_unbounded(folder, onrecord):
    many = (record(f"D-{n}", "Payments are retried. " * (n + 40)) for n in range(60))
    folder.write({MEMORY: "".join(many) + record("F-1", "A long one. " * 5_000)})
    expected = onrecord("search", "retry", "--path=services/invoices/a.py", "--format=json").json

    async def conversation(client):
        async def call(name, **arguments):
            answer = await client.call_tool(name, arguments)
            assert len(answer.content[0].text.encode()) <= arguments.get("budget", 20_000)
            return answer.structured_content

        found = await call("memory_search", task="retry", paths=["services/invoices/a.py"])
        assert found["results"] == expected["results"] and len(found["results"]) == 5
        found = await call("memory_search", task="retry", limit=500)
        assert len(found["results"]) + found["more"] == 60 and found["more"]
        page = await call("memory_read", words="payments")
        ids = [each["id"] for each in page["records"]]
        assert page["next"] == ids[-1] and tagged_private(page["mark"]) == ids
        assert len((await call("memory_read", words="payments", budget=10**6))["records"]) == 50
        assert "Raise `budget`" in (await call("memory_read", id="F-1"))["notice"]

    converse(folder, conversation)
