"""Gemini's activity in Google Takeout: a record for each prompt, which are grouped into conversations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memtui.sessions.formats.fields import digest, joined, latest_time, moment, title_or_opening
from memtui.sessions.formats.markup import text_of_html
from memtui.sessions.formats.reader import FormatReader, Record
from memtui.sessions.found import ImportItem, ImportNote, Skipped
from memtui.store.sessions.importing import Conversation, Identity, NewMessage
from memtui.text import clean, counted

SOURCE = "gemini"
GAP_MINUTES = 30
ADVICE = "in Takeout, choose My Activity and then Gemini Apps"
CHAT_LINK = re.compile(r"https://(?:gemini|bard)\.google\.com/(?:u/\d+/)?(?:app|chat|gem/[\w-]+)/(\w+)")
PRODUCT = re.compile(r"Gemini|\bBard\b")

_VERBS = (
    "Prompted",
    "Asked",
    "Said",
    "Branched",
    "Submitted query",
    "Eingegebener Prompt",
    "Has dicho",
    "Hiciste la petición",
    "Pokyn",
    "Υποβλήθηκε το ερώτημα",
    "送信したメッセージ",
    "已提示",
)
# These are common first words too, so they count only before a colon or a no-break space.
_NOUNS = ("Prompt", "Requête", "Richiesta", "Comando", "Запрос", "提示")
_PREFIX = re.compile(rf"(?:{'|'.join(_VERBS)})(?:\s?[:：]|\s|$)|(?:{'|'.join(_NOUNS)})(?:\s?[:：]|\xa0)")
_NOT_A_PROMPT = re.compile(
    r"Created Gemini Canvas|(?:Gave|Cleared previous) feedback|Selected preferred draft"
    r"|Used (?:Gemini|Bard|an Assistant)"
)


@dataclass(frozen=True, slots=True)
class _Exchange:
    key: str
    time: float | None
    link: str
    prompt: str
    answer: str


class GeminiReader(FormatReader):
    """Reads Gemini's activity records.

    Also reads the records that gemini_page makes, which may have `doubt` and `written_time`.
    """

    def __init__(self) -> None:
        self._exchanges: list[_Exchange] = []
        self._others = 0
        self._doubts: dict[str, None] = {}

    def recognises(self, record: Record) -> bool:
        return "header" in record and "title" in record and ("time" in record or "products" in record)

    def read(self, record: Record) -> list[ImportItem]:
        if PRODUCT.search(f"{record['header']} {record.get('products')}") and (found := _exchange(record)):
            self._exchanges.append(found)
            if doubt := record.get("doubt"):
                self._doubts[doubt] = None
        else:
            self._others += 1
        return []

    def finish(self) -> Iterator[ImportItem]:
        if not self._exchanges:
            yield Skipped("", f"it holds no prompt to Gemini; {ADVICE}", is_foreign=True)
            return
        # The file has the newest first, which decides among those of one second.
        self._exchanges.reverse()
        in_order = sorted(self._exchanges, key=lambda exchange: exchange.time or 0)
        yield from map(_conversation, _grouped(in_order))
        if not all(exchange.link for exchange in in_order):
            yield ImportNote(
                "Takeout does not say which chat every prompt was in, so the grouping is a guess: "
                f"a gap of over {GAP_MINUTES} minutes begins a conversation."
            )
        yield from (
            ImportNote(f"{self.name}: {doubt}. Takeout's JSON has exact times.") for doubt in self._doubts
        )
        if self._others:
            yield ImportNote(f"{self.name}: left out {counted(self._others, 'record')} of other activity.")


def _exchange(record: Record) -> _Exchange | None:
    title = clean(record["title"]).strip()
    prefix = _PREFIX.match(title)
    if not prefix and _NOT_A_PROMPT.match(title.replace("\xa0", " ")):
        return None
    prompt = title[prefix.end() if prefix else 0 :].replace("\xa0", " ").strip()
    answer = joined(text_of_html(item.get("html") or "") for item in record.get("safeHtmlItem") or [])
    if not answer and not (prefix and prompt):
        return None
    time = moment(record.get("time"))
    # Whole seconds and no spaces, so that the HTML and the JSON of one account agree.
    key = digest(f"{int(time) if time else record.get('written_time')} {''.join(prompt.split())}")
    link = CHAT_LINK.search(str(record.get("details")))
    return _Exchange(key, time, link[1] if link else "", prompt, answer)


def _grouped(in_order: list[_Exchange]) -> list[list[_Exchange]]:
    groups: dict[str, list[_Exchange]] = {}
    name, previous = "", None
    for exchange in in_order:
        if not exchange.link:
            if not (exchange.time and previous and exchange.time - previous <= GAP_MINUTES * 60):
                name = exchange.key
            previous = exchange.time
        groups.setdefault(exchange.link or name, []).append(exchange)
    return list(groups.values())


def _conversation(group: list[_Exchange]) -> Conversation:
    messages = []
    for exchange in group:
        if exchange.prompt:
            messages.append(NewMessage(exchange.key, "user", exchange.prompt, exchange.time))
        if exchange.answer:
            messages.append(NewMessage(f"{exchange.key}/answer", "assistant", exchange.answer, exchange.time))
    name, title = group[0].link or group[0].key, title_or_opening(None, messages)
    return Conversation(SOURCE, name, title, latest_time(messages), messages, Identity.REGROUPED)
