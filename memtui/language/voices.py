"""Whose "I" a text speaks with: its writer's, or that of somebody whom the writer quotes."""

import re
from itertools import pairwise

from memtui.language import lexicon
from memtui.language.clause_spans import clause_at
from memtui.language.sentences import sentence_spans
from memtui.spans import Span

# A reading model keeps names apart far better than pronouns, so each speaker is given one.
USER, SOMEBODY_ELSE = "Robin", "Morgan"
# Somebody who really has the user's name gets this one meanwhile.
_NAMESAKE = "Taylor"
_USERS_NAME = re.compile(rf"(?i)\b{USER}\b")

_FIRST_PERSON = re.compile(r"(?i)\b(?:i|i'?m|i'?ve|me|my|we|our)\b")
_QUOTED = re.compile(r'"[^"]{8,2000}"|“[^”]{8,2000}”|(?m:^ *>.*)|(?<=[:,] )\'[^\n]{8,2000}?\'(?!\w)')
_LETTER = re.compile(r"(?m)^(?:Dear [^\n]{1,40}|(?:Hi|Hello) \w+(?: \w+)?),\s*$|^(?:From|Subject): ")
_SPEAKER = re.compile(r"(?i)\b(?:i|i'?m|i'?ve|me|we|us)\b")
_SUBJECT = re.compile(r"(?i)\W*(?P<phrase>(?:(?P<owner>my|our) )?(?P<head>\w+))")
_COLON = re.compile(r":\s")
_FEWEST_WORDS_TO_HAND_OVER = 3
_AGREEING = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_CONTRACTED = {"m": "is", "re": "is", "ve": "has", "ll": "will", "d": "would"}
_INVERTED = re.compile(r"(?i)\b(am|are|were|have|do)(n't)? (?=(?:i|we)\b)")
_PRONOUN = re.compile(
    r"(?i)\b(?:(?:i|we)(?:'(?P<short>m|re|ve|ll|d)| (?P<verb>am|are|were|have|do)(?P<denial>n'?t)?)?"
    r"|i(?P<bare>m|ve)|me|(?-i:us)|myself|(?P<owner>my|our|mine))\b(?![./-]\w)"
)


def borrowed_spans(text: str) -> list[Span]:
    """Where the text says "I" for somebody else: a quotation, a pasted letter, or words to work on."""
    spans = [quoted.span() for quoted in _QUOTED.finditer(text)]
    letter = _LETTER.search(text)
    starts = [letter.start()] if letter and letter.start() else []
    starts += [
        colon.end()
        for start, stop in sentence_spans(text)
        if (colon := _COLON.search(text, start, stop + 1)) and _hands_over(text[start : colon.start()])
    ]
    spans += [(min(starts), len(text))] if starts else []
    return [(start, stop) for start, stop in spans if _FIRST_PERSON.search(text, start, stop)]


def _hands_over(lead: str) -> bool:
    """Whether the words before a colon bring in a text, as "Tidy this up" does and "My set-up" does not."""
    words = [token.lower() for token in lexicon.tokens_of(lead) if lexicon.is_word(token)]
    if len(words) < _FEWEST_WORDS_TO_HAND_OVER - 1:
        return False
    is_order = lexicon.is_bare_verb(words[0]) and words[1] in lexicon.FUNCTION_WORDS - lexicon.PREPOSITIONS
    is_request = words[0] == "please" or (words[0] in lexicon.MODALS and words[1] == "you")
    last_verbs = lexicon.lemmas(words[-1]).get("VERB", ())
    is_report = (
        not {"say", "write", "read"}.isdisjoint(last_verbs) or words[-1] == "like" or "this" in words[-2:]
    )
    is_about_self = words[-1] in ("me", "myself") or (words[0] in ("i", "we") and "this" in words[-2:])
    return (is_order or is_request or is_report or "from" in words[-3:]) and not is_about_self


