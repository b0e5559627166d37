"""Lists what a version of onrecord offers, one fact to a line, by using it from outside.

The same functions look at a release and at today's code. Add cases, and never change one: its
words are part of the pinned lines. `run(*arguments)` runs a command in the working folder, and
returns its `code` and its `out`.
"""

import json
import os
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anyio
import yaml
from mcp import Client, StdioServerParameters

from tests.support.driver_git import git
from tests.support.samples import MEMORY, fake_token, handoff, record

TODAY = "--today 2024-04-02"
BY_MIRA = f"--author 'mira (human)' --sources https://example.com/a --uncertainty untried {TODAY}"
NEW = f"{BY_MIRA} --scope 'path src/' --file {MEMORY} --format json"
WRITING = [
    "init",
    f"add --id D-1 --kind decision --statement 'Invoices go out monthly.' {NEW}",
    f"add --id F-1 --kind fact --statement 'The tax is 7%.' --visibility public {NEW}",
    f"add --id F-2 --kind fact --statement 'Refunds take a day.' --review-by 2024-06-01 {NEW}",
    f"add --id F-3 --kind fact --statement 'Refunds take a week.' {NEW}",
    f"add --id P-1 --kind proposal --statement 'Drop the fax.' --descriptor Fax {NEW}",
    f"supersede D-1 --id D-2 --kind decision --statement 'Invoices go out weekly.' {NEW}",
    f"dispute F-2 F-3 --id Q-1 --statement 'How long do refunds take?' {NEW}",
    f"withdraw P-1 --reason 'A customer needs it.' {TODAY} --format json",
    f"verify F-1 {TODAY} --format json",
    f"reinforce D-2 {TODAY} --format json",
    f"import log.md {TODAY} --format json",
    f"import log.md --apply --status current {TODAY} --format json",
    f"index --output INDEX.md {TODAY}",
]
READING = [
    f"verify D-2 --if-match 0000000000000000 {TODAY} --format json",
    f"check {TODAY} --format json",
    f"check --base main {TODAY} --format json",
    f"check --public {TODAY} --format json",
    f"check ../gaps.md {TODAY} --format json",
    f"check ../gaps.md --strict {TODAY} --format github",
    "check ../empty.md --format json",
    "check --no-such-flag",
    f"check-handoff ../handoff.md {TODAY} --format json",
    f"check-handoff ../handoff.md --strict {TODAY} --format json",
    "check-handoff ../missing.md",
    "audit --format json",
    "rules --format json",
    "rules record-rewritten --format json",
    "rules no-such-rule",
    f"pre-commit {MEMORY}",
    f"pre-commit --public {MEMORY}",
    f"list --all {TODAY} --format json",
    f"list --limit 1 {TODAY} --format json",
    f"list --count-by kind {TODAY} --format json",
    f"show D-2 {TODAY} --format json",
    f"show D-1 {TODAY} --format json",
    "show D-99",
    f"index {TODAY} --format json",
    "coverage --format json",
    "export ../exported --format json",
    "export ../exported --format json --replace",
    "action",
]
REMOTE = [
    "audit --repo acme/offers --format json",
    "sync acme/offers --dry-run --format json",
    "sync acme/missing",
    "digest acme/offers --month 2024-03 --format json",
    "digest acme/offers --month 2024-03 --post --format json",
    "doctor acme/offers --format json",
    f"index --repo acme/offers {TODAY} --format json",
]
TOOL_CALLS = [
    ("memory_read", {"words": "invoices"}),
    ("memory_read", {"id": "D-1"}),
    ("handoff_check", {"body": handoff(uncertainty=None)}),
    (
        "memory_append",
        {
            "kind": "fact",
            "statement": "Receipts are kept.",
            "author": "builder (agent)",
            "sources": "https://example.com/a",
            "uncertainty": "untried",
        },
    ),
]
ROUTES = [
    "GET /",
    "POST /",
    "GET /healthz",
    "GET /readyz",
    "GET /metrics",
    "POST /webhook",
    "GET /setup",
    "POST /setup/github",
    "GET /setup/github/created",
    "POST /setup/gitea",
]


def flags(run):
    listed = _listed(run("--help").out)
    for name in listed:
        if name.startswith("-"):
            yield f"flag {name}"
            continue
        yield f"command {name}"
        for flag, choices in _listed(run(name, "--help").out).items():
            if flag.startswith("-"):
                yield f"flag {name} {flag}"
                yield from (f"flag {name} {flag} {choice}" for choice in choices)


def _listed(help_text):
    """The first word of each row of a help page, with the choices that follow it."""
    plain = re.sub(r"\x1b\[[\d;]*m", "", help_text)
    rows = re.findall(r"^(?:│ (?:[* ]  )?|  )([a-z-]+) +[<\[]?([a-z|]+\|[a-z]+)?", plain, re.M)
    return {name: choices.split("|") if choices else [] for name, choices in rows}


