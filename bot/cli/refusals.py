"""Saying no, with exit code 1."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import typer

from bot.cli.options import print_json
from bot.contract.findings import Finding
from bot.contract.text import printable
from bot.refusal import Refusal

_MOST_FINDINGS = 20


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


def print_findings(findings: Iterable[Finding]) -> None:
    """Beside a command's result, so on stderr."""
    found = list(findings)
    for finding in found[:_MOST_FINDINGS]:
        place = printable(":".join(str(part) for part in (finding.path, finding.line) if part))
        print(f"{place}: {finding.level}[{finding.rule}]: {finding.message}", file=sys.stderr)
    if len(found) > _MOST_FINDINGS:
        print(f"And {len(found) - _MOST_FINDINGS:,} more.", file=sys.stderr)
