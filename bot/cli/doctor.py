"""Define `onrecord doctor`."""

import json
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bot.agents.doctor import examine
from bot.agents.registration import Agent
from bot.cli.options import Format, FormatOption, print_json
from bot.contract.inheritance import Setting
from bot.doctor.examination import Examination, Overview, is_owner
from bot.errors import CannotRun
from bot.forge.connect import connect
from bot.forge.diagnosis import Diagnosis
from bot.server.setup.addresses import webhook_url
from bot.settings import Settings, load_settings
from bot.views.tables import Table

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red", "manual": "cyan", "unknown": "red"}


def doctor(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[OWNER[/NAME]]", help="Examine this repository, or list this owner's."
        ),
    ] = None,
    create_webhook: Annotated[
        str | None,
        typer.Option(metavar="URL", help="On Gitea, first give it a webhook to this address."),
    ] = None,
    agent: Annotated[
        Agent | None, typer.Option(help="Instead, examine this checkout's set-up for an agent.")
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Tell what works, what does not, and how to fix it."""
    if agent:
        if name or create_webhook:
            raise CannotRun("--agent examines this checkout, and takes no repository or webhook.")
        checks = dict(examine(agent, Path.cwd()))
        if format == Format.JSON:
            print_json(agent=agent, checks=_as_json(checks))
        else:
            _print_checks(checks)
        raise typer.Exit(int(any(it.state == "error" for it in checks.values())))
    settings = load_settings()
    hook = None if create_webhook is None else _checked_webhook(create_webhook, name, settings)
    found = Examination(settings, hook, partial(print, file=sys.stderr))
    found.run(name)
    if format == Format.JSON:
        owner = name if name and is_owner(name) else None
        print_json(
            repository=None if owner else name,
            owner=owner,
            checks=_as_json(found.checks),
            config=list(map(asdict, found.config)),
            repositories=list(map(asdict, found.repositories)),
        )
    else:
        _print_checks(found.checks)
        _print_table(("key", "from", "value"), list(map(_setting, found.config)))
        columns = ("repository", "visibility", "contract", "verdict", "required", "guard", "remark")
        _print_table(columns, list(map(_row, found.repositories)))
        if not name:
            print("\nonrecord doctor OWNER/NAME also examines a repository, and its guard.")
            print("onrecord doctor OWNER gives a row for each of an owner's repositories.")
    states = {it.state for it in found.checks.values()} | {it.state for it in found.repositories}
    raise typer.Exit(1 if "error" in states else 2 if "unknown" in states else 0)


def _as_json(checks: dict[str, Diagnosis]) -> list[dict[str, object]]:
    return [{"check": check, **asdict(it)} for check, it in checks.items()]


def _print_checks(checks: dict[str, Diagnosis]) -> None:
    for check, found in checks.items():
        state = typer.style(f"{found.state:8}", fg=_COLOURS[found.state], bold=True)
        typer.echo(f"{state} {check:15} {found.message}")
        if found.remedy:
            print(f"{'':24} Remedy: {found.remedy}")


def _print_table(columns: tuple[str, ...], rows: list[list[str]]) -> None:
    if rows:
        print(f"\n{Table(columns, rows, quoted=0, footer='', mark='').text()}")


def _setting(setting: Setting) -> list[str]:
    value = setting.value
    shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return [setting.key, setting.origin, "-" if value is None else shown]


def _row(row: Overview) -> list[str]:
    words = {True: "yes", False: "no", None: "?" if row.state == "unknown" else "-"}
    answers = (row.uses_contract, row.verdict, row.check_required, row.guard)
    cells = (each if isinstance(each, str) else words[each] for each in answers)
    return [row.repository, row.visibility, *cells, row.remark]


def _checked_webhook(url: str, name: str | None, settings: Settings) -> tuple[str, str]:
    if not name:
        raise CannotRun(
            "--create-webhook needs a repository or an organisation: OWNER/NAME or OWNER."
        )
    # Without credentials the secret is missing too, and this names the cause.
    connect(settings).close()
    if not settings.webhook_secret:
        raise CannotRun("--create-webhook needs ONRECORD_WEBHOOK_SECRET, as the bot has it.")
    if "://" not in url:
        raise CannotRun("--create-webhook takes the bot's address, as https://HOST/webhook.")
    return str(webhook_url(url)), settings.webhook_secret.get_secret_value()
