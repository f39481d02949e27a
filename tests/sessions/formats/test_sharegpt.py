import pytest

from tests.sessions.reading import ReadFile, counts, lines


def talk(*turns, key="conversations", **fields):
    return {key: [{"from": speaker, "value": value} for speaker, value in turns]} | fields


TURNS = (("human", "Hi."), ("gpt", "Hello."))


@pytest.mark.parametrize(
    "export",
    [
        [talk(*TURNS)],
        talk(*TURNS, system="Be brief.", tools="[]"),
        lines(talk(*TURNS)),
        talk(*TURNS, key="items"),
        {"conversations": [talk(*TURNS)]},
    ],
)
def test_containers(export):
    reading = ReadFile(export)
    assert (reading.only.source, reading.turns) == ("sharegpt", [("user", "Hi."), ("assistant", "Hello.")])


@pytest.mark.parametrize(
    ("speakers", "roles"),
    [
        ("Human user USER", ["user"] * 3),
        ("GPT assistant chatgpt bard bing human", ["assistant"] * 5 + ["user"]),
        ("system function_call observation narrator", ["unknown"]),
    ],
)
def test_the_speaker_is_told_by_name_and_not_by_position(speakers, roles):
    reading = ReadFile(talk(*((speaker, "Words.") for speaker in speakers.split())))
    assert [role for role, _ in reading.turns] == roles


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (
            '2 / 2<div class="markdown prose"><p>Run:</p>'
            "<pre><span>sh</span><button>Copy code</button><code>a &amp;&amp; b</code></pre></div>",
            "Run:\n\n```\na && b\n```",
        ),
        ("Use <b>bold</b> &amp; <div>blocks</div>.", "Use <b>bold</b> &amp; <div>blocks</div>."),
        ("1 / 2 of a cup.", "1 / 2 of a cup."),
    ],
)
def test_only_page_markup_is_converted(value, shown):
    assert ReadFile(talk(("gpt", value))).texts == [shown]


def test_a_turn_without_a_speaker_is_kept():
    turns = [{"value": "Hi."}, {"from": "gpt", "value": "Hello."}]
    assert ReadFile({"conversations": turns}).turns == [("unknown", "Hi."), ("assistant", "Hello.")]


def test_the_key_alone_does_not_make_the_format():
    assert "not a conversation" in ReadFile({"conversations": [{"from": "a", "to": "b"}]}).reasons[0]


async def test_ids_keep_twins_apart_but_do_not_join_two_data_sets(load):
    twins = [talk(*TURNS, id=1), talk(*TURNS, id=2)]
    assert [counts(await load(twins)) for _ in range(2)] == [(2, 4, 0), (0, 0, 0)]
    assert counts(await load([talk(("human", "Another set."), id=1)])) == (1, 1, 0)
