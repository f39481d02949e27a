"""Verb groups: a verb with its auxiliaries, as in "has not been sold"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from memtui.language import lexicon
from memtui.language.to_english import Forms, be_forms
from memtui.language.vocabulary import STATE_VERBS

# "Past" is a state that once held, and "happened" and "ongoing" are events.
Tense = Literal["present", "past", "happened", "ongoing"]

_NUMBER = {"am": True, "are": True, "were": True, "do": True, "have": True}
_NUMBER |= dict.fromkeys(("is", "was", "does", "has"), False)
_MODALS = {"can": "can", "will": "will", "shall": "will", "should": "should", "must": "must"}
# Their doubt is taken up in the confidence.
_DOUBTFUL = ("might", "may")
# "Might move" is about the future, as "might like" is not.
_DONE_ONCE = ("move", "go", "come", "buy", "sell", "quit", "leave", "visit", "switch", "join", "call")


@dataclass(frozen=True, slots=True)
class Verb:
    lemma: str
    rest: Sequence[str]
    tense: Tense = "present"
    modal: str = ""
    is_negative: bool = False
    is_passive: bool = False
    # The number of its subject, where it shows.
    is_plural: bool | None = None
    # True of "stopped smoking", "became" and "used to", which say that things are not as they were.
    is_change: bool = False
    used_to: bool = False
    # True of "was selling".
    is_unfinished: bool = False

    @property
    def is_event(self) -> bool:
        return self.tense in ("happened", "ongoing")

    def name(self) -> list[str]:
        """The words of its term. An event has the lemma, and a past state a term of its own."""
        if self.lemma == "be":
            return [self.modal, "be"] if self.modal else ["was"] * (self.tense == "past")
        if self.tense == "past":
            past = lexicon.inflect(self.lemma, "VBD")
            return [past if past != self.lemma else f"did_{past}"]
        return [self.modal, self.lemma] if self.modal else [self.lemma]

    def forms(self, *following: str) -> Forms:
        lemma, tail = self.lemma, "".join(f" {word}" for word in following)
        if self.modal:
            denied = "cannot" if self.modal == "can" else f"{self.modal} not"
            return [*[f"{self.modal} {lemma}{tail}"] * 2, *[f"{denied} {lemma}{tail}"] * 2]
        if lemma == "be":
            return be_forms(tail.strip(), is_past=self.tense != "present")
        if self.tense == "ongoing":
            return be_forms(lexicon.inflect(lemma, "VBG") + tail)
        if self.tense != "present":
            return [*[lexicon.inflect(lemma, "VBD") + tail] * 2, *[f"did not {lemma}{tail}"] * 2]
        heads = [lexicon.inflect(lemma, "VBZ"), lemma, f"does not {lemma}", f"do not {lemma}"]
        return [head + tail for head in heads]


def verb_groups(words: Sequence[str]) -> list[Verb]:
    """Each way in which the words start with a verb group, likeliest first."""
    first, rest = words[0], words[1:]
    if first == "never" and rest:
        return [replace(verb, is_negative=True) for verb in verb_groups(rest) if not verb.is_negative]
    is_negative = bool(rest) and rest[0] in lexicon.NEGATIONS
    found = [
        replace(verb, is_negative=verb.is_negative != is_negative, is_plural=_NUMBER.get(first))
        for verb in _after_auxiliary(first, rest[is_negative:])
        if not (is_negative and verb.is_negative)
    ]
    return found or ([] if is_negative else list(_finite(first, rest)))


def _after_auxiliary(auxiliary: str, rest: Sequence[str]) -> Iterator[Verb]:
    if not rest:
        return
    if auxiliary in lexicon.BE:
        yield from _after_be(rest, is_past=auxiliary in ("was", "were"))
    elif auxiliary in ("has", "have", "had"):
        yield from _perfect(rest, is_past=auxiliary == "had")
    elif auxiliary == "did" and list(rest[:2]) in (["use", "to"], ["used", "to"]):
        yield from (replace(verb, tense="past") for verb in _bare(rest[2:]))
    elif auxiliary == "did" and lexicon.is_bare_verb(rest[0]):
        yield from _main(rest[0], rest[1:], is_past=True)
    elif auxiliary == "would" and rest[0] in ("like", "love"):
        yield Verb("want", rest[1:])
    elif auxiliary in _MODALS:
        yield from (replace(verb, modal=_MODALS[auxiliary]) for verb in _bare(rest))
    elif auxiliary in _DOUBTFUL and rest[0] in _DONE_ONCE:
        yield from (replace(verb, modal="will") for verb in _bare(rest))
    elif auxiliary in ("do", "does", *_DOUBTFUL) or (auxiliary, rest[0]) == ("could", "be"):
        yield from _bare(rest)


def _bare(words: Sequence[str]) -> Iterator[Verb]:
    if list(words[:3]) == ["be", "used", "to"]:
        # What can be used to cut, can cut.
        yield from _bare(words[3:])
    elif words and words[0] == "be":
        yield from (replace(verb, tense="present") for verb in _after_be(words[1:], is_past=False))
    elif words and lexicon.is_bare_verb(words[0]):
        yield from _main(words[0], words[1:], is_past=False)


def _after_be(words: Sequence[str], *, is_past: bool) -> Iterator[Verb]:
    if not words:
        return
    first, rest = words[0], words[1:]
    if list(words[:2]) == ["going", "to"] and not is_past and (plans := list(_bare(words[2:]))):
        yield from (replace(verb, modal="will") for verb in plans)
    elif list(words[:2]) == ["able", "to"] and not is_past:
        yield from (replace(verb, modal="can") for verb in _bare(words[2:]))
    elif "by" in rest and (lemmas := lexicon.verb_lemmas(first, "VBN")):
        yield replace(_timed(lemmas[0], rest, is_past), is_passive=True)
    elif (lemmas := lexicon.verb_lemmas(first, "VBG")) and (rest or not lexicon.is_quality(first)):
        verb = replace(_timed(lemmas[0], rest, is_past), is_unfinished=True)
        yield verb if is_past or verb.lemma in STATE_VERBS else replace(verb, tense="ongoing")
    else:
        yield Verb("be", words, "past" if is_past else "present")


def _perfect(words: Sequence[str], *, is_past: bool) -> Iterator[Verb]:
    first, rest = words[0], words[1:]
    # What has been so for a while still is.
    is_lasting = not is_past and ("since" in rest or "for" in rest)
    if first == "been":
        for verb in _after_be(rest, is_past=not is_lasting):
            yield replace(verb, lemma="go", tense="happened") if rest[0] == "to" else verb
    elif first == "got" and not is_past and rest and rest[0] in lexicon.ARTICLES:
        yield Verb("have", rest)
    elif not (lexicon.is_quality(first) and rest and lexicon.is_content_word(rest[0]) and rest[0].islower()):
        for lemma in lexicon.verb_lemmas(first, "VBN")[:1]:
            yield from _main(lemma, rest, is_past=not (is_lasting and lemma in STATE_VERBS))


def _finite(word: str, rest: Sequence[str]) -> Iterator[Verb]:
    if word == "used" and rest and rest[0] == "to":
        yield from (replace(verb, tense="past", used_to=True) for verb in _bare(rest[1:]))
    elif word not in lexicon.FUNCTION_WORDS or word in ("has", "have", "had"):
        # "I put it there" is seldom a habit, as "I read novels" is.
        tags = ("VBD", "VB") if word in ("put", "set", "quit", "shut", "hit", "cut") else ("VBZ", "VB", "VBD")
        for tag in tags:
            for lemma in lexicon.verb_lemmas(word, tag):
                for verb in _main(lemma, rest, is_past=tag == "VBD"):
                    yield replace(verb, is_plural={"VBZ": False, "VB": True}.get(tag))


def _main(lemma: str, rest: Sequence[str], *, is_past: bool) -> Iterator[Verb]:
    if is_past and lemma == "give" and len(rest) > 1 and rest[0] == "up" and lexicon.is_gerund(rest[1]):
        lemma, rest = "stop", rest[1:]
    activity = lexicon.verb_lemmas(rest[0], "VBG") if rest else ()
    if lemma == "get" and "by" in rest and lexicon.verb_lemmas(rest[0], "VBN"):
        yield from _after_be(rest, is_past=is_past)
    elif lemma == "get" and rest and _is_state(rest):
        yield Verb("be", rest, is_change=True)
    elif is_past and activity and lemma in ("stop", "quit", "start", "begin"):
        yield Verb(activity[0], rest[1:], is_negative=lemma in ("stop", "quit"), is_change=True)
    elif is_past and rest and (lemma == "become" or (lemma == "turn" and rest[0].isdigit())):
        yield Verb("be", rest, is_change=True)
    elif lemma not in ("be", "do"):
        yield _timed(lemma, rest, is_past)


def _is_state(words: Sequence[str]) -> bool:
    """As after "got" in "got wet" and "got married in May"."""
    is_alone = len(words) == 1 or words[1] in lexicon.PREPOSITIONS
    is_thing = "NOUN" in lexicon.lemmas(words[0]) and not lexicon.is_quality(words[0])
    return (
        is_alone
        and bool(lexicon.lemmas(words[0]))
        and lexicon.is_adjective(words[0])
        and not is_thing
        and words[0] not in ("home", "back")
    )


def _timed(lemma: str, rest: Sequence[str], is_past: bool) -> Verb:
    return Verb(lemma, rest, ("past" if lemma in STATE_VERBS else "happened") if is_past else "present")
