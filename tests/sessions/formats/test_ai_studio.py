from tests.sessions.reading import counts


async def test_a_folder_of_chats_without_extensions(load_folder, stored, workspace):
    chunks = [
        {"role": "user", "driveDocument": {"id": "x"}},
        {"role": "user", "text": "Hi."},
        {"role": "model", "text": "Hm.", "isThought": True},
        {"role": "model", "parts": [{"text": "Hm.", "thought": True}, {"text": "Hel"}, {"text": "lo."}]},
    ]
    chat = {"systemInstruction": {"text": "Be brief."}, "chunkedPrompt": {"chunks": chunks}}
    files = {"Tea at 2.5 bar": chat, "photo.png": b"\x89PNG\0\0", "upload.md": "I am Bob."}
    assert counts(await load_folder(files, "Google AI Studio")) == (1, 2, 0)
    assert await stored() == [["Hi.", "Hello."]]
    assert (await workspace.queue.sessions())[0].title == "Tea at 2.5 bar"
