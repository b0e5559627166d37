from collections.abc import Sequence

from bot.contract.findings import Finding


class Refusal(Exception):
    """The command ran, and the answer is no. Nothing was written."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)
