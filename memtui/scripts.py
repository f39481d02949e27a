"""Text in Asian scripts, put so that the keyword index finds its words.

Stores hold what `indexed` gives, so a change to it needs a migration that indexes those texts again.
"""

import re
import unicodedata

# Thai, Lao, Japanese, Chinese and Korean, in which a word may begin or end at any character.
_JOINED = "\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff"
# The view `indexing` has the same ranges.
_AFFECTED = re.compile("[\u0900-\u11ff\u3000-\uffdc]+")
# The index and Python's \w both end a word at a vowel sign, so each sign stands as a letter of Tangut.
_SIGNS_AS_LETTERS = {
    code: code + 0x17000 for code in range(0x0900, 0x0F00) if unicodedata.category(chr(code)).startswith("M")
}
_JOINED_SIGNS = "\U00017e00-\U00017eff"
_CHARACTER = re.compile(f"[{_JOINED}{_JOINED_SIGNS}]")
_GAP = re.compile(rf"(?<={_CHARACTER.pattern})\W+(?={_CHARACTER.pattern})")
_RUN = re.compile(f"{_CHARACTER.pattern}+")
# A word for the index, so that no phrase matches across a space or a full stop.
_GAP_WORD = "\U00017000"
# All but the bytes with which the affected characters begin in UTF-8.
_OTHER_BYTES = bytes([*range(0xE0), 0xE2, *range(0xF0, 0x100)])


def is_plain(text: str) -> bool:
    """Whether the text is surely indexed as it is."""
    return text.isascii() or not text.encode().translate(None, _OTHER_BYTES)


def folded(text: str) -> str:
    """Give characters their usual width, and keep vowel signs within their words."""
    return _AFFECTED.sub(lambda run: unicodedata.normalize("NFKC", run[0]).translate(_SIGNS_AS_LETTERS), text)


def as_query(text: str) -> str:
    """Fold a query, and part its words where the script changes."""
    return _RUN.sub(r" \g<0> ", folded(text)).strip()


def indexed(text: str) -> str:
    """The text as the index takes it. Each character of a script without spaces is a word there."""
    return _CHARACTER.sub(r" \g<0> ", _GAP.sub(_GAP_WORD, folded(text)))
