"""Give the MCP tools one form of answer, and errors that an agent can read."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError

from bot.errors import CannotRun, Refusal
from bot.repository.checkout import Checkout
from bot.views.snapshot import EVIDENCE_NOTICE


@contextmanager
def tool_call(root: Path, *, public: bool = False) -> Iterator[Checkout]:
    """Open the checkout afresh for one MCP call, and turn our errors into `ToolError`."""
    try:
        yield Checkout(root)
    except Refusal as refusal:
        # The places of damage may be those of private records.
        found = () if public else refusal.findings[:20]
        lines = (f"{f.path or 'body'}:{f.line}: {f.rule}: {f.message}" for f in found)
        raise ToolError("\n".join([f"Refused. {refusal}", *lines])) from None
    except (CannotRun, OSError) as error:
        raise ToolError(str(error)) from None


def labelled(keys: dict[str, object], remark: str = "") -> dict[str, Any]:
    plain: dict[str, Any] = json.loads(json.dumps(keys, default=str))
    return {"version": 1, "notice": f"{EVIDENCE_NOTICE} {remark}".strip(), **plain}
