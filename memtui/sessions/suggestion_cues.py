"""The sentences of a message in which its writer says something lasting of themselves.

It needs no dictionary and no model, so a year of history takes seconds.
"""

import re
from collections.abc import Iterator

from memtui.datatypes.memories import MemoryKind
from memtui.language.sentences import CODE_FENCE, sentence_spans
from memtui.sensitive import looks_secret

_MAX_LENGTH = 320
# The middle of a long message is something pasted.
_OWN_START, _OWN_END = 1500, 600


def _any(pattern: str) -> re.Pattern[str]:
    """Compile a pattern of cues, ignoring case.

    Written with line breaks for the eye. A straight apostrophe may be left out, and a curled one not.
    """
    return re.compile(re.sub(r"\n\s*", "", pattern).replace("'", "'?").replace("’", "'"), re.IGNORECASE)


_ADVERB = r"""(?:(?:really|also|just|still|now|already|currently|recently|finally|actually|absolutely|totally
    |much|strongly|generally|mostly|mainly|only|definitely|personally|both|all|do) ){0,2}"""
_WE = rf"(?:I|we) {_ADVERB}"
_WE_ARE = rf"(?:I'm|I am|we(?:’re| are)) {_ADVERB}"
_WE_DID = rf"(?:I|we)(?:'ve| have| had)? {_ADVERB}"
_WE_WILL = r"(?:I|we)(?:’ll| will|(?:'m| am|’re| are) going to)"
_HABIT = r"(?:always|usually|never|normally|typically|often|rarely)"
_EVERY = r"(?:every|each) (?:other )?(?:\w*day|morning|evening|night|week\w*|month|quarter|year|sprint)"
_THEN = r"(?:last \w+|\w+ ago|in (?:19|20)\d\d)"
_CALENDAR = (
    r"\w{3,6}day|january|february|march|april|may|june|july|august|september|october|november|december"
)
# The first that the sentence starts with names its kind.
_CUES: list[tuple[MemoryKind, re.Pattern[str]]] = [
    (
        "decision",
        _any(rf"""(?:{_WE_DID}(?:decided|chosen?|settled on|went with|opted|agreed|picked(?! up)|switched
            |migrated|standardi[sz]ed|committed to)|{_WE_ARE}(?:going with|sticking|switching|migrating
            |dropping)|{_WE_WILL} (?:use|go with|stick|keep|switch)|let's (?:go with|stick (?:with|to)|use
            |switch to|keep)|(?:final )?decision(?=:| is))\b"""),
    ),
    (
        "preference",
        _any(rf"""(?:{_WE}(?:{_HABIT} )?(?:don't |do not |no longer )?{_ADVERB}
            (?:prefer|like|love|hate|dislike|enjoy|adore|avoid|favou?r|can't stand|cannot stand)
            |(?:I|we)(?:'d| would) (?:rather|prefer)|I (?:always|never) want|(?:my|our) (?:least )?favou?rite
            |{_WE_ARE}(?:not )?(?:an? (?:\w+ )?fan of|into|fond of|keen on|interested in|passionate about)
            |(?:please )?(?:always|never(?! mind)|(?:don't|do not) (?:ever|use \w+ in your (?:repl|answer
            |respons)\w+)|call me)|from now on|going forward
            |in (?:the )?future,)(?!\w)"""),
    ),
    (
        "procedure",
        _any(rf"""(?:we {_HABIT}|(?:{_WE}|our \w+ ).*\b(?:{_EVERY}|by running)|{_EVERY},? (?:I|we)
            |(?:to|before|after|when|whenever) [^,]{{3,60}}, {_WE}(?:{_HABIT}|run|first|have to|\w+ .*, )
            |(?:my|our) (?:\w+ )?(?:process|routine|workflow|procedure|convention|policy|rule) is)\b"""),
    ),
    (
        "event",
        _any(rf"""(?:{_WE_DID}(?:moved (?:to|house|here|back|from)|relocated|married|graduated|joined|quit
            |resigned|retired|adopted|bought|sold|booked|won|launched|founded|signed|turned \d|gave birth
            |got (?:married|engaged|divorced|promoted|hired|laid off|accepted|diagnosed|an? (?:new|job|dog
            |cat))|(?:was|were|been) (?:born|diagnosed|promoted|hired|laid off)|started (?:an? |at|work|learn
            |study))|{_WE_DID}(?:\w+ed|went|met|had|took|ran|left|began|got|lost|broke) .*\b{_THEN}
            |{_THEN},? {_WE_DID}\w+|(?:just )?(?:moved|relocated) to \w+ {_THEN}
            |(?:my|our) \w+ (?:\w+ )?(?:was born|died|passed away|moved|got married|graduated|turned \d
            |turns \d)
            |{_WE_ARE}(?:moving to|getting married|expecting an? |(?:flying|travell?ing) to
            |going to .*\b(?:next \w+|(?:in|on) (?:{_CALENDAR}))))"""),
    ),
    (
        "fact",
        _any(rf"""(?:{_WE_ARE}(?!\w+ing\b)\w
            |{_WE_ARE}(?:learning|studying|training|building|developing|living|renting|saving|raising|planning
            |working (?:at|for|as|on an?|from|remotely|in)|writing (?:an?|my) (?:book|novel|thesis)|using)\b
            |(?:based|living|born) in \w|\d\d years old
            |(?:I|we)(?:'ve| have) (?:got an? |been (?!trying|getting|having|asked|told)|never |lived|worked)
            |{_WE}(?:{_HABIT} |don't |do not |no longer )?{_ADVERB}(?:live|work|use|own|have|run|speak|study
            |teach|play|drive|eat|drink|take|manage|lead|maintain|write|code|rent|volunteer|commute|cycle|cook
            |wear|smoke|suffer|host|deploy|sell|earn|weigh|practi[cs]e|collect|grow|grew up|come from|used to
            |go to|belong|report to|speciali[sz]e|train|swim|bake|paint|keep(?! \w+ing)|store|pay|wake
            |sleep)\b|{_WE}can(?:'t|not) (?:eat|drink|drive|swim)|I {_HABIT} (?!get|thought|knew|said)\w+
            |(?:my|our) (?:[\w’-]+,? ){{1,4}}{_ADVERB}(?:is|are|has|have|lives?|works?|uses?|runs?|likes?
            |loves?|hates?|prefers?|studies|teaches|speaks|goes to|starts|ends|costs?
            |expires|renews)\b
            |(?:my|our) \w+’s (?:an?|called|named)\b)"""),
    ),
]
# What belongs to this conversation, and will mean nothing next month.
_PASSING = _any(rf"""(?:I|we)(?:'m|'ve|’re| am| are| have
    | had)? {_ADVERB}(?:not |so |a bit |a little |very )*
    (?:sorry|sure|confused|lost|stuck|curious|glad|happy|excited|afraid (?:that|I|it|not)
    |back(?! in\b)|done|ready|fine
    |good(?! at)|ok|okay|here|bored|tired|unable|able|aware|wrong|right|proud|grateful|thankful|worried
    |unsure|about to|no (?:idea|clue)|to |been (?:think|wonder|read|look)ing|an? (?:\w+ )?(?:question|idea
    |doubt)|(?!wanted|used|decided|agreed|opted|\w+ed (?:in|at|for|from))(?:tried|attached|added|updated
    |checked|done|made|written|created|installed|changed|fixed|pasted|seen|read|noticed|found|set|run the))\b
    |(?:my|our) (?:\w+ )?(?:question|problem|issue|error|point|guess|bad|mistake|apologies|thoughts?
    |understanding|answer|code|function|script|query|output|input|file|tests?|attempt|request|prompt|text
    |message|task)\b|.*\b(?:(?:an?|the|this|some|these) (?:\w+ )?errors?|exception
    |traceback|the following|below|attached|right now|today|tonight
    |not working)\b|(?!don't use)(?:\S+ ){{1,4}}(?:it|this|these|those|them|you|your|how)(?:\W*$| (?!to\b
    |when\b))
    |\S+ {_ADVERB}(?:don't |do not )?\w+ that\b(?! when)|.* that\W*$
    |.*\b(?:option \w|(?:first|second|third|last|other) (?:one|option|version)|the (?:former|latter))\b""")
