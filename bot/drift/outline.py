"""Define the outline of a cited file: its named parts, and how to compare each."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

# A syntax has each name in quotes, as it has each string after the word `string`.
_NAME = re.compile(r"(?<!\(string )'([\w$]+)'")


class Incomparable(Exception):
    """A file cannot be compared. The message continues a sentence about it, and never quotes it."""


@dataclass(frozen=True)
class Part:
    """A part is a declaration, a statement, a section or a line."""

    # With the names of the parts around it, as in `Client.retry`.
    name: str
    # Gives its first and its last line. Few parts are ever asked, and the answer can take long.
    lines: Callable[[], tuple[int, int]]
    # The same for any two parts that differ only in layout.
    syntax: Callable[[], str]
    # It gives its name to a value, on which the declarations that use the name depend.
    is_constant: Callable[[], bool] = bool
    # A key's namesakes belong to other items of a list. In code they are parts of one thing.
    is_key: bool = True
    # It takes one line, which has other code too.
    shares_its_line: Callable[[], bool] = bool


@dataclass(frozen=True)
class Outline:
    # Outer ones before those inside them.
    declarations: Sequence[Part]
    # Lists the parts that make up the whole file.
    top_level: Callable[[], Sequence[Part]]
    # Turns a symbol as it was cited into a name.
    spelling: Callable[[str], str]
    # False if the parser skipped something, so that an absent name may yet be there.
    is_complete: bool = True

    @cached_property
    def by_name(self) -> dict[str, list[Part]]:
        """Group the declarations by name. Overloads, and a getter and its setter, share one."""
        groups: dict[str, list[Part]] = {}
        for part in self.declarations:
            groups.setdefault(part.name, []).append(part)
        return groups

    @cached_property
    def by_last_name(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for name in self.by_name:
            groups.setdefault(name.rpartition(".")[2], []).append(name)
        return groups

    def constants_in(self, parts: Sequence[Part]) -> list[Part]:
        """List the constants of this file that these parts name, and those that they name."""
        found: dict[str, list[Part]] = {part.name: [] for part in parts}
        # Thousands of names may share one declaration, which is read once.
        waiting, read = list(parts), set[str]()
        while waiting:
            part = waiting.pop()
            if (syntax := part.syntax()) in read:
                continue
            read.add(syntax)
            words = set(_NAME.findall(syntax))
            for name in (name for word in words for name in self.by_last_name.get(word, ())):
                owner = name.rpartition(".")[0]
                is_in_sight = (
                    f".{part.name}".startswith(f".{owner}.") or not owner or owner in words
                )
                if is_in_sight and name not in found and owner != part.name:
                    found[name] = [each for each in self.by_name[name] if each.is_constant()]
                    waiting += found[name]
        return list({p.syntax(): p for name in sorted(found) for p in found[name]}.values())

    def names_for(self, symbol: str) -> list[str]:
        """List the names that a symbol may mean. `retry` is short for `Client.retry`."""
        for name in (symbol, spelled := self.spelling(symbol)):
            if name in self.by_name:
                return [name]
        namesakes = self.by_last_name.get(spelled.rpartition(".")[2], ())
        names = [name for name in namesakes if name.endswith(f".{spelled}")]
        if not (names or self.is_complete):
            raise Incomparable("does not parse")
        return names

    def around(self, first: int, last: int) -> Part | None:
        """Find the innermost declaration that holds these lines."""
        holders = (p for p in self.declarations if p.lines()[0] <= first and last <= p.lines()[1])
        # Of several on the same lines, the outer one is all that those lines say.
        return min(holders, key=lambda part: part.lines()[1] - part.lines()[0], default=None)

    def stands_for_its_lines(self, part: Part) -> bool:
        """Tell whether a part's name means all that is on its lines, and no item beside it."""
        is_unique = not part.is_key or len(self.by_name[part.name]) == 1
        return is_unique and not part.shares_its_line()


def plain_part(name: str, first_line: int, last_line: int, syntax: str) -> Part:
    return Part(name, lambda: (first_line, last_line), lambda: syntax)


def lines_of(text: str) -> list[Part]:
    """List the lines that are not blank, for a text whose syntax is not known."""
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return [plain_part("", number, number, line) for number, line in enumerate(lines, 1) if line]
