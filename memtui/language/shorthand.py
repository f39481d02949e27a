"""Written shorthand, put into words that the reader knows."""

import re

from memtui.language import lexicon, names, vocabulary

_CURRENCIES = {"$": "dollars", "€": "euros", "£": "pounds"}
_THOUSANDS = re.compile(r"(?<![\d,.])\d{1,3}(?:,\d{3})+(?![\d,]\d|\d)")
_MONEY = re.compile(r"(?<![\w$])([$€£])(\d+(?:\.\d+)?)([kK])?(?![\w.]\w|\w| (?:million|billion|dollars))")
_NAME = r"[A-Z][^\W\d_]+(?: [A-Z][^\W\d_]+)?"
_TOWN_AND_REGION = re.compile(
    rf"\b(?:in|to|from) (?P<town>{_NAME}), (?P<region>{_NAME})"
    r"(?=\W*$|,? (?:in|with|for|last|since|now)\b)"
)
_COUNT_AND_NAMES = re.compile(
    r"(?P<count>(?:I|We) have \w+ (?P<kind>\w+))(?:[,:]| named| called) "
    rf"(?P<names>{_NAME}(?:, {_NAME}){{0,5}},? and {_NAME})"
)
_REGIONS = names.COUNTRIES | names.STATES


def with_plain_amounts(sentence: str) -> str:
    """ "$1,200" becomes "1200 dollars"."""

    def spelled(money: re.Match[str]) -> str:
        return f"{float(money[2]) * 1000:.0f}" if money[3] else money[2]

    sentence = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), sentence)
    return _MONEY.sub(lambda money: f"{spelled(money)} {_CURRENCIES[money[1]]}", sentence)


def taken_apart(sentence: str) -> list[str]:
    """The sentence, and then what it says in passing: "I have two dogs" and "Rex is my dog"."""
    for found in _TOWN_AND_REGION.finditer(sentence):
        town, region = (found[part].lower().replace(" ", "_") for part in ("town", "region"))
        if town not in _REGIONS and (region in _REGIONS or re.fullmatch("[A-Z]{2}", found["region"])):
            # Two towns may share a name, and so a term. Which region it is in is left to the text.
            return [sentence[: found.end("town")] + sentence[found.end() :].removeprefix(",")]
    listed = _COUNT_AND_NAMES.fullmatch(sentence)
    if listed and (kind := lexicon.singular(listed["kind"])) in vocabulary.PETS | vocabulary.COMPANIONS:
        return [listed["count"], *(f"{name} is my {kind}" for name in re.findall(_NAME, listed["names"]))]
    return [sentence]
