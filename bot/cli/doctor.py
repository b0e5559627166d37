"""Define `onrecord doctor`."""

import re
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from typing import Annotated

import typer

from bot.cli.options import Format, FormatOption, print_json
from bot.errors import CannotRun
from bot.forge.connect import connect
from bot.forge.diagnosis import Diagnosis, inspect, is_the_bots
from bot.jobs.doctor import credentials, examine_bot, examine_repository, installation
from bot.remote.session import open_session
from bot.settings import Settings, load_settings

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red", "manual": "cyan", "unknown": "red"}
_CONNECT = "Run this where the bot runs, with its settings. onrecord serve prints a set-up link."


def doctor(
    name: Annotated[
        str | None, typer.Argument(metavar="[OWNER/NAME]", help="Examine this repository too.")
    ] = None,
    create_webhook: Annotated[
        str | None,
        typer.Option(metavar="URL", help="On Gitea, first give it a webhook to this address."),
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Tell what works, what does not, and how to mend it."""
    settings = load_settings()
    hook = None if create_webhook is None else _checked_webhook(create_webhook, name, settings)
    results = dict(_examine(settings, name, hook))
    if format == Format.JSON:
        checks = [{"check": check, **asdict(found)} for check, found in results.items()]
        print_json(repository=name, checks=checks)
    else:
        for check, found in results.items():
            state = typer.style(f"{found.state:8}", fg=_COLOURS[found.state], bold=True)
            typer.echo(f"{state} {check:15} {found.message}")
            if found.remedy:
                print(f"{'':24} Remedy: {found.remedy}")
        if not name:
            print("\nonrecord doctor OWNER/NAME also examines a repository, and its guard.")
    states = {found.state for found in results.values()}
    raise typer.Exit(1 if "error" in states else 2 if "unknown" in states else 0)


def _checked_webhook(url: str, name: str | None, settings: Settings) -> tuple[str, str]:
    if not name:
        raise CannotRun("--create-webhook needs a repository. Name it as OWNER/NAME.")
    if not settings.webhook_secret:
        raise CannotRun("--create-webhook needs ONRECORD_WEBHOOK_SECRET, as the bot has it.")
    if re.fullmatch(r"https?://[^/\s]+/?", url):
        url = f"{url.rstrip('/')}/webhook"
    if not (re.fullmatch(r"https?://[^/\s]+/\S+", url) and is_the_bots(url)):
        raise CannotRun("--create-webhook takes the bot's address, as https://HOST/webhook.")
    return url, settings.webhook_secret.get_secret_value()


def _examine(
    settings: Settings, name: str | None, hook: tuple[str, str] | None
) -> Iterator[tuple[str, Diagnosis]]:
    try:
        forge = connect(settings)
    except CannotRun as error:
        yield "credentials", Diagnosis("error", str(error), _CONNECT)
        return
    with closing(forge), closing(inspect(settings)) as inspector:
        yield "credentials", (signed_in := credentials(forge))
        if signed_in.state != "ok":
            return
        yield from installation(forge, inspector, name)
        if name is None:
            yield from examine_bot(settings, forge, inspector)
            return
        with open_session(name, keeps_data=False) as session:
            if hook:
                inspector.create_webhook(session.context.info, *hook)
                print("Created the webhook.", file=sys.stderr)
            yield from examine_repository(settings, session.context, inspector)
