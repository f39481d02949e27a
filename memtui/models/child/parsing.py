"""Turning the words of a sentence into tokens with a spaCy pipeline."""

import gc
import importlib
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from memtui.models.chat import ModelError
from memtui.models.child.parser_files import parser_folder
from memtui.parses import Token
from memtui.text import one_line

# Sentences come split, the reader finds lemmas, and "strings" only names the words that training saw.
_UNUSED = ["senter", "attribute_ruler", "lemmatizer", "tokenizer", "strings"]
_NO_TOKENIZER = "memtui.no_tokenizer"
_BATCH = 64
# The most words that spaCy splits one into, as in "I", "'d", "'ve".
_LONGEST_CONTRACTION = 3
_JOINED_TO_LAST = frozenset({*".,;:!?)]}%", "...", "n't", "'s", "'m", "'re", "'ve", "'ll", "'d"})
_JOINED_TO_NEXT = frozenset("([{$£€#")


class LoadedParser:
    """A loaded model. `name` is an installed package or a folder. Raises ModelError."""

    def __init__(self, name: str, report: Callable[[str], None] = lambda status: None) -> None:
        folder, remedy = parser_folder(name, report)
        try:
            self._nlp = _loaded(folder)
        except Exception as error:
            cause = one_line(str(error) or repr(error), 200).rstrip(".")
            raise ModelError(f"Cannot load the model {name}: {cause}. {remedy}") from error
        if self._nlp.lang != "en" or not {"tagger", "parser"} <= set(self._nlp.pipe_names):
            raise ModelError(f"{name} does not tag and parse English. Set parsing_model to one that does.")

    def tokens(self, sentences: Sequence[Sequence[str]]) -> Iterator[list[Token]]:
        """For each sentence, a token for each of its words."""
        documents = self._nlp.pipe(map(self._document, sentences), batch_size=_BATCH)
        for words, document in zip(sentences, documents, strict=True):
            yield [
                Token(word, word.lower(), token.tag_, token.dep_, token.head.i, token.ent_type_)
                for word, token in zip(words, document, strict=True)
            ]

    def parse(
        self,
        emit: Callable[[list[Token]], None],
        is_abandoned: Callable[[], bool],
        sentences: list[list[str]],
    ) -> None:
        for tokens in self.tokens(sentences):
            if is_abandoned():
                return
            emit(tokens)

    def _document(self, given: Sequence[str]) -> Any:
        """One sentence, with the spacing and the full forms that spaCy's tokenizer gave it in training."""
        from spacy.attrs import NORM, ORTH
        from spacy.tokens import Doc

        # spaCy refuses an empty word and half a surrogate pair.
        words = [word.encode(errors="replace").decode().replace("’", "'") or "?" for word in given]
        spaces = [
            word not in _JOINED_TO_NEXT and following.lower() not in _JOINED_TO_LAST
            for word, following in zip(words, [*words[1:], "."], strict=False)
        ]
        norms: dict[int, str] = {}
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_CONTRACTION, len(words)) + 1):
                parts = self._nlp.Defaults.tokenizer_exceptions.get("".join(words[start:end]), ())
                if [part[ORTH] for part in parts] == words[start:end]:
                    norms |= {place: part[NORM] for place, part in enumerate(parts, start) if NORM in part}
        starts = [place == 0 for place in range(len(words))]
        document = Doc(self._nlp.vocab, words, spaces, sent_starts=starts)
        for place, norm in norms.items():
            document[place].norm_ = norm
        return document


def _loaded(folder: Path) -> Any:
    # Loading makes many objects and no garbage, so collecting would only slow it.
    gc.disable()
    try:
        spacy = _imported_spacy()
        spacy.registry.tokenizers.register(_NO_TOKENIZER, func=lambda: lambda nlp: None)
        nlp = spacy.load(folder, exclude=_UNUSED, config={"nlp.tokenizer": {"@tokenizers": _NO_TOKENIZER}})
    finally:
        gc.enable()
    for labels in nlp.pipe_labels.values():
        for label in labels:
            nlp.vocab.strings.add(label)
    return nlp


def _imported_spacy() -> Any:
    """Import spaCy without torch and its own command line, which it would import and never use."""
    stand_ins: dict[str, Any] = {"torch": None, "spacy.cli.info": SimpleNamespace(info=None)}
    absent = {name: module for name, module in stand_ins.items() if name not in sys.modules}
    sys.modules.update(absent)
    try:
        return importlib.import_module("spacy")
    finally:
        for name in absent:
            del sys.modules[name]
