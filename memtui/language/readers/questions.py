"""Questions as patterns for the reasoner.

A question may be read in several ways. All are returned, likeliest first, and memory settles which was meant.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from memtui.claims import View
from memtui.language import lexicon, times
from memtui.language.clauses import MAX_TOKENS, readings
from memtui.language.facts import HOW, HOW_MANY, WHEN, WHERE, WHY, Detail, Fact, detail_statement
from memtui.language.mixed import looks_like_narsese
from memtui.language.nouns import subject_nouns
from memtui.language.question_forms import Form, Past, form_of, trimmed, without_past
from memtui.language.referents import GAP, UNKNOWN, Discourse, Mention, Noun
from ona.narsese import Sentence, parse_sentence
from ona.terms import INSTANCES, Term, assemble, atom

_DETAIL_ASKED = {"when": WHEN, "where": WHERE, "why": WHY, "how": HOW, "how_many": HOW_MANY}
_OUR_OR_OR = re.compile(r"^(fav|col|neighb|flav)ou?r")
_HAPPENED = re.compile(r"(?i)what (?:has )?happened(?: (?:to|with) (?P<patient>.+))?")
_DID = re.compile(r"(?i)what (?:did|has|have) (?P<agent>.+?) (?:do|done)(?: (?:to|with) (?P<patient>.+))?")
_CAUSE = re.compile(
    r"(?i)(?:what (?:causes|makes|leads to)|how (?:do i|do you|can i|can you|to)) (.+?)"
    r"(?: and (?:when|how|why))?"
)
_EFFECT = re.compile(r"(?i)what (?:happens|follows|will happen) (?:if|when|after) (.+)")


@dataclass(frozen=True, slots=True)
class Query:
    pattern: Term
    view: View = "now"
    # What is asked about, unless that is one of its details.
    fact: Fact | None = None
    # What else must hold: other facts, and details of a fact.
    conditions: tuple[tuple[Fact, Detail | None], ...] = ()
    # Its common words, which may have been merged with others.
    words: frozenset[str] = frozenset()
    # True when the question is about another time than the one that the pattern speaks of.
    is_retensed: bool = False


@dataclass(frozen=True, slots=True)
class Question:
    # Tried in order. The answers to the queries of one stage are given together.
    stages: list[list[Query]] = field(default_factory=list)
    # Empty for yes or no; else who, what, where, when, why, how, how_many, either, happened, cause, effect.
    asks: str = ""
    category: str = ""
    # "Who does not like tea?" asks for denials.
    is_negative: bool = False
    past: Past = field(default_factory=Past)
    # For "what did X do to Y?"
    agent: Noun | None = None
    patient: Noun | None = None
    # For a cause or an effect: the words that name the event.
    event: str = ""
    narsese: Sentence | None = None

    @property
    def queries(self) -> list[Query]:
        return [query for stage in self.stages for query in stage]

    @property
    def mention(self) -> Mention:
        subjects = [query.fact.subject for query in self.queries[:1] if query.fact]
        return Mention(tuple(subjects))


def read_question(text: str, discourse: Discourse | None = None) -> Question:
    """A question that cannot be read has no stages. Bad Narsese raises NarseseError."""
    if looks_like_narsese(text):
        sentence = parse_sentence(text)
        return Question([[Query(sentence.term)]], narsese=sentence)
    discourse = discourse or Discourse()
    whole = trimmed(text) if len(text) < 20 * MAX_TOKENS else []
    if not 0 < len(whole) <= MAX_TOKENS or GAP in whole:
        return Question()
    if about_events := _about_events(" ".join(whole), discourse):
        return about_events
    said = [word for word in whole if word not in lexicon.NEGATIONS]
    words, past = without_past(said)
    if not words:
        return Question()
    form = form_of(words)
    if not form.asks and "or" in words:
        form = replace(form, asks="either")
    stages = list(_stages(form, discourse, past))
    if past.at is not None:
        # "In 2019" may be a detail of what was said, or the time at which to look.
        stages = [
            *_stages(form_of(said), discourse, Past()),
            *([q for q in stage if q.view == "former"] for stage in stages),
        ]
    return Question(
        [stage for stage in stages if stage], form.asks, form.category, len(said) < len(whole), past
    )


def _about_events(text: str, discourse: Discourse) -> Question | None:
    if match := _HAPPENED.fullmatch(text) or _DID.fullmatch(text):
        parts = {
            role: subject_nouns(words.split(), discourse, is_plural=None, is_particular=True)
            for role, words in match.groupdict().items()
            if words and not times.grain(words.split())
        }
        if not all(parts.values()):
            return None
        agent, patient = (parts.get(role, [None])[0] for role in ("agent", "patient"))
        return Question(asks="happened", agent=agent, patient=patient)
    for asks, form in (("cause", _CAUSE), ("effect", _EFFECT)):
        if match := form.fullmatch(text):
            plain = form_of(text.split())
            return Question(list(_stages(plain, discourse, Past())), asks, event=match[1])
    return None


def _stages(form: Form, discourse: Discourse, past: Past) -> Iterator[list[Query]]:
    spelled = [[one for words in group for one in _spellings(words)] for group in form.statements]
    # "The cat" may be the one just spoken of, or one that was always called so.
    scenes = dict.fromkeys([discourse, discourse.blank()])
    later: list[list[Query]] = []
    for group in spelled:
        for scene in scenes:
            ranked = [pair for words in group for pair in _queries(words, scene, form.asks, past)]
            stages = [_distinct([query for rank, query in ranked if rank == wanted]) for wanted in range(3)]
            yield stages[0]
            later += stages[1:]
    yield from later


def _distinct(queries: Sequence[Query]) -> list[Query]:
    return list({(query.pattern, query.view): query for query in queries[::-1]}.values())[::-1]


def _queries(words: list[str], discourse: Discourse, asks: str, past: Past) -> Iterator[tuple[int, Query]]:
    """Each with its rank: 0 as asked, 1 in another tense, and 2 in other words."""
    for facts in readings(words, discourse):
        for rank, view, tensed in _in_each_tense(words, _said(facts), discourse, past):
            for asked in _asking(tensed, view, asks):
                common = frozenset().union(*(fact.words for fact in tensed))
                query = replace(asked, words=common, is_retensed=rank == 1)
                yield rank, query
                yield from ((2, other) for other in _in_other_words(query))


def _in_each_tense(
    words: list[str], said: tuple[Fact, ...], discourse: Discourse, past: Past
) -> Iterator[tuple[int, View, tuple[Fact, ...]]]:
    timeless = ["might" if word == "will" else word for word in words]
    present = [_said(facts) for facts in readings(timeless, discourse, "present")[:1]]
    is_present = not said[0].is_event and [facts[0].statement for facts in present] == [said[0].statement]
    if not (is_present and past.is_explicit):
        yield 0, "happened" if said[0].is_event else "now", said
    if said[0].is_event:
        yield from ((0, "now", _said(facts)) for facts in readings(words, discourse, "past")[:1])
    for facts in present if past.is_explicit or not is_present else ():
        if "will" not in words:
            yield 0, "former", facts
        if not past.is_explicit:
            yield 1, "now", facts


def _said(facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """The one with the gap first."""
    return tuple(
        sorted((fact for fact in facts if not fact.is_aside), key=lambda fact: not fact.statement.is_open)
    )


def _asking(facts: tuple[Fact, ...], view: View, asks: str) -> Iterator[Query]:
    fact = facts[0]
    gaps = [detail for detail in fact.details if detail.value.term.is_open]
    details = tuple((fact, detail) for detail in fact.details if detail not in gaps)
    whole = Query(fact.statement, view, fact, (*details, *((other, None) for other in facts[1:])))

    def detail_query(link: str) -> Query:
        # A detail holds at any time, though what it is a detail of happened once.
        return Query(
            detail_statement(fact.statement, link, UNKNOWN),
            "now" if view == "happened" else view,
            None,
            details,
        )

    if gaps and not fact.statement.is_open:
        yield detail_query(_DETAIL_ASKED.get(asks, WHERE) if gaps[0].link == WHERE else gaps[0].link)
    elif fact.statement.is_open or asks in ("", "either", "which"):
        yield whole
    elif asks in _DETAIL_ASKED:
        yield detail_query(_DETAIL_ASKED[asks])
        if asks == "why":
            yield whole


def _in_other_words(query: Query) -> Iterator[Query]:
    """ "The cat" may be my cat, or `cat` in Narsese, where "is in" may be `isin`."""
    if not query.fact:
        return
    bare = _renamed(query.pattern, "{}")
    patterns = [_renamed(query.pattern, "my_{}"), bare]
    name = bare.parts[1].text
    if name in lexicon.PREPOSITIONS:
        patterns += [assemble(bare.operator, (bare.parts[0], atom(f"{be}{name}"))) for be in ("is", "is_")]
    for pattern in dict.fromkeys(patterns):
        if pattern != query.pattern:
            yield replace(query, pattern=pattern)
    if query.view == "now":
        yield from (replace(query, pattern=pattern, view="latest") for pattern in patterns[1:])


def _renamed(term: Term, template: str) -> Term:
    if term.operator == INSTANCES and term.text.islower():
        return atom(template.format(term.parts[0].text))
    return (
        assemble(term.operator, tuple(_renamed(part, template) for part in term.parts))
        if term.parts
        else term
    )


def _spellings(words: list[str]) -> list[list[str]]:
    """A capital tells a name from a plural, and people do not type capitals or "colour" reliably."""
    if "or" in words[2:-1]:
        cut = words.index("or", 2)
        starts = range(cut - 1, max(1, cut - 4), -1)
        return [words[:cut], *([*words[:start], *words[cut + 1 :]] for start in starts)]
    respelled = ([_OUR_OR_OR.sub(rf"\1{ending}", word) for word in words] for ending in ("our", "or"))
    spellings = [words, *(other for other in respelled if other != words)]
    for place in dict.fromkeys([len(words) - 1, 0]):
        word = words[place]
        if word.endswith("s") and word.lower() not in lexicon.FUNCTION_WORDS:
            other = word.title() if word.islower() else word.lower()
            spellings += [[*one[:place], other, *one[place + 1 :]] for one in spellings]
    return spellings
