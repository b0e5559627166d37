"""Serve `/`. Until the bot is connected, it shows what the bot would say about pasted text."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from starlette.requests import Request
from starlette.responses import Response

from bot.contract.change import Change
from bot.contract.checker import Report, check_change, check_handoff
from bot.contract.config import Config
from bot.contract.findings import Finding
from bot.contract.handoff import read_handoff
from bot.contract.ids import words_like_ids
from bot.contract.limits import size
from bot.contract.memory import Memory
from bot.contract.memory_file import read_memory_file
from bot.contract.rules.references import UNMISTAKABLE_ID
from bot.contract.rules.subjects import Facts
from bot.contract.text import normalise
from bot.forge.values import MAX_BODY_BYTES
from bot.scanner import scan
from bot.server.runtime import AppState
from bot.server.setup.session import SetupSession
from bot.server.setup.web import Form, page, read_form
from bot.views.findings import Links, handoff_comment, pull_comment
from bot.views.templates import render

MAX_TEXT_BYTES = 64 * 2**10
MEMORY_PATH = ".oss-oo/memory/notes.md"
# A form sends a line break as six bytes.
_MAX_FORM_BYTES = 6 * MAX_TEXT_BYTES + 100
_TOO_LONG = f"That is more than {size(MAX_TEXT_BYTES)}. Run onrecord check on the file instead."
_KINDS = ("handoff", "memory")
_NO_RECORD = ("legacy-entry", "malformed-record")


class Home:
    def __init__(self, state: AppState, session: SetupSession) -> None:
        self._state, self._session = state, session

    async def answer(self, request: Request) -> Response:
        is_post, settings = request.method == "POST", self._state.settings
        if settings.has_credentials:
            runtime = self._state.runtime
            return page(
                "running",
                410 if is_post else 200,
                settings=settings,
                is_failing=runtime and runtime.poll.has_failed,
                has_steps=self._session.progress.done is not None,
            )
        if is_post:
            form = await read_form(request, _MAX_FORM_BYTES)
        elif (kind := request.query_params.get("example")) in _KINDS:
            form = {"kind": kind, "text": render(f"setup/example_{kind}.md")}
        else:
            return _try_page(200, {})
        if form is None or len(normalise(form.get("text", "")).encode()) > MAX_TEXT_BYTES:
            return _try_page(413, form or {}, problem=_TOO_LONG)
        if not form.get("text", "").strip():
            return _try_page(400, form, problem="Paste a handoff or a memory file first.")
        return await asyncio.to_thread(_judge, form)


def _try_page(status: int, form: Form, **values: object) -> Response:
    answer = page("try", status, form=form, most_bytes=MAX_TEXT_BYTES, too_long=_TOO_LONG, **values)
    # The server keeps no text, so Back can show an earlier result only from the browser's cache.
    answer.headers["Cache-Control"] = "private, no-cache"
    return answer


def _judge(form: Form) -> Response:
    """Show the comment that the bot would post, unless the text is of the other kind."""
    text, facts = form["text"], Facts(datetime.now(UTC).date(), is_public="public" in form)
    memory = Memory([read_memory_file(MEMORY_PATH, text.encode(), scan)])
    handoff = read_handoff(text, scan)
    if form.get("kind") == "memory":
        if handoff.has_the_form and not memory.records:
            return _try_page(200, form, looks_like="handoff")
        report = _check_alone(memory, facts)
        nowhere = Links(lambda path, line: None, lambda record: "")
        comment = pull_comment(report, None, nowhere, MAX_BODY_BYTES)
    else:
        if (memory.records or memory.files[0].malformed) and not handoff.sections:
            return _try_page(200, form, looks_like="memory file")
        report = check_handoff(handoff, None, Config(), facts)
        comment = handoff_comment(report)
    comment = comment if report.problems else ""
    return _try_page(
        200,
        form,
        comment=comment,
        comment_html=_as_html(comment),
        is_fenced=text.lstrip().startswith(("```", "~~~")),
        shows_a_record=any(it.rule in _NO_RECORD for it in report.problems),
    )


def _check_alone(memory: Memory, facts: Facts) -> Report:
    """Check one file, leaving out the findings that a record in another file could clear."""

    def needs_other_files(finding: Finding) -> bool:
        record = finding.records[0] if finding.records else None
        if record and finding.rule in ("missing-sources", "source-not-found"):
            return any(map(UNMISTAKABLE_ID.fullmatch, words_like_ids(record.text_of("sources"))))
        if record and finding.field == "status":
            return not (memory.successors(record) or memory.questions_about(record))
        return finding.rule == "unknown-reference"

    report = check_change(Change(Memory(), memory, Memory()), Config(), facts)
    return replace(report, findings=[f for f in report.findings if not needs_other_files(f)])


def _as_html(comment: str) -> str:
    markdown = MarkdownIt().disable(["autolink", "image", "link"])
    for kind in ("html_block", "html_inline"):
        markdown.add_render_rule(kind, _only_own_tags)
    return str(markdown.render(comment))


def _only_own_tags(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    tag = tokens[at].content
    return tag if tag == "<br>" else "" if tag.startswith("<!--") else escape(tag)
