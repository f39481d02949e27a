"""ReadFile made-up exports, without a store."""

import io
import json
import zipfile

from memtui.sessions.files import in_all, pasted_file
from memtui.sessions.found import ImportNote, Skipped
from memtui.store.sessions.importing import Conversation
from memtui.store.sessions.suggestions import SavedMemory


class ReadFile:
    """What the readers find in a text, or in a value written as JSON."""

    def __init__(self, content, name="export"):
        text = content if isinstance(content, str) else json.dumps(content)
        found = list(in_all([pasted_file(text, name)]))
        self.conversations = [item for item in found if isinstance(item, Conversation)]
        self.reasons = [item.reason for item in found if isinstance(item, Skipped)]
        self.notes = " ".join(item.text for item in found if isinstance(item, ImportNote))
        self.saved = [fact for conversation in self.conversations for fact in conversation.saved]
        self.saved += [item for item in found if isinstance(item, SavedMemory)]
        self.facts = [fact.text for fact in self.saved]

    @property
    def only(self):
        assert (len(self.conversations), self.reasons) == (1, [])
        return self.conversations[0]

    @property
    def turns(self):
        return [(message.role, message.text) for message in self.only.messages]

    @property
    def texts(self):
        return [message.text for message in self.only.messages]

    @property
    def times(self):
        return [message.time for message in self.only.messages]

    @property
    def groups(self):
        return [[message.text for message in conversation.messages] for conversation in self.conversations]


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), as_bytes(content), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def counts(report):
    return report.conversations, report.messages, report.skipped
