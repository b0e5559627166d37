"""Outline source code with tree-sitter."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from ast_grep_py import SgNode, SgRoot

from bot.drift.languages import Language
from bot.drift.outline import Incomparable, Outline, Part
from bot.drift.syntax import is_layout, syntax_of

# What the parser skipped, and the empty nodes that it made up in order to go on.
_FAULTS: Any = [{"kind": "ERROR"}, {"regex": "^$"}]
_MOST_SEMICOLONS = 10
# These stand before a declaration, and outside its node.
_ANNOTATIONS = ("attribute_item", "decorator")
_NOT_IN_A_NAME = re.compile(r"<.*>|\[.*\]|\.prototype\b|[\"'*&]|^#|[?!=]$|\(\)$", re.DOTALL)
_SEPARATOR = re.compile(r"::|[:#]")


def code_outline(text: str, language: Language) -> Outline:
    # The grammars of Go and C need the last line to be ended.
    root = _parse(f"{text}\n", language.grammar)
    is_complete = not (text.strip() and root.find(any=_FAULTS))
    if not (is_complete or language.has_macros):
        raise Incomparable("does not parse")

    def top_level() -> list[Part]:
        nodes = (node for node in root.children() if not is_layout(node, language.grammar))
        return [_part("", [node], language) for node in nodes]

    return Outline(list(_declarations(root, language)), cache(top_level), _spelling, is_complete)


def _parse(text: str, grammar: str) -> SgNode:
    """Parse a text. TypeScript's grammar needs a semicolon before a line that starts `<T>(`."""
    root = SgRoot(text, grammar).root()
    for _ in range(_MOST_SEMICOLONS if grammar == "typescript" else 0):
        if not (error := root.find(kind="ERROR", regex="^<")):
            break
        lines, at = text.split("\n"), error.range().start.line
        lines[at] = f";{lines[at]}"
        text = "\n".join(lines)
        root = SgRoot(text, grammar).root()
    return root


def _spelling(name: str) -> str:
    return name if name.isidentifier() else _SEPARATOR.sub(".", _NOT_IN_A_NAME.sub("", name))


@cache
def _name_fields(kinds: str) -> dict[str, str]:
    return {kind: field or "name" for kind, _, field in (k.partition(":") for k in kinds.split())}


def _declarations(root: SgNode, language: Language) -> Iterator[Part]:
    functions, variables = _name_fields(language.functions), _name_fields(language.variables)
    fields = _name_fields(language.types) | functions | variables
    # Of each node around the present one: its end, its names, and whether it is in a function.
    around: list[tuple[int, str, bool]] = [(2**62, "", False)]
    for node in root.find_all(any=[{"kind": kind} for kind in fields]):
        kind, end = node.kind(), node.range().end.index
        while end > around[-1][0]:
            around.pop()
        _, prefix, is_local = around[-1]
        if is_local and kind in variables:
            continue
        names = [prefix + name for name in _names(node, fields[kind])]
        yield from (_part(name, _extent(node, language), language) for name in names)
        around.append((end, f"{names[0]}." if names else prefix, is_local or kind in functions))


def _names(node: SgNode, field: str) -> Iterator[str]:
    # In C, `struct point` without a body only refers to the type.
    if node.kind().endswith("_specifier") and not node.field("body"):
        return
    receiver = node.field("receiver")
    owner = receiver and receiver.find(kind="type_identifier")
    for name in filter(SgNode.is_named, node.field_children(field)):
        while name.kind().endswith("declarator") and name.named_children():
            name = name.field("declarator") or name.named_children()[0]
        is_unpacked = name.kind().endswith(("_pattern", "pattern_list", "assignment_list"))
        for each in name.named_children() if is_unpacked else [name]:
            yield (f"{owner.text()}." if owner else "") + _spelling(each.text())


def _extent(node: SgNode, language: Language) -> list[SgNode]:
    """List the nodes that make up a declaration, with its modifiers and annotations."""
    # An enum's member that has no value of its own takes one from its place in the list.
    is_positional = node.kind() in ("const_spec", "enumerator", "enum_member_declaration")
    if is_positional and len(node.named_children()) == 1:
        return [node.parent() or node]
    wrappers = _name_fields(language.wrappers)
    while (parent := node.parent()) and parent.kind() in wrappers:
        if sum(child.kind() == node.kind() for child in parent.children()) > 1:
            break
        node = parent
    nodes, earlier = [node], node.prev() if language.grammar != "python" else None
    while earlier and (earlier.kind() in _ANNOTATIONS or "comment" in earlier.kind()):
        if earlier.kind() in _ANNOTATIONS:
            nodes.insert(0, earlier)
        earlier = earlier.prev()
    # Ruby's parser puts the text of a heredoc after the statement that opens it.
    if language.grammar == "ruby" and (later := node.next()) and later.kind() == "heredoc_body":
        nodes.append(later)
    return nodes


def _part(name: str, nodes: list[SgNode], language: Language) -> Part:
    end = nodes[-1].range().end
    return Part(
        name,
        nodes[0].range().start.line + 1,
        end.line + bool(end.column),
        lambda: "\n".join(node.text() for node in nodes),
        partial(_syntax, nodes, language),
    )


def _syntax(nodes: list[SgNode], language: Language) -> str:
    if language.has_macros and any(node.find(any=_FAULTS) for node in nodes):
        raise Incomparable("does not parse")
    return " ".join(syntax_of(node, language.grammar) for node in nodes)