def in_third_person(text: str, name: str) -> str:
    """ "I'm on my way" becomes "Robin is on Robin's way"."""

    def named(match: re.Match[str]) -> str:
        if match["owner"]:
            return f"{name}'s"
        if verb := match["verb"]:
            return f"{name} {_AGREEING[verb.lower()]}{' not' if match['denial'] else ''}"
        short = match["short"] or match["bare"]
        return f"{name} {_CONTRACTED[short.lower()]}" if short else name

    return _PRONOUN.sub(named, _USERS_NAME.sub(_NAMESAKE, text.replace("’", "'")))


def in_own_words(reply: str, source: str) -> str:
    """A reader's reply without the names that it was given in place of the source's words."""
    if _USERS_NAME.search(source):
        return reply.replace(_NAMESAKE, USER)
    return reply.replace(f"{USER}'s", "my")


def asked_in_third_person(question: str) -> str:
    agreeing = _INVERTED.sub(lambda match: f"{_AGREEING[match[1].lower()]}{match[2] or ''} ", question)
    asked = in_third_person(agreeing, USER)
    return asked[:1].upper() + asked[1:]


def asked_of_another(question: str, sentence: str, offset: int) -> str | None:
    """The question as it would be asked of the one whom the clause at the offset is about.

    For "What car do I drive?" and "My aunt drives a Saab", it is "What car does Robin's aunt drive?".
    None where the clause is about the one who is asked about, as far as its grammar tells.
    """
    clause = sentence[slice(*clause_at(sentence, offset))].replace("’", "'")
    asked, words = asked_in_third_person(question), set(lexicon.content_lemmas(question))
    if sister := _with_a_sister_thing(asked, clause, sentence[offset:]):
        return sister
    subject = _SUBJECT.match(clause)
    owned = re.search(rf"(?:\b(?:{'|'.join(lexicon.AUXILIARIES)})|'s) ({USER}'s (\w+))", asked)
    if subject and USER in asked and all(map(lexicon.is_content_word, lexicon.tokens_of(subject["head"]))):
        # People leave out the "I" of "I finished the race".
        may_be_verb = not subject["owner"] and "VERB" in lexicon.lemmas(subject["head"])
        is_other = not may_be_verb and words.isdisjoint(lexicon.content_lemmas(subject["head"]))
        if is_other and not _SPEAKER.search(clause):
            return asked.replace(USER, in_third_person(subject["phrase"], USER), 1)
    is_of_the_user = _SPEAKER.match(clause.lstrip()) or (subject and subject["owner"])
    if (
        owned
        and is_of_the_user
        and set(lexicon.content_lemmas(owned[2])).isdisjoint(lexicon.content_lemmas(clause))
    ):
        return asked.replace(owned[1], USER, 1)
    return None


def _with_a_sister_thing(asked: str, clause: str, from_the_answer: str) -> str | None:
    """For "Where is my canoe?" and "My kayak is in the barn", the question about the kayak."""
    said, words = set(lexicon.content_lemmas(clause)), set(lexicon.content_lemmas(asked))
    wanted = [
        one for one in re.findall(rf"{USER}'s (\w+)", asked) if said.isdisjoint(lexicon.content_lemmas(one))
    ]
    owned = [
        one
        for one in re.findall(r"(?i)\b(?:my|our) (\w+)", clause)
        if one not in from_the_answer[:30].split()[:2]
    ]
    others = [one for one in owned if words.isdisjoint(lexicon.content_lemmas(one))]
    return asked.replace(f"{USER}'s {wanted[0]}", f"{USER}'s {others[0]}", 1) if wanted and others else None


def with_speakers_named(text: str, part: Span, borrowed: list[Span]) -> str:
    """That part of the user's text, in the third person."""
    start, stop = part
    cuts = sorted({start, stop, *(end for span in borrowed for end in span if start < end < stop)})
    return "".join(
        in_third_person(text[first:last], SOMEBODY_ELSE if is_within(first, borrowed) else USER)
        for first, last in pairwise(cuts)
    )


def is_within(offset: int, spans: list[Span]) -> bool:
    return any(start <= offset < stop for start, stop in spans)
