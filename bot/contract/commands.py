"""Parse `/onrecord …` commands, which start a line outside quotes and fences."""

import re
from dataclasses import dataclass

from bot.contract.markdown import outline
from bot.contract.text import normalise, plain

_COMMAND = re.compile(r" {0,3}/onrecord(?:[ \t]+(\S+))?(?:[ \t]+(\S+))?(\s.*)?", re.IGNORECASE)
_MOST = 5


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    # The code or the fingerprint.
    argument: str
    has_reason: bool


def read_commands(body: str) -> list[Command]:
    if "/onrecord" not in body.lower():
        return []
    page = outline(normalise(body))
    if page.gave_up_at:
        return []
    commands: dict[Command, None] = {}
    is_quoted = False
    for number, line in enumerate(page.lines, 1):
        # A quote runs on to the next blank line, with or without its `>`.
        is_quoted = bool(line.strip()) and (is_quoted or line.lstrip().startswith(">"))
        if not is_quoted and number not in page.code_lines and (match := _COMMAND.fullmatch(line)):
            name, argument, reason = (plain(part or "").lower() for part in match.groups())
            # The bot's own example ends in this word, and pasting it is no reason.
            commands[Command(name, argument, reason not in ("", "reason"))] = None
    return list(commands)[:_MOST]
