"""The openai SDK against a scripted server on loopback."""

import socket

import pytest

from memtui.models.chat import ModelError, Request
from memtui.models.server import ServerChat

KEY = "sk-test-secret"


async def reply_from(url, model="m"):
    chat = ServerChat(url, KEY, model)
    try:
        return [piece async for piece in chat.stream(Request("Hi", 50, 0.5))]
    finally:
        await chat.close()


async def test_a_reply_streams(server):
    server.reply = lambda prompt: "One two."
    assert await reply_from(server.url) == ["One", " two."]
    (request,) = server.requests
    assert (request["model"], request["max_tokens"], request["authorization"]) == ("m", 50, f"Bearer {KEY}")


async def test_options_that_a_model_refuses_are_renamed_or_dropped(server):
    def refuse(body):
        name = next((name for name in ("max_tokens", "temperature") if name in body), None)
        return name and (400, {"message": f"Unsupported parameter: '{name}'"})

    server.refusal = refuse
    assert await reply_from(server.url)
    assert server.requests[-1]["max_completion_tokens"] == 50
    assert len(server.requests) == 3


async def test_a_servers_only_model_need_not_be_named(server):
    await reply_from(server.url, model="")
    assert server.requests[0]["model"] == "only-model"
    server.models = ["big", "small"]
    with pytest.raises(ModelError, match=r"MEMTUI_MODEL.*offers: big, small"):
        await reply_from(server.url, model="")


@pytest.mark.parametrize(
    ("status", "advice"),
    [(401, "Check OPENAI_API_KEY"), (404, "Check the model's name"), (400, "answered 400: No")],
)
async def test_a_refusal_is_explained_at_once_and_without_the_key(server, status, advice):
    server.refusal = lambda body: (status, {"message": f"No, {KEY}."})
    with pytest.raises(ModelError, match=advice) as caught:
        await reply_from(server.url)
    assert KEY not in str(caught.value)
    assert len(server.requests) == 1


async def test_a_dropped_stream_is_not_taken_for_a_whole_reply(server):
    server.ending = "drop"
    with pytest.raises(ModelError, match="before it was finished"):
        await reply_from(server.url)


async def test_a_server_that_is_not_running():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match=r"No connection to 127\.0\.0\.1"):
            await reply_from(f"http://127.0.0.1:{reserved.getsockname()[1]}/v1")


@pytest.mark.parametrize("url", ["localhost:11434", "http://", "http://host:port/v1", "http://[/v1"])
def test_a_malformed_url(url):
    with pytest.raises(ModelError, match="must look like"):
        ServerChat(url, "", "m")
