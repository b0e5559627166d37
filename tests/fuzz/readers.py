"""Coverage-guided fuzzing of the readers: `make fuzz`. A find becomes a test in tests/contract."""

import sys
from contextlib import suppress
from datetime import date
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["bot"]):
    from bot.contract.change import Change
    from bot.contract.checker import check_change, check_handoff, check_memory
    from bot.contract.commands import has_command_in_code, read_commands
    from bot.contract.config import Config, read_config
    from bot.contract.fixes import with_fixes
    from bot.contract.handoff import read_handoff
    from bot.contract.memory import Memory
    from bot.contract.memory_file import read_memory_file
    from bot.contract.pins import as_local_pin, read_pins
    from bot.contract.rules import RULES
    from bot.contract.rules.subjects import Facts
    from bot.contract.text import Unreadable

from tests.support.samples import handoff, record

CONFIG, FACTS = Config(), Facts(date(2026, 11, 4), is_public=True)
SEEDS = [
    *(example.text for rule in RULES.values() for example in (rule.bad, rule.good)),
    handoff(evidence="PR 8 (merge 9c41d7a), `a/b.py:3`, run 12, a/b#3", decisions="D-31"),
    record(verified="4 Mar 2024", reinforced="2024/03/04 10:00, March 5, 2024"),
    "> a\n/onrecord accept ab12 why\n```\n/onrecord audit\n```",
    "memory: [a/**/*.md]\nrules: {opinion: off}\ndigest: {timezone: UTC}\n",
]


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


def one_input(data):
    text = data.decode(errors="replace")
    check_handoff(read_handoff(text), records(data, text), CONFIG, FACTS)
    for pin in read_pins(text):
        assert str(as_local_pin(pin, "a/b", "https://example.com/a/b"))
    read_commands(text)
    has_command_in_code(text)
    with suppress(Unreadable):
        read_config(data)


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS):
        (corpus / f"seed-{number}").write_text(seed[:1500], encoding="utf-8")
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