def write_memory(run):
    """Makes the working folder a checkout, in which every command that writes has run."""
    git(".", "init", "--quiet", "--initial-branch=main")
    Path("log.md").write_text("# Log\n\n## 2024-02-05: Use one ledger\n\nTwo ledgers drifted.\n")
    yield from _outcomes(run, WRITING)
    commit_all()


def commit_all():
    git(".", "add", "--all")
    git(".", "-c", "user.name=mira", "-c", "user.email=mira@example.com", "commit", "-qm", "Add")


def read_memory(run):
    """Runs the other local commands in the checkout that `write_memory` made."""
    Path("../gaps.md").write_text(record("G-1", uncertainty=None))
    Path("../empty.md").write_text("")
    Path("../handoff.md").write_text(handoff(uncertainty=None))
    yield from _outcomes(run, READING)
    rules = json.loads(run("rules", "--format", "json").out)["rules"]
    yield from (f"rule {rule['name']}" for rule in rules)
    Path("../secret.md").write_text(record("S-1", f"Use {fake_token()}"))
    yield from _outcomes(run, ["check ../secret.md --format json"])


def remote_commands(run, world):
    repo = world.create_repo(files={MEMORY: record()}, name="offers")
    repo.open_issue("Handoff: invoices", handoff(uncertainty=None))
    yield from _outcomes(run, REMOTE)


def _outcomes(run, commands):
    for command in commands:
        done = run(*shlex.split(command))
        name = command.replace(NEW, "…").replace(f" {TODAY}", "").replace(" --format json", "")
        yield f"exit `{name}` {done.code}"
        if "--format json" in command and done.out:
            yield from json_keys(f"json `{name}` ", json.loads(done.out))


def json_keys(path, value):
    """The path and type of each value. A null stands only for its key."""
    if isinstance(value, dict):
        for key, inner in value.items():
            if inner is None or inner in ([], {}):
                yield f"{path}.{key}"
            yield from json_keys(f"{path}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from json_keys(f"{path}[]", inner)
    elif value is not None:
        yield f"{path}: {type(value).__name__}"


def missing(pinned, offered):
    """The pinned lines that are not offered. A key that was empty may have gained a value."""
    keys = {line[: cut.start()] for line in offered for cut in re.finditer(r"[.:\[]", line)}
    return sorted(set(pinned) - set(offered) - keys)


def mcp_tools(program):
    """Talks to `program mcp` in the checkout that `write_memory` made."""
    command, *arguments = program
    server = StdioServerParameters(command=command, args=[*arguments, "mcp"], env=dict(os.environ))
    lines = []

    async def converse():
        async with Client(server) as client:
            for tool in (await client.list_tools()).tools:
                schema = tool.input_schema
                lines.append(f"tool {tool.name}")
                lines.extend(f"tool {tool.name} takes {name}" for name in schema["properties"])
                optional = schema["properties"].keys() - set(schema.get("required", ()))
                lines.extend(f"tool {tool.name} runs without {name}" for name in optional)
            for name, given in TOOL_CALLS:
                answer = await client.call_tool(name, given)
                assert not answer.is_error, answer.content
                lines.extend(json_keys(f"tool {name} returns ", answer.structured_content))

    # Playwright may have a loop running in this thread.
    with ThreadPoolExecutor() as pool:
        pool.submit(anyio.run, converse).result()
    return lines


def declarations(root):
    """Reads the files of a source tree. Other tests hold the generated ones to the code."""
    schema = json.loads((root / "docs/onrecord.schema.json").read_bytes())
    yield from _config_keys(schema, schema, "")
    settings = re.findall(r"`(ONRECORD_\w+)`", (root / "docs/configuration.md").read_text("utf-8"))
    yield from (f"setting {name}" for name in settings)
    inputs = yaml.safe_load((root / "action.yml").read_bytes())["inputs"]
    yield from (f"action input {name}" for name in inputs)
    hooks = yaml.safe_load((root / ".pre-commit-hooks.yaml").read_bytes())
    yield from (f"pre-commit hook {hook['id']}" for hook in hooks)


def _config_keys(schema, part, path):
    if "$ref" in part:
        part = schema["$defs"][part["$ref"].rpartition("/")[2]]
    yield from (f"config {path} = {choice}" for choice in part.get("enum", ()))
    for key, inner in part.get("properties", {}).items():
        name = f"{path}.{key}".lstrip(".")
        yield f"config {name}"
        yield from _config_keys(schema, inner, name)


def routes_and_metrics(server):
    """Asks a server that is connected, and has run some jobs."""
    for route in ROUTES:
        yield f"route {route} {server.http.request(*route.split()).status_code}"
    kinds = re.findall(r"^# TYPE (onrecord_\w+) (\w+)", server.http.get("/metrics").text, re.M)
    yield from (f"metric {name} {kind}" for name, kind in kinds)
    for sample in server.metrics():
        if sample.name.startswith("onrecord_"):
            yield from (f"metric {sample.name} by {label}" for label in sample.labels)


def comment_json(comment):
    return json_keys("comment ", json.loads(re.search(r"onrecord:findings (.*) -->", comment)[1]))
