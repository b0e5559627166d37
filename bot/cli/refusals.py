"""Print a command's refusal, and exit with code 1."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from bot.cli.findings import print_findings
from bot.cli.options import print_json
from bot.errors import Refusal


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
