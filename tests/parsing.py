"""The real parser, loaded once in the test's own process, which is quicker than a process for each test."""

from functools import cache

from memtui import default_models
from memtui.language.mixed import prose_sentences
from memtui.language.readers import questions, text
from memtui.language.referents import Discourse
from memtui.models.child.parsing import LoadedParser


@cache
def _pipeline():
    return LoadedParser(default_models.PARSER)


def parses(shown):
    return dict(zip(shown, _pipeline().tokens(shown), strict=True)) if shown else {}


class InProcessParser:
    async def parse(self, sentences):
        return list(_pipeline().tokens(sentences))

    async def close(self):
        pass


def read(passage, discourse=None):
    return text.read(passage, discourse, parses(text.to_be_parsed(list(prose_sentences(passage)))))


def read_question(question):
    return questions.read_question(question, Discourse(), parses(questions.read_question(question).unparsed))
