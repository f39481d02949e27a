"""What a purged text leaves in other texts: its words in any typography, restatements, and its names."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from memtui.language import lexicon
from memtui.language.mixed import prose_sentences
from memtui.language.pieces import sentences_of
from memtui.spans import Span

# A sentence as short as "Yes." turns up everywhere, and gives nothing away.
_FEWEST_WORDS = 3
# A restatement has this share of a sentence's words, which agree in so many letters.
_RESTATED, _STEM = 0.5, 4
_UNSEEN = "'’‘ʼ`´*~\\"
_MEANT = "#@%&"


class _Folding(dict[int, str]):
    """A table for `str.translate` that drops case, accents and marks, and turns punctuation into spaces."""

    def __missing__(self, code: int) -> str:
        parts = "" if chr(code) in _UNSEEN else unicodedata.normalize("NFKD", chr(code)).casefold()
        kinds = ((part, unicodedata.category(part)) for part in parts)
        self[code] = "".join(
            " " if kind[0] in "PZC" and part not in _MEANT else part
            for part, kind in kinds
            if kind != "Cf" and not unicodedata.combining(part)
        )
        return self[code]


_FOLDING = _Folding()


def folded(text: str) -> str:
    return " ".join(text.translate(_FOLDING).split())


def names_among(texts: Iterable[str]) -> set[str]:
    """The words and numbers that are in no dictionary, or have a capital within a sentence."""
    names = set()
    for sentence in (one for text in texts for one in prose_sentences(text)):
        for place, word in enumerate(re.findall(r"[^\W_]+", sentence)):
            is_name = place > 0 and word.istitle() and len(word) >= 3
            is_unknown = len(word) >= 4 and not lexicon.lemmas(word)
            if (is_name or is_unknown) and word.lower() not in {*lexicon.FUNCTION_WORDS, "self", "user"}:
                names.add(folded(word))
    return names


class Traces:
    def __init__(self, texts: Sequence[str], names: Iterable[str] = ()) -> None:
        """`names` are those of the texts that nothing else which is kept has."""
        self.texts = texts
        self.names = sorted(names)
        sentences = [
            one for text in texts for one in prose_sentences(text) if len(one.split()) >= _FEWEST_WORDS
        ]
        self._phrases = list(dict.fromkeys(filter(None, map(folded, [*texts, *sentences]))))
        self._stems = [_stems_of(sentence) for sentence in sentences]

    def may_be_in(self, text: str) -> bool:
        """A quick test of whether a text may hold a trace."""
        plain = folded(text)
        return any(one in plain for one in (*self._phrases, *self.names))

    def verbatim_in(self, text: str) -> list[Span]:
        return list(_places(self._phrases, text))

    def names_in(self, text: str, names: Sequence[str] | None = None) -> list[Span]:
        return list(_places(self.names if names is None else names, text))

    def copies_in(self, text: str, *, is_reply: bool = False) -> list[Span]:
        """The words themselves, and sentences that restate them with a name, or in a reply to them."""
        found = self.verbatim_in(text)
        names = self.names_in(text)
        for start, stop in sentences_of(text) if names or is_reply else ():
            is_named = any(start <= first < stop for first, _ in names)
            is_verbatim = any(first < stop and start < last for first, last in found)
            if (is_named or is_reply) and not is_verbatim and self._is_restated(text[start:stop]):
                found.append((start, stop))
        return found

    def _is_restated(self, sentence: str) -> bool:
        own = _stems_of(sentence)
        return any(len(own & stems) >= max(2, _RESTATED * len(stems)) for stems in self._stems)


def _stems_of(sentence: str) -> set[str]:
    return {word[:_STEM] for word in folded(lexicon.without_function_words(sentence)).split()}


def _places(phrases: Sequence[str], text: str) -> Iterator[Span]:
    """Where the folded phrases stand in the text as whole words."""
    plain = folded(text)
    if not (present := [phrase for phrase in phrases if phrase in plain]):
        return
    parts = [_FOLDING[ord(character)] for character in text]
    origins = [place for place, part in enumerate(parts) for _ in part]
    for phrase in present:
        for found in re.finditer(" +".join(map(re.escape, phrase.split())), "".join(parts)):
            start, stop = origins[found.start()], origins[found.end() - 1] + 1
            if not re.search("[A-Za-z0-9]", text[max(0, start - 1) : start] + text[stop : stop + 1]):
                yield start, stop
