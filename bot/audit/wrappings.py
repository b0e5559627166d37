"""Extract records that were pasted inside a quote, a patch, a string literal or HTML.

Each extracted text comes with the number of its first line.
"""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from textwrap import dedent

from bot.contract.headings import is_meant_as_record
from bot.contract.markdown import LiteralBlock, Outline
from bot.contract.paths import DEFAULT_MEMORY, fixed_folder

_QUOTE = re.compile(r"(?: {0,3}> ?)++")
_PATCHED_RECORD = re.compile(r"[-+](?:[#{]|[-*+] )")
_ESCAPES = {"r": "", "n": "\n", "t": "\t", "u00a0": " ", "u00b7": "·", '"': '"'}
# A string inside a string doubles the backslashes.
_ESCAPE = re.compile(rf"\\{{1,8}}({'|'.join(_ESCAPES)})")
# Only a heading has these undone. In a statement that would change the hash that a waiver names.
_ESCAPED_SEPARATOR = re.compile(r"\\{1,8}u(?:2022|2013|2014)")
_NEXT_LITERAL = re.compile(r"""(?<=\\n)["'],?\n *["']""")
_BEHIND_A_MARGIN = re.compile(r"(.{1,200}?)(?<!#)#{2,4} (.*)")
_UNDERLINE_BEHIND_A_MARGIN = re.compile(r"(.{1,200}?(?:\d-)?)-{3,} *")
_MEMORY_PATH = re.compile(rf"{re.escape(fixed_folder(DEFAULT_MEMORY))}[\w./-]*\.md\W*$", re.M)
_EXAMPLE = re.compile(r"<pre\b[^<]*+(?:<(?!/?pre\b)[^<]*+)*+</pre>")
# These are the blocks of HTML, Word and OpenDocument.
_BLOCK = re.compile(r"(<(?:/?(?:h[1-6]|p|[ou]l|li|div|tr|br)|w:p|w:br|text:[hp])(?=[\s/>])[^<>]*>)")
_TAG = re.compile(r"</?([\w:]*)[^<>]*>")
_INLINE = {"code": "`", "strong": "**", "em": "*"}
_IS_TITLE = re.compile(r'^<(?:h\d|text:h)|w:val="Heading')


