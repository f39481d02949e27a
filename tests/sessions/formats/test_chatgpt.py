import pytest

from tests.sessions.reading import ReadFile, counts
from tests.support import chatgpt_message, chatgpt_record


def with_content(role, **content):
    return {"author": {"role": role}, "content": content}


def instructions(**content):
    return with_content("user", content_type="user_editable_context", **content)


@pytest.mark.parametrize(
    "hidden",
    [
        chatgpt_message("system", "Be brief."),
        chatgpt_message("tool", "result"),
        chatgpt_message("user", "profile", metadata={"is_visually_hidden_from_conversation": True}),
        instructions(user_profile="I keep bees."),
        with_content("assistant", content_type="model_editable_context", model_set_context="Keeps bees."),
        chatgpt_message("assistant", "search(tea)", recipient="web"),
        chatgpt_message("assistant", "Drinks tea.", recipient="bio"),
        chatgpt_message("assistant", "Let me see.", channel="analysis"),
        with_content("assistant", content_type="thoughts", thoughts=[{"content": "Let me see."}]),
        with_content("assistant", content_type="reasoning_recap", content="Thought for 3 s"),
        *(
            with_content("assistant", content_type=kind, text="x", result="x")
            for kind in ("code", "execution_output", "tether_quote", "tether_browsing_display")
        ),
        *(
            with_content("assistant", content_type=kind, text="x")
            for kind in ("sonic_webpage", "system_error")
        ),
        chatgpt_message("assistant", ""),
        None,
    ],
)
def test_what_the_person_never_saw_is_left_out_and_does_not_break_the_path(hidden):
    assert ReadFile(chatgpt_record("Before.", hidden, "After.")).turns == [
        ("user", "Before."),
        ("user", "After."),
    ]


@pytest.mark.parametrize(("current", "reply"), [("n2", "Short."), ("gone", "Newest."), (None, "Newest.")])
def test_only_the_active_branch_is_read(current, reply):
    record = chatgpt_record("Hi.", "Short.", current_node=current)
    record["mapping"]["n1"]["children"] = ["long", "n2", "new"]
    record["mapping"] |= {
        "new": {"parent": "n1", "message": chatgpt_message("assistant", "Newest.", create_time=2e9)},
        "long": {"parent": "n1", "message": chatgpt_message("assistant", "Long.", create_time=1e9)},
        "longer": {"parent": "long", "message": chatgpt_message("user", "Longer.", create_time=1e9)},
    }
    assert ReadFile(record).texts == ["Hi.", reply]


@pytest.mark.parametrize(
    "fields", [{}, {"metadata": None, "recipient": None}, {"metadata": {}, "recipient": "all", "weight": 1}]
)
def test_slim_and_full_messages_read_alike(fields):
    assert ReadFile([chatgpt_record(chatgpt_message("assistant", "Hi.", **fields))]).texts == ["Hi."]


def test_a_chat_without_a_mapping_is_skipped():
    reading = ReadFile([{"title": "Gone", "current_node": "n1"}, {"mapping": None}, chatgpt_record("Hi.")])
    assert (reading.groups, reading.reasons) == ([["Hi."]], ["it has no tree of messages"] * 2)


def test_an_unfamiliar_author_is_kept_but_not_taken_for_the_user():
    record = chatgpt_record(chatgpt_message(" User", "Mine."), chatgpt_message("guest", "Theirs."))
    assert ReadFile(record).turns == [("user", "Mine."), ("unknown", "Theirs.")]


def test_a_very_deep_or_circular_chat():
    record = chatgpt_record(*["word"] * 3000)
    record["mapping"]["n0"]["parent"] = "n5"
    assert len(ReadFile(record).texts) == 3000


