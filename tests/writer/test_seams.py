"""Cutting a reply down to what belongs in the text."""

import pytest

from memtui.writer.seams import WrittenSoFar, condensed, prose_of, tail_of, whole_sentences, without_ending

BEFORE = "Ida mended the old nets on the pier all morning. The tide had turned at last. She waited."


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("Sure! Here's the next part:\n\nShe rowed.", "She rowed."),
        ("Certainly!\n\nShe rowed.", "She rowed."),
        ("Here is the next part of the story.\n\n---\n\nShe rowed.", "She rowed."),
        ("Here is where she stopped. She rowed.", "Here is where she stopped. She rowed."),
        ("She rowed.\n\nLet me know if you want more!\n(To be continued...)", "She rowed."),
        ("<think>Plan it.</think>She rowed.", "She rowed."),
        ("Plan it.</think>\nShe rowed.", "She rowed."),
        ("<think>Still planning", ""),
        ("The tide had turned at last. She rowed.", "She rowed."),
        ("...at last. She waited. She rowed. She waited.", "She rowed. She waited."),
        ("She rowed on and on. She rowed on and on. No. No.", "She rowed on and on. No. No."),
        ("Again Ida mended the old nets on the pier all day. She rowed.", "She rowed."),
        (
            "Tove mended the old nets on the pier all morning.",
            "Tove mended the old nets on the pier all morning.",
        ),
    ],
)
def test_seams_are_cleaned(reply, kept):
    said = WrittenSoFar()
    said.add(BEFORE)
    assert prose_of(reply, said, tail=BEFORE, is_exact=False) == kept


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("She rowed. The end.", "She rowed."),
        ("She rowed.\n\n**THE END**", "She rowed."),
        ("She rowed. They lived happily ever after. Bye.", "She rowed."),
        ("She rowed to the end. The end was near.", "She rowed to the end. The end was near."),
    ],
)
def test_an_early_ending_is_cut(text, kept):
    assert without_ending(text) == kept


def test_cuts_fall_between_sentences():
    text = "One two three. Four five six. Seven eight nine. Ten and"
    assert whole_sentences(text, 99) == "One two three. Four five six. Seven eight nine."
    assert whole_sentences(text, 7) == "One two three. Four five six."
    assert tail_of(text, 7) == "Seven eight nine. Ten and"
    assert condensed(whole_sentences(text, 99), 7) == "One two three. Seven eight nine."
    assert condensed("One two; three four; five six.", 4) == "One two. Five six."
    assert condensed("One two, three four, five six.", 5) == "One two, three four."


def test_a_parts_label_from_the_outline_is_dropped():
    assert prose_of("Introduction (3 sentences):\nAda baked.") == "Ada baked."
    assert prose_of("**Part 2: The search (about 90 words)**\n\nAda ran.") == "Ada ran."
    assert prose_of("Her note (3 words) lay there.") == "Her note (3 words) lay there."
