"""What a sentence is for: to ask, to set a goal, to be polite, or to have something said back."""

import re

from memtui.language import lexicon
from memtui.language.mixed import looks_like_narsese

_AUXILIARY = "is|are|am|was|were|do|does|did|can|has|have|will|should"
# For a sentence with no stop at its end, after its contractions are spelled out.
_OPENS_QUESTION = re.compile(
    rf"(?:who|whose|why|(?:what|which)(?! an? )|(?:where|when|how) (?:{_AUXILIARY})"
    r"|how (?:many|much|old|long)|is|are|am|was|were|does|did|(?:do|can)(?! not\b)"
    r"|(?:has|have|will|should) (?:i|you|we|he|she|it|they|my|the)) "
)
_PLEASANTRIES = {
    "retraction": r"(?:i am |i was )?(?:just |only )?(?:kidding|joking)|jk"
    r"|(?:forget|scratch|ignore|undo) (?:that|it)|i changed my mind|i take (?:that|it) back"
    r"|(?:that is|this is|you are) (?:wrong|not (?:right|true|correct))",
    "thanks": r"(?:many )?thanks(?: a lot| so much| again)?|thank you(?: very much| so much)?|thx|cheers",
    "greeting": r"(?:hi|hello|hey)(?: there| again)?|good (?:morning|afternoon|evening)"
    r"|(?:nice|good) to (?:meet|see) you",
    "wellbeing": r"how are you(?: doing| today)?|how is it going|what is up",
    "farewell": r"bye|goodbye|good night|(?:see|talk to) you(?: later| soon| tomorrow)?|take care"
    r"|have a (?:nice|good) day",
    "help": r"help|what can you do|who are you|what are you",
    "assent": r"ok|okay|yes|yeah|yep|no|nope|sure|right|cool|nice|great|good|perfect|fine|wow|oh|ah|hm+"
    r"|lol|haha|sorry|please|wait|actually|never mind|got it|(?:that )?makes sense"
    r"|sounds (?:good|great)(?: to me)?"
    r"|no (?:problem|worries|idea)|well done|good (?:job|point|idea|luck|question|to know)|interesting"
    r"|you are (?:so |very )?(?:welcome|right|great|the best|awesome)|you (?:rock|rule|suck|got me|bet)"
    r"|(?:that|this) (?:is|was) (?:very |really |so )?\w+|(?:that|this) help(?:s|ed)(?: a lot)?|it works"
    r"|i am (?:not |so )?(?:fine|good|ok|okay|back|sure|sorry|done|ready|confused|curious|glad)"
    r"|i (?:do not |can not )?"
    r"(?:see|know|understand|agree|disagree|remember|care|mind|wait|forgot|bet|give up)"
    r"(?: with you| you)?|i (?:appreciate|love|like) (?:it|that|this|you)"
    r"|i have (?:an?|no|another) (?:quick )?(?:question|idea|clue)(?: for you)?",
}
_ANY_PLEASANTRY = "|".join(_PLEASANTRIES.values())
_ONLY_PLEASANTRIES = re.compile(
    rf"(?:{_ANY_PLEASANTRY})(?: (?:{_ANY_PLEASANTRY}|man|mate|buddy|guys|friend|memtui|then|today)){{0,3}}"
    r"|(?:thanks|thank you) for .{1,40}"
)
_POLITELY = r"(?:(?:can|could|would|will) you )?(?:please )?"
_SUMMARY = re.compile(
    rf"{_POLITELY}(?:summari[sz]e|sum up|describe|recap|tell me|remind me|list|give me a summary of)"
    r"(?: (?:everything|all|what))?(?: (?:that )?(?:you (?:know|remember)|i (?:have )?(?:told you|said)))?"
    r"(?: (?:about|of|on))?(?: (?P<about>(?!(?:a|an|if|whether|wh\w+|how) ).+?))?(?: please)?"
    r"|what (?:else )?do you (?:know|remember)(?: (?:about|of) (?P<of>.+))?"
)
_REQUEST = re.compile(
    rf"{_POLITELY}(?:(?:tell|give|show|write|help) (?:me|us)|explain|suggest|recommend|translate"
    r"|(?:write|draft|compose|make up) an?) .*|what do you think .*"
)
_EMBEDDED_QUESTION = re.compile(rf"{_POLITELY}(?:tell|remind) me (?:if|whether|wh\w+|how) .*")
_WISH = re.compile(
    r"\b(?:should|must|shall|ought to|needs? to be|ha(?:s|ve) to be)\b|^i (?:want|need) you to "
)


def _plain(sentence: str) -> str:
    return " ".join(token for token in lexicon.tokens_of(sentence[:400]) if lexicon.is_word(token)).lower()


def is_question(sentence: str) -> bool:
    sentence = sentence.strip()
    if looks_like_narsese(sentence):
        return re.search(r"\?\s*(?::[|\\/]:)?$", sentence) is not None
    ending = sentence.rstrip("\"'”’)*_ ")[-2:]
    if "?" in ending or "？" in ending or _EMBEDDED_QUESTION.fullmatch(_plain(sentence)):
        return True
    return not ending.endswith((".", "!")) and _OPENS_QUESTION.match(_plain(sentence)) is not None


def is_pleasantry(sentence: str) -> bool:
    return bool(pleasantry_in(sentence))


def pleasantry_in(sentence: str) -> str:
    """Its kind, if the sentence is nothing more."""
    plain = _plain(sentence)
    kinds = _PLEASANTRIES.items() if _ONLY_PLEASANTRIES.fullmatch(plain) else ()
    return next((kind for kind, words in kinds if re.search(rf"\b(?:{words})\b", plain)), "")


def summary_topic(sentence: str) -> str | None:
    """What a summary is asked of: empty for everything, and None if none is asked for."""
    match = _SUMMARY.fullmatch(_plain(sentence))
    topic = (match["about"] or match["of"] or "") if match else None
    if topic and topic.split()[0] in ("a", "an", "to"):
        return None
    as_typed = re.search(re.escape(topic), sentence, re.IGNORECASE) if topic else None
    return as_typed[0] if as_typed else topic


def is_request(sentence: str) -> bool:
    """Whether the sentence asks for something to be said, other than a fact."""
    plain = _plain(sentence)
    return _REQUEST.fullmatch(plain) is not None and _EMBEDDED_QUESTION.fullmatch(plain) is None


def is_wish(sentence: str) -> bool:
    return _WISH.search(_plain(sentence)) is not None


def is_order(sentence: str) -> bool:
    """Whether the words say that something should be done, as "I got the job!" does not."""
    words = re.sub(r"^(?:please |do not |never )+", "", _plain(re.sub(r"^\s*\w+,", "", sentence))).split()
    is_verb = bool(words) and lexicon.is_bare_verb(words[0])
    return is_wish(sentence) or (is_verb and (words[0] not in lexicon.FUNCTION_WORDS or words[0] == "be"))