@pytest.mark.parametrize(
    ("parts", "shown"),
    [
        (["Hot. \ue200cite\ue202turn0search1\ue202turn0search2\ue201"], "Hot."),
        (["Hot\ue200filecite\ue202turn0file0\ue201."], "Hot."),
        (['\ue200image_group\ue202{"query":["cup"]}\ue201\nA cup.'], "A cup."),
        (["Cut short. \ue200cite\ue202turn0sea"], "Cut short."),
        (["\ue203Kept.\ue204"], "Kept."),
        (['Visit \ue200entity\ue202["city","Oslo",0]\ue201 soon.'], "Visit Oslo soon."),
        (["See \ue200url\ue202the guide\ue202turn0search1\ue201."], "See the guide."),
        (["Hot【3†source】. 【注意】"], "Hot. 【注意】"),
        (["Hot. :contentReference[oaicite:0]{index=0}"], "Hot."),
        ([{"content_type": "audio_transcription", "text": "Spoken."}], "Spoken."),
        ([{"content_type": "image_asset_pointer"}, "A cup."], "[image]\nA cup."),
        (["half \ud83d\x1b[2J"], "half \ufffd"),
    ],
    ids=ascii,
)
def test_replies_read_as_they_were_shown(parts, shown):
    reply = chatgpt_message("assistant", *parts, content_type="multimodal_text")
    assert ReadFile(chatgpt_record(reply)).texts == [shown]


def test_other_markers_take_their_readable_form_but_citations_do_not():
    video, citation = "\ue200video\ue202turn0youtube1\ue201", "\ue200cite\ue202turn0search1\ue201"
    references = [{"matched_text": video, "alt": "Brewing"}, {"matched_text": citation, "alt": "(a site)"}]
    reply = chatgpt_message(
        "assistant", f"Watch {video}. {citation}", metadata={"content_references": references}
    )
    assert ReadFile(chatgpt_record(reply)).texts == ["Watch Brewing."]


def test_a_conversation_without_an_id_is_known_by_its_opening():
    talks = [["Hi."], ["Hi.", "Hello."], ["Bye."]]
    short, longer, other = (ReadFile(chatgpt_record(*talk, identity=None)).only.external_id for talk in talks)
    assert short == longer != other


def test_times_and_titles_fall_back_and_the_tree_gives_the_order():
    timed = chatgpt_message("assistant", "Noted.", create_time=1_600_000_000_000)
    reading = ReadFile(chatgpt_record("I drink oolong.", timed, title=None))
    assert (reading.only.title, reading.times) == ("I drink oolong.", [1_700_000_000, 1_600_000_000])


@pytest.mark.parametrize(
    ("written", "facts"),
    [
        ("Drinks oolong. Takes no milk.", ["Drinks oolong. Takes no milk."]),
        ('{"cmd": "add", "contents": ["Keeps bees.", "Cycles."]}', ["Keeps bees.", "Cycles."]),
        ('{"cmd": "delete", "contents": ["Keeps bees."]}', []),
        ("Forget that the user keeps bees.", []),
    ],
)
def test_a_write_to_memory_is_offered_and_not_shown(written, facts):
    call = chatgpt_message("assistant", written, recipient="bio")
    reading = ReadFile(chatgpt_record("Hi.", call, chatgpt_message("tool", "Updated.")))
    assert (reading.texts, reading.facts) == (["Hi."], facts)


def test_a_snapshot_of_memory_is_offered_with_its_dates():
    snapshot = "1. [2024-01-01]. Keeps bees.\n\n2. Cycles."
    context = with_content("assistant", content_type="model_editable_context", model_set_context=snapshot)
    saved = ReadFile(chatgpt_record(context, "Hi.")).saved
    assert [(s.text, s.time) for s in saved] == [("Keeps bees.", 1_704_067_200), ("Cycles.", 1_700_000_000)]


def test_custom_instructions_are_offered_without_their_frame():
    framed = instructions(user_profile="The user provided this about themselves:\n```I keep bees.```")
    typed = instructions() | {"metadata": {"user_context_message_data": {"about_model_message": "Be brief."}}}
    assert ReadFile(chatgpt_record(framed, typed, "Hi.")).facts == ["I keep bees.", "Be brief."]


async def test_what_was_saved_becomes_a_suggestion_once_and_never_a_memory(load, store):
    custom = instructions(user_profile="I keep bees.")
    call = chatgpt_message("assistant", "Drinks oolong.", recipient="bio")
    export = [chatgpt_record(custom, "Hi."), chatgpt_record(custom, "Hi.", call, identity="c2")]
    report = await load(export)
    assert (counts(report), report.suggestions, (await load(export)).suggestions) == ((2, 2, 0), 2, 0)
    async with store.read() as db:
        offered = await db.rows("SELECT text, source, session_id FROM suggestions ORDER BY text")
        assert offered == [("Drinks oolong.", "chatgpt", 2), ("I keep bees.", "chatgpt", None)]
        assert not await db.number("SELECT count(*) FROM memories")
