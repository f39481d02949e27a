"""Which files of a folder or a zip to read. An export's account details and attachments are left unread."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import IO, Any

from memtui.decoding import decoded
from memtui.errors import MemtuiError
from memtui.sessions.contents import is_takeout_activity
from memtui.sessions.formats import codex, gemini
from memtui.sessions.formats.reader import FileFacts
from memtui.sessions.found import ImportNote, Skipped
from memtui.sessions.json_stream import json_records
from memtui.sessions.unpacking import UNREADABLE

_MAX_MANIFEST_CHARACTERS = 16 * 2**20
# Of the hidden folders and files, these hold conversations.
_AGENT_HOMES = (".claude", ".codex", ".gemini", ".cursor", ".aider.chat.history.md")
# These also hold extensions, rules and sign-in details, so only their logs are read.
_LOGS_ONLY = (".gemini", ".cursor", "workspaceStorage")
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


def _ending(pattern: str) -> re.Pattern[str]:
    """Matches the last whole parts of a path."""
    return re.compile(rf"(?i)(?:^|/)(?:{pattern})$")


_READABLE = _ending(r"[^/]*\.(?:zip|txt|md|markdown|(?:json|jsonl|ndjson)(?:\.zst|\.gz)?)")
_CHATS = _ending(r"conversations(?:-\d+)?(?: ?\(\d+\))?\.json|prod-grok-backend\.json")
# These may rightly hold no conversation.
_PARTS = _ending(r"(?:conversations|takeout-|memories-\d)[^/]*\.zip|memories(?:-\d+|/[^/]+)?\.json")
_SESSION_LOG = _ending(
    rf"(?:{_UUID}|rollout-[^/]+|projects/[^/]+/[^/]+)\.jsonl(?:\.zst|\.gz)?"
    r"|(?:chats/session-|chatSessions/)[^/]+\.jsonl?|agent-transcripts/.+\.(?:jsonl|txt)"
    # AI Studio names a chat's file by its title, with no extension.
    r"|\.aider\.chat\.history\.md|Google AI Studio[^/]*/(?![^/]*\.[a-z]\w{1,3}$)[^/]+"
)
_CLAUDE_MANIFEST = _ending(r"manifest[^/]*\.json")
# Beside conversations, one of these shows that the folder is an export and nothing else.
_ACCOUNT = _ending(
    r"(?:users?|projects|export_manifest|shared_conversations|\w+_feedback|settings|auth)\.json"
    r"|chat\.html|archive_browser\.html|history\.jsonl|config\.toml|prod-grok-backend\.json"
)
_ATTACHMENT = _ending(
    r"(?:files|attachments|tool-results|(?:projects|light_metadata)-\d+)/.*|(?:projects|light_metadata)-\d.*"
    r"|file[-_][a-z0-9]{6}.*|projects/[^/]+\.json"
)
_SUB_AGENT = _ending(r"subagents/.*|agent-[0-9a-f]+\.jsonl")
_CODEX_INDEX = "session_index.jsonl"
_LOG_FOLDERS = ("projects", "sessions", "archived_sessions")


@dataclass(frozen=True, slots=True)
class InputFile:
    # For people, and within its folder or zip.
    place: str
    path: PurePath
    size: int
    open: Callable[[], IO[bytes]]
    modified: float = 0
    # It lies beside an export, so it is no fault if it holds no conversation.
    is_incidental: bool = False
    # What an index beside it calls its conversation.
    title: str = ""

    @property
    def facts(self) -> FileFacts:
        name = self.path.stem if self.matches(_READABLE) else self.path.name
        return FileFacts(name, self.modified, self.title) if self.modified else FileFacts()

    @property
    def may_be_note(self) -> bool:
        """Whether it is Markdown that was found in a folder or a zip."""
        return len(self.path.parts) > 1 and self.path.suffix.lower() in (".md", ".markdown")

    def matches(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.path.as_posix()) is not None


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX")) and name not in _AGENT_HOMES


def worth_reading(files: Sequence[InputFile]) -> Iterator[InputFile | Skipped | ImportNote]:
    """Choose the files that may hold conversations.

    Each path begins with the name of the folder or zip that holds them all.
    """
    files = [f for f in files if not any(map(is_hidden, f.path.parts[1:])) and not f.matches(_SUB_AGENT)]
    files = _with_titles(files)
    paths = {file.path for file in files}
    shards = {shard: file for file in files for shard in _listed_shards(file)}
    for shard in sorted(shards.keys() - paths):
        yield Skipped(shards[shard].place, f"it lists {shard.name}, which is missing")
    chats = {file.path for file in files if file.matches(_CHATS) or file.path in shards}
    # The files of an export that hold what was said or saved.
    own = chats | {file.path for file in files if file.matches(_PARTS) or file.matches(_SESSION_LOG)}
    accounts = {file.path.parent for file in files if file.matches(_ACCOUNT)}
    # The folders that are an export and nothing else. Only its own files are read there.
    closed = {root for root in map(_root_of, own) if root in accounts} | _portals(own)
    closed |= {above for path in paths for above in path.parents if above.name in _LOGS_ONLY}
    activity = {f.path for f in files if closed.isdisjoint(f.path.parents) and _is_activity(f)}
    own |= {path for path in activity if gemini.PRODUCT.search(str(path))} or activity
    closed |= _takeouts(paths, activity, accounts)
    roots = set(map(_root_of, own))
    for file in sorted(files, key=_reading_order):
        if file.path in own:
            yield replace(file, is_incidental=file.path not in chats)
        elif not closed.isdisjoint(file.path.parents) or file.path in activity:
            continue
        elif roots.isdisjoint(file.path.parents):
            if file.matches(_READABLE):
                yield file
        elif file.matches(_CLAUDE_MANIFEST) and (parts := _listed_parts(file)):
            yield from _missing_parts(parts, paths)
        elif file.matches(_READABLE) and not file.matches(_ACCOUNT) and not _is_attachment(file):
            yield replace(file, is_incidental=True)


def why_unreadable(files: Sequence[InputFile]) -> str:
    """The reason to give when none of the files is worth reading."""
    if any("Takeout" in file.path.parts for file in files):
        return f"it holds no prompt to Gemini; {gemini.ADVICE}"
    return "it holds no .json, .jsonl, .zip, .txt or .md file with conversations"


def _with_titles(files: Sequence[InputFile]) -> list[InputFile]:
    """Give Codex's rollouts the titles that its index has, and leave the index out."""
    titles: dict[str, str] = {}
    for index in (file for file in files if file.path.name == _CODEX_INDEX):
        with suppress(*UNREADABLE, MemtuiError), index.open() as stream:
            titles |= codex.titles_in(json_records(decoded(stream)))
    return [
        replace(file, title=titles.get(codex.thread_of(file.path.name), ""))
        for file in files
        if file.path.name != _CODEX_INDEX
    ]


