"""A bAbI task with other words for its names, kinds, colours and places, drawn afresh for each story."""

import random
import re
from dataclasses import replace

from memtui.evals.cases import Episode, EvalQuestion, Exam, Expected
from memtui.language import lexicon

# The set's own words, and real words that may stand for them.
_CLASSES = {
    "name": (
        "mary john daniel sandra fred bill julie jeff lily bernhard brian julius greg gertrude winona emily "
        "jessica",
        "agnes boris chidi dolores esteban farouk hope ines jules kenji mark miles nadia odile pat rose "
        "sven thandiwe ulrich wanda xavier yusuf",
    ),
    "kind": (
        "mouse wolf cat sheep frog lion swan rhino",
        "badger bear crane deer duck fly fox goose hawk ibis lynx moose newt otter ox seal walrus yak zebra",
    ),
    "colour": ("green white yellow gray", "amber beige black crimson lilac maroon olive orange pink scarlet"),
    "place": (
        "bathroom hallway garden office bedroom kitchen cinema park school",
        "attic balcony barn cellar gym harbour library lobby market pantry porch shed stable study yard",
    ),
    "thing": (
        "box chocolate chest suitcase container football apple milk",
        "barrel basket bucket can coin crate drum jar marble pouch ring safe trunk vase wallet",
    ),
}
_WORD = re.compile(r"[A-Za-z]+")


def renamed(exam: Exam, seed: int) -> Exam:
    """The same exam in other words, half of which are made up."""
    chance = random.Random(seed)
    episodes, key = [], {}
    for episode in exam.episodes:
        words = _drawn(chance)
        lines: Episode = [replace(line, text=_reworded(line.text, words)) for line in episode]
        episodes.append(lines)
        for asked in (line for line in episode if isinstance(line, EvalQuestion)):
            key[asked.id] = Expected(_reworded(str(exam.key[asked.id].output), words))
    return Exam(episodes, key)


def _drawn(chance: random.Random) -> dict[str, str]:
    words: dict[str, str] = {}
    for sort, (own, others) in _CLASSES.items():
        real = chance.sample(others.split(), len(own.split()))
        for old, new in zip(own.split(), real, strict=True):
            words[old] = new if chance.random() < 0.5 else _made_up(chance, set(words.values()))
            if sort in ("kind", "thing"):
                words[f"{old}+"] = lexicon.plural(words[old])
    return words


def _made_up(chance: random.Random, taken: set[str]) -> str:
    while True:
        word = "".join(map(chance.choice, ("bdfgklmnprtvz", "aeiou", "bdglmnprtv", "aeiou", "bdgklmnprt")))
        if word not in taken and not lexicon.lemmas(word):
            return word


def _reworded(text: str, words: dict[str, str]) -> str:
    def swap(match: re.Match[str]) -> str:
        word, before = match[0].lower(), text[: match.start()].lower()
        # "Sheep" shows its number only by what is round it.
        is_unmarked = (
            lexicon.plural(word) == word and match[0] != text and not before.endswith((" a ", "the "))
        )
        is_plural = lexicon.singular(word) != word or is_unmarked
        new = (words.get(f"{lexicon.singular(word)}+") if is_plural else None) or words.get(word)
        return match[0] if new is None else new.title() if match[0].istitle() else new

    return re.sub(r"\ba (\w+)", lambda m: f"{lexicon.article(m[1])} {m[1]}", _WORD.sub(swap, text))
