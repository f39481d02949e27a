from datetime import UTC, datetime

import pytest

from memtui.errors import MemtuiError
from memtui.sessions import contents
from memtui.sessions.formats.local_dates import LocalDates
from tests.sessions.reading import ReadFile, counts, zipped

NINE = datetime(2026, 5, 1, 9, tzinfo=UTC).timestamp()


def record(title, answer=None, at="09:00", link=None, header="Gemini Apps"):
    fields = {"header": header, "title": title, "time": f"2026-05-01T{at}:00.250Z", "products": [header]}
    fields |= {"safeHtmlItem": [{"html": answer}]} if answer else {}
    return fields | ({"details": [{"url": f"https://gemini.google.com/app/{link}"}]} if link else {})


def card(prompt, answer="", date="May 1, 2026, 11:00:00\u202fAM CEST", header="Gemini Apps", caption=""):
    return (
        f'<div class="outer-cell mdl-cell"><div class="mdl-grid"><div class="header-cell"><p>{header}<br></p>'
        f'</div><div class="content-cell mdl-cell">{prompt}<br>{date}<br>{answer}</div>'
        f'<div class="content-cell"></div><div class="content-cell"><b>Products:</b><br>{header}{caption}'
        "</div></div></div>"
    )


def page(*cards):
    return f"<html><head><style>{'p {} ' * 2000}</style></head><body>{''.join(cards)}</body></html>"


@pytest.mark.parametrize(
    ("title", "prompt"),
    [
        ("Prompted How hot?", "How hot?"),
        ("Prompted\xa0How hot?", "How hot?"),
        ("Eingegebener Prompt: Wie heiß?", "Wie heiß?"),
        ("Pokyn\xa0Jak horký?", "Jak horký?"),
        ("Prompted Said who?", "Said who?"),
        ("Kehote Kuinka kuuma?", "Kehote Kuinka kuuma?"),
    ],
)
def test_the_prompt_follows_a_known_verb_and_is_the_title(title, prompt):
    reading = ReadFile([record(title, "<p>90 C.</p>")])
    assert reading.turns == [("user", prompt), ("assistant", "90 C.")]
    assert (reading.only.source, reading.only.title, reading.times[0]) == ("gemini", prompt, NINE + 0.25)


def test_an_answer_keeps_its_lists_and_code():
    answer = "<p>Tea &amp; <b>milk</b>:</p><ul><li>Warm</li><li>Pour</li></ul>"
    answer += "<pre><code>if a &lt; b:\n  go()</code></pre>"
    shown = "Tea & milk:\n\n- Warm\n- Pour\n\n```\nif a < b:\n  go()\n```"
    assert ReadFile([record("Prompted How?", answer)]).texts[1] == shown


def test_a_prompt_without_an_answer_is_kept_and_other_activity_is_not():
    others = [
        record("Gave feedback: good"),
        record("Created Gemini Canvas titled Plan", "<p>A plan.</p>"),
        record("Something else"),
        record("Prompted Gemini", "<p>x</p>", header="Search"),
    ]
    reading = ReadFile([*others, record("Prompted Hi.", header="Bard")])
    assert reading.turns == [("user", "Hi.")]
    assert "left out 4 records" in reading.notes


def test_prompts_are_grouped_by_a_gap_and_that_is_called_a_guess():
    reading = ReadFile([record(f"Prompted {at}", at=at) for at in ("10:01", "09:30", "09:00")])
    assert reading.groups == [["09:00", "09:30"], ["10:01"]]
    assert "guess" in reading.notes


def test_prompts_are_grouped_by_their_link():
    prompts = [("15:00", "a1"), ("09:01", "b2"), ("09:00", "a1")]
    reading = ReadFile([record(f"Prompted {at}", at=at, link=link) for at, link in prompts])
    assert (reading.groups, reading.notes) == ([["09:00", "15:00"], ["09:01"]], "")


