"""The sentences of text that may have Narsese among its English."""

import re
from collections.abc import Iterator

from memtui.language.sentences import CODE_FENCE, WRAPPED_LINE, is_fence, sentence_ends, split_sentences
from ona.parameters import MAX_LENGTH
from ona.terms import COPULAS

# An operation, or an event or goal with no copula.
_BARE_NARSESE = re.compile(r"(?:\^\w+[.!]|(?:\^?\w+|\(.*\))[.!?] *:[|\\/]:)(?: *[{%].*)?")
_AFTER_NARSESE = re.compile(r"(?:\s*:[|\\/]:)?(?:\s*(?:\{[^{}]*\}|%[^%]*%))?")


def looks_like_narsese(line: str) -> bool:
    line = line.strip()
    if line.startswith(("<", "(", "dt=")) and any(copula in line for copula in COPULAS):
        return True
    return _BARE_NARSESE.fullmatch(line) is not None


def split_mixed(line: str) -> list[str]:
    """As `split_sentences`, for a line that may have Narsese among its English."""
    if not any(sign in line for sign in (*COPULAS, ":|:", ":\\:", ":/:", "^")):
        return split_sentences(line)
    if len(line) > MAX_LENGTH and looks_like_narsese(line):
        return [line]
    sentences, start = [], 0
    for end in sentence_ends(line):
        if end > start:
            # The tense and the truth value come after the punctuation.
            rest = _AFTER_NARSESE.match(line, end)
            stop = rest.end() if rest else end
            if _is_closed(line[start:end]):
                sentences.append(line[start:stop])
                start = stop
    return [sentence for sentence in [*sentences, line[start:]] if sentence.strip()]


def _is_closed(text: str) -> bool:
    """The ! of a negation ends no sentence."""
    return not text.lstrip().startswith(("<", "(", "dt=")) or text.count("(") <= text.count(")")


def prose_sentences(text: str) -> Iterator[str]:
    """The sentences of a passage, without its code blocks."""
    is_in_code = False
    for line in WRAPPED_LINE.sub(" ", text).split("\n"):
        if is_fence(line):
            is_in_code = not is_in_code
        elif not is_in_code and not CODE_FENCE.match(line):
            yield from map(str.strip, split_mixed(line))
