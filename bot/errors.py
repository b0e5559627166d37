"""Define the two ways in which a command ends without doing its work."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.contract.findings import Finding


class CannotRun(Exception):
    """The command could not run. The message is one line that names a cause the user can fix."""


class Refusal(Exception):
    """The command ran, and the answer is no. Nothing was written."""

    def __init__(self, message: str, findings: Sequence["Finding"] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)
