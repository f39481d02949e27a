"""The citations and widgets that ChatGPT marks within a reply."""

import json
import re

# Each pattern begins with a fixed character, which makes the search many times faster.
_MARKER = re.compile(
    r"\ue200(?:(?P<body>[^\ue200\ue201]*)\ue201|\w*\ue202[\w\ue202]*)"  # A reply may stop within one.
)
_OLD_CITATIONS = (
    re.compile("【[^【】†]*†[^【】]*】"),
    re.compile(r":contentReference\[oaicite:\d+\]\{index=\d+\}"),
)
_SIGNS = "\ue200\ue201\ue202\ue203\ue204\ue205\ue206"
# What these stand for is a link or a picture, not words of the reply.
_WORDLESS = re.compile(r"\w*(?:cite|navlist)|i|image\w*")


def without_markers(text: str, references: object) -> str:
    if not text.isascii() or "oaicite" in text:
        for pattern in (_MARKER, *_OLD_CITATIONS):
            text = _replaced(pattern, text, references)
        for sign in _SIGNS:
            text = text.replace(sign, "")
    return text


def _replaced(pattern: re.Pattern[str], text: str, references: object) -> str:
    """Replace each marker with its words. One that leaves none takes the space before it along."""
    pieces, start = [], 0
    for marker in pattern.finditer(text):
        before, start = text[start : marker.start()], marker.end()
        words = _words_of(marker, references) if marker.lastgroup else ""
        pieces.append(before + words if words else before.removesuffix(" "))
    return "".join([*pieces, text[start:]])


def _words_of(marker: re.Match[str], references: object) -> str:
    kind, *arguments = marker["body"].split("\ue202")
    if _WORDLESS.fullmatch(kind):
        return ""
    if kind == "url" and arguments:
        return arguments[0]
    if kind.endswith("entity") and arguments and (name := _entity_name(arguments[0])):
        return name
    for reference in references if isinstance(references, list) else []:
        match reference:
            case {"matched_text": matched, "alt": str(readable)} if matched == marker[0]:
                return readable
    return ""


def _entity_name(argument: str) -> str:
    try:
        return str(json.loads(argument)[1])
    except (ValueError, LookupError, TypeError):
        return ""
