"""Finding the secrets in a text: keys by their shape, and passwords by the words that announce them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from memtui.spans import Span, blanked, merged

MASK = "[secret]"
# A password has no shape, so it is known by one of these. The keyword index is searched for them too.
PASSWORD_WORDS = ("password", "passwd", "passphrase", "passcode", "pw", "pwd", "pin")

# What the library does not know, or finds only a part of.
_SHAPES = re.compile(
    r"""-----BEGIN[A-Z0-9\ ]*PRIVATE\ KEY[A-Z\ ]*-*(?:[\w+/=\s:,\\]|-(?!----))*(?:-----END[A-Z0-9\ ]*-*)?
    | \b(?:sk|pk|rk|glpat|xox[a-z]|pypi|gh[pousr]|github_pat|hf|npm|gsk)[-_](?=[\w-]{0,40}[\dA-Z])[\w-]{16,}
    | \b(?:AKIA|ASIA)[A-Z0-9]{16}\b | \bAIza[\w-]{30,} | \beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]* | \botpauth://\S+
    | ://[^\s/:@]*:(?P<login>[^\s/]+)@
    | (?i:\b(?:bearer|basic)\ (?=\S*[\d=]))(?P<header>[\w.+/=-]{16,})
    | \b\d{3}-\d{2}-\d{4}\b""",
    re.VERBOSE,
)
_ANNOUNCEMENT = re.compile(
    r"""(?<![a-z])(?:(?P<phrase>pass\ ?phrase|(?:seed|recovery)\ phrase)
        | (?P<password>pass(?:w(?:or)?d|code)|pwd?)
        | (?P<digits>pin|cv[vc]|ssn|social\ security|(?:door|alarm|gate|safe|lock|access|security)\ code)
        | secret|token|(?:api|access|private|secret|licen[cs]e)[-_\ ]?key)(?![a-z])
    | (?-i:(?<=[A-Za-z])(?P<suffix>Password|PASSWORD)(?![A-Za-z]))""",
    re.VERBOSE | re.IGNORECASE,
)
_VALUE = r"""(?:(?P<quote>["'`“‘]|\*\*)(?P<quoted>[^\n]{3,100}?)(?:(?P=quote)|[”’])(?!\w)|(?P<bare>\S+))"""
_ASSIGNED = re.compile(rf"""["'*]{{0,2}}[ \t]*(?:=>|:=|=|:)\**\s{{0,3}}{_VALUE}""")
_SAID = re.compile(
    rf"""(?ix)(?:(?P<be>(?<=word)['’]s|\b(?:is|was|be))\b:?|\bto\b|:|=|\s[-–—])\s*
    (?:(?:now|still|just|actually|currently)\s+)?(?={_VALUE})"""
)
_ADJACENT = re.compile(rf"[ \t]+{_VALUE}")
_SAID_BEFORE = re.compile(r"(?i)(\S+)\s+(?:is|was|as)\s+(?:[\w'’]+\s+){1,3}$")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n")
_CLAUSE_END = re.compile(r"""(?i)[.!?,;](?:[\s"]|$)|[\n("]|\s(?:and|but|so|if|because|for|on|at|[-–—])\s|$""")
# How a remark on a password begins, as in "is too short" and "is stored in the vault".
_REMARK = re.compile(
    r"(?i)(?:a|an|the|my|your|our|his|her|their|its|it|in|on|at|for|under|not|no|too|so|very|also|never|only"
    r"|always|what|that|this|\w{3,}ed|\w{3,}ing|\w{3,}ly)$"
)
_CODE = re.compile(r"[\w.]+[(\[]|[$<{%]|[a-z_]+(?:\.[A-Za-z_]+)+$|(?:None|null|true|false|str|string)$")
_CARD = re.compile(r"(?<![\d.])[2-6]\d{3}(?:[ -]?\d){9,15}(?![\d])")
_LONG_TOKEN = re.compile(r"[A-Za-z0-9+_-]{32,}={0,2}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_ONE_TIME_CODE = re.compile(r"\d{3,4}[ -]?\d{3,4}|\d{4,5}")
_LINK_OR_ADDRESS = re.compile(r"https?://[^?#]*|[\w.+-]+@[\w-]+\.[a-z.]+|\d{4}-\d\d-\d\d")
_CLASSES = (str.islower, str.isupper, str.isdigit, lambda character: not character.isalnum())
# So many characters after its announcement, a value may still be the secret.
_REACH = 80


def looks_secret(text: str) -> bool:
    """Whether a copied text should be left alone. In doubt it should: the user can still capture it."""
    text = text.strip()
    if next(_own_spans(text), None) or _ONE_TIME_CODE.fullmatch(text):
        return True
    # A password is copied alone, and one word by itself is hardly a memory.
    is_one_token = text.isascii() and len(text) >= 6 and len(text.split()) == 1
    return is_one_token and not _LINK_OR_ADDRESS.fullmatch(text) and _mix(text[1:].rstrip(".")) >= 2


def secrets_in(text: str) -> list[str]:
    return [text[start:stop] for start, stop in merged(_spans(text))]


def passwords_in(text: str) -> list[str]:
    """The secrets that are known by the words round them alone."""
    return [text[start:stop] for start, stop in _announced(text)]


def masked(text: str, known: Iterable[str] = ()) -> str:
    """The text with a mask over each secret, and over each of the `known` ones in any case or spacing."""
    spans = list(_spans(text))
    for secret in known:
        words = re.findall(r"[^\W_]+", secret)
        if words and words[0].casefold() in text.casefold():
            loosely = r"[\W_]{0,3}".join(map(re.escape, words))
            pattern = rf"(?<![^\W_])(?:{re.escape(secret)}|{loosely})(?![^\W_])"
            spans += [found.span() for found in re.finditer(pattern, text, re.IGNORECASE)]
    return blanked(text, spans, MASK)


def _spans(text: str) -> Iterator[Span]:
    yield from _own_spans(text)
    for pattern in _library_patterns():
        for found in pattern.finditer(text):
            # A group is the secret within its context, unless it is only the secret's prefix.
            is_in_context = found.lastindex == 1 and found.start(1) > found.start()
            start, stop = found.span(1 if is_in_context else 0)
            if not text[start - 1 : start].isalnum() or not text[start].isalnum():
                yield start, stop


def _own_spans(text: str) -> Iterator[Span]:
    yield from (found.span(found.lastgroup or 0) for found in _SHAPES.finditer(text))
    yield from _announced(text)
    yield from (found.span() for found in _CARD.finditer(text) if _is_card_number(found[0]))
    yield from (found.span() for found in _LONG_TOKEN.finditer(text) if _is_random(found[0]))


@cache
def _library_patterns() -> list[re.Pattern[str]]:
    """Only its patterns are used. Its own scan would send each key to its maker to be verified."""
    # Imported here, because it would slow every start.
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    detectors = get_mapping_from_secret_type_to_class().values()
    lists = (getattr(detector, "denylist", ()) for detector in detectors)
    return [pattern for patterns in lists if isinstance(patterns, list | tuple) for pattern in patterns]


def _announced(text: str) -> Iterator[Span]:
    for word in _ANNOUNCEMENT.finditer(text):
        kind = "password" if word["suffix"] else word.lastgroup or "key"
        end = _SENTENCE_END.search(text, word.end(), word.end() + _REACH)
        links = _SAID.finditer(text, word.end(), word.end() + 2 * _REACH)
        limit = end.start() if end else word.end() + _REACH
        candidates = [
            _ASSIGNED.match(text, word.end()),
            _ADJACENT.match(text, word.end()),
            *(link for link in links if link.start() < limit),
        ]
        found = next(filter(None, (_secret_at(one, kind) for one in candidates if one)), None)
        before = _SAID_BEFORE.search(text, max(0, word.start() - _REACH), word.start())
        if before and _is_odd(before[1], kind):
            yield before.span(1)
        elif found:
            yield found


def _secret_at(value: re.Match[str], kind: str) -> Span | None:
    """The span of a value that follows an announcement, if it is the secret and no remark or code."""
    is_assigned = value.re is _ASSIGNED
    is_stated = is_assigned or (value.re is _SAID and bool(value["be"]))
    is_wordy = kind in ("password", "phrase")
    if (
        is_assigned
        and value["bare"]
        and value[0].startswith("=")
        and value.string[value.start() - 1].isupper()
    ):
        # As in a file of environment variables, where a value can be nothing else.
        return None if _CODE.match(value["bare"]) else value.span("bare")
    if quoted := value["quoted"]:
        is_secret = _is_odd(quoted, kind) or (is_wordy and value.re is not _ADJACENT)
        return value.span("quoted") if is_secret and not _CODE.match(quoted) else None
    start, bare = value.start("bare"), value["bare"].rstrip(".,;:)\"'`”’")
    if bare.startswith(MASK) or (_CODE.match(bare) and (is_assigned or not is_stated or bare[0] in "<{")):
        return None
    if _is_place(bare):
        return None
    if _is_odd(bare, kind):
        return start, start + len(bare)
    if (
        not (is_wordy and is_stated and bare[:1].isalnum())
        or _REMARK.match(bare)
        or _ANNOUNCEMENT.match(bare)
    ):
        return None
    end = _CLAUSE_END.search(value.string, start)
    stop = end.start() if end and (kind == "phrase" or not is_assigned) else start + len(bare)
    return (start, stop) if stop - start >= 4 and (kind == "phrase" or stop - start <= _REACH / 2) else None


def _is_odd(value: str, kind: str) -> bool:
    """Whether it is no word, and so can only be the secret itself."""
    if kind == "digits":
        return re.fullmatch(r"\d[\d#*-]{2,11}[!?]?", value) is not None
    if _is_place(value):
        return False
    if kind == "key":
        return len(value) >= 8 and " " not in value and not value.isdigit() and any(map(str.isdigit, value))
    return len(value) >= 4 and re.search(r"\d|\w[!@#$%^&*+]+\w|[a-z][A-Z].*[a-z][A-Z]", value) is not None


def _is_place(value: str) -> bool:
    return _LINK_OR_ADDRESS.fullmatch(value) is not None or value.startswith(("/", "~/", "./"))


def _mix(token: str) -> int:
    return sum(any(map(belongs, token)) for belongs in _CLASSES)


def _is_random(token: str) -> bool:
    """Whether a token looks randomly generated.

    A name in code, or a link's last part, is made of words. A hash or a UUID is seldom secret.
    """
    is_jumbled = len(re.findall(r"[a-z]+|[A-Z]+[a-z]*|\d+", token)) > len(token) / 3
    return is_jumbled and _mix(token) >= 3 and not _UUID.search(token)


def _is_card_number(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
