"""Keywords in Asian scripts."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from memtui.datatypes.sessions import SessionSelection
from memtui.store.database import open_store
from tests.support import queue_up, workspace_over

TEXTS = [
    "동생은 대구에서 일해요.",
    "시대 구분이 어렵다.",
    "ｶﾒﾗを買った。ＵＳＢで繋ぐ。",
    "请用nginx部署网站",
    "मेरी किताबें नई हैं।",
    "मेरा कुत्ता बड़ा है।",
    "ฉันชอบน้ำส้ม",
]
PLACES = {"대구": 0, "カメラ": 2, "usb": 2, "nginx": 3, "网站": 3, "किताब": 4, "कुत्ता": 5, "น้ำส้ม": 6}


async def test_each_word_finds_its_own_text_and_no_other(workspace):
    await queue_up(workspace, *([text] for text in TEXTS))
    for word, place in PLACES.items():
        assert [hit.text for hit in await workspace.search.find(word, 9, by_meaning=False)] == [TEXTS[place]]
        assert await workspace.queue.ids(SessionSelection(terms=(word,))) == [place + 1]
        assert (await workspace.search.find(word, 9, by_meaning=True))[0].text == TEXTS[place]


async def test_what_the_release_stored_is_indexed_again(tmp_path):
    path = shutil.copy(Path(__file__).parents[2] / "fixtures" / "format-4.db", tmp_path)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(
            "INSERT INTO messages (session_id, external_id, role, text) VALUES (1, 'k', 'user', ?)", TEXTS[:1]
        )
    async with open_store(path) as store:
        assert [
            hit.text for hit in await workspace_over(store).search.find("대구", 9, by_meaning=False)
        ] == TEXTS[:1]
        async with store.read() as db:
            assert await db.column("SELECT rowid FROM keywords WHERE keywords MATCH '대구에서'") == []
