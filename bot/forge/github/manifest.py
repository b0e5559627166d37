"""Read `app-manifest.yml`, and create the GitHub App from it."""

import re
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

import yaml
from pydantic import Field

from bot import resource
from bot.forge.github.client import Client
from bot.forge.http import body_of
from bot.forge.shapes import Shape

ADMINISTRATION = "administration"
PROPERTIES = "organization_custom_properties"
# The bot works without these, and does less.
OPTIONAL = (ADMINISTRATION, PROPERTIES)


@dataclass(frozen=True)
class RequiredPermission:
    name: str
    level: str
    reason: str

    @property
    def title(self) -> str:
        """Spell the permission as GitHub's settings pages do."""
        return self.name.removeprefix("organization_").replace("_", " ").capitalize()


class AppPage(Shape):
    html_url: str = Field(pattern=r"^https?://")

    @property
    def install_url(self) -> str:
        return f"{self.html_url}/installations/new"


class CreatedApp(AppPage):
    id: int
    name: str
    pem: str = Field(repr=False)
    webhook_secret: str | None = Field(None, repr=False)


@cache
def _text() -> str:
    return resource("app-manifest.yml").read_text("utf-8")


def needs() -> list[RequiredPermission]:
    reasons = dict(re.findall(r"^  (\w+): \w+ +# (.+)$", _text(), re.MULTILINE))
    levels = yaml.safe_load(_text())["default_permissions"]
    return [RequiredPermission(name, level, reasons[name]) for name, level in levels.items()]


def events() -> set[str]:
    return set(yaml.safe_load(_text())["default_events"])


def filled_in(
    *, home: str, redirect_url: str, webhook_url: str | None, without: Collection[str]
) -> dict[str, Any]:
    manifest: dict[str, Any] = yaml.safe_load(_text()) | {"url": home, "redirect_url": redirect_url}
    for name in without:
        del manifest["default_permissions"][name]
    if webhook_url:
        manifest["hook_attributes"] = {"url": webhook_url}
    else:
        # GitHub wants an address even for a webhook that is switched off, and events need one.
        del manifest["default_events"]
    return manifest


def form_target(api_url: str, organisation: str, state: str) -> str:
    """Build the URL to which the browser posts the manifest."""
    with closing(Client(api_url, lambda call: None)) as client:
        owner = f"/organizations/{quote(organisation, safe='')}" if organisation else ""
        return f"{client.web_url}{owner}/settings/apps/new?{urlencode({'state': state})}"


def convert(api_url: str, code: str) -> CreatedApp:
    """Exchange a code for the new App's credentials. A code works once, within an hour."""
    with closing(Client(api_url, lambda call: None)) as client:
        path = f"/app-manifests/{quote(code, safe='')}/conversions"
        return body_of(CreatedApp, client.send("POST", path, None))
