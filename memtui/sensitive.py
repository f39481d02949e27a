"""Whether text looks like a secret. In doubt it does: the user can still capture it by hand."""

import re

_KNOWN_SHAPES = re.compile(
    r"""-----BEGIN[A-Z\ ]*PRIVATE\ KEY
    | \b(?:sk|pk|rk)[-_][\w-]{16,} | \b(?:gh[pousr]|github_pat|hf|npm|gsk)_\w{20,}
    | \b(?:glpat|xox[a-z]|pypi)-[\w-]{10,}
    | \b(?:AKIA|ASIA)[A-Z0-9]{16}\b | \bAIza[\w-]{30,} | \beyJ[\w-]{8,}\.[\w-]{8,}\. | \botpauth://
    | ://[^\s/:@]+:[^\s/@]+@
    | (?i:\b(?:bearer|basic)\ (?=\S*[\d=])[\w.+/=-]{16,})
    | (?i:(?:passw(?:or)?d|passphrase|passcode|secret|token|(?:api|access|private|secret)[-_\ ]?key
        |\bpin|\bpwd)
        ["']?\s{0,3}[:=]\s{0,3}\S{4,})
    | (?i:\b(?:password|passphrase|passcode|pin|api\ key|ssn|social\ security\ number)
        (?:\ (?:for|to)(?:\ \w+){1,3})?\ is\ \S{4,})
    | \b\d{3}-\d{2}-\d{4}\b""",
    re.VERBOSE,
)
_CARD = re.compile(r"(?<![\d.])[2-6]\d{3}(?:[ -]?\d){9,15}(?![\d])")
_LONG_TOKEN = re.compile(r"[A-Za-z0-9+_=-]{32,}")
_ONE_TIME_CODE = re.compile(r"\d{3,4}[ -]?\d{3,4}|\d{4,5}")
_LINK_OR_ADDRESS = re.compile(r"https?://[^?#]*|[\w.+-]+@[\w-]+\.[a-z.]+|\d{4}-\d\d-\d\d")
_CLASSES = (str.islower, str.isupper, str.isdigit, lambda character: not character.isalnum())


def looks_secret(text: str) -> bool:
    text = text.strip()
    if _KNOWN_SHAPES.search(text) or any(map(_is_card_number, _CARD.findall(text))):
        return True
    if _ONE_TIME_CODE.fullmatch(text) or any(
        _mix(token) >= 3 and _is_jumbled(token) for token in _LONG_TOKEN.findall(text)
    ):
        return True
    # A password is copied alone, and one word by itself is hardly a memory.
    is_one_token = text.isascii() and len(text) >= 6 and len(text.split()) == 1
    return is_one_token and not _LINK_OR_ADDRESS.fullmatch(text) and _mix(text[1:].rstrip(".")) >= 2


def _mix(token: str) -> int:
    return sum(any(map(belongs, token)) for belongs in _CLASSES)


def _is_jumbled(token: str) -> bool:
    """A name in code, or a link's last part, is made of words."""
    return len(re.findall(r"[a-z]+|[A-Z]+[a-z]*|\d+", token)) > len(token) / 3


def _is_card_number(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
