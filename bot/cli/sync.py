"""`onrecord sync` and `onrecord digest`."""

import re
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from bot.cli.options import Format, FormatOption, TodayOption, print_json
from bot.cli.remote import session
from bot.errors import CannotRun
from bot.forge.narrated import Write, narrated
from bot.jobs import digest as digest_job
from bot.jobs import runner
from bot.jobs.context import Visit
from bot.jobs.job import Job
from bot.views.digest import digest_json, digest_text
from bot.views.months import Month

Name = Annotated[str, typer.Argument(metavar="OWNER/NAME", help="The repository.")]


def sync(
    name: Name,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print what would be written, and write nothing.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Run every job for one repository, once. It never changes visibility."""
    writes: list[Write] = []
    with session(
        name, remembers=not dry_run, wrap=lambda f: narrated(f, writes.append, dry_run=dry_run)
    ) as running:
        running.queue.schedule(Job("sweep", running.visit.key, again=True))
        failures = running.queue.drain(running.visit.bot)
    # A pull request is checked again when a rival turns up, and the last check counts.
    latest = list({(write.action, write.target): write for write in writes}.values())
    causes = [f"{f.job.kind} {f.job.number or ''}".strip() + f": {f.error}" for f in failures]
    if format == Format.JSON:
        print_json(dry_run=dry_run, writes=[asdict(write) for write in latest], failures=causes)
    else:
        for write in latest:
            _print(write, dry_run=dry_run)
        if not latest and not failures:
            print("Nothing to write.")
    for cause in causes:
        print(f"onrecord: gave up on {cause}", file=sys.stderr)
    raise typer.Exit(2 if failures else 0)


def _print(write: Write, *, dry_run: bool) -> None:
    head = f"{'would ' * dry_run}{write.action} {write.target}"
    lines = [line for line in write.text.split("\n") if not line.startswith("<!--")]
    if "\n" not in write.text:
        print(f"{head}: {write.text}" if write.text else head)
    else:
        print(head, *(f"    {line}".rstrip() for line in lines if dry_run), sep="\n")


def _parse_month(text: str) -> Month:
    if not (match := re.fullmatch(r"([12]\d{3})-(0?[1-9]|1[0-2])", text.strip())):
        raise typer.BadParameter("write it as YYYY-MM.")
    return Month(int(match[1]), int(match[2]))


def digest(
    name: Name,
    month: Annotated[
        Month | None,
        typer.Option(parser=_parse_month, metavar="YYYY-MM", help="Last month, unless given."),
    ] = None,
    post: Annotated[bool, typer.Option("--post", help="Post it, unless it has been.")] = False,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Print a month's digest, or post it."""
    with session(name, remembers=post) as running:
        visit = running.visit
        if today:
            visit.today = today
        month = month or Month.of(visit.today).plus(-1)
        if post:
            _post(visit, month, format)
            return
        gathered, verdict = digest_job.gather(visit, month), digest_job.verdict_for(visit)
        if format == Format.JSON:
            print_json(**digest_json(gathered, verdict))
        else:
            print(f"# Handoff digest {month}\n\n{digest_text(gathered, verdict)}")


def _post(visit: Visit, month: Month, format: Format) -> None:
    if month >= Month.of(visit.today):
        zone = visit.config.digest.timezone
        print(f"onrecord: {month} has not ended in {zone}, so it was not posted.", file=sys.stderr)
        raise typer.Exit(1)
    if not visit.uses_contract:
        raise CannotRun("This repository has no handoff, memory file or config, so gets no digest.")
    with runner.lock(visit.bot, Job("digest", visit.key)):
        issue = digest_job.post(visit, month)
    if format == Format.JSON:
        print_json(month=str(month), issue=issue and issue.number, url=issue and issue.url)
    else:
        print(
            issue.url if issue else f"{month} had no handoff and no new record. Nothing was posted."
        )
