import pytest

from tests.sessions.reading import ReadFile

EXCHANGE = [("user", "Hi."), ("assistant", "Hello.")]


@pytest.mark.parametrize(
    "text",
    [
        "Skip to content\nYou said:\nHi.\nEdit\nChatGPT said:\nChatGPT\nHello.\nCopy\n"
        "ChatGPT can make mistakes. Check important info.",
        "You\u00a0said:\nH\0i.\nChatGPT\u00a0said:\nHello.",
        "You said\nHi.\nShow thinking\nGemini said\nHello.",
        "Human: Hi.\r\rAssistant: Hello.",
        "Human: Hi.\r\nAssistant: Hello.\r\n",
        "**USER**: Hi.\n**Claude:** Hello.",
        "**User:** Hi.\nAssistant: Hello.",
        "## 🧑 User (10:02)\nHi.\n\n## 🤖 Assistant #1\nHello.",
        "### 1. User - 10:02 AM\nHi.\n\n---\n\n### 2. Assistant - 10:03 AM\nHello.\n\n---",
        "[10:02] Me: Hi.\n[10:03] AI: Hello.",
        "Prompt: Hi.\nResponse: Hello.",
        "# you asked\nHi.\n# chatgpt response\nHello.",
        "_**User**_\nHi.\n_**Assistant**_\nHello.",
        "=== USER ===\nHi.\n=== ASSISTANT ===\nHello.",
        "- User: Hi.\n- Assistant: Hello.",
        "User : Hi.\nAssistant : Hello.",
        "    User: Hi.\n    Assistant: Hello.\n",
        "User: Hi.\nGitHub Copilot: Hello.",
    ],
)
def test_speaker_labels(text):
    assert ReadFile(text).turns == EXCHANGE


@pytest.mark.parametrize(
    ("labels", "reply"),
    [
        (("User:", "Assistant:"), "Try:\n```\nUser: x\n```\n---\n## Notes\n> A quotation.\nDone."),
        (("User:", "Assistant:"), "````\n```\nUser: x\n```\n````"),
        (("User:", "Assistant:"), "Then the user: types.\n  User: indented"),
        (("User:", "Assistant:"), "It gave this.\nResponse: 200 OK"),
        (("## User", "## Assistant"), "**Model**\nA small one."),
        (("You said:", "ChatGPT said:"), "Like this.\nUser: a\nAssistant: b\nCopy the file, then Edit it."),
    ],
)
def test_labels_in_code_and_prose_do_not_split(labels, reply):
    assert ReadFile("{}\nHi.\n{}\n".format(*labels) + reply).turns == [("user", "Hi."), ("assistant", reply)]


def test_a_fence_that_is_never_closed_hides_no_speaker():
    assert ReadFile("User: ```\nx\nAssistant: Hello.").texts == ["```\nx", "Hello."]


@pytest.mark.parametrize(
    "text",
    [
        "Notes\nUser: root\nPort: 22",
        "You said: Hi. ChatGPT said: Hello.",
        "Du sagtest:\nHallo.\nChatGPT sagte:\nGuten Tag.",
        "> A quotation.\n\n---\n\n## A heading\nText.",
        "<header>A snippet.</header>",
        "[Draft] A plan.",
    ],
)
def test_text_without_both_speakers_is_kept_whole(text):
    assert ReadFile(text).turns == [("unknown", text)]


def test_a_heading_is_the_title_and_other_front_text_is_kept():
    reading = ReadFile("# Tea\nModel: small\nUser: Hi.\nAssistant: Hello.")
    assert (reading.only.title, reading.turns) == ("Tea", [("unknown", "Model: small"), *EXCHANGE])


@pytest.mark.parametrize(
    ("clock", "hours"),
    [
        ("", 0),
        (" 14:30", 14.5),
        (" 9:30", 9.5),
        (", 2:30 PM", 14.5),
        (" 02:30:00 pm", 14.5),
        (" 12:30 AM", 0.5),
        ("T14:30:00Z", 14.5),
        ("T14:30:00.000+02:00", 12.5),
    ],
)
def test_dates_in_labels(clock, hours):
    text = f"## User (2024-01-01{clock})\nHi.\n## Assistant\nHello."
    assert ReadFile(text).times == [1_704_067_200 + hours * 3600, None]


def test_an_exporters_markdown_with_quoted_prompts():
    reading = ReadFile(
        '--- \ntitle: "Tea" \ndate: 2024-01-01\n--- \n'
        "# Tea\n## Contents\n- [Hi](#chat-1)\n- [More](#chat-2)\n"
        "## chat-1\n> Hi.\n\nHello.\n___\n###### [top](#contents)\n"
        "## chat-2\n> More,\n> please.\n\n## Notes\n> A quotation.\n"
    )
    assert reading.turns == [*EXCHANGE, ("user", "More,\nplease."), ("assistant", "## Notes\n> A quotation.")]
    assert (reading.only.title, reading.only.time) == ("Tea", 1_704_067_200)


@pytest.mark.parametrize(("prompt", "reply"), [">●", "❯⏺"])
def test_the_screen_of_claude_code(prompt, reply):
    screen = (
        f"╭───╮\n│ Welcome │\n╰───╯\n\n{prompt} Use tabs.\n\n"
        f"{reply} Read(a.py)\n  ⎿  Read 3 lines\n     more\n\n"
        f"{reply} I changed every file of the project so that it is indented with\n  tabs.\n  - a.py\n\n"
        f"───\n{prompt} \n───\n  ? for shortcuts"
    )
    changed = "I changed every file of the project so that it is indented with tabs.\n- a.py"
    assert ReadFile(screen).turns == [("user", "Use tabs."), ("assistant", changed)]
