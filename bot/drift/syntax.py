"""Write a syntax tree as text that is the same however the code was formatted.

Parentheses and separators are left out, since the tree's shape holds what they said.
"""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from bot.drift.literals import NUMBERS, STRINGS, number_value, string_value

_ECMASCRIPT = ("javascript", "typescript", "tsx")
_OPTIONAL_SEMICOLONS = (*_ECMASCRIPT, "python", "go", "ruby")
_LAYOUT = frozenset(("line_continuation", "empty_statement"))
# Here a comma can be a hole or a dimension, and a semicolon tells which clause is which.
_COUNTED_COMMAS = frozenset(("array", "array_pattern", "token_tree", "array_rank_specifier"))
_COUNTED_SEMICOLONS = frozenset(("for_statement", "for_clause"))
# These have no value, so a semicolon after them says nothing.
_RUST_JUMPS = ("return_expression", "break_expression", "continue_expression")
# Around a single child, these add nothing.
_GROUPS = frozenset(
    (
        *("parenthesized_expression", "parenthesized_type", "parenthesized_statements"),
        *("formal_parameters", "required_parameter", "expression_statement", "union_type"),
        *("intersection_type", "with_item", "with_clause", "as_pattern_target", "case_pattern"),
    )
)
_PYTHON_TUPLES = frozenset(
    ("tuple", "tuple_pattern", "pattern_list", "expression_list", "expression_statement")
)
_IN_ANNOTATIONS = frozenset(
    (
        *("type", "generic_type", "type_parameter", "member_type", "splat_type"),
        *("subscript", "attribute", "parenthesized_expression", "list_splat"),
    )
)
# `class A():` is `class A:`, and `new A()` is `new A`.
_OPTIONAL_ARGUMENTS = frozenset(("class_definition", "new_expression"))
_NO_ARGUMENTS = ("(argument_list)", "(arguments)")
_ASSOCIATIVE = ("'&&'", "'||'", "'??'")
_QUOTED_KEY = re.compile(r"\(string ('[\w$]+')\)")
_KEYED = frozenset(("pair", "pair_pattern", "property_signature", "enum_assignment"))
# A grammar may leave part of such a node's text out of its children.
_VERBATIM = re.compile(r"(?<!concatenated_)string|char(acter)?_literal|heredoc|regex|format_spec")
_C_COMMENT = re.compile(r"(\"(?:\\.|[^\"\\])*\")|//.*|/\*.*?\*/|\\\n")


def is_layout(node: SgNode, grammar: str) -> bool:
    """Tell whether a node is a comment, a docstring or something else that does nothing."""
    kind = node.kind()
    if kind == "expression_statement" and grammar == "python":
        children = node.named_children()
        return len(children) == 1 and _is_plain_string(children[0])
    return kind in _LAYOUT or kind.endswith("comment") or (kind == ";" and grammar == "python")


def _is_plain_string(node: SgNode) -> bool:
    return node.kind() == "string" and not node.find(kind="interpolation")


def syntax_of(node: SgNode, grammar: str) -> str:
    kind = node.kind()
    if kind in STRINGS:
        return string_value(node, grammar, lambda inner: syntax_of(inner, grammar))
    if kind in NUMBERS and node.is_named():
        return number_value(node.text(), grammar)
    if kind == "type" and grammar == "python":
        return " ".join(_annotation(node))
    children = node.children()
    if kind == "preproc_arg":
        return repr(_C_COMMENT.sub(r"\1", node.text()).split())
    if not children or _VERBATIM.search(kind):
        return repr(node.text())
    children = [child for child in children if not is_layout(child, grammar)]
    kinds = [child.kind() for child in children]
    parts = [
        syntax_of(child, grammar)
        for at, child in enumerate(children)
        if not _is_redundant(kinds, at, kind, grammar)
    ]
    if grammar == "python":
        kind = _python_kind(kind, kinds, parts)
    elif grammar in _ECMASCRIPT:
        parts = _ecmascript_parts(kind, children, parts)
    elif grammar == "rust" and kind == "block" and _has_optional_braces(node, kinds):
        return parts[1]
    if kind in _OPTIONAL_ARGUMENTS:
        parts = [part for part in parts if part not in _NO_ARGUMENTS]
    return parts[0] if kind in _GROUPS and len(parts) == 1 else f"({' '.join([kind, *parts])})"


