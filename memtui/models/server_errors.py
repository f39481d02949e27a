"""A server's failures, as messages that say what to try. It is slow to import."""

import re

import httpx2
import openai

from memtui import ambient
from memtui.addresses import host_of
from memtui.models.chat import HOW_TO_NAME_A_MODEL, ModelError, TransientError
from memtui.text import one_line

# The SDK does not check a reply's shape, and trips over a wrong one in any of these ways.
_MALFORMED = (ValueError, TypeError, AttributeError, LookupError, OverflowError, RecursionError)
FAILURES = (openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL, TimeoutError, *_MALFORMED)

_NO_CREDIT = re.compile(r"insufficient_quota|credit_balance_exhausted|(?:spend|usage)_limit_exceeded")
_NO_SUCH_MODEL = re.compile(
    r"(?i)(?:invalid|unknown|valid|no such) model"
    r"|model.{0,80}(?:not (?:found|exist)|deprecated|retired|no longer available)"
)


def is_out_of_credit(response: httpx2.Response) -> bool:
    """Whether it is a 429 that no wait will cure."""
    return response.status_code == 429 and bool(_NO_CREDIT.search(response.text))


def as_model_error(error: Exception, base_url: str, api_key: str, model: str) -> ModelError:
    """Converts one of FAILURES. The SDK has retried a refusal by now, but never a stream that broke off."""
    host, detail = host_of(base_url), _detail(error, api_key)
    match error:
        case openai.AuthenticationError():
            variable = ambient.key_variable_for(base_url)
            places = f"{variable}, or api_key" if variable else "api_key, which must be set beside base_url"
            return ModelError(f"{host} refused the key. Check {places}.")
        case openai.APIStatusError():
            return _refusal(error, f"{host} answered {error.status_code}: {detail}", model)
        case openai.APITimeoutError() | TimeoutError():
            return ModelError(f"{host} did not answer in time.")
        case openai.APIConnectionError() | httpx2.InvalidURL():
            return ModelError(
                f"No connection to {host}. Check that the server is running and the URL is right."
            )
    if isinstance(error, _MALFORMED):
        return ModelError(f"{host} sent a malformed reply. Check that it is an OpenAI-compatible server.")
    return TransientError(f"The reply from {host} broke off: {detail}")


def _refusal(error: openai.APIStatusError, said: str, model: str) -> ModelError:
    response = error.response
    named = f"the model's name ({model})" if model else "the model's name"
    if response.has_redirect_location:
        target = one_line(response.headers["location"].partition("?")[0], 200)
        return ModelError(f"The server redirects to {target}. To use that one, set it as base_url.")
    if is_out_of_credit(response):
        return ModelError(f"{said} The account is out of credit or at a spending limit.")
    if error.status_code == 429:
        wait = response.headers.get("retry-after", "")
        seconds = int(wait) if wait.isdecimal() and len(wait) < 10 else 0
        return TransientError(f"{said} It asks for a wait of {seconds:,} s." if seconds else said, seconds)
    if error.code == "model_not_found" or _NO_SUCH_MODEL.search(said):
        return ModelError(f"{said} Check {named}; it may have been retired. {HOW_TO_NAME_A_MODEL}")
    if error.status_code == 404:
        return ModelError(f"{said} Check {named} and the URL's /v1.")
    return ModelError(said)


def _detail(error: Exception, api_key: str) -> str:
    """The server's own words as a sentence, without the key."""
    body = getattr(error, "body", None)
    if isinstance(body, dict):
        body = body.get("message") or body.get("detail") or body
    text = str(body or error)
    text = one_line(text.replace(api_key, "[key]") if len(api_key) > 3 else text, 300)
    return f"{text}." if text[-1:].isalnum() else text
