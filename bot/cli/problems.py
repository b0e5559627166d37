"""Tell of problems on a terminal or in a workflow's log: findings, refusals and warnings."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import typer

from bot.cli.options import print_json
from bot.contract.checker import Report
from bot.contract.findings import LEVELS, Finding, tag_for_quotes
from bot.contract.memory import Memory
from bot.contract.text import counted, printable
from bot.errors import Refusal
from bot.repository.checkout import Checkout
from bot.views.finding_groups import as_one, group_findings
from bot.views.snapshot import Snapshot, unread
from bot.writing.remote_visibility import Visibility

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_MOST_BESIDE_A_RESULT = 20


def print_text(report: Report, summary: str) -> None:
    for group in group_findings(report.findings):
        print(_line(as_one(group), is_coloured=sys.stdout.isatty()))
    counts = [counted(len(found), level) for level in LEVELS if (found := report.at(level))]
    parts = [f"{summary}: {', '.join(counts) or 'no problems'}."]
    if report.already_there:
        parts.append(f"Not shown: {counted(report.already_there, 'finding')} from before.")
    if fixable := sum(finding.fix is not None for finding in report.findings):
        parts.append(f"--fix corrects {fixable} of them.")
    print(*parts)
    if tag := tag_for_quotes(report.findings):
        print(tag)


def print_findings(findings: Sequence[Finding]) -> None:
    """Print findings on stderr, because stdout holds the command's result."""
    groups = group_findings(findings)
    for group in groups[:_MOST_BESIDE_A_RESULT]:
        print(_line(as_one(group)), file=sys.stderr)
    if others := sum(map(len, groups[_MOST_BESIDE_A_RESULT:])):
        print(f"And {others:,} more.", file=sys.stderr)
    if tag := tag_for_quotes(findings):
        print(tag, file=sys.stderr)


def print_annotations(findings: Sequence[Finding]) -> None:
    for finding in findings:
        properties = {"file": finding.path, "line": finding.line, "title": finding.rule}
        listed = ",".join(
            f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
            for name, value in properties.items()
            if value
        )
        level = "notice" if finding.level == "note" else finding.level
        message = f"{_unbolded(finding)} {tag_for_quotes([finding])}".rstrip()
        print(f"::{level} {listed}::{_escaped(message)}")


def _line(finding: Finding, *, is_coloured: bool = False) -> str:
    place = ":".join(str(part) for part in (finding.path, finding.line) if part)
    level = f"{finding.level}[{finding.rule}]"
    if is_coloured:
        level = typer.style(level, fg=_COLOURS[finding.level], bold=True)
    return f"{printable(place)}: {level}: {_unbolded(finding)}"


def _unbolded(finding: Finding) -> str:
    """Remove the bold from the section's name that starts a handoff's finding."""
    return finding.message.replace("**", "", 2) if finding.message[0] == "*" else finding.message


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


@contextmanager
def refusing(format: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if format == "json":
            findings = [finding.as_json() for finding in refusal.findings]
            print_json(refused=str(refusal), findings=findings)
        print_findings(refusal.findings)
        print(f"onrecord: refused. {refusal}", file=sys.stderr)
        raise typer.Exit(1) from None


def warn_of_unread(snapshots: Sequence[Snapshot]) -> None:
    for line in unread(snapshots):
        print(f"onrecord: {line}", file=sys.stderr)


def warn_if_no_project(checkout: Checkout) -> None:
    if not checkout.is_project_root:
        where = f"{checkout.root} is in no git repository"
        print(f"onrecord: {where}, so it is taken as a project's root.", file=sys.stderr)


def warn_if_unknown(visibility: Visibility, memory: Memory) -> None:
    if visibility.is_public is None and not all(record.is_public for record in memory.records):
        print(f"onrecord: Private records were let pass. {visibility.obstacle}", file=sys.stderr)
