"""A model that follows a script, in the wire formats of Anthropic, OpenAI and Google."""

import json
import time
from dataclasses import dataclass

from tests.support.fake_github.web import Response

DONE = "Done."


@dataclass(frozen=True)
class Call:
    """A call of a tool. Its input is text for a tool that takes no JSON."""

    name: str
    input: dict | str
    namespace: str | None = None
    # The call is made again until the model has read this.
    until: str = ""


@dataclass(frozen=True)
class Request:
    body: dict
    # What `observe` gave when the request arrived.
    observed: object

    @property
    def text(self):
        """Every text in the request, as the model reads it."""
        return "\n".join(_texts(self.body))


class MockModel:
    """Answers each request with the next call of the script, and then with a last word."""

    def __init__(self, script, observe):
        self.script, self._observe = list(script), observe
        self.requests, self._calls = [], []

    def answer(self, method, target, headers, body):
        ending = target.partition("?")[0].replace(":", "/").rpartition("/")[2]
        if method != "POST" or ending not in FORMATS:
            return Response(404, {"error": {"message": "The mock has no such route."}})
        request, (is_result, events) = json.loads(body), FORMATS[ending]
        turn, call = sum(map(is_result, _objects(request))), None
        # A request without tools is the agent's own, such as for a session's title.
        if request.get("tools"):
            if turn == len(self.requests):
                self.requests.append(Request(request, self._observe()))
                self._calls.append(self._next_call())
            call = self._calls[turn]
        stream = "".join(map(_event, events(call, f"call_{turn}")))
        return Response(200, stream.encode(), {"Content-Type": "text/event-stream"})

    def _next_call(self):
        if self._calls and (last := self._calls[-1]) and last.until not in self.requests[-1].text:
            time.sleep(1)
            return last
        return self.script.pop(0) if self.script else None


def _event(data):
    if isinstance(data, str):
        return f"data: {data}\n\n"
    return (f"event: {data['type']}\n" if "type" in data else "") + f"data: {json.dumps(data)}\n\n"


def _objects(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _objects(each)


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _messages(call, id):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "mock"}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    if call:
        block = {"type": "tool_use", "id": id, "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.input)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": DONE}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {"type": "message_delta", "delta": stop, "usage": usage}
    yield {"type": "message_stop"}


def _responses(call, id):
    if not call:
        text = [{"type": "output_text", "text": DONE}]
        item = {"type": "message", "role": "assistant", "content": text}
    elif call.name == "tool_search":
        item = {"type": "tool_search_call", "call_id": id, "execution": "client"}
        item["arguments"] = call.input
    elif isinstance(call.input, str):
        item = {"type": "custom_tool_call", "call_id": id, "name": call.name, "input": call.input}
    else:
        item = {"type": "function_call", "call_id": id, "name": call.name}
        item |= {"arguments": json.dumps(call.input), "namespace": call.namespace}
    yield {"type": "response.created", "response": {"id": id}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": id}}


def _completions(call, id):
    delta = {"role": "assistant", "content": None if call else DONE}
    if call:
        function = {"name": call.name, "arguments": json.dumps(call.input)}
        delta["tool_calls"] = [{"index": 0, "id": id, "type": "function", "function": function}]
    chunk = {"id": id, "object": "chat.completion.chunk", "created": 0, "model": "mock"}
    yield chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    reason = "tool_calls" if call else "stop"
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}
    yield "[DONE]"


def _generated(call, id):
    part = {"functionCall": {"name": call.name, "args": call.input}} if call else {"text": DONE}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


# By the end of its route: how a format marks a tool's result, and the events of an answer.
FORMATS = {
    "messages": (lambda it: it.get("type") == "tool_result", _messages),
    "responses": (lambda it: "call_id" in it and it["type"].endswith("_output"), _responses),
    "completions": (lambda it: it.get("role") == "tool", _completions),
    "streamGenerateContent": (lambda it: "functionResponse" in it, _generated),
}
