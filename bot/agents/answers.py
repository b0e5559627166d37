"""Give the MCP tools one form of answer, and errors that an agent can read."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from bot.errors import CannotRun, Refusal
from bot.repository.checkout import Checkout
from bot.views.results import EVIDENCE_NOTICE, tag_json

BUDGET = 20_000
Budget = Annotated[int, Field(ge=1, description="In bytes.")]
Answer = dict[str, Any]
_CUT = " Long texts and lists were cut to fit. Raise `budget` for all."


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


def most_that_fit(count: int, answer_with: Callable[[int], Answer], budget: int) -> Answer:
    """Answer with as many items as fit, and with at least one."""
    fitting = bisect_right(range(1, count + 1), budget, key=lambda n: _size(answer_with(n)))
    return shortened(answer_with(max(fitting, 1)), budget)


def shortened(answer: Answer, budget: int) -> Answer:
    """Cut an answer's longest texts and lists until it fits, and say so in it."""

    def cut(value: Any, length: int) -> Any:
        if isinstance(value, dict):
            return {name: cut(each, length) for name, each in value.items()}
        if isinstance(value, list):
            return [cut(each, length) for each in value[: length // 20]]
        return f"{value[:length]}…" if isinstance(value, str) and value[length:] else value

    shown, length = answer, budget
    while _size(shown) > budget and length >= 40:
        # The tag of private items must stay whole to be found.
        whole = {"notice": answer["notice"] + _CUT} | tag_json(answer.get("mark", ""))
        shown, length = cut(answer, length) | whole, length * 3 // 4
    return shown


def _size(answer: Answer) -> int:
    return len(json.dumps(answer, indent=2, ensure_ascii=False).encode(errors="replace"))
