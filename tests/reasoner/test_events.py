import pytest

from ona import NarseseError
from ona.parameters import MAX_LINKS, MAX_TRIALS
from tests.reasoner.support import best, events, go_on, near, told, value, weak

FAILURE = weak(weak(0.01 * 0.9))


def test_an_event_is_answered_with_its_time_and_eternalized_for_a_timeless_question():
    nar = told(*events("bell", 30))
    assert (best(nar, "bell? :|:").time, value(best(nar, "bell? :|:"))) == (1, near(1, 0.9))
    assert value(best(nar, "bell")) == near(1, weak(0.9))
    nar.tell("bell. :|:")
    assert value(best(nar, "bell")) == near(1, weak(1.8))


def test_a_timeless_belief_is_no_event():
    assert best(told("bell."), "bell? :|:") is None


@pytest.mark.parametrize("steps", [0, 10**9])
def test_the_latest_state_is_the_answer_however_long_ago(steps):
    nar = told(*events("<door --> [shut]>", "<door --> [open]>", "<door --> [shut]>", steps))
    assert best(nar, "<door --> [?how]>? :\\:").statement.text == "<door --> [shut]>"


def test_a_later_denial_replaces_an_event():
    assert value(best(told("lit. :|:", "(! lit). :|:"), "lit? :|:")) == near(0, 0.9)


def test_a_faint_event_does_not_replace_a_sure_one():
    assert best(told("lit. :|:", "lit. :|: {0 0.01}"), "lit? :|:").time == 1


@pytest.mark.parametrize("steps", [-1, 0.5, 10**400])
def test_time_passes_in_whole_steps(steps):
    with pytest.raises(ValueError, match="whole number"):
        told().wait(steps)


def test_the_earlier_of_two_events_is_projected_to_the_later():
    belief = best(told(*events("<a --> b>", 2, "<b --> c>")), "<a --> c>? :|:")
    assert (belief.time, value(belief)) == (4, near(1, 0.81 * 0.8**3))


def test_a_sequence_keeps_its_order():
    nar = told(*events("a", "b"))
    assert value(best(nar, "(a &/ b)? :|:")) == near(1, 0.648)
    assert best(nar, "(b &/ a)? :|:") is None
    nar.tell("a. :|:")
    assert [best(nar, f"(a &/ {last})? :|:").evidence for last in "ab"] == [{1, 3}, {1, 2}]


@pytest.mark.parametrize(
    ("seen", "link", "weight"),
    [
        (["a", "b"], "<a =/> b>", 0.81 * 0.8),
        (["a", 2, "b"], "<a =/> b>", 0.81 * 0.8**3),
        (["a", "b", "c"], "<(a &/ b) =/> c>", 0.729 * 0.8**2),
        (["a", "^go", "b"], "<(a &/ ^go) =/> b>", 0.729 * 0.8**2),
        (["a", "b", "^go", "c"], "<((a &/ b) &/ ^go) =/> c>", 0.9**4 * 0.8**3),
        (["a", "^go", "(! b)"], "<(a &/ ^go) =/> (! b)>", 0.729 * 0.8**2),
        (["<t --> a>", "<t --> b>"], "<<$1 --> a> =/> <$1 --> b>>", 0.81 * 0.8),
        (["<s --> p>", "<t --> p>"], "<<s --> $1> =/> <t --> $1>>", 0.81 * 0.8),
        (
            ["<t --> a>", "<({SELF} * t) --> ^go>", "b"],
            "<(<#1 --> a> &/ <({SELF} * #1) --> ^go>) =/> b>",
            0.729 * 0.8**2,
        ),
    ],
)
def test_what_follows_what_is_learned(seen, link, weight):
    belief = best(told(*events(*seen)), link)
    assert (belief.statement.text, value(belief)) == (link, near(1, weak(weak(weight))))


def test_events_more_than_twenty_steps_apart_are_unrelated():
    assert best(told(*events("a", 19, "b")), "<a =/> b>")
    assert best(told(*events("a", 20, "b")), "<a =/> b>") is None


def test_what_an_event_implies_is_learned_from_too():
    nar = told("<tom --> cat>", "<cat --> pet>", *events("<tom --> [near]>", "^go", "purr"))
    assert best(nar, "<(<cat --> [near]> &/ ^go) =/> purr>").evidence == {1, 3, 4, 5}


def test_a_failed_anticipation_is_negative_evidence_and_a_met_one_is_not():
    success = weak(0.648)
    nar = told(*events("a", "b", 30, "a", "b", 30))
    assert value(best(nar, "<a =/> b>")) == near(1, weak(2 * success))
    go_on(nar, *events("a", 30))
    total = 2 * success + FAILURE / (1 - FAILURE)
    assert value(best(nar, "<a =/> b>")) == near(2 * success / total, weak(total))


def test_a_link_that_was_told_is_tested_too():
    link = "<(<$1 --> a> &/ ^go) =/> <$1 --> b>>"
    nar = told(link, *events("<t --> a>", "^go", 30))
    assert best(nar, link).truth.frequency < 1
    assert value(best(nar, link.replace("$1", "t"))) == near(0, FAILURE)


def test_one_event_supports_a_link_once():
    assert best(told(*events("a", "b", "b", "b")), "<a =/> b>").evidence == {1, 2}


def test_a_prediction_has_its_time_and_ends_when_it_comes_true():
    nar = told("dt=3 <flash =/> thunder>.", "flash. :|:")
    assert (best(nar, "thunder? :/:").time, value(best(nar, "thunder? :/:"))) == (5, near(1, 0.81))
    assert best(nar, "thunder? :\\:") is None
    nar.tell("thunder. :|:")
    assert best(nar, "thunder? :/:") is None


def test_predictions_follow_from_each_other_and_from_the_latest_word_on_a_link():
    nar = told("dt=3 <a =/> b>.", "dt=2 <b =/> c>.", "a. :|:")
    assert (best(nar, "c? :/:").time, value(best(nar, "c? :/:"))) == (8, near(1, 0.729))
    nar.tell("dt=3 <a =/> b>. {0 0.9}")
    assert best(nar, "b? :/:").truth.frequency == pytest.approx(0.5)


def test_a_link_rests_on_its_latest_trials():
    nar = told(*events(*["a", "b", 25] * (MAX_TRIALS + 5)))
    assert best(nar, "<a =/> b>").evidence == set(range(11, 2 * (MAX_TRIALS + 5) + 1))


def test_a_flood_of_coincidences_does_not_wash_out_what_was_seen_twice():
    nar = told(*events("a", "b", 30, "a", "b", 30, "c", "d", 30, *(f"e{i}" for i in range(MAX_LINKS // 15))))
    assert best(nar, "<a =/> b>")
    assert best(nar, "<c =/> d>") is None


def test_a_temporal_implication_is_no_event():
    with pytest.raises(NarseseError, match="is no event"):
        told("<a =/> b>. :|:")
