"""Define `onrecord handoff` and its commands."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Format, FormatOption, TodayOption, print_json, read_input, today_or
from bot.cli.problems import print_findings, refusing
from bot.contract.limits import MAX_HANDOFF_BYTES
from bot.contract.text import code
from bot.errors import CannotRun
from bot.handoffs.filing import NewHandoff, file_handoff
from bot.handoffs.pickup import pick_up, pickup_json
from bot.handoffs.reading import handoffs_of
from bot.repository.branch import branch_work
from bot.repository.checkout import Checkout
from bot.views.handoffs import whole_json, whole_text
from bot.views.templates import render

Repo = Annotated[str | None, typer.Option(metavar="OWNER/NAME", help="Instead of `origin`.")]
Number = Annotated[int, typer.Argument(min=1, metavar="N", help="The issue's number.")]


def handoff() -> None:
    """Draft, file, read and pick up handoffs."""


def draft(
    session_id: Annotated[str, typer.Option(help="Fills in that section.")] = "",
    repo: Repo = None,
) -> None:
    """Print a body to fill in, with the facts that git knows."""
    checkout = Checkout.around(Path.cwd())
    pulls, base, is_public = [], None, checkout.config.public
    try:
        with handoffs_of(checkout, repo) as handoffs:
            base = handoffs.repository.default_branch
            is_public = is_public or handoffs.are_public()
            pulls = handoffs.api.open_pulls()
    except CannotRun as error:
        print(f"onrecord: The pull request was not looked up. {error}", file=sys.stderr)
    work = branch_work(checkout, base)
    own = [pull.number for pull in pulls if pull.head in work.pushed]
    print(render("handoff_draft.md", work=work, pulls=own, session=session_id, is_public=is_public))


def new(
    title: Annotated[str, typer.Option(help="The issue's title.")],
    body: Annotated[
        Path, typer.Option(metavar="FILE", allow_dash=True, help="Or - for standard input.")
    ],
    continues: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Link this handoff, and close it.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check, and file nothing.")] = False,
    repo: Repo = None,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Check a handoff and file it. Run again with the same text, it files no twin."""
    is_piped = str(body) == "-"
    name = "<stdin>" if is_piped else str(body)
    with nullcontext(sys.stdin.buffer) if is_piped else body.open("rb") as stream:
        text = read_input(stream, name, MAX_HANDOFF_BYTES)
    checkout = Checkout.around(Path.cwd())
    request = NewHandoff(title, text, continues, repo, dry_run)
    with refusing(format):
        keep_copy = is_piped or not body.is_file()
        filed = file_handoff(checkout, request, today_or(today), keep_copy=keep_copy)
    for finding in filed.findings:
        finding.path = name
    if format == Format.JSON:
        print_json(**filed.as_json())
        return
    if filed.issue is None:
        print("It can be filed. Nothing was sent.")
    else:
        outcome = "Already filed" if filed.was_there else "Filed"
        print(f"{outcome} as #{filed.issue.number}: {filed.issue.url}")
    print_findings(filed.findings)


def list_handoffs(
    repo: Repo = None, format: FormatOption = Format.TEXT, today: TodayOption = None
) -> None:
    """List the open handoffs, the latest first."""
    with handoffs_of(Checkout.around(Path.cwd()), repo) as handoffs:
        found = handoffs.read_all()
    if format == Format.JSON:
        print_json(**found.as_json(today_or(today)))
    else:
        print(found.text(today_or(today)))


def show(
    number: Number, repo: Repo = None, format: FormatOption = Format.TEXT, today: TodayOption = None
) -> None:
    """Show a handoff with its comments, and what has happened since."""
    with handoffs_of(Checkout.around(Path.cwd()), repo) as handoffs:
        found = handoffs.read(number)
    if format == Format.JSON:
        print_json(**whole_json(found, today_or(today)))
    else:
        print(whole_text(found, today_or(today)))


def pickup(
    number: Number,
    session_id: Annotated[str, typer.Option(help="What identifies your session.")],
    force: Annotated[bool, typer.Option("--force", help="Take it from another session.")] = False,
    repo: Repo = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Say on the issue that this session has taken it. Exits with 1 if another holds it."""
    with refusing(format), handoffs_of(Checkout.around(Path.cwd()), repo) as handoffs:
        holder = pick_up(handoffs, number, session_id, force=force)
    if format == Format.JSON:
        print_json(**pickup_json(number, holder))
    else:
        print(f"Session {code(holder.session)} holds #{number}.")
