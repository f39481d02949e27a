"""How each pane looks. `pytest tests/tui/test_snapshots.py --renew-snapshots` stores the present looks."""

import asyncio
import re
import time
from datetime import UTC, datetime
from difflib import unified_diff
from html import unescape
from pathlib import Path

import pytest

from memtui.datatypes.memories import Details, Draft
from tests.pilot import using
from tests.support import Talk, queue_up
from tests.writer.test_writer import in_turn, written

SNAPSHOTS = Path(__file__).with_name("snapshots")
NOW = datetime(2024, 5, 3, 12, tzinfo=UTC).timestamp()
# Longer than any of the app's timers and passing notices.
_STILL_SECONDS = 6
_PATIENCE_SECONDS = 60


@pytest.fixture(autouse=True)
def fixed_time(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        patch.setattr(time, "time", lambda: NOW)
        time.tzset()
        yield
    time.tzset()


async def fill_queue(workspace):
    await queue_up(
        workspace,
        [
            "I live in Oslo. Which herbs grow on a cold balcony?",
            "Chives, mint and parsley all do well in a cool climate. Give them the sunniest corner, "
            "and bring the pots indoors before the first frost.",
            "Thanks. How often should they be watered?",
            "About twice a week in summer:\n\n- mint likes damp soil\n- chives can dry out a little",
        ],
        ["How do I list hidden files?", "Use `ls -a`."],
        ["What is oolong?", "A partly oxidised tea."],
    )
    await workspace.suggesting.catch_up(_PATIENCE_SECONDS)


async def fill_memory(workspace):
    await workspace.service.capture(Draft("I like tea.", details=Details("preference", ("home",))))
    await Talk(workspace.service)("Cats like fish.", "Tom is a cat.", "Does Tom like fish?")


async def fill_run(workspace):
    in_turn(
        workspace,
        "1. The storm.\n2. The map.\n3. The island.",
        "Mara kept the lighthouse. Rain fell on the harbour all night. She found a map under the stairs.",
        "Mara keeps the lighthouse. She found a map.",
        "The map showed an island. Tobin lent her a boat. They left at dawn with bread and a lamp.",
        "Mara found a map of an island. Tobin lent her a boat.",
        "The island was bare and bright. Mara lit the lamp on its hill. Then they sailed for home.",
    )
    await written(workspace, words=54, segment_words=20, summary_words=15, tail_words=10)


async def open_sessions(user):
    await user.sees("Chives", "a accept")


async def open_capture(user):
    await user.press("f2")
    await user.sees("Tom is a cat.")
    await user.paste("Rex is a dog.")


async def open_beliefs(user):
    await user.press("f3")


async def open_write(user):
    await user.press("f4", "ctrl+o")
    await user.sees("Earlier runs")
    await user.press("enter")


PANES = {
    "sessions": (fill_queue, open_sessions),
    "capture": (fill_memory, open_capture),
    "beliefs": (fill_memory, open_beliefs),
    "write": (fill_run, open_write),
}


def picture(app):
    """The screen as SVG, with its cursor showing and nothing that a viewer would fetch."""
    for field in app.screen.query("Input, TextArea"):
        field.cursor_blink = False
    svg = re.sub(r"(?s)@font-face \{.*?\}", "", app.export_screenshot())
    # Rich's ids are a hash of the whole picture, which would make every line differ after any change.
    svg = re.sub(r"terminal-\d+", "terminal", svg).replace("<svg ", '<svg xml:space="preserve" ', 1)
    return "".join(f"{line.strip()}\n" for line in svg.splitlines() if line.strip())


def rows_of(svg):
    rows = {}
    for row, text in re.findall(r'#terminal-line-(\d+)\)">([^<]*)', svg):
        rows[row] = rows.get(row, "") + unescape(text).replace("\xa0", " ").rstrip("\n")
    return list(rows.values())


async def settled(app, wanted):
    """Wait for the wanted picture or, with none, for one that has stopped changing. Returns the last."""
    deadline, shown, since = time.monotonic() + _PATIENCE_SECONDS, None, 0
    while time.monotonic() < deadline:
        if (now := picture(app)) != shown:
            shown, since = now, time.monotonic()
        if shown == wanted or (wanted is None and time.monotonic() - since > _STILL_SECONDS):
            break
        await asyncio.sleep(0.1)
    return shown


@pytest.mark.parametrize("size", [(80, 24), (132, 40)], ids=lambda size: f"{size[0]}x{size[1]}")
@pytest.mark.parametrize("pane", PANES)
async def test_a_pane_looks_as_it_did(workspace, pane, size, request, tmp_path):
    stored = SNAPSHOTS / f"{pane}-{size[0]}x{size[1]}.svg"
    wanted = None if request.config.getoption("--renew-snapshots") else stored.read_text(encoding="utf-8")
    fill, open_pane = PANES[pane]
    await fill(workspace)
    async with using(workspace, size) as user:
        await open_pane(user)
        shown = await settled(user.app, wanted)
    if wanted is None:
        stored.write_text(shown, encoding="utf-8")
    elif shown != wanted:
        (actual := tmp_path / stored.name).write_text(shown, encoding="utf-8")
        changes = "\n".join(unified_diff(rows_of(wanted), rows_of(shown), "stored", "shown", lineterm=""))
        pytest.fail(f"{actual} differs from {stored}.\n{changes or 'The text is the same.'}", pytrace=False)
