"""Memories gain from a better reader. The fixture is a store that the release 26791de made."""

import shutil
from pathlib import Path

import pytest

from memtui.errors import MemtuiError
from memtui.models.chat import ModelError
from memtui.store.database import open_store
from tests.support import Talk, talk_over, workspace_over

RELEASED = Path(__file__).parents[2] / "fixtures" / "format-4-readings.db"
HARD = "my brother, who lives in Cork, hates flying"


@pytest.fixture
async def store(tmp_path):
    async with open_store(str(shutil.copy(RELEASED, tmp_path))) as opened:
        yield opened


class BrokenParser:
    """It works for so many calls."""

    def __init__(self, parser=None, calls=0):
        self._parser, self._calls = parser, calls

    async def parse(self, sentences):
        self._calls -= 1
        if self._calls < 0:
            raise ModelError("Cannot download the parser.")
        return await self._parser.parse(sentences)


def with_broken_parser(store, calls=0):
    workspace = workspace_over(store)
    workspace.parser = BrokenParser(workspace.parser, calls)
    return Talk(workspace.service)


async def test_what_was_unread_is_read_and_what_was_misread_is_mended(talk):
    assert "Spiders are known" in await talk.table()
    await talk.service.amend.reread()
    table = await talk.table()
    assert {"Spiders have 8 legs", "Your sister lives in Oslo", "Bo broke the vase"} <= set(table)
    assert not {"Spiders are known", "Boris is known"} & set(table)
    assert await talk.short("Does Boris have legs?") == "yes"


async def test_no_evidence_counts_twice(talk):
    before = await talk.table()
    await talk.service.amend.reread()
    once = await talk.table()
    assert all(once[text] == before[text] for text in ("Tom is a cat", "Rex is a dog", "You live in Oslo"))
    assert await talk.service.amend.reread() == [] and await talk.table() == once
    assert not await talk.service.amend.has_outdated_readings()


async def test_the_users_own_decisions_survive(talk):
    await talk.service.amend.reread()
    table = await talk.table()
    assert "Ada keeps bees" not in table, "it was disputed"
    assert "Mia lives in Rome" in table and not [text for text in table if "niece" in text or "aunt" in text]
    assert (await talk.service.listing.memories([3]))[0].is_pinned
    assert await talk.short("Do I live in Bergen?") == "no"


async def test_it_goes_on_where_it_was_stopped(store, tmp_path):
    with pytest.raises(MemtuiError, match="Cannot download"):
        await with_broken_parser(store, calls=2).service.amend.reread()
    talk = talk_over(store)
    assert "Your sister lives in Oslo" in await talk.table()
    await talk.service.amend.renew_readings(lambda status: None)
    async with open_store(str(shutil.copy(RELEASED, tmp_path / "other.db"))) as other:
        await talk_over(other).service.amend.reread()
        assert await talk.table() == await talk_over(other).table()


async def test_without_the_parser_plain_sentences_are_read_and_the_others_wait(store):
    talk = with_broken_parser(store)
    assert "Owls are birds" in await talk.shown("Owls are birds.")
    shown = await talk.shown(HARD)
    assert "Cannot download the parser. Only plain sentences" in shown and "No claim" in shown
    await talk_over(store).service.amend.renew_readings(lambda status: None)
    assert "Your brother lives in Cork" in await talk.table()
