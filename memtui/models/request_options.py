"""The options sent with a request, less those that the server has refused."""

import re
from typing import Any

from memtui.models.chat import Request

# Small models fall into loops without it.
_FREQUENCY_PENALTY = 0.15
# Reasoning counts against the token limit, so the least that a model allows is asked for.
_EFFORTS = ("none", "low")
_REASONING_TOKENS = 4000
_ABOUT_REASONING = re.compile("reasoning|effort|thinking")


class RequestOptions:
    def __init__(self) -> None:
        self._refused: set[str] = set()
        self._efforts = list(_EFFORTS)

    def for_request(self, request: Request) -> dict[str, Any]:
        effort = self._efforts[0] if self._efforts else None
        wanted: dict[str, object] = {
            "temperature": request.temperature,
            "seed": request.seed,
            "stream_options": {"include_usage": True},
            "reasoning_effort": effort,
        }
        # Some local servers silently ignore the newer name, so the older one is tried first.
        if "max_tokens" not in self._refused:
            wanted["max_tokens"] = request.max_tokens
        else:
            wanted["max_completion_tokens"] = request.max_tokens + (
                _REASONING_TOKENS if effort == "low" else 0
            )
        if request.schema:
            described = {"name": "reply", "strict": True, "schema": request.schema}
            wanted["response_format"] = {"type": "json_schema", "json_schema": described}
        else:
            # JSON repeats its keys, so it must not be penalised for repeating.
            wanted["frequency_penalty"] = _FREQUENCY_PENALTY
        return {
            name: value for name, value in wanted.items() if value is not None and name not in self._refused
        }

    def give_way(self, sent: dict[str, Any], complaint: str) -> bool:
        """Drops or changes what the complaint is about. Returns whether to try again."""
        complaint = complaint.lower().replace("schema", "response_format")
        complaint = complaint.replace("include_usage", "stream_options")
        if named := {name for name in sent if name in complaint} - {"reasoning_effort"}:
            # A complaint that the limit is too high is no reason to go without one.
            if named & {"max_tokens", "max_completion_tokens"} and "support" not in complaint:
                return False
            self._refused |= named
            return True
        if "reasoning_effort" in sent and _ABOUT_REASONING.search(complaint):
            self._efforts = [effort for effort in self._efforts if effort != sent["reasoning_effort"]]
            return True
        return False
