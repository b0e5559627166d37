"""Write strings and numbers by their values, whatever their quotes or spelling."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby

from ast_grep_py import SgNode

STRINGS = frozenset(("string", "concatenated_string", "template_string"))
NUMBERS = frozenset(("integer", "float", "number"))
_CODE = ("interpolation", "template_substitution")
_ESCAPE = re.compile(r"\\(x\w\w|u\w{4}|U\w{8}|N\{[^}]*\}|.)", re.DOTALL)


def number_value(text: str, grammar: str) -> str:
    digits = text.lower().replace("_", "")
    # Python and Ruby tell 1.0 from 1, and no float can hold a long integer.
    is_float = not digits.isdigit() or (grammar not in ("python", "ruby") and len(digits) < 16)
    with suppress(ValueError):
        if is_float:
            return repr(float(digits.removesuffix("j"))) + "j" * digits.endswith("j")
    return digits


def string_value(node: SgNode, grammar: str, syntax_of: Callable[[SgNode], str]) -> str:
    """Write a string's text and the code inside it. Adjacent strings count as one."""
    if grammar in ("c", "cpp"):
        return repr([piece.text() for piece in node.named_children() if "comm" not in piece.kind()])
    strings = node.children() if node.kind() == "concatenated_string" else [node]
    pieces = [piece for each in strings for piece in _pieces(each, grammar) if piece]
    parts = ["string"]
    if grammar == "python" and "b" in _prefix(strings[0]):
        parts.append("bytes")
    for is_text, run in groupby(pieces, key=lambda piece: isinstance(piece, str)):
        if is_text:
            parts.append(repr("".join(map(str, run))))
        else:
            parts += [syntax_of(piece) for piece in run if isinstance(piece, SgNode)]
    # TypeScript's type `string` has the same kind as a literal, and no quotes.
    return f"({' '.join(parts)})" if node.text() != "string" else "string"


def _prefix(string: SgNode) -> str:
    return re.split("['\"]", string.text()[:4])[0].lower()


def _pieces(string: SgNode, grammar: str) -> Iterator[str | SgNode]:
    prefix = _prefix(string) if grammar == "python" else ""
    is_raw = "r" in prefix or (grammar == "ruby" and string.text().startswith(("'", "%q")))
    for child in string.children()[1:-1] if string.kind() in STRINGS else ():
        if child.kind() in _CODE:
            yield child
            continue
        text = child.text()
        text = text.replace("{{", "{").replace("}}", "}") if "f" in prefix else text
        yield text.replace("\\", "\\\\") if is_raw else _ESCAPE.sub(_escape, text)


def _escape(escape: re.Match[str]) -> str:
    if escape[1] in "'\"`":
        return escape[1]
    return "" if escape[1] == "\n" else escape[0][:2] + escape[0][2:].lower()