_OPENING = _any(r"""(?:[-*•] +|\d+[.)] +|(?:hi|hello|hey|ok|okay|so|well|oh|yes|yeah|no|also|and|but|btw|fyi
    |thanks|great|actually|anyway|honestly|personally|by the way|for (?:context|reference|the record)|context
    |background|note|(?:please )?(?:remember|note|keep in mind|don't forget)(?: that)?|just so you know|since
    |because
    |given that|as(?= I\b))
    \b[,:!]? +)*""")
_ROLE = _any(r"""as an? (?!example|result|first|next|start|test|rule|reminder|follow|side
    |last)[\w -]{3,40}(?:, I\b|$)""")
# Where a sentence turns from telling to asking.
_ASKING = _any(r"""(?:[,;:]| [-–—]| and| so| but)+ (?:(?:can|could|would|will|do) you|what|which|how
    |where (?:can|do|sh)|why|should (?:I|we)|can (?:I|we)|(?:is|are|does) (?=[^,.]*\?)|need an? |
    any\b|please|(?:give|help
    |tell|show) me|suggest|recommend|(?:I )?(?:need|want|would like) (?:help|advice|you|some|to know)|I(?:'m
    | am| was) wondering)""")
_SECOND_CLAUSE = _any(r"(?:, (?:and |but |so )?|; | (?:because|since|but|as) )(?=(?:I|we|my|our)\b)")
# What follows is somebody else's text, or make-believe.
_HANDING_OVER = _any(r"""\b(?:fix|check|translate|rewrite|
    reword|rephrase|proofread|summari[sz]e|correct|improve|edit
    |polish|reply to|respond to|here(?:'s| is))\b[^\n.?]{0,80}:(?:\s|$)|\b(?:pretend|role-?play|imagine
    |suppose)\b""")
