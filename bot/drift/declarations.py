"""Outline source code with tree-sitter."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import accumulate
from typing import Any

from ast_grep_py import SgNode, SgRoot

from bot.contract.limits import MAX_CITED_DEPTH
from bot.drift.languages import Language
from bot.drift.outline import Incomparable, Outline, Part
from bot.drift.syntax import is_layout, syntax_of

# What the parser skipped, and the empty nodes that it made up in order to go on.
_FAULTS: Any = [{"kind": "ERROR"}, {"regex": "^$"}]
_MOST_LINES_LEFT_OUT = 3
_MOST_SEMICOLONS = 10
# These stand before a declaration, and outside its node.
_ANNOTATIONS = ("attribute_item", "decorator")
_NOT_IN_A_NAME = re.compile(r"<.*>|\[.*\]|\.prototype\b|[\"'*&]|^#|[?!=]$|\(\)$", re.DOTALL)
_SEPARATOR = re.compile(r"::|[:#]")
# These have a value with no `=`, and those have one that nothing else can name.
_VALUED = ("preproc_def", "const_spec", "enumerator", "enum_constant", "enum_member_declaration")
_NOT_NAMED_VALUES = ("pair", "assignment_expression")
_IMPORTED = re.compile(r"=\s*(?:await\s+)?(?:require|import)\(")


def code_outline(text: str, language: Language) -> Outline:
    steps = (1 if sign in "([{" else -1 for sign in re.findall(r"[][(){}]", text))
    if max(accumulate(steps), default=0) > MAX_CITED_DEPTH:
        raise Incomparable("is nested too deeply")
    # The grammars of Go and C need the last line to be ended.
    root = _parse(f"{text}\n", language.grammar)
    # A grammar lags behind its language, so only the cited declaration has to parse.
    is_complete = not (text.strip() and _fault_in(root))
    parts = list(_declarations(root, language, is_complete))
    if not is_complete:
        known = {part.name for part in parts}
        parts += [part for part in _swallowed(text, root, language) if part.name not in known]

    def top_level() -> list[Part]:
        nodes = (node for node in root.children() if not is_layout(node, language.grammar))
        return [Part("", partial(_lines, [it]), partial(_statement, it, language)) for it in nodes]

    return Outline(parts, cache(top_level), _spelling, is_complete)


def _fault_in(node: SgNode) -> SgNode | None:
    # What an empty raw string holds is an empty node too.
    return next((it for it in node.find_all(any=_FAULTS) if "content" not in it.kind()), None)


def _swallowed(text: str, root: SgNode, language: Language) -> Iterator[Part]:
    """Find the declarations that a fault before them hides, by leaving the faulty lines out."""
    lines, left_out = f"{text}\n".split("\n"), list[int]()
    while (fault := _fault_in(root)) and len(left_out) < _MOST_LINES_LEFT_OUT:
        left_out.append(fault.range().start.line + 1)
        lines[left_out[-1] - 1] = ""
        root = _parse("\n".join(lines), language.grammar)
    for part in () if fault else _declarations(root, language, is_complete=True):
        if not any(part.lines()[0] <= line <= part.lines()[1] + 1 for line in left_out):
            yield part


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


def _declarations(root: SgNode, language: Language, is_complete: bool) -> Iterator[Part]:
    functions, variables = _name_fields(language.functions), _name_fields(language.variables)
    fields = _name_fields(language.types) | functions | variables
    # Of each node around the present one: its end, its names, and whether it is in a function.
    around: list[tuple[int, str, bool]] = [(2**62, "", False)]
    kinds_in: dict[tuple[int, int], Counter[str]] = {}

    def is_alone(node: SgNode, parent: SgNode) -> bool:
        # One `var` may declare thousands of names, so its children are counted once.
        if (place := (parent.range().start.index, parent.range().end.index)) not in kinds_in:
            kinds_in[place] = Counter(child.kind() for child in parent.children())
        return kinds_in[place][node.kind()] <= 1

    def parts_of(node: SgNode, names: list[str]) -> list[Part]:
        nodes = cache(partial(_extent, node, language, is_alone))
        syntax = cache(lambda: _syntax(nodes(), language, is_complete))
        is_constant = cache(lambda: node.kind() in variables and _is_constant(node, language))
        more = is_constant, node.kind() == "pair", lambda: _shares_its_line(nodes())
        return [Part(name, lambda: _lines(nodes()), syntax, *more) for name in names]

    for node in root.find_all(any=[{"kind": kind} for kind in fields]):
        kind, end = node.kind(), node.range().end.index
        while end > around[-1][0]:
            around.pop()
        _, prefix, is_local = around[-1]
        if is_local and kind in variables:
            continue
        names = [prefix + name for name in _names(node, fields[kind])]
        yield from parts_of(node, names)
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


def _is_constant(node: SgNode, language: Language) -> bool:
    """Tell whether a variable has a value of its own, which is no function and no import."""
    kind, text = node.kind(), node.text()
    functions: Any = [{"kind": each} for each in _name_fields(language.functions)]
    if kind in _NOT_NAMED_VALUES or not (kind in _VALUED or "=" in text) or _IMPORTED.search(text):
        return False
    return not (node.find(any=functions) or _fault_in(node))


def _extent(
    node: SgNode, language: Language, is_alone: Callable[[SgNode, SgNode], bool]
) -> list[SgNode]:
    """List the nodes that make up a declaration, with its modifiers and annotations."""
    # An enum's member that has no value of its own takes one from its place in the list.
    is_positional = node.kind() in ("const_spec", "enumerator", "enum_member_declaration")
    if is_positional and (len(node.named_children()) == 1 or "iota" in node.text()):
        return [node.parent() or node]
    wrappers = _name_fields(language.wrappers)
    while (parent := node.parent()) and parent.kind() in wrappers:
        if not is_alone(node, parent):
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


def _lines(nodes: list[SgNode]) -> tuple[int, int]:
    end = nodes[-1].range().end
    return nodes[0].range().start.line + 1, end.line + bool(end.column)


def _shares_its_line(nodes: list[SgNode]) -> bool:
    first, last = _lines(nodes)
    # The parser gives the root its own children as siblings.
    around = (nodes[0], *nodes[0].ancestors()[:-1]) if first == last else ()
    beside = (it for node in around for it in (*node.prev_all(), *node.next_all()))
    code = (it for it in beside if it.is_named() and "comment" not in it.kind())
    return any(first in _lines([it]) and it not in nodes for it in code)


def _syntax(nodes: list[SgNode], language: Language, is_complete: bool = False) -> str:
    if not is_complete and any(map(_fault_in, nodes)):
        raise Incomparable("does not parse")
    return " ".join(syntax_of(node, language.grammar) for node in nodes)


def _statement(node: SgNode, language: Language) -> str:
    """Give a top-level statement's syntax, or its words if it does not parse."""
    try:
        return _syntax([node], language)
    except Incomparable:
        return " ".join(node.text().split())
