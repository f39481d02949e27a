"""Replies in JSON, checked against a schema. A server may ignore the schema, so nothing is taken on trust."""

import json
from contextlib import aclosing
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from memtui.models.chat import ChatModel, ModelError, Request, without_reasoning
from memtui.text import one_line

Shape = TypeVar("Shape", bound=BaseModel)

# OpenAI's strict mode refuses these. They are still enforced here.
_NOT_SENT = ("title", "minLength", "maxLength", "maxItems")


async def structured(model: ChatModel, prompt: str, shape: type[Shape], *, max_tokens: int) -> Shape:
    """Ask for a reply in JSON that fits the schema.

    Asks once more if the first reply is malformed, and then raises ModelError.
    """
    schema = _plain(shape.model_json_schema())
    asked = f"{prompt}\n\nReply with JSON only, in this schema:\n{json.dumps(schema)}"
    fault = ""
    for _ in range(2):
        again = f"\n\nYour last reply was refused: {fault}" if fault else ""
        async with aclosing(model.stream(Request(asked + again, max_tokens, 0, schema=schema))) as pieces:
            reply = "".join([piece async for piece in pieces])
        try:
            return shape.model_validate_json(_json_in(reply))
        except ValidationError as error:
            first = error.errors()[0]
            fault = one_line(f"{'.'.join(map(str, first['loc']))} {first['msg']}", 120)
    raise ModelError(f"{model.label} gave a malformed reply twice ({fault}).")


def _json_in(reply: str) -> str:
    """The JSON in a reply, without the reasoning, code fence or chatter round it."""
    answer = without_reasoning(reply)
    return answer[answer.find("{") : answer.rfind("}") + 1]


def _plain(schema: Any) -> Any:
    if isinstance(schema, dict):
        return {key: _plain(value) for key, value in schema.items() if key not in _NOT_SENT}
    return schema