_MADE_UP = _any(r"\b(?:make (?:it|something|things) up|fictional)\b")
_TOLD_TO_KEEP = _any(r"\b(?:remember|keep in mind|don't forget)(?: that|:)? $")
_FIRST_PERSON = _any(r"""\b(?:I|I'm|I've|we|my|our|let's|always|never|ever|call me|based in|years old
    |moved to|as an?|your|remember|now on|forward|future|decision)\b""")


def suggested_passages(text: str) -> Iterator[tuple[int, int, MemoryKind]]:
    """Yield the start, the stop and the kind of each passage that is worth suggesting."""
    text = text.replace("’", "'")
    is_long = len(text) > _OWN_START + _OWN_END
    if not _FIRST_PERSON.search(text[:_OWN_START] + text[-_OWN_END:] if is_long else text):
        return
    if _MADE_UP.search(text[:_OWN_START]):
        return
    for start, stop in sentence_spans(text):
        sentence = text[start:stop]
        if (start > _OWN_START and stop < len(text) - _OWN_END) or CODE_FENCE.match(sentence):
            continue
        if text[text.rfind("\n", 0, start) + 1] == ">":
            continue
        if found := _lasting_part(sentence):
            yield start + found[0], start + found[1], found[2]
        elif _HANDING_OVER.search(sentence):
            return


def kind_of(text: str) -> MemoryKind:
    start = text[:_MAX_LENGTH].replace("’", "'")
    opening = _OPENING.match(start)
    return _cue(start[opening.end() if opening else 0 :]) or "fact"


def _lasting_part(sentence: str) -> tuple[int, int, MemoryKind] | None:
    if len(sentence) > 2 * _MAX_LENGTH or _HANDING_OVER.search(sentence) or looks_secret(sentence):
        return None
    opening = _OPENING.match(sentence)
    first = opening.end() if opening else 0
    is_conditional = sentence[first:].lower().startswith(("if ", "what if", "say ", "when "))
    later = () if is_conditional else (clause.end() for clause in _SECOND_CLAUSE.finditer(sentence, first))
    for start in (first, *later):
        asking = _ASKING.search(sentence, start)
        part = sentence[start : asking.start() if asking else None]
        # In "Can I skip it, since I am a vegan?" only the question mark is left of the question.
        part = part.rstrip("?") if start > first and ", " not in sentence[start - 2 : start] else part
        is_whole = not part.endswith(("?", ":")) and len(re.split("[ ']", part)) > 2
        kind: MemoryKind = (
            "" if not is_whole or len(part) > _MAX_LENGTH or _PASSING.match(part) else _cue(part)
        )
        if kind := kind or ("fact" if is_whole and _TOLD_TO_KEEP.search(sentence[:start]) else ""):
            return start, start + len(part), kind
    return None


def _cue(text: str) -> MemoryKind:
    return "fact" if _ROLE.match(text) else next((kind for kind, cue in _CUES if cue.match(text)), "")
