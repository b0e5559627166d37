"""Coverage-guided fuzzing of the readers: `make fuzz`. Each find becomes a test."""

import sys
from contextlib import suppress
from datetime import date
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["bot"]):
    from bot.agents.registration import Agent, edits_for
    from bot.audit.files import in_file
    from bot.audit.records import in_text
    from bot.contract.change import Change
    from bot.contract.checker import check_change, check_handoff, check_memory
    from bot.contract.commands import has_command_in_code, read_commands
    from bot.contract.config import Config, read_config
    from bot.contract.editor import with_fixes
    from bot.contract.handoff import read_handoff
    from bot.contract.inheritance import inherited
    from bot.contract.memory import Memory
    from bot.contract.memory_file import read_memory_file
    from bot.contract.pins import Pin, as_local_pin, read_pins
    from bot.contract.rules import RULES
    from bot.contract.rules.subjects import Facts
    from bot.contract.text import Unreadable, normalise
    from bot.drift.files import Files, Texts
    from bot.drift.pin_states import Versions, pin_state
    from bot.freeform.matching import match_records
    from bot.freeform.shapes import read_source
    from bot.git.remotes import forge_address

from tests.support.samples import handoff, record

CONFIG, FACTS = Config(), Facts(date(2026, 11, 4), is_public=True)
SEEDS = [
    *(example.text for rule in RULES.values() for example in (rule.bad, rule.good)),
    handoff(evidence="PR 8 (merge 9c41d7a), `a/b.py:3`, run 12, a/b#3", decisions="D-31"),
    record(verified="4 Mar 2024", reinforced="2024/03/04 10:00, March 5, 2024"),
    "> a\n/onrecord accept ab12 why\n```\n/onrecord audit\n```",
    "memory: [a/**/*.md]\nrules: {opinion: off}\ndigest: {timezone: UTC}\n",
    "# 2. Use cron\n\nDate: 2026-01-02\n\n## Status\n\nSuperseded by [3](0003-a.md)\n\n## Decision\n\nA.\n",
    "---\nname: a\n---\n# Log\n\n| ID | Decision | Status |\n|-|-|-|\n| D-1 | B | ersetzt durch D-2 |\n",
    "## Decision\n\n* [2026-01-02 09:00] - A.\n\n## Rationale\n\n* B.\n\n## Decision\n\n* C.\n",
    "class A:\n    def a(self, b=1.0):\n        return f'{b}', (2,)\n",
    "export const a = (b: A | B) => { for (;;) x({'k': [1,,]}) }\n",
    '{"hooks": {"PreToolUse": []}, "mcpServers": {}}',
    "git@example.com:a/b.git",
]
EXTENSIONS = ["py", "ts", "tsx", "go", "rs", "java", "cs", "c", "cpp", "rb", "json", "yml", "md", "sql"]  # fmt: skip


def memory_of(data):
    return Memory([read_memory_file("memory.md", data)])


def records(data, text):
    memory = memory_of(data)
    found = check_memory(memory, CONFIG, FACTS).findings
    assert not check_change(Change(memory, memory_of(data), memory), CONFIG, FACTS).findings
    if any(finding.fix for finding in found) and not any(f.rule == "duplicate-id" for f in found):
        fixed = memory_of(with_fixes(text, [f for f in found if f.fix])[0].encode())
        report = check_change(Change(memory, fixed, memory), CONFIG, Facts(FACTS.today))
        assert not {"record-rewritten", "record-deleted"} & {f.rule for f in report.findings}
    return memory


def free_form(text):
    source = read_source("log.md", normalise(text))
    match_records(Memory(), [source])
    held = {number for entry in source.entries for number in entry.numbers}
    held |= {n for it in source.left_out for n in range(it.line, it.last_line + 1)}
    lines = enumerate(source.document.written)
    assert {n for n, line in lines if any(map(str.isalnum, line))} <= {
        *held,
        *source.document.record_numbers,
    }


def cited_code(data):
    name, blobs = f"a.{EXTENSIONS[len(data) % len(EXTENSIONS)]}", {"old": data, "new": data[:-3]}
    old, new = (Files.of({name: blob}) for blob in blobs)
    texts = Texts(lambda wanted: blobs, 10)
    for pin in (Pin("path", name), Pin("path", name, symbol="a"), Pin("path", name, lines=(2, 2))):
        pin_state(pin, Versions(old, old, new), texts)


def settings(data, text):
    with suppress(Unreadable):
        inherited(CONFIG, read_config(data))
    forge_address(text)
    for edit in edits_for(list(Agent)[len(data) % len(Agent)]).values():
        with suppress(Unreadable):
            edit(text)


def one_input(data):
    text = data.decode(errors="replace")
    check_handoff(read_handoff(text), records(data, text), CONFIG, FACTS)
    for pin in read_pins(text):
        assert str(as_local_pin(pin, "a/b", "https://example.com/a/b"))
    read_commands(text)
    has_command_in_code(text)
    free_form(text)
    cited_code(data)
    settings(data, text)
    list(in_text(text, fences_count=True))
    list(in_file([data], "a file", "1"))


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS):
        (corpus / f"seed-{number}").write_text(seed[:1500], encoding="utf-8")
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
