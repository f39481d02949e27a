import asyncio
import re

import pytest

from memtui.errors import MemtuiError
from memtui.models.chat import estimate_tokens
from memtui.writer.plan import Plan
from memtui.writer.seams import condensed, prose_of, sentence_keys, tail_of, whole_sentences
from tests.scripted import Author
from tests.support import eventually


async def written(workspace, **wishes):
    run = await workspace.writer.start(Plan("The sea", **wishes))
    await workspace.writer.write(run, lambda event: None)
    return run


async def test_each_segment_is_handed_the_summary_the_tail_and_the_pins(workspace):
    run = await written(workspace, pins=["The boat is red."], has_baseline=True)
    full, baseline = run.drafts
    assert [step.kind for step in full.steps] == ["segment", "summary", "segment", "summary", "ending"]
    assert [step.kind for step in baseline.steps] == ["segment", "segment", "ending"]
    assert full.summaries[0] in full.steps[3].prompt and full.segments[1] in full.steps[3].prompt
    last = full.steps[-1].prompt
    assert full.summaries[1] in last and full.segments[1][-100:] in last and "The boat is red." in last
    assert full.segments[0][:30] not in last
    assert "Summary" not in baseline.steps[-1].prompt


@pytest.mark.parametrize("words", [20, 250, 600, 3000])
@pytest.mark.parametrize("share", [0.4, 1, 3])
async def test_the_length_is_met_whether_the_model_is_terse_or_runs_on(workspace, words, share):
    author = Author()
    workspace.chat_model.reply = lambda prompt: author(
        re.sub(r"about (\d+)", lambda asked: f"about {max(5, int(int(asked[1]) * share))}", prompt)
    )
    (draft,) = (await written(workspace, words=words)).drafts
    assert 0.9 * words <= draft.words <= 1.1 * words
    assert draft.text.endswith(".")


async def test_no_request_exceeds_the_budget_even_with_costly_words(workspace):
    author = Author()
    workspace.chat_model.reply = lambda prompt: author(prompt).replace("Wave", "Ω" * 40)
    await written(workspace, context_tokens=1024)
    assert max(estimate_tokens(r.prompt) + r.max_tokens for r in workspace.chat_model.requests) <= 1024


@pytest.mark.parametrize(
    ("wishes", "message"),
    [
        ({"context_tokens": 300}, "budget is 300"),
        ({"words": 0}, "text must have"),
        ({"temperature": 9}, "0 to 2"),
    ],
)
async def test_impossible_settings_are_refused_before_any_call(workspace, wishes, message):
    with pytest.raises(MemtuiError, match=message):
        await written(workspace, **wishes)
    assert workspace.chat_model.requests == []


async def test_a_model_that_only_repeats_itself_is_given_up_on(workspace):
    workspace.chat_model.reply = lambda prompt: "The sea was very wide that day."
    with pytest.raises(MemtuiError, match="no new text in 4 tries"):
        await written(workspace, seed=1)
    seeds = [request.seed for request in workspace.chat_model.requests]
    assert len(set(seeds)) == len(seeds) == 6
    assert len({request.prompt for request in workspace.chat_model.requests}) == 6


async def test_echoes_of_the_prompt_stay_out_of_the_text(workspace):
    author = Author()

    def echo(prompt):
        headings = re.findall(r"^[\w ]+:$", prompt, re.MULTILINE)
        return "\n".join([*headings, prompt.splitlines()[-1], author(prompt)])

    workspace.chat_model.reply = echo
    (draft,) = (await written(workspace)).drafts
    assert set(re.findall("[A-Za-z]+", draft.text)) == {"Wave", "number", "came", "in"}


async def test_a_stopped_run_resumes_without_repeating_a_step(workspace):
    model, writer = workspace.chat_model, workspace.writer
    model.hold_at_request = 3
    task = asyncio.create_task(written(workspace))
    await eventually(lambda: len(model.requests) == 3)
    task.cancel()
    run = await writer.reopen((await writer.past_runs(1))[0])
    assert [step.kind for step in run.drafts[0].steps] == ["segment", "summary"]
    await writer.write(run, lambda event: None)
    assert model.requests[3].prompt == model.requests[2].prompt
    assert run.drafts[0].words == 600


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("Sure! Here's the next part:\n\nShe rowed.", "She rowed."),
        ("Here is where she stopped. She rowed.", "Here is where she stopped. She rowed."),
        ("<think>Plan it.</think>She rowed.", "She rowed."),
        ("Plan it.</think>\nShe rowed.", "She rowed."),
        ("<think>Still planning", ""),
        ("The tide had turned at last. She rowed.", "She rowed."),
        ("She rowed on and on. She rowed on and on. No. No.", "She rowed on and on. No. No."),
    ],
)
def test_seams_are_cleaned(reply, kept):
    assert prose_of(reply, set(sentence_keys("The tide had turned at last."))) == kept


def test_cuts_fall_between_sentences():
    text = "One two three. Four five six. Seven eight nine. Ten and"
    assert whole_sentences(text, 99) == "One two three. Four five six. Seven eight nine."
    assert whole_sentences(text, 7) == "One two three. Four five six."
    assert tail_of(text, 7) == "Seven eight nine. Ten and"
    assert condensed(whole_sentences(text, 99), 7) == "One two three. Seven eight nine."
