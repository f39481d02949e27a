"""What the user settled with the assistant: a proposal that they agreed to, and a fix that worked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memtui.language import lexicon
from memtui.language.sentences import CODE_FENCE, sentence_spans
from memtui.sessions.finding.judge import Judge

_LIKELY = 0.5
_MAX_SENTENCES, _MAX_STEPS, _MAX_CODE = 60, 3, 1500
_MARK = re.compile(r"(?:#+ +|> *|(?P<item>[-*+•] +|\d+[.)] +)(?:\[[ xX]\] +)?)*")
_NUMBERED = re.compile(r"#* *\**(?:(?i:option) +)?(\d|[A-E])[.):]")
_DECORATION = re.compile(r"(`[^`]*`)|\*\*|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)|\[([^\]]*)\]\([^)]*\)")
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_CHOSEN = re.compile(
    rf"(?i)(?:\b(?:option|number|no\.?) *|#|^)([1-9]|(?<= )[a-e])\b|\b({'|'.join(_ORDINALS)})\b"
)
# The verbs whose saying is the proposing. Any other verb after "I'd" is the thing to do.
_PROPOSING = re.compile(
    r"""(?ix)\b(?:i(?:'d|\ would)?\ (?:\w+ly\ )?(?:recommend|suggest|propose|advise)(?P<clause>\ that)?
    |(?P<doing>i'd|i\ would|(?:you|we)\ (?:should|could)|let's|shall\ we))\ """
)
_AS_THE_USER = {"you": "we", "your": "our", "yours": "ours", "you're": "we're", "you'll": "we'll"}


class Settled(NamedTuple):
    """`start` and `stop` are in the assistant's reply."""

    text: str
    start: int
    stop: int


class _Line(NamedTuple):
    start: int
    stop: int
    # Without Markdown's marks.
    text: str
    is_item: bool
    pick: float = 0
    step: float = 0


async def decision_in(reply: str, answer: str, judge: Judge) -> Settled | None:
    """What the user's answer agrees to. None if the reply proposed nothing, or too much to tell which."""
    lines = await _lines(reply, judge)
    picks = [line for line in lines if line.pick > _LIKELY]
    chosen = _named(reply, lines, answer)
    if chosen:
        picks = [line for line in picks if _words(line.text) & _words(chosen.text.split(":")[0])] or [chosen]
    if picks:
        # A sentence says more than a heading does.
        best = max(picks, key=lambda line: (line.text.endswith((".", "?")), line.pick))
        return Settled(_as_decision(best), best.start, best.stop)
    steps = [line for line in lines if line.step > _LIKELY and not line.text.endswith(":")]
    if not 0 < len(steps) <= _MAX_STEPS:
        return None
    return Settled(" ".join(map(_as_decision, steps)), steps[0].start, steps[-1].stop)


async def fix_in(reply: str, trouble: str, judge: Judge) -> Settled | None:
    """The reply's instructions and its code, as the remedy for the trouble."""
    lines = await _lines(reply, judge)
    steps = [line for line in lines if line.step + line.pick > _LIKELY][:_MAX_STEPS]
    parts = [(line.start, line.stop, line.text) for line in steps]
    room = _MAX_CODE
    for start, stop in sentence_spans(reply):
        if CODE_FENCE.match(reply, start) and (room := room - (stop - start)) >= 0:
            parts.append((start, stop, reply[start:stop]))
    if not parts:
        return None
    parts.sort()
    remedy = "\n".join(text for *_, text in parts)
    return Settled(f"The fix for “{trouble.rstrip('.')}”:\n{remedy}", parts[0][0], parts[-1][1])


async def _lines(reply: str, judge: Judge) -> list[_Line]:
    lines = []
    for start, stop in sentence_spans(reply):
        mark = _MARK.match(reply, start, stop)
        if mark and not CODE_FENCE.match(reply, start) and reply[start] != "|":
            text = _DECORATION.sub(lambda found: found[1] or found[2] or "", reply[mark.end() : stop])
            lines += [_Line(start, stop, text.replace("’", "'"), bool(mark["item"]))] if text else []
    # A reply's advice is at its start or its end.
    del lines[_MAX_SENTENCES // 2 : -_MAX_SENTENCES // 2]
    chances = await judge.chances("assistant", [line.text for line in lines])
    return [
        line._replace(pick=one["pick"], step=one["step"]) for line, one in zip(lines, chances, strict=True)
    ]


def _named(reply: str, lines: Sequence[_Line], answer: str) -> _Line | None:
    """The item of the reply's list that the answer names, by its place or by a word that no other has."""
    numbered = [line for line in lines if _NUMBERED.match(reply, line.start)]
    items = numbered or [line for line in lines if line.is_item]
    if found := _CHOSEN.search(answer):
        name = (found[1] or found[2]).lower()
        place = (
            _ORDINALS.index(name) if found[2] else int(name) - 1 if name.isdigit() else "abcde".index(name)
        )
        return items[place] if place < len(items) else None
    named = [line for line in items if _words(line.text) & _words(answer)]
    return named[0] if len(named) == 1 else None


def _words(text: str) -> set[str]:
    """The words that may name a thing."""
    words = (word for word in lexicon.tokens_of(text.lower()) if lexicon.is_content_word(word))
    return {word for word in words if lexicon.is_noun(word) and not lexicon.is_bare_verb(word)}


def _as_decision(line: _Line) -> str:
    text = line.text.rstrip(".?:")
    if found := _PROPOSING.search(text):
        lead = re.sub(r"(?i)\bif i were you,? |\bpersonally,? ", "", text[: found.start()])
        rest = text[found.end() :]
        is_clause = found["clause"] or rest.startswith(("you ", "we "))
        joint = "to" if found["doing"] else "that" if is_clause else "on"
        text = f"{lead}{'we' if lead else 'We'} decided {joint} {rest}"
    elif line.step > _LIKELY and lexicon.is_bare_verb(text.partition(" ")[0].lower()):
        text = f"We decided to {text[:1].lower()}{text[1:]}"
    else:
        text = f"We decided on {text}" if line.is_item else f"We agreed: {text}"
    return re.sub(r"`[^`]*`|[\w']+", lambda word: _AS_THE_USER.get(word[0].lower(), word[0]), text) + "."
