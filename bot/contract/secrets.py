"""Define a found secret, and redact it from messages. The scanner itself is passed in."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from bot.contract.text import content_hash

HIDDEN = "(hidden)"
_CODE_SPAN = re.compile(r"(`++)(.+?)\1(?!`)")
_PIECE = 6


@dataclass(frozen=True, slots=True)
class Secret:
    # 0 in an issue's title.
    line: int
    # The scanner's name for it, such as `github-pat`.
    kind: str
    value: str = field(repr=False)

    @property
    def hash(self) -> str:
        return content_hash("secret", self.value)


Scan = Callable[[str], Sequence[Secret]]


def no_scan(text: str) -> Sequence[Secret]:
    """Find no secret. Readers that judge nothing use this, to avoid loading the scanner."""
    return ()


def without_secrets(text: str, secrets: Iterable[Secret]) -> str:
    """Replace each secret in place. If one is spelled otherwise there, its line is replaced."""
    lines = text.split("\n")
    found = sorted(secrets, key=lambda secret: len(secret.value), reverse=True)
    for secret in found:
        if secret.value not in text:
            lines[secret.line - 1 : secret.line] = [HIDDEN]
    text = "\n".join(lines)
    for secret in found:
        for spelling in (secret.value, secret.value.replace("_", "\\_")):
            text = text.replace(spelling, HIDDEN + "\n" * spelling.count("\n"))
    return text


class Redactor:
    """A redactor hides quoted text that holds a piece of a secret, however cut or respelled."""

    def __init__(self, secrets: Iterable[Secret]) -> None:
        self._pieces = {piece for secret in secrets for piece in _pieces(secret.value)}

    def word(self, word: str) -> str:
        return HIDDEN if self._pieces and not self._pieces.isdisjoint(_pieces(word)) else word

    def spans(self, markdown: str) -> str:
        """Redact each code span, which is where messages quote a user's text."""
        if not self._pieces:
            return markdown
        return _CODE_SPAN.sub(lambda span: span[1] + self.word(span[2]) + span[1], markdown)


def _pieces(text: str) -> list[str]:
    letters = "".join(filter(str.isalnum, text.lower()))
    return [letters[at : at + _PIECE] for at in range(len(letters) - _PIECE + 1)]
