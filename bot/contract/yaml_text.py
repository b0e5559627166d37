"""Read a repository's YAML, which anyone who opens a pull request can write."""

from typing import Any

import yaml

from bot.contract.limits import MAX_CONFIG_BYTES, size
from bot.contract.text import Unreadable, code, decode

_MAX_VALUES = 20_000
_MAX_DEPTH = 30


def read_yaml(data: bytes) -> Any:
    if len(data) > MAX_CONFIG_BYTES:
        raise Unreadable(f"is larger than {size(MAX_CONFIG_BYTES)}")
    text = decode(data).replace("\u00a0", " ")
    try:
        _refuse_excess(text)
        _refuse_repeated_keys(yaml.compose(text, yaml.SafeLoader))
        return yaml.safe_load(text)
    except Unreadable:
        raise
    # The last three come from a value that does not fit its tag, such as `!!bool maybe`.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        # The library's own message quotes the file.
        mark = getattr(error, "problem_mark", None)
        is_tab = mark is not None and mark.buffer[mark.pointer : mark.pointer + 1] == "\t"
        cause = ": it has a tab, where YAML takes only spaces" if is_tab else ""
        place = f" at line {mark.line + 1}" if mark else ""
        raise Unreadable(f"is not valid YAML{place}{cause}") from None


def _refuse_excess(text: str) -> None:
    """Refuse YAML that is too deep, or too large once every alias is written out."""
    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    count = 0
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.AliasEvent):
            count += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, count))
            sizes[event.anchor] = _MAX_VALUES
            count += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_collections.pop()
            sizes[anchor] = count - start
        elif isinstance(event, yaml.ScalarEvent):
            count += 1
        if count > _MAX_VALUES:
            raise Unreadable(f"has more than {_MAX_VALUES:,} values, counting its aliases")
        if len(open_collections) > _MAX_DEPTH:
            raise Unreadable(f"is nested more than {_MAX_DEPTH} deep")


def _refuse_repeated_keys(node: yaml.Node | None) -> None:
    if not isinstance(node, yaml.MappingNode):
        return
    seen = set()
    for key, value in node.value:
        if isinstance(key, yaml.ScalarNode):
            if key.value in seen:
                line = key.start_mark.line + 1
                raise Unreadable(f"has the key {code(key.value)} a second time at line {line}")
            seen.add(key.value)
        _refuse_repeated_keys(value)
