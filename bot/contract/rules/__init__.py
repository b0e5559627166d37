"""Collect every rule by name. Defining a `Rule` in any module of this folder is all it takes."""

from importlib import import_module
from pkgutil import iter_modules

from bot.contract.rules.rule import RULES, Rule

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

__all__ = ["RULES", "Rule"]
