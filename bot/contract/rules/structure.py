"""These rules find files, records and configs that cannot be parsed."""

from collections.abc import Iterator

from bot.contract.fields import nearest_field
from bot.contract.findings import Finding, finding_on
from bot.contract.headings import FORM
from bot.contract.paths import CONFIG_PATH
from bot.contract.rules.rule import Example, Rule, record
from bot.contract.rules.subjects import Facts, HandoffSubject, MemorySubject
from bot.contract.text import code, listed

malformed_record = Rule(
    "malformed-record",
    "error",
    when=(
        "Text is meant as a record, and its heading cannot be read; or a code fence or a "
        "comment that is not closed swallows a record."
    ),
    why="It would silently be missing from every view, and supersede nothing.",
    bad=Example(record("decision · D-31 · accepted")),
)


@malformed_record.on_memory
def _unreadable_heading(subject: MemorySubject) -> Iterator[Finding]:
    for file in subject.memory.files:
        for passage in file.malformed:
            remedy = "Close it." if "not closed" in passage.problem else FORM
            message = f"This cannot be read as a record: {passage.problem}. {remedy}"
            yield Finding(message, passage.path, passage.line, about=passage.hash)


duplicate_field = Rule(
    "duplicate-field",
    "error",
    when="One record has the same key twice.",
    why="Usually a merge has fused two records. Neither value is taken to be the right one.",
    bad=Example(record() + "\n- author: reviewer (human)\n"),
)


@duplicate_field.on_memory
def _key_twice(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        if r.repeated_fields:
            names = list(dict.fromkeys(line.name for line in r.repeated_fields))
            says = (
                f"has {listed([code(name) for name in names])} twice. If a merge fused two "
                "records, give each its own heading and fields again. If the line belongs to "
                "the statement, reword it. Otherwise keep one line."
            )
            finding = finding_on(r, says, names[0], " ".join(names))
            finding.line = r.repeated_fields[0].line
            yield finding


unknown_field = Rule(
    "unknown-field",
    "warning",
    when="A record has a key that the contract does not define.",
    why="It is usually a typing mistake, and the field that was meant counts as absent.",
    bad=Example(record(superceeds="D-17")),
)


@unknown_field.on_memory
def _strange_key(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        for line in r.unknown_fields:
            nearest = nearest_field(line.name)
            remedy = f"Did you mean `{nearest}`?" if nearest else "Move it into the statement."
            finding = finding_on(r, f"has the unknown key {code(line.name)}. {remedy}", line.name)
            finding.line = line.line
            yield finding


conflict_marker = Rule(
    "conflict-marker",
    "error",
    when="A memory file has merge markers in it.",
    why="The records around them may be fused or doubled.",
    bad=Example(f"{'<' * 7} HEAD\n{record()}{'=' * 7}\n{'>' * 7} main\n"),
)


@conflict_marker.on_memory
def _unfinished_merge(subject: MemorySubject) -> Iterator[Finding]:
    for file in subject.memory.files:
        for line in file.conflict_lines:
            message = "A merge conflict was left here. Keep each side's records whole, and "
            yield Finding(f"{message}remove the markers.", file.path, line)


unreadable_file = Rule(
    "unreadable-file",
    "error",
    when="A memory file is not UTF-8 or is a symbolic link, or a file or a handoff is too large.",
    why="Nothing in it can be checked.",
    bad=Example(record(), given="The file is saved as UTF-16.", encoding="utf-16"),
    can_be_accepted=False,
)


@unreadable_file.on_memory
def _cannot_be_read(subject: MemorySubject) -> Iterator[Finding]:
    for file in subject.memory.files:
        if file.unreadable:
            yield Finding(f"This file {file.unreadable}.", file.path, 1, about=file.version)


@unreadable_file.on_handoff
def _too_much_to_read(subject: HandoffSubject) -> Iterator[Finding]:
    if subject.handoff.is_cut_short:
        yield Finding("The body is too long to be read whole. Link to logs, and do not paste them.")


invalid_config = Rule(
    "invalid-config",
    "error",
    when="The config cannot be read, or has an unknown key.",
    why="The bot would look in the wrong place, or apply the wrong levels.",
    bad=Example("stict: true\n", path=CONFIG_PATH),
    good=Example("strict: true\n", path=CONFIG_PATH),
    can_be_accepted=False,
)


@invalid_config.on_memory
def _broken_config(subject: MemorySubject) -> Iterator[Finding]:
    return config_findings(subject.facts)


def config_findings(facts: Facts) -> Iterator[Finding]:
    if facts.config_problem:
        problem, version = facts.config_problem
        yield Finding(f"The config {problem}.", CONFIG_PATH, 1, about=version)
