"""Combine a repository's config with its owner's, and tell where each key came from."""

from dataclasses import dataclass
from typing import Any, Literal

from bot.contract.config import NOT_INHERITED, Config
from bot.contract.rules import RULES

# The owner's config is this repository's `.github/onrecord.yml`.
OWNERS_REPOSITORY = ".github"

# `locked` is the owner's value, or the default, which the repository may not change.
Origin = Literal["default", "owner", "repository", "locked"]
# A key and, within a mapping such as `guard` or `rules`, the key under it.
_Key = tuple[str, ...]


@dataclass(frozen=True)
class Setting:
    key: str
    value: Any
    origin: Origin


def is_owners_repository(full_name: str) -> bool:
    return full_name.partition("/")[2].lower() == OWNERS_REPOSITORY


def given_in(config: Config) -> dict[str, Any]:
    """Give the keys that a config's file has, in a form that reads back the same."""
    return config.model_dump(mode="json", exclude_unset=True)


def is_locked(key: str, owners: Config) -> bool:
    return key in owners.locked or key.partition(".")[0] in owners.locked


def inherited(own: Config, owners: Config) -> Config:
    """Give the config in force: the repository's keys over the owner's, unless they are locked."""
    if not owners.model_fields_set:
        return own
    given: dict[str, Any] = {}
    for (name, *inner), (value, _) in _chosen(own, owners).items():
        given[name] = {**given.get(name, {}), inner[0]: value} if inner else value
    return Config.model_validate(given)


def settings_of(own: Config, owners: Config) -> list[Setting]:
    """List every key in force, with its value and its origin."""
    chosen, config, settings = _chosen(own, owners), inherited(own, owners), []
    values = config.model_dump(mode="json")
    # A rule can be locked at a level that no file names.
    for name, rule in RULES.items():
        if f"rules.{name}" in owners.locked:
            values["rules"][name] = config.level(rule)
    for key, value in _flat(values).items():
        name = ".".join(key)
        origin: Origin = chosen[key][1] if key in chosen else "default"
        if name != "locked":
            settings.append(Setting(name, value, "locked" if is_locked(name, owners) else origin))
    return settings


def overridden(own: Config, owners: Config) -> list[str]:
    """List the repository's keys that a lock has given another value."""
    in_force = _flat(inherited(own, owners).model_dump(mode="json"))
    return [".".join(k) for k, value in _flat(given_in(own)).items() if in_force.get(k) != value]


def _chosen(own: Config, owners: Config) -> dict[_Key, tuple[Any, Origin]]:
    chosen: dict[_Key, tuple[Any, Origin]] = {}
    for key, value in _flat(given_in(owners)).items():
        if key[0] not in NOT_INHERITED:
            chosen[key] = value, "owner"
    for key, value in _flat(given_in(own)).items():
        if not is_locked(".".join(key), owners):
            chosen[key] = value, "repository"
    return chosen


def _flat(given: dict[str, Any]) -> dict[_Key, Any]:
    flat: dict[_Key, Any] = {}
    for name, value in given.items():
        if isinstance(value, dict):
            flat |= {(name, inner): each for inner, each in value.items()}
        else:
            flat[name,] = value
    return flat
