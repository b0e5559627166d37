"""Wrap a record as copies are wrapped, and ask the audit's readers what they find in it."""

import html
import json
from textwrap import indent

import pyromark

from bot.audit.files import in_file
from bot.audit.records import in_text
from bot.contract.text import normalise
from tests.support.publication import tarred, zipped
from tests.support.samples import MEMORY


def in_a_file(content):
    data = content if isinstance(content, bytes) else content.encode()
    return [detection for detection, _ in in_file([data], "the file", "1")]


def in_a_comment(text):
    return [detection for detection, _ in in_text(text, fences_count=True)]


def numbered(text, margin):
    return "".join(margin.format(n) + line for n, line in enumerate(text.splitlines(True), 8))


WRAPPINGS = {
    "after prose": lambda text: f"# Notes\n\nSome prose.\n\n{text}",
    "CRLF and a BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "quoted": lambda text: indent(text, "> ", bool),
    "quoted twice": lambda text: indent(text, "> > ", bool),
    "indented": lambda text: "commit 1\n\n" + indent(text, "    "),
    "commented out": lambda text: f"<!--\n{text}-->\n",
    "in a patch": lambda text: "@@ -0,0 +1,9 @@\n" + indent(text, "+", bool),
    "under a fence that never closes": lambda text: f"```\n{text}",
    "in a spaced patch": lambda text: indent(text, "+ ", bool),
    "in a code comment": lambda text: indent(text, "// ", bool) + "main();\n",
    "in a block comment": lambda text: "/*\n" + indent(text, " * ", bool),
    "with line numbers": lambda text: numbered(text, "{:6}\t"),
    "found by grep": lambda text: numbered(text, "a.md-{}-").replace("-8-", ":8:"),
    "in a log": lambda text: numbered(text, "2026-01-02T10:00:{:02}Z "),
}


def as_docx(text):
    """Word splits a paragraph into runs wherever it likes, also inside a word."""

    def paragraph(line):
        style = '<w:pStyle w:val="Heading2"/>' if line.startswith("#") else ""
        style += '<w:numPr><w:numId w:val="1"/></w:numPr>' if line.startswith("- ") else ""
        words = line.removeprefix("- ").strip("# ")
        runs = (html.escape(words[start : start + 5]) for start in range(0, len(words), 5))
        texts = "".join(f'<w:r><w:t xml:space="preserve">{run}</w:t></w:r>' for run in runs)
        return f"<w:p><w:pPr>{style}</w:pPr>{texts}</w:p>"

    body = "".join(map(paragraph, filter(str.strip, text.splitlines())))
    document = f'<?xml version="1.0"?>\n<w:document><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})


def as_html(text):
    return f"<!doctype html>\n<main>\n{pyromark.html(normalise(text))}</main>\n"


# These change the text or pack it, so only a file can hold some of them.
CONVERSIONS = {
    "HTML": as_html,
    "HTML on one line": lambda text: as_html(text).replace("\n", " "),
    "HTML with entities": lambda text: as_html(text).encode("ascii", "xmlcharrefreplace"),
    "Word": as_docx,
    "JSON": lambda text: json.dumps({"body": text}),
    "JSON in UTF-8": lambda text: json.dumps({"body": text}, ensure_ascii=False),
    "JSON in JSON": lambda text: json.dumps({"result": json.dumps({"body": text})}),
    "UTF-16": lambda text: text.encode("utf-16"),
    "zip": lambda text: zipped({"a.md": text}),
    "tar": lambda text: tarred({"a.md": text}),
    "a packed repository": lambda text: f"## File: {MEMORY}\n````markdown\n{text}\n````\n",
    "a chat log": lambda text: f"Agent: I read `{MEMORY}`:\n\n```\n{text}\n```\n\nUser: Go on.\n",
    "after an rst underline": lambda text: f"Notes\n~~~~~\n\n{text}\n\nMore\n~~~~\n",
}
