"""The chats that Google AI Studio saves to Drive, a file for each."""

from collections.abc import Iterator
from dataclasses import replace

from memtui.sessions.formats.fields import MessageFields, known_by_opening, moment, role_named, text_in
from memtui.sessions.formats.reader import FormatReader, Record
from memtui.sessions.found import ImportItem

SOURCE = "ai_studio"


class AiStudioReader(FormatReader):
    def recognises(self, record: Record) -> bool:
        return "chunkedPrompt" in record

    def read(self, record: Record) -> Iterator[ImportItem]:
        turns: list[MessageFields] = []
        for chunk in record["chunkedPrompt"].get("chunks") or ():
            parts = [part.get("text", "") for part in chunk.get("parts") or () if not part.get("thought")]
            text = text_in(chunk.get("text") or "".join(parts))
            if text and not chunk.get("isThought") and (role := role_named(chunk.get("role"))):
                turns.append((role, text, moment(chunk.get("createTime"))))
        # The file's name is the chat's title.
        found = known_by_opening(SOURCE, {"title": self.file.name}, turns)
        yield replace(found, time=found.time or self.file.modified)
