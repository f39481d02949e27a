"""A verb with its tense, and the classes of verbs that behave differently in grammar."""

from dataclasses import dataclass
from typing import Literal

from memtui.language import lexicon
from memtui.language.lexicon import words
from memtui.language.to_english import Forms, be_forms

# "Past" is a state that once held, and "happened" and "ongoing" are events.
Tense = Literal["present", "past", "happened", "ongoing"]

TASTES = words("like love hate dislike enjoy adore prefer want need")
# These describe how things are, so their past tense reports no happening.
STATES = TASTES | words(
    """fear live reside stay work study own have know believe understand speak use cost weigh contain belong
    depend mean matter"""
)
# Who likes cats likes any cat, but who owns cats owns only some.
OF_SOME = words(
    "have own keep use see know meet buy sell make build write read teach manage run grow want work need"
)
# What these are done with goes to someone, as in "gave Bo a book".
GIVING = words("give send hand pass lend sell show tell offer bring teach owe pay email write read")
# What follows these is somebody's words or thoughts, and is not claimed.
REPORTING = words(
    """say tell think claim suppose imagine pretend wonder doubt wish hope dream assume seem let ask guess bet
    mean hear believe suggest insist argue deny lie joke swear feel"""
)


@dataclass(frozen=True, slots=True)
class Verb:
    lemma: str
    tense: Tense = "present"
    modal: str = ""
    is_negative: bool = False
    # The number of its subject, where it shows.
    is_plural: bool | None = None
    # True of "stopped smoking" and "became", which say that things are not as they were.
    is_change: bool = False
    used_to: bool = False
    # True of "was selling".
    is_unfinished: bool = False
    # True of "has sold".
    is_perfect: bool = False

    @property
    def is_event(self) -> bool:
        return self.tense in ("happened", "ongoing")

    def name(self) -> list[str]:
        """The words of its term. An event has the lemma, and a past state a term of its own."""
        if self.modal:
            return [self.modal, self.lemma]
        if self.lemma == "be":
            return ["was"] if self.tense == "past" else []
        if self.tense == "past":
            past = lexicon.inflect(self.lemma, "VBD")
            return [past if past != self.lemma else f"did_{past}"]
        return [self.lemma]

    def forms(self, *following: str) -> Forms:
        lemma, tail = self.lemma, "".join(f" {word}" for word in following)
        if self.modal:
            denied = "cannot" if self.modal == "can" else f"{self.modal} not"
            return [*[f"{self.modal} {lemma}{tail}"] * 2, *[f"{denied} {lemma}{tail}"] * 2]
        if lemma == "be":
            return be_forms(tail.strip(), is_past=self.tense != "present")
        if self.tense == "ongoing" or (self.tense == "happened" and self.is_unfinished):
            return be_forms(lexicon.inflect(lemma, "VBG") + tail, is_past=self.tense == "happened")
        if self.tense != "present":
            return [*[lexicon.inflect(lemma, "VBD") + tail] * 2, *[f"did not {lemma}{tail}"] * 2]
        heads = [lexicon.inflect(lemma, "VBZ"), lemma, f"does not {lemma}", f"do not {lemma}"]
        return [head + tail for head in heads]
