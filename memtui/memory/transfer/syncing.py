"""Exchanging changes through a folder. Each store keeps one export there, and takes in the others."""

import hashlib
import io
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from memtui.datatypes.transfers import MergeOutcome
from memtui.decoding import decoded
from memtui.errors import MemtuiError, StoreError
from memtui.files import replacing
from memtui.language.lexicon import load_dictionary
from memtui.memory.transfer import exports, sync_folder
from memtui.memory.transfer.export_lines import LaterVersionError, read_records
from memtui.memory.transfer.joining import TransferProgress
from memtui.memory.transfer.sync_folder import SyncFolder
from memtui.settings import THROWAWAY_STORE
from memtui.store.database import Store
from memtui.store.maintenance import written_files
from memtui.store.transfer import purge_markers, records, synced_files
from memtui.store.transfer.records import Exported
from memtui.store.transfer.synced_files import SyncedFile

# What is half done belongs to the machine where it was begun.
_NOT_SYNCED = ("draft", "action")


@dataclass(slots=True)
class Exchange:
    file: Path
    joined: MergeOutcome = field(default_factory=MergeOutcome)
    is_written: bool = False
    # The files that could not be taken in, and why.
    waiting: dict[Path, str] = field(default_factory=dict)
    # The files that were written without knowing of some purge.
    behind: list[Path] = field(default_factory=list)


async def sync(store: Store, folder: Path, progress: TransferProgress) -> Exchange:
    if store.name == THROWAWAY_STORE:
        raise MemtuiError("A throwaway store cannot be synced. Name a file with --db.")
    await load_dictionary()
    with sync_folder.opened(folder, store.name) as files:
        exchange = Exchange(files.own)
        # Its own file is ahead of a store that was put back from a backup.
        own_digest = await _take_in_own(store, files.own, exchange, progress)
        for path in (*files.copies, *files.others):
            try:
                await _take_in(store, path, exchange, progress)
            except StoreError:
                raise
            except (OSError, MemtuiError) as error:
                exchange.waiting[path] = str(error.strerror if isinstance(error, OSError) else error)
        await exports.scrub_after(store, exchange.joined)
        exchange.is_written = await _write(store, files, own_digest, progress)
        for copy in set(files.copies) - set(exchange.waiting):
            with suppress(OSError):
                copy.unlink()
        exchange.behind = await _behind(store, files.others)
    return exchange


async def _take_in_own(
    store: Store, path: Path, exchange: Exchange, progress: TransferProgress
) -> str | None:
    """Merge this store's own file, and return its digest.

    None if it is missing or damaged, and so must be written again.
    """
    try:
        return await _take_in(store, path, exchange, progress)
    except LaterVersionError as error:
        raise MemtuiError(f"{path} was left alone: {error}.") from error
    except StoreError:
        raise
    except (FileNotFoundError, MemtuiError):
        return None
    except OSError as error:
        raise MemtuiError(f"Cannot read {path}: {error.strerror}.") from error


async def _take_in(store: Store, path: Path, exchange: Exchange, progress: TransferProgress) -> str:
    """Merge one file of the folder.

    All of it or nothing, unless the store has had the same before. Returns its digest.
    """
    with path.open("rb") as raw:
        digest = hashlib.file_digest(raw, "sha256").hexdigest()
        async with store.read() as db:
            known = await synced_files.find(db, path)
        if known and known.digest == digest:
            return digest
        raw.seek(0)
        purges = 0

        def is_wanted(record: Exported) -> bool:
            nonlocal purges
            purges += _is_purge(record)
            return not isinstance(record, tuple(records.TYPES[name] for name in _NOT_SYNCED))

        async with store.write() as db:
            arriving = filter(is_wanted, read_records(decoded(raw), must_be_unaltered=True))
            joined = await exports.take_in(db, arriving, progress)
            await synced_files.note(db, path, SyncedFile(digest, purges))
    exchange.joined.include(joined)
    return digest


def _is_purge(record: Exported) -> bool:
    """Whether the record tells of a purge, as `purge_markers.count_purges` counts them."""
    if isinstance(record, records.ExportedPurgeMarker):
        return record.kind == "memory"
    return isinstance(record, records.ExportedMessage | records.ExportedSession) and record.is_cleared


async def _write(store: Store, files: SyncFolder, old_digest: str | None, progress: TransferProgress) -> bool:
    """Write this store's own file. Returns False if the file says it all already."""
    async with store.write() as db:
        await written_files.note(db, files.own, "export")
        await synced_files.disown(db, files.others)
    # Even a passing file in the folder would set its carrier to work.
    if old_digest:
        await exports.export(store, digester := _Digester(), progress, _NOT_SYNCED)
        if digester.digest.hexdigest() == old_digest:
            # Git and some copying tools do not keep the mode.
            if files.own.stat().st_mode & 0o077:
                with suppress(OSError):
                    files.own.chmod(0o600)
            return False
    try:
        with replacing(files.own) as stream:
            await exports.export(store, digester := _Digester(stream), progress, _NOT_SYNCED)
    except OSError as error:
        raise MemtuiError(f"Cannot write {files.own}: {error.strerror}.") from error
    async with store.write() as db:
        await synced_files.note(db, files.own, SyncedFile(digester.digest.hexdigest(), 0))
    return True


async def _behind(store: Store, paths: list[Path]) -> list[Path]:
    async with store.read() as db:
        purges = await purge_markers.count_purges(db)
        known = {path: await synced_files.find(db, path) for path in paths}
    return [path for path, synced in known.items() if synced and synced.purges < purges]


class _Digester(io.StringIO):
    """Takes the digest of what is written, and keeps none of it."""

    def __init__(self, onward: TextIO | None = None) -> None:
        super().__init__()
        self.digest = hashlib.sha256()
        self._onward = onward

    def write(self, text: str) -> int:
        self.digest.update(text.encode())
        return self._onward.write(text) if self._onward else len(text)
