"""Whether a part of a sentence is stated, or only supposed, wished, planned or asked."""

import re

from memtui.language import lexicon
from memtui.language.clause_spans import clause_at

_AUXILIARY = "|".join(sorted(lexicon.AUXILIARIES))
_SUPPOSES = re.compile(r"(?i)\b(?:if|unless|whether|suppos(?:e|ing)|imagine|pretend|in case)\b")
_FOLLOWS_A_SUPPOSITION = re.compile(r"(?i)\b(?:will|would|could|may|might|going to|gonna|then)\b|'(?:ll|d)\b")
# Modal verbs, and the few verbs that work like them.
_UNREAL = re.compile(
    r"(?i)\b(?:would|might|maybe|perhaps|wish\w*|hop(?:e|es|ing)|(?:want|plan|intend|aim)\w* (?:to|on)|wanna"
    r"|(?:think|dream)\w* (?:of|about)(?= \w+ing\b)"
    r"|(?<=\w )consider(?:ing)?|tempted to)\b|'d\b(?! (?:been|\w+ed)\b)"
)
_ASKS = re.compile(rf"(?i)\W*(?:{_AUXILIARY}|wh\w+|how)(?:'?s)?\b")
# What follows one of these is taken for granted, whatever is wished of it: "I hope to see my aunt in Bath".
_TAKES_FOR_GRANTED = re.compile(
    rf"(?i)\b(?:which|who|where|that (?:i|we)|(?<!would )like (?:i|we)|"
    rf"(?:my|our)(?!.*\b(?:{_AUXILIARY}|(?:up|down|back) to)\b))\b"
)
_ASKS_OF_THE_UNREAL = re.compile(r"(?i)\b(?:will|going to|should|idea|goal|next|plan\w*|dream\w*|want\w*)\b")


def asks_of_the_unreal(question: str) -> bool:
    """Whether a wish, a plan or a condition could answer it."""
    return any(pattern.search(question) for pattern in (_UNREAL, _SUPPOSES, _ASKS_OF_THE_UNREAL))


def is_stated(sentence: str, offset: int) -> bool:
    """Whether the sentence gives what stands at the offset as a fact."""
    sentence = sentence.replace("’", "'")
    start, stop = clause_at(sentence, offset)
    clause, before = sentence[start:stop], sentence[start:offset]
    if _SUPPOSES.search(sentence) and _FOLLOWS_A_SUPPOSITION.search(before):
        return False
    # "Can you help with my knee?" tells of its writer, and "Is 20mg a lot?" does not.
    if clause.rstrip().endswith("?") and _ASKS.match(clause) and not lexicon.has_first_person(clause):
        return False
    marks = [mark.end() for pattern in (_SUPPOSES, _UNREAL) for mark in pattern.finditer(before)]
    if re.search(r"(?i)\bthe (?:\S+ ){0,2}$", before) and re.match(
        r"(?i)(?:\S+ ){1,4}(?:that )?(?:i|we)\b", sentence[offset:]
    ):
        # "The flat that I rent" is taken for granted too.
        return True
    return not marks or _TAKES_FOR_GRANTED.search(before, max(marks)) is not None