def test_the_page_wherever_its_pieces_end(monkeypatch):
    monkeypatch.setattr(contents, "_PAGE_HEAD", 10_200)
    link = '<a href="https://gemini.google.com/app/a1">chat</a>'
    attached = '<br>Attached 1 file.<br>-&nbsp;<a href="cup.png">cup.png</a>'
    chat = card(f"Prompted&nbsp;Is 1 &lt; 2?<br>Be brief.{attached}", "<p>Yes.</p>", caption=link)
    reading = ReadFile(page(*[card("Searched for tea", header="Search")] * 99, chat))
    assert (reading.texts, reading.times) == (["Is 1 < 2?\nBe brief.", "Yes."], [NINE] * 2)
    assert (reading.only.external_id, "left out 99 records" in reading.notes) == ("a1", True)


def test_a_card_with_an_unreadable_date_is_kept():
    reading = ReadFile(page(card("Prompted Hi.", "<p>Hello.</p>", date="the other day")))
    assert (reading.texts, reading.times) == (["Hi.", "Hello."], [None, None])
    assert "JSON" in reading.notes


@pytest.mark.parametrize(
    "written",
    [
        "May 1, 2026, 5:00:00\u202fAM EDT",
        "5/1/2026, 2:00:00 AM PDT",
        "1 May 2026, 10:00:00 BST",
        "1 May 2026, 14:30:00 GMT+05:30",
        "01.05.2026, 11:00:00 MESZ",
        "1.\xa05.\xa02026 11:00:00 SELČ",
        "1 mai 2026, 11:00:00 UTC+2",
        "1 de mai. de 2026, 06:00:00 BRT",
        "1 мая 2026\u202fг., 12:00:00 MSK",
        "1.5.2026 klo 12.00.00 UTC+3",
        "2026年5月1日 GMT+8 17:00:00",
        "1 במאי 2026, 12:00:00 GMT+3",
        "1 mai 2026, 05 h 00 min 00 s HAE",
        "2026/05/01 18:00:00 JST",
        "2026年5月1日 下午5:00:00 CST",
        "2026. 5. 1. 오후 6:00:00 KST",
        "2026. 5. 1. 오후 6시 0분 0초 KST",
        "16:00:00 GMT+7 1 thg 5, 2026",
        "16:00:00 1 thg 5, 2026 ICT",
    ],
)
def test_local_dates(written):
    assert LocalDates().read(written) == (NINE, "")


def test_an_unknown_zone_is_admitted():
    time, doubt = LocalDates().read("1 May 2026, 09:00:00 XYZ")
    assert (time, "read as UTC" in doubt) == (NINE, True)


async def test_the_page_and_later_json_of_one_account_agree(load, stored):
    await load(page(card("Prompted&nbsp;Hi.", "<p>Hello.</p>")))
    later = [
        record("Prompted More.", at="09:05", link="a1"),
        record("Prompted Hi.", "<p>Hello.</p>", link="a1"),
    ]
    assert counts(await load(later)) == (0, 1, 0)
    assert await stored() == [["Hi.", "Hello.", "More."]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("MeineAktivitäten.html", page(card("Prompted Hi."))),
        ("MeineAktivitäten.json", [dict(sorted(record("Prompted Hi.").items(), reverse=True))]),
    ],
    ids=["page", "json"],
)
async def test_a_takeout_with_translated_names(load, name, content):
    files = {
        f"Takeout/Meine Aktivitäten/Gemini-Apps/{name}": content,
        "Takeout/Meine Aktivitäten/Gemini-Apps/upload.txt": "You: a\nAI: b",
        "Takeout/Meine Aktivitäten/Suche/MeineAktivitäten.json": [record("Gesucht", header="Suche")],
    }
    assert counts(await load(zipped(files), "takeout-001.zip")) == (1, 1, 0)


@pytest.mark.parametrize(
    "content",
    [[record("Searched for tea", header="Search")], zipped({"Takeout/Gemini/gems.html": "<html></html>"})],
    ids=["other activity", "other product"],
)
async def test_the_wrong_takeout_says_which_to_ask_for(load, content):
    with pytest.raises(MemtuiError, match="choose My Activity"):
        await load(content)
