"""What a server is sent, and replies that are refused, endless or malformed."""

import gzip
import itertools
import json
import time

import pytest

from memtui.models.chat import ModelError, TransientError
from tests.models.test_server import KEY, reply_from
from tests.scripted import ScriptedServer


def event(**choice):
    return f"data: {json.dumps({'choices': [choice]})}\n\n".encode()


def slowly(blocks, seconds=0.02):
    for block in blocks:
        time.sleep(seconds)
        yield block


async def test_headers_from_the_environment_go_only_to_their_own_server(server, monkeypatch):
    for name in ("ORG_ID", "PROJECT_ID", "API_KEY", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", f"ambient-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: ambient-token\nAuthorization: ambient-login")
    await reply_from(server.url, model="")
    assert ["ambient" in headers for headers in server.request_headers] == [False, False]
    assert server.requests[0]["authorization"] == f"Bearer {KEY}"
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    await reply_from(server.url)
    assert all(f"ambient-{name}" in server.request_headers[-1] for name in ("ORG_ID", "PROJECT_ID", "token"))


async def test_a_password_in_the_url_is_sent(server):
    await reply_from(server.url.replace("//", "//me:secret@"))
    assert server.requests[0]["authorization"].startswith("Basic ")


async def test_a_redirect_is_not_followed(server):
    with ScriptedServer() as other:
        server.headers = {"Location": f"{other.url}/chat/completions"}
        server.refusal = lambda body: (307, "Moved")
        with pytest.raises(ModelError, match=f"redirects to {other.url}"):
            await reply_from(server.url)
    assert not other.request_headers


async def test_the_loopback_is_not_reached_through_a_proxy(server, monkeypatch):
    with ScriptedServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        await reply_from(server.url)
    assert server.requests and not proxy.requests


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (404, {"message": "The model `m` has been deprecated", "code": "model_not_found"}),
        (410, {"detail": "The model 'm' is no longer available."}),
    ],
)
async def test_a_retired_model_says_how_to_choose_another(server, status, error):
    server.refusal = lambda body: (status, error)
    with pytest.raises(ModelError, match=r"may have been retired.*--model, or F9"):
        await reply_from(server.url)


@pytest.mark.parametrize(
    "code", ["insufficient_quota", "credit_balance_exhausted", "project_spend_limit_exceeded"]
)
async def test_no_credit_is_not_retried(server, code):
    server.refusal = lambda body: (429, {"message": "No.", "code": code})
    with pytest.raises(ModelError, match="out of credit") as caught:
        await reply_from(server.url)
    assert len(server.requests) == 1 and not isinstance(caught.value, TransientError)


@pytest.mark.parametrize(
    ("allowed", "effort", "limit"), [(["none", "low"], "none", 50), (["low"], "low", 4050), ([], None, 50)]
)
async def test_the_least_reasoning_is_asked_for(server, allowed, effort, limit):
    def refuse(body):
        if "max_tokens" in body:
            return 400, {"message": "Unsupported parameter: 'max_tokens'"}
        if body.get("reasoning_effort") not in [*allowed, None]:
            return 400, {"message": "Unsupported value", "param": "reasoning.effort"}
        return None

    server.refusal = refuse
    assert await reply_from(server.url)
    accepted = server.requests[-1]
    assert (accepted.get("reasoning_effort"), accepted["max_completion_tokens"]) == (effort, limit)


@pytest.mark.parametrize(
    ("field", "reply", "ending", "message"),
    [
        ("refusal", "I cannot help.", "stop", "refused: I cannot help"),
        ("content", "It began", "content_filter", "content filter"),
        ("content", "", "length", "all its tokens on reasoning"),
    ],
)
async def test_an_unfinished_reply_says_why(server, field, reply, ending, message):
    server.field, server.reply, server.ending = field, lambda prompt: reply, ending
    server.usage = {"prompt_tokens": 9, "completion_tokens": 50}
    with pytest.raises(ModelError, match=message) as caught:
        await reply_from(server.url)
    assert not isinstance(caught.value, TransientError)


@pytest.mark.parametrize("block", [b": alive\n\n", event(delta={}), event(delta={"content": "a"})])
async def test_an_endless_reply_meets_the_deadline(server, monkeypatch, block):
    monkeypatch.setattr("memtui.models.server._REPLY_SECONDS", 0.5)
    monkeypatch.setattr("memtui.models.server._SECONDS_PER_TOKEN", 0.01)
    server.raw = slowly(itertools.repeat(block))
    with pytest.raises(ModelError, match="in time"):
        await reply_from(server.url)


async def test_a_slow_reply_that_keeps_coming_may_finish(server, monkeypatch):
    monkeypatch.setattr("memtui.models.server._REPLY_SECONDS", 2)
    server.raw = slowly([event(delta={"content": "a"})] * 25 + [event(finish_reason="stop")], 0.1)
    assert len(await reply_from(server.url)) == 25


@pytest.mark.parametrize(
    ("block", "model", "message"),
    [
        (b"x" * 9999, "m", "a line of more than 1,000,000 bytes"),
        (b":" + b"x" * 9999 + b"\n", "m", "a reply of more than 32,000,000 bytes"),
        (b"x" * 9999, "", "a reply of more than 32,000,000 bytes"),
        (event(delta={"reasoning": "x" * 9999}), "m", "more than 200,000 characters"),
    ],
    ids=["line", "comments", "listing", "reasoning"],
)
async def test_an_endless_reply_meets_a_size_limit(server, block, model, message):
    server.raw = itertools.repeat(block)
    with pytest.raises(ModelError, match=message):
        await reply_from(server.url, model)


async def test_the_limits_hold_for_a_compressed_reply(server):
    server.headers, server.raw = {"Content-Encoding": "gzip"}, [gzip.compress(b"x" * 2_000_000)]
    with pytest.raises(ModelError, match="a line of more than"):
        await reply_from(server.url)
    server.raw = [gzip.compress(event(delta={"content": "Hi"}, finish_reason="stop"))]
    assert await reply_from(server.url) == ["Hi"]


@pytest.mark.parametrize(
    "data",
    [
        b'{"choices": ["x"]}',
        b'{"choices": 3}',
        b'{"choices": [{"delta": "x"}]}',
        b'{"choices": [{"delta": {"content": 3}}]}',
        b'{"choices": [{"finish_reason": []}]}',
        b'{"usage": {"prompt_tokens": "many"}}',
        b"null",
        b"[1]",
        b"{",
        b"\xff",
        pytest.param(b"[" * 100_000, id="deep"),
    ],
)
async def test_a_malformed_chunk_is_a_message(server, data):
    server.raw = [b"data: " + data + b"\n\n"]
    with pytest.raises(ModelError, match="malformed reply"):
        await reply_from(server.url)


@pytest.mark.parametrize(
    "body", [b"<html>", b"[1]", b'{"data": 3}', b'{"data": [{"id": 3}]}', b'{"data": [{}]}']
)
async def test_a_malformed_list_of_models_is_a_message(server, body):
    server.raw = [body]
    with pytest.raises(ModelError, match="malformed reply"):
        await reply_from(server.url, model="")
