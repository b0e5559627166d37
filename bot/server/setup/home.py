"""`/`: until the bot is connected, a box that shows the comment it would write."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from starlette.requests import Request
from starlette.responses import Response

from bot.contract.change import Change
from bot.contract.checker import check_change, check_handoff
from bot.contract.config import Config
from bot.contract.handoff import read_handoff
from bot.contract.limits import size
from bot.contract.memory import Memory
from bot.contract.memory_file import read_memory_file
from bot.contract.rules.subjects import Facts
from bot.contract.text import normalise
from bot.forge.values import MAX_BODY_BYTES
from bot.scanner import scan
from bot.server.app_state import AppState
from bot.server.setup.web import Form, page, read_form
from bot.views.findings import Links, handoff_comment, pull_comment
from bot.views.templates import render

MAX_TEXT_BYTES = 64 * 2**10
MEMORY_PATH = ".oss-oo/memory/notes.md"
# A form sends a line break as six bytes.
_MAX_FORM_BYTES = 6 * MAX_TEXT_BYTES + 100
_KINDS = ("handoff", "memory")


class Home:
    def __init__(self, state: AppState) -> None:
        self._state = state

    async def answer(self, request: Request) -> Response:
        is_post, settings = request.method == "POST", self._state.settings
        if settings.has_credentials:
            has_secret = settings.webhook_secret is not None
            return page("running", 410 if is_post else 200, has_secret=has_secret)
        if is_post:
            form = await read_form(request, _MAX_FORM_BYTES)
        elif (kind := request.query_params.get("example")) in _KINDS:
            form = {"kind": kind, "text": render(f"setup/example_{kind}.md")}
        else:
            return page("try", form={})
        if form is None or len(normalise(form.get("text", "")).encode()) > MAX_TEXT_BYTES:
            problem = f"That is more than {size(MAX_TEXT_BYTES)}. Run onrecord check on the file."
            return page("try", 413, form=form or {}, problem=problem)
        if not form.get("text", "").strip():
            return page("try", 400, form=form, problem="Paste a handoff or a memory file first.")
        comment = await asyncio.to_thread(_comment_on, form)
        return page("try", form=form, comment=comment, comment_html=_as_html(comment))


def _comment_on(form: Form) -> str:
    """Write the comment that the bot would post, or nothing if it would stay silent."""
    text, facts = form["text"], Facts(datetime.now(UTC).date(), is_public="public" in form)
    if form.get("kind") == "memory":
        memory = Memory([read_memory_file(MEMORY_PATH, text.encode(), scan)])
        report = check_change(Change(Memory(), memory, Memory()), Config(), facts)
        nowhere = Links(lambda path, line: None, lambda record: "")
        comment = pull_comment(report, None, nowhere, MAX_BODY_BYTES)
    else:
        report = check_handoff(read_handoff(text, scan), None, Config(), facts)
        comment = handoff_comment(report)
    return comment if report.problems else ""


def _as_html(comment: str) -> str:
    markdown = MarkdownIt().disable(["autolink", "image", "link"])
    for kind in ("html_block", "html_inline"):
        markdown.add_render_rule(kind, _only_own_tags)
    return str(markdown.render(comment))


def _only_own_tags(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    tag = tokens[at].content
    return tag if tag == "<br>" else "" if tag.startswith("<!--") else escape(tag)
