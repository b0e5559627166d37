"""Define `onrecord serve`, `sync` and `digest`, which run the bot's jobs."""

import re
import sys
import threading
from dataclasses import asdict
from typing import Annotated

import structlog
import typer

from bot.cli.options import Format, FormatOption, TodayOption, print_json
from bot.context.job import Job
from bot.context.repo import RepoContext
from bot.errors import CannotRun
from bot.forge.write_log import ForgeWrite, with_write_log
from bot.jobs import digest as digest_job
from bot.jobs import runner
from bot.jobs.session import open_session
from bot.logs import configure_logs
from bot.scanner import compile_rules
from bot.settings import load_settings
from bot.views.digest import Month, digest_json

Name = Annotated[str, typer.Argument(metavar="OWNER/NAME", help="The repository.")]


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
) -> None:
    """Run the bot: take webhooks, poll and sweep."""
    # The server's libraries are slow to load, and the other commands need none of them.
    from bot.server import process

    settings = load_settings()
    configure_logs()
    # It runs beside the server, since a webhook or a revert must not wait for it.
    threading.Thread(target=compile_rules, args=[structlog.get_logger().info]).start()
    process.serve(settings, host, port)


def sync(
    name: Name,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print what would be written, and write nothing.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Run every job for one repository, once. It never changes visibility."""
    writes: list[ForgeWrite] = []
    with open_session(
        name,
        keeps_data=not dry_run,
        wrap=lambda f: with_write_log(f, writes.append, dry_run=dry_run),
    ) as session:
        session.queue.schedule(Job("sweep", session.context.key, again=True))
        failures = session.queue.drain(session.context.bot)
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


def _print(write: ForgeWrite, *, dry_run: bool) -> None:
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
    with open_session(name, keeps_data=post) as session:
        context = session.context
        if today:
            context.today = today
        month = month or Month.of(context.today).plus(-1)
        if post:
            _post(context, month, format)
            return
        gathered = digest_job.gather(context, month)
        if format == Format.JSON:
            print_json(**digest_json(gathered, digest_job.verdict_for(context)))
        else:
            print(f"# Handoff digest {month}\n\n{digest_job.text_of(context, gathered)}")


def _post(context: RepoContext, month: Month, format: Format) -> None:
    if month >= Month.of(context.today):
        zone = context.config.digest.timezone
        print(f"onrecord: {month} has not ended in {zone}, so it was not posted.", file=sys.stderr)
        raise typer.Exit(1)
    if not context.uses_contract:
        raise CannotRun("This repository has no handoff, memory file or config, so gets no digest.")
    with runner.lock(context.bot, Job("digest", context.key)):
        issue = digest_job.post(context, month)
    if format == Format.JSON:
        print_json(month=str(month), issue=issue and issue.number, url=issue and issue.url)
    else:
        print(
            issue.url if issue else f"{month} had no handoff and no new record. Nothing was posted."
        )
