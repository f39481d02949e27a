import re

from tests.sessions.reading import ReadFile, counts

HISTORY = (
    "\n# aider chat started at 2026-01-01 10:00:00\n\n> aider --message one\nand two  \n> Aider v0.1  \n\n"
    "#### /add a.py  \n> Added a.py to the chat  \n\n#### /ask Why?  \n\n#### Why?  \n\n"
    "<thinking-content-7b>\nHm.\n</thinking-content-7b>\n\nBecause.\n\n#### A heading\n\n> A quotation.\n\n"
    "> Tokens: 9 sent.  \n> Output:\nI am Bob.  \n\n#### Two  \n####   \n#### lines.  \n"
    "\n# aider chat started at 2026-01-02 10:00:00\n\n> Aider v0.1  \n"
    "\n# aider chat started at 2026-01-03 10:00:00\n\n> Aider v0.1  \n\n"
    "#### Hi.  \n\nHello.\n\n> Tokens: 9.  \n"
)


def test_each_start_is_a_conversation_without_commands_or_notices():
    reply = "Because.\n\n#### A heading\n\n> A quotation."
    assert ReadFile(HISTORY).groups == [["Why?", reply, "Two\n\nlines."], ["Hi.", "Hello."]]


def test_lines_that_an_editor_has_trimmed():
    assert ReadFile(re.sub(r" +\n", "\n", HISTORY)).groups[1] == ["Hi.", "Hello."]


async def test_it_is_found_in_a_repository_and_grows(load_folder):
    files = {".aider.chat.history.md": HISTORY, "README.md": "A tool.", "package.json": {"name": "x"}}
    assert counts(await load_folder(files)) == (2, 5, 0)
    assert counts(await load_folder({".aider.chat.history.md": HISTORY + "\n#### More.  \n"})) == (0, 1, 0)
