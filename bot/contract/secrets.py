"""What the contract knows of a credential. The scanner itself is passed in."""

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
    def digest(self) -> str:
        return content_hash("secret", self.value)


Scan = Callable[[str], Sequence[Secret]]


def no_scan(text: str) -> Sequence[Secret]:
    """For readers that judge nothing, and so need not wait for the scanner."""
    return ()


class Redactor:
    """Hides any echo that has a piece of a secret in it, however it was cut or respelled."""

    def __init__(self, secrets: Iterable[Secret]) -> None:
        self._pieces = {piece for secret in secrets for piece in _pieces(secret.value)}

    def word(self, word: str) -> str:
        return HIDDEN if self._pieces and not self._pieces.isdisjoint(_pieces(word)) else word

    def spans(self, markdown: str) -> str:
        """Whatever we echo stands in a code span."""
        if not self._pieces:
            return markdown
        return _CODE_SPAN.sub(lambda span: span[1] + self.word(span[2]) + span[1], markdown)


def _pieces(text: str) -> list[str]:
    letters = "".join(filter(str.isalnum, text.lower()))
    return [letters[at : at + _PIECE] for at in range(len(letters) - _PIECE + 1)]
