"""Render the Jinja templates in `templates/`."""

import base64
import hashlib
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from bot import resource
from bot.contract.text import code, counted, listed, printable, unwrap


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(resource("templates")),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update({f.__name__: f for f in (code, counted, listed, printable, unwrap)})
    return environment


def render(template: str, /, **values: object) -> str:
    """Render a template. HTML is escaped; in Markdown, users' text needs the `code` filter."""
    return _environment().get_template(template).render(values).strip()


def policy_hash(source: str) -> str:
    """Name an inline script or style as a Content-Security-Policy does."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
