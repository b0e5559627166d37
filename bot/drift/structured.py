"""Outline Markdown by its headings, and YAML and TOML by their keys."""

import json
import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from bot.contract.text import content_hash, normalise, unwrap
from bot.drift.outline import Incomparable, Outline, Part, plain_part

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_TOML_KEY = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
_TOML_KEYS = rf"{_TOML_KEY}(?:[ \t]*+\.[ \t]*+{_TOML_KEY})*+"
_TOML_LINE = re.compile(rf"\s*+(?:\[\[?\s*+({_TOML_KEYS})\s*+\]\]?\s*+(?:#|$)|({_TOML_KEYS})\s*+=)")


def _slug(heading: str) -> str:
    """Spell a heading as the forges do in a link to it."""
    return re.sub(r"[^\w-]", "", "-".join(heading.lower().split()))


def markdown_outline(text: str) -> Outline:
    tokens = (
        MarkdownIt("commonmark")
        .enable("table")
        .parse(unicodedata.normalize("NFC", normalise(text)))
    )
    blocks: list[Part] = []
    # Of each heading: its level, its name, and its place among the blocks.
    headings: list[tuple[int, str, int]] = []
    opened: list[str] = []
    for token in tokens:
        if token.nesting > 0:
            opened.append(token.tag)
        elif token.nesting < 0:
            opened.pop()
        elif token.map and (said := "".join(_words(token))).strip():
            if token.type == "inline" and re.fullmatch(r"h\d", opened[-1]):
                title = "".join(child.content for child in token.children or ())
                headings.append((int(opened[-1][1]), _slug(title), len(blocks)))
            said = unwrap(said) if token.type == "inline" else said
            blocks.append(plain_part("", token.map[0] + 1, token.map[1], f"{opened} {said}"))
    sections = list(_sections(headings, blocks))
    return Outline(sections, lambda: blocks, partial(_anchor, sections))


def _anchor(sections: list[Part], symbol: str) -> str:
    """Spell a cited heading. A link to it does not depend on the headings above it."""
    own = [it.name for it in sections if it.name.rpartition(".")[2] == symbol.rpartition(".")[2]]
    return own[0] if "." in symbol and len(own) == 1 else _slug(symbol)


def _words(token: Token) -> Iterator[str]:
    if token.children is not None and token.type == "inline":
        for child in token.children:
            yield from _words(child)
    elif token.type.startswith("html"):
        yield _COMMENT.sub("", token.content)
    else:
        yield " " if token.type.endswith("break") else token.content
        yield from map(str, token.attrs.values())


def _sections(headings: list[tuple[int, str, int]], blocks: list[Part]) -> Iterator[Part]:
    around: list[tuple[int, str]] = []
    for at, (level, name, start) in enumerate(headings):
        around = [*(outer for outer in around if outer[0] < level), (level, name)]
        later = (headings[n] for n in range(at + 1, len(headings)))
        own = blocks[start : next((it[2] for it in later if it[0] <= level), len(blocks))]
        syntax = content_hash(*(block.syntax() for block in own[1:]))
        yield plain_part(
            ".".join(n for _, n in around), own[0].lines()[0], own[-1].lines()[1], syntax
        )


def yaml_outline(text: str) -> Outline:
    try:
        # The C loader would crash the process on deep nesting.
        documents = list(yaml.compose_all(text, yaml.SafeLoader))
    except yaml.YAMLError:
        raise Incomparable("does not parse") from None
    hashes: dict[int, str] = {}

    def hashed(node: yaml.Node) -> str:
        # Aliases share their nodes, which are hashed once however often they are named.
        if id(node) not in hashes:
            if isinstance(node, yaml.MappingNode):
                inner = sorted(hashed(key) + hashed(value) for key, value in node.value)
            else:
                is_list = isinstance(node, yaml.SequenceNode)
                inner = list(map(hashed, node.value)) if is_list else [node.value]
            hashes[id(node)] = content_hash(node.tag, *inner)
        return hashes[id(node)]

    def part(name: str, first: yaml.Node, node: yaml.Node) -> Part:
        start, last = first.start_mark.line, node
        # A block's own end is where the next thing starts.
        while isinstance(last, yaml.CollectionNode) and last.value and not last.flow_style:
            last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
        end = last.end_mark.line + bool(last.end_mark.column)
        return plain_part(name, start + 1, max(start + 1, end), syntax=hashed(node))

    seen: set[int] = set()

    def keys(node: yaml.Node, prefix: str) -> Iterator[Part]:
        if id(node) in seen or not isinstance(node, yaml.CollectionNode):
            return
        seen.add(id(node))
        for item in node.value:
            if isinstance(node, yaml.SequenceNode):
                yield from keys(item, prefix)
            elif isinstance(item[0], yaml.ScalarNode):
                # The keys of `{a: 1, b: 2}` stand on one line.
                is_inline = bool(node.flow_style) and node.start_mark.line == node.end_mark.line
                key = part(prefix + item[0].value, *item)
                yield replace(key, shares_its_line=partial(bool, is_inline))
                yield from keys(item[1], f"{prefix}{item[0].value}.")

    # Hashing comes first, since it ends an alias that holds itself with a `RecursionError`.
    for document in documents:
        hashed(document)
    whole = [part("", document, document) for document in documents]
    return Outline([p for document in documents for p in keys(document, "")], lambda: whole, str)


def toml_outline(text: str) -> Outline:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise Incomparable("does not parse") from None
    spans = _toml_spans(text)

    def keys(value: Any, prefix: str) -> Iterator[Part]:
        if isinstance(value, list):
            for item in value:
                yield from keys(item, prefix)
        for key, inner in value.items() if isinstance(value, dict) else ():
            # A key in an inline table has no line of its own.
            lines = partial(spans.setdefault, prefix + key, (0, 0))
            yield Part(prefix + key, lines, partial(_toml_value, inner))
            yield from keys(inner, f"{prefix}{key}.")

    whole = Part("", lambda: (0, 0), partial(_toml_value, document))
    return Outline(list(keys(document, "")), lambda: [whole], str)


def _toml_value(value: object) -> str:
    return json.dumps(value, sort_keys=True, default=str)


def _toml_spans(text: str) -> dict[str, tuple[int, int]]:
    """Give the first and last line of each table and key, which the parser does not tell."""
    spans: dict[str, tuple[int, int]] = {}
    table = key = ""
    starts = Counter[str]()
    for number, line in enumerate(text.split("\n"), 1):
        if match := _TOML_LINE.match(line):
            name = ".".join(it.strip("\"'") for it in re.findall(_TOML_KEY, match[1] or match[2]))
            table, key = (name, "") if match[1] else (table, f"{table}.{name}".lstrip("."))
            starts[key or table] += 1
        for name in filter(None, (table, key)) if line.strip()[:1] not in ("", "#") else ():
            spans[name] = spans.get(name, (number,))[0], number
    # The items of an array of tables share their names, and so have no one place.
    return {name: span for name, span in spans.items() if starts[name] == 1}
