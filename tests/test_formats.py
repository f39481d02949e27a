import pytest

from memtui.sessions.formats import chatgpt, transcript
from tests.support import chatgpt_message, chatgpt_record


def texts(conversation):
    return [message.text for message in conversation.messages]


def turns(text):
    return [(message.role, message.text) for message in transcript.convert(text).messages]


@pytest.mark.parametrize(
    "hidden",
    [
        chatgpt_message("system", "Be brief."),
        chatgpt_message("tool", "result"),
        chatgpt_message("user", "profile", metadata={"is_visually_hidden_from_conversation": True}),
        chatgpt_message("user", "profile", content_type="user_editable_context"),
        chatgpt_message("assistant", "search(tea)", recipient="web"),
        chatgpt_message("assistant", "Drinks tea.", recipient="bio"),
        chatgpt_message("assistant", "thinking", content_type="thoughts"),
        chatgpt_message("assistant", ""),
        None,
    ],
)
def test_what_the_person_never_saw_is_left_out(hidden):
    assert texts(chatgpt.convert(chatgpt_record("Before.", hidden, "After."))) == ["Before.", "After."]


@pytest.mark.parametrize(("current", "reply"), [("n2", "First try."), ("gone", "Retry."), (None, "Retry.")])
def test_only_the_active_branch_is_read(current, reply):
    record = chatgpt_record("Hi.", "First try.", current_node=current)
    record["mapping"]["retry"] = {
        "parent": "n1",
        "message": chatgpt_message("assistant", "Retry.", create_time=2e9),
    }
    assert texts(chatgpt.convert(record)) == ["Hi.", reply]


def test_an_unfamiliar_author_is_kept_but_not_taken_for_the_user():
    record = chatgpt_record(chatgpt_message(" User", "Mine."), chatgpt_message("guest", "Theirs."))
    assert [message.role for message in chatgpt.convert(record).messages] == ["user", "unknown"]


def test_a_very_deep_or_circular_chat():
    record = chatgpt_record(*["word"] * 3000)
    record["mapping"]["n0"]["parent"] = "n5"
    assert len(chatgpt.convert(record).messages) == 3000


@pytest.mark.parametrize(
    ("parts", "shown"),
    [
        (["Hot. \ue200cite\ue202turn0search1\ue201"], "Hot."),
        (["\ue203Kept.\ue204"], "Kept."),
        (['Visit \ue200entity\ue202["city","Oslo",0]\ue201 soon.'], "Visit Oslo soon."),
        (["Hot【3†source】. 【注意】"], "Hot. 【注意】"),
        ([{"content_type": "audio_transcription", "text": "Spoken."}], "Spoken."),
        ([{"content_type": "image_asset_pointer"}, "A cup."], "[image]\nA cup."),
        (["half \ud83d\x1b[2J"], "half \ufffd"),
    ],
    ids=ascii,
)
def test_replies_read_as_they_were_shown(parts, shown):
    assert texts(chatgpt.convert(chatgpt_record(chatgpt_message("assistant", *parts)))) == [shown]


def test_a_conversation_without_an_id_is_known_by_its_opening():
    talks = [["Hi."], ["Hi.", "Hello."], ["Bye."]]
    short, longer, other = (
        chatgpt.convert(chatgpt_record(*talk, identity=None)).external_id for talk in talks
    )
    assert short == longer != other


def test_times_and_titles_fall_back():
    timed = chatgpt_message("assistant", "Noted.", create_time=1_800_000_000_000)
    conversation = chatgpt.convert(chatgpt_record("I drink oolong.", timed, title=None))
    assert conversation.title == "I drink oolong."
    assert [message.time for message in conversation.messages] == [1_700_000_000, 1_800_000_000]


@pytest.mark.parametrize(
    "text",
    [
        "You said:\nHi.\nEdit\nChatGPT said:\nChatGPT\nHello.\n"
        "ChatGPT can make mistakes. Check important info.",
        "You\u00a0said:\nH\0i.\nChatGPT\u00a0said:\nHello.",
        "Human: Hi.\r\rAssistant: Hello.",
        "**USER**: Hi.\n**Claude:** Hello.",
        "## 🧑 User (10:02)\nHi.\n\n## 🤖 Assistant #1\nHello.",
        "[10:02] Me: Hi.\n[10:03] AI: Hello.",
    ],
)
def test_speaker_labels(text):
    assert turns(text) == [("user", "Hi."), ("assistant", "Hello.")]


def test_labels_in_code_and_rules_in_replies_do_not_split():
    reply = "Try:\n```\nUser: x\n```\n---\n## Notes\nDone."
    assert turns(f"User: Hi.\nAssistant: {reply}") == [("user", "Hi."), ("assistant", reply)]


def test_text_without_both_speakers_is_kept_whole():
    assert turns("Notes\nUser: root\nPort: 22") == [("unknown", "Notes\nUser: root\nPort: 22")]


def test_a_heading_is_the_title_and_other_front_text_is_kept():
    text = "# Tea\nFrom March.\nUser: Hi.\nAssistant: Hello."
    assert (transcript.convert(text).title, turns(text)[0]) == ("Tea", ("unknown", "From March."))
