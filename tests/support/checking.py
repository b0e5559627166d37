"""The contract, asked directly."""

from datetime import date

from bot.contract import checker
from bot.contract.change import Change
from bot.contract.config import Config
from bot.contract.handoff import read_handoff
from bot.contract.memory import Memory
from bot.contract.memory_file import read_memory_file
from bot.contract.rules.subjects import Facts
from bot.scanner import scan

FACTS = Facts(date(2024, 3, 5))


def memory_of(files):
    """One file's text, or texts by path."""
    files = files if isinstance(files, dict) else {"memory.md": files}
    return Memory(
        read_memory_file(path, text if isinstance(text, bytes) else text.encode(), scan)
        for path, text in files.items()
    )


def only_record(text):
    [record] = memory_of(text).records
    return record


def findings(files, config=None, facts=FACTS):
    return checker.check_memory(memory_of(files), config or Config(), facts).findings


def rules(files, **options):
    return [finding.rule for finding in findings(files, **options)]


def change_report(before, after, tip=None, facts=FACTS):
    change = Change(*map(memory_of, (before, after, before if tip is None else tip)))
    return checker.check_change(change, Config(), facts)


def change_rules(before, after, tip=None):
    return [finding.rule for finding in change_report(before, after, tip).findings]


def handoff_findings(body, memory=None, facts=FACTS):
    known = None if memory is None else memory_of(memory)
    return checker.check_handoff(read_handoff(body, scan), known, Config(), facts).findings


def handoff_faults(body, **options):
    return [(finding.rule, finding.field) for finding in handoff_findings(body, **options)]