def _root_of(path: PurePath) -> PurePath:
    """The folder of the export that this file is a part of."""
    if path.parent.name == "memories" and len(path.parts) > 2:
        return path.parent.parent
    if path.parent.name == "chats" and len(path.parts) > 3:
        return path.parents[2]
    if ".jsonl" in path.suffixes:
        return next((above.parent for above in path.parents if above.name in _LOG_FOLDERS), path.parent)
    return path.parent


def _portals(own: set[PurePath]) -> set[PurePath]:
    """Find the folders that are downloads from OpenAI's Privacy Portal.

    A download from OpenAI's Privacy Portal has payments, a profile and uploads around its chats.
    """
    return {path.parent.parent for path in own if path.parent.name == "User Online Activity"}


def _takeouts(paths: set[PurePath], activity: set[PurePath], accounts: set[PurePath]) -> set[PurePath]:
    """Find the folders that are parts of a Google Takeout.

    The folders below Takeout have translated names, in which only the product's stays.
    """
    named = {above for path in paths for above in path.parents if above.name == "Takeout"}
    folders = {path.parent for path in activity}
    return named | {f for f in folders if f in accounts or gemini.PRODUCT.search(f.name)}


def _is_attachment(file: InputFile) -> bool:
    return _ATTACHMENT.search("/".join(file.path.parts[1:])) is not None


def _reading_order(file: InputFile) -> tuple[PurePath, float, PurePath]:
    # A session of Claude Code should be read before its forks, and their names are random.
    return file.path.parent, file.modified if re.fullmatch(_UUID, file.path.stem) else 0, file.path


def _is_activity(file: InputFile) -> bool:
    if file.path.suffix.lower() not in (".html", ".htm", ".json"):
        return False
    try:
        with file.open() as stream:
            return is_takeout_activity(stream)
    except (*UNREADABLE, MemtuiError):
        return False


def _manifest(file: InputFile) -> Any:
    """Read an export's manifest. None if it cannot be read: the files' own names then serve."""
    try:
        with file.open() as stream:
            return json.loads(decoded(stream).read(_MAX_MANIFEST_CHARACTERS))
    except (*UNREADABLE, MemtuiError, ValueError, RecursionError):
        return None


def _listed_shards(file: InputFile) -> list[PurePath]:
    match _manifest(file) if file.path.name == "export_manifest.json" else None:
        case {"logical_files": {"conversations.json": {"files": list(names)}}}:
            return [file.path.parent / name for name in names if isinstance(name, str)]
    return []


def _listed_parts(file: InputFile) -> list[str]:
    match _manifest(file):
        case {"data_files": list(parts)}:
            return [str(part.get("filename")) for part in parts if isinstance(part, dict)]
    return []


def _missing_parts(parts: list[str], paths: set[PurePath]) -> Iterator[ImportNote]:
    present = {name for path in paths for name in path.parts}
    for part in parts:
        if _PARTS.search(part) and present.isdisjoint((part, part.removesuffix(".zip"))):
            yield ImportNote(f"The manifest lists {part}, which is not here. Download it in your browser.")
