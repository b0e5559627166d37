"""Define `onrecord rules`."""

from typing import Annotated

import typer

from bot.cli.options import Format, FormatOption, print_json
from bot.contract.findings import LEVELS
from bot.contract.rules import RULES, Rule
from bot.contract.text import nearest
from bot.errors import CannotRun
from bot.views.templates import render


def rules(
    name: Annotated[str | None, typer.Argument(help="Explain this rule, with examples.")] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """List the rules, or explain one."""
    if name and name not in RULES:
        raise CannotRun(f"{name!r} is not a rule{nearest(name, RULES)}.")
    chosen = [RULES[name]] if name else in_order()
    if format == Format.JSON:
        print_json(rules=[_as_json(rule) for rule in chosen])
    elif name:
        print(render("rule.md", rule=RULES[name], with_good=True))
    else:
        for rule in chosen:
            print(f"{rule.name:22}{rule.level + '*' * rule.is_gap:10}{rule.when}")
        print("\n* An error under `strict`. `onrecord rules NAME` explains a rule.")


def in_order() -> list[Rule]:
    return sorted(RULES.values(), key=lambda rule: (LEVELS.index(rule.level), rule.name))


def _as_json(rule: Rule) -> dict[str, object]:
    names = ("name", "level", "when", "why")
    return {name: getattr(rule, name) for name in names} | {"strict": rule.is_gap}