def _is_redundant(kinds: list[str], at: int, parent: str, grammar: str) -> bool:
    match kinds[at]:
        case "(" | ")":
            return True
        case "," if parent in _COUNTED_COMMAS and grammar not in ("ruby", "json"):
            is_last = at == len(kinds) - 2
            return is_last and kinds[at - 1] not in (",", "[") and parent != "array_rank_specifier"
        case ",":
            # In Python, `x[1,]` looks up a tuple.
            return not (parent == "subscript" and len(kinds) == 5)
        case ";":
            is_after_jump = parent == "expression_statement" and kinds[0] in _RUST_JUMPS
            is_optional = grammar in _OPTIONAL_SEMICOLONS and parent not in _COUNTED_SEMICOLONS
            return is_optional or is_after_jump
        case "|" | "&":
            return parent in ("union_type", "intersection_type")
    return False


def _has_optional_braces(block: SgNode, kinds: list[str]) -> bool:
    """Tell whether a Rust block is a closure's or an arm's one expression, as rustfmt wraps it."""
    parent = block.parent()
    if not (parent and parent.kind() in ("closure_expression", "match_arm")) or len(kinds) != 3:
        return False
    only = next(child for child in block.named_children() if not is_layout(child, "rust"))
    is_jump = any(child.kind() in _RUST_JUMPS for child in only.children()[:1])
    return is_jump or not only.text().endswith(";")


def _annotation(node: SgNode) -> Iterator[str]:
    """List a Python annotation's words, since parentheses give it another kind of tree."""
    children = [child for child in node.children() if not is_layout(child, "python")]
    if node.kind() in _IN_ANNOTATIONS or any(child.kind() == "|" for child in children):
        for child in children:
            yield from () if child.kind() in ("(", ")", ",") else _annotation(child)
    else:
        yield syntax_of(node, "python")


def _python_kind(kind: str, kinds: list[str], parts: list[str]) -> str:
    if kind not in _PYTHON_TUPLES:
        return kind
    return "tuple" if "," in kinds or not parts else "parenthesized_expression"


def _ecmascript_parts(kind: str, children: list[SgNode], parts: list[str]) -> list[str]:
    if kind == "for_statement":
        # An absent clause is an empty statement, so the clauses that are there need their names.
        owner = children[0].parent() or children[0]
        clauses = (owner.field(name) for name in ("initializer", "condition"))
        return [*parts, *(str(bool(it and it.text() != ";")) for it in clauses)]
    if kind in _KEYED:
        return [key[1] if (key := _QUOTED_KEY.fullmatch(parts[0])) else parts[0], *parts[1:]]
    if kind == "jsx_element":
        return _jsx_parts(children, parts)
    if kind in ("union_type", "intersection_type"):
        return _flattened(parts, f"({kind} ")
    if kind == "binary_expression" and len(parts) == 3 and parts[1] in _ASSOCIATIVE:
        return [parts[1], *_flattened(parts[::2], f"({kind} {parts[1]} ")]
    return parts


def _flattened(parts: list[str], opening: str) -> list[str]:
    """Regroup `a && (b && c)` as one chain, since formatters drop those parentheses."""
    return [part[len(opening) : -1] if part.startswith(opening) else part for part in parts]


def _jsx_parts(children: list[SgNode], parts: list[str]) -> list[str]:
    """Reduce the text in an element to its words, since formatters wrap it and add `{" "}`."""
    words: list[str] = []
    for child, part in zip(children, parts, strict=True):
        if child.kind() == "jsx_text":
            words += map(repr, child.text().split())
        elif child.text() not in ('{" "}', "{' '}"):
            words.append(part)
    return words
