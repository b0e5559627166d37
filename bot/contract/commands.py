"""Parse `/onrecord …` commands, which start a line outside quotes and fences."""

import re
from dataclasses import dataclass

from bot.contract.markdown import outline
from bot.contract.text import normalise, plain

_COMMAND = re.compile(r" {0,3}/onrecord(?:[ \t]+(\S+))?(?:[ \t]+(\S+))?(\s.*)?", re.IGNORECASE)
_CODE_MARKUP = re.compile(r"^\s*+(?:[`~]{3,}+\w*+\s*+$|`*+)")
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
            commands[_command(match)] = None
    return list(commands)[:_MOST]


def has_command_in_code(body: str) -> bool:
    """Tell whether a command that was meant to run stands in a code block or in backticks.

    It was meant to if it is all that the comment says, or if it gives a reason. Otherwise it is
    likely an example for a colleague.
    """
    if "/onrecord" not in body.lower():
        return False
    lines = [_CODE_MARKUP.sub("", line) for line in outline(normalise(body)).lines]
    said = [line for line in lines if line]
    commands = [_command(match) for line in said if (match := _COMMAND.fullmatch(line))]
    is_all = bool(commands) and len(commands) == len(said)
    return is_all or any(c.has_reason and c.name in ("accept", "release") for c in commands)


def _command(match: re.Match[str]) -> Command:
    name, argument, reason = (plain(part or "").lower() for part in match.groups())
    # The bot's own example ends in this word, and pasting it is no reason.
    return Command(name, argument, reason not in ("", "reason"))