class Wrappings:
    """This extracts the inner texts of one page.

    Unless `fences_count`, a code fence is taken for an example and skipped.
    """

    def __init__(self, page: Outline, *, fences_count: bool) -> None:
        self._page = page
        self._fences_count = fences_count
        self._fenced = {
            number: fence.line
            for fence in page.fences
            for number in range(fence.line, fence.line + fence.text.rstrip("\n").count("\n") + 1)
        }

    def without_examples(self, text: str) -> str:
        if self._fences_count or not self._fenced:
            return text
        lines = enumerate(text.split("\n"), 1)
        return "\n".join("" if number in self._fenced else line for number, line in lines)

    def blocks(self) -> Iterator[tuple[int, str]]:
        """Extract the text in comments, fences, quotes, indents and patches."""
        for comment in self._page.comments:
            yield comment.line, comment.text.removesuffix("-->").replace("<!--", "").lstrip(" ")
        for fence in self._page.fences:
            if self._fences_count or not self._is_an_example(fence):
                lines = fence.text.rstrip("\n").split("\n")[1 : -1 if fence.is_closed else None]
                yield fence.line + 1, dedent("\n".join(lines))
        for kind, first, lines in self._runs():
            if kind == ">":
                yield first, "\n".join(_QUOTE.sub("", line, count=1) for line in lines)
            elif kind == "indent":
                yield first, dedent("\n".join(lines))
            elif kind in ("+", "-") and any(map(_PATCHED_RECORD.match, lines)):
                yield first, "\n".join(line[1:] for line in lines)

    def string_literals(self) -> Iterator[tuple[int, str]]:
        """Unescape the lines that hold string literals, in whatever language."""
        for kind, first, lines in self._runs():
            if kind == "\\n":
                joined = _NEXT_LITERAL.sub("", "\n".join(lines))
                text = _ESCAPE.sub(lambda escape: _ESCAPES[escape[1]], joined)
                text = re.sub(r"""["'](?=[^"'\n]{10,200}\n--)""", "\n\n", text)
                text = re.sub(r"""["'](?=[\d \t]{0,12}#{2,4} )""", "\n", text)
                yield first, "\n".join(map(_with_separators, text.split("\n")))

    def margins(self) -> Iterator[tuple[int, str]]:
        """Extract records whose lines share a prefix: a line number, a time or a comment sign."""
        lines, end = self._page.lines, 0
        for start, line in enumerate(lines):
            if start < end or "\\n" in line or start + 1 in self._fenced:
                continue
            prefix = _margin_of_heading(line, "".join(lines[start + 1 : start + 2]))
            if not prefix.strip(" \t>") or prefix in ("+", "-"):
                continue  # Indents, quotes and patches are undone as blocks.
            margin, inner, end = _margin_like(prefix), [], start
            while end < len(lines) and (match := margin.match(lines[end])):
                inner.append(lines[end][match.end() :])
                end += 1
            yield start + 1, "\n".join(inner)

    def rendered(self, text: str) -> Iterator[tuple[int, str]]:
        """Turn HTML or a document's XML back into Markdown, from its first record on."""
        shown = self.without_examples(text)
        parts = _BLOCK.split(shown if self._fences_count else _EXAMPLE.sub("", shown))
        lines: list[str] = []
        depth, is_item = 0, False
        for tag, content in zip(parts[1::2], parts[2::2], strict=True):
            depth += tag.startswith(("<ul", "<ol")) - tag.startswith(("</ul", "</ol"))
            is_item = is_item or tag.startswith("<li") or "<w:numPr" in content
            inline = _TAG.sub(lambda inner: _INLINE.get(inner[1], ""), content)
            line = " ".join(html.unescape(inline).split())
            if "\n#" not in content and is_meant_as_record(line):
                lines += "", f"## {line.lstrip('# ')}"
            elif lines and line:
                bullet = f"{'  ' * (depth - 1)}- " if is_item else ""
                lines += "", f"{'# ' if _IS_TITLE.search(tag + content) else bullet}{line}"
            is_item = is_item and not line
        if lines:
            yield 1, "\n".join(lines)

    def _runs(self) -> Iterator[tuple[str, int, list[str]]]:
        for kind, run in groupby(enumerate(self._page.lines, 1), self._wrapping):
            numbered = list(run)
            yield kind, numbered[0][0], [line for _, line in numbered]

    def _wrapping(self, numbered: tuple[int, str]) -> str:
        number, line = numbered
        # A fence may stand in a quote, or show one.
        if _QUOTE.match(self._page.lines[self._fenced.get(number, number) - 1]):
            return ">"
        if number in self._fenced:
            return ""
        if number in self._page.code_lines:
            return "indent"
        return "\\n" if "\\n" in line else line[:1] if line[:1] in ("+", "-") else ""

    def _is_an_example(self, fence: LiteralBlock) -> bool:
        """Tell an example from a title's underline, and from a memory file shown under its path."""
        before = self._page.lines[max(0, fence.line - 5) : fence.line - 1]
        title, mark = "".join(before[-1:]).strip(), self._page.lines[fence.line - 1].strip()
        is_long = len(title) <= len(mark) or (mark.startswith("~~~~") and title[-1] != ":")
        is_underline = len(set(mark)) == 1 and is_long and any(map(str.isalnum, title))
        caption = [line for line in before if any(map(str.isalnum, line))][-1:]
        is_a_file = _MEMORY_PATH.search("\n".join([*caption, *fence.text.split("\n", 2)[:2]]))
        return fence.is_closed and not (is_underline or is_a_file)


def _with_separators(line: str) -> str:
    heading, count = _ESCAPED_SEPARATOR.subn("·", line)
    return heading if count and is_meant_as_record(heading.strip("# ")) else line


def _margin_of_heading(line: str, below: str) -> str:
    """Return what stands before a record's heading in a line, or nothing if it holds none."""
    if "## " in line and (heading := _BEHIND_A_MARGIN.match(line)):
        return heading[1] if is_meant_as_record(heading[2]) else ""
    if "---" in below and (underline := _UNDERLINE_BEHIND_A_MARGIN.fullmatch(below)):
        margin = _margin_like(underline[1]).match(line)
        return underline[1] if margin and is_meant_as_record(line[margin.end() :]) else ""
    return ""


def _margin_like(margin: str) -> re.Pattern[str]:
    def loosely(part: str) -> str:
        # Grep writes `:` beside the line that matches, and `-` beside those around it.
        return r"\d++" if part.isdecimal() else "[:-]" if part in ":-" else re.escape(part)

    parts = re.findall(r"\d+|\S", margin)
    return re.compile("".join(rf"\s*+{loosely(part)}" for part in parts) + r"\s?|$")
