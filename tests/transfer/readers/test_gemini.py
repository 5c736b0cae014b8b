from datetime import timedelta

import pytest

from memory.transfer.readers.records import Fault, Unreadable
from tests.transfer.samples import (
    START,
    gemini_record,
    records_of,
    said_in,
    takeout_cell,
    takeout_page,
    zipped,
)


def test_prompts_of_one_chat_are_gathered_oldest_first():
    records = [
        gemini_record(text, chat=chat, at=START - timedelta(hours=hours))
        for hours, (text, chat) in enumerate([("third", "a"), ("alone", None), ("first", "a")])
    ]

    assert [said_in([chat]) for chat in records_of(records)] == [["alone"], ["first", "third"]]


def test_a_long_history_loses_no_prompt():
    records = [gemini_record(f"prompt {n}", chat=f"c{n % 7}", answer=None) for n in range(2_500)]

    assert sorted(said_in(records_of(records))) == sorted(f"prompt {n}" for n in range(2_500))


@pytest.mark.parametrize(
    "label",
    ["Eingegebener Prompt: ", "Wysłano zapytanie: ", "Pokyn\xa0", "送信したメッセージ: ", "Requête\xa0: "],
)
def test_the_label_is_taken_off_in_other_languages(label):
    record = gemini_record("Note: I like tea", label=label, header="Applications Gemini", products=[])

    assert said_in(records_of([record])) == ["Note: I like tea"]


@pytest.mark.parametrize(
    ("fields", "reason"), [({"time": "some day"}, Fault.BAD_DATE), ({"label": "Kysyit "}, Fault.UNSUPPORTED)]
)
def test_a_prompt_without_a_readable_time_or_label_is_skipped_and_named(fields, reason):
    skipped, _ = records_of([gemini_record("fine"), gemini_record("odd", **fields)])

    assert (skipped.place, skipped.reason) == ("record 2", reason)


@pytest.mark.parametrize(
    "date",
    [
        "Mar 14, 2024, 2:30:00\u202fAM PDT",
        "Mar 14, 2024, 5:30:00\xa0PM GMT+8",
        "14 Mar 2024, 15:00:00 GMT+05:30",
        "14. 3. 2024 10:30:00 SEČ",
        "14.03.2024, 10:30:00 MEZ",
        "14 de mar. de 2024, 06:30:00 BRT",
        "14 mars 2024, 10:30:00 CET",
        "14.3.2024 klo 11.30.00 EET",
        "2024/03/14 18:30:00 JST",
        "2024年3月14日 下午5:30:00 GMT+8",
        "2024. 3. 14. 오후 6:30:00 KST",
    ],
)
def test_the_page_gives_the_same_message_as_the_json_in_any_locale(date):
    prompt = 'I like <b> & "tea"\nand cake'

    [from_page] = records_of(takeout_page(takeout_cell(prompt, date)))
    [from_json] = records_of([gemini_record(prompt)])

    assert (from_page.id, from_page.messages) == (from_json.id, from_json.messages)


def test_an_answer_that_holds_a_date_is_not_taken_for_the_prompt():
    answer = "I am a pilot.<br>Mar 15, 2024, 9:30:00 AM UTC<br>Indeed."

    assert said_in(records_of(takeout_page(takeout_cell("hello", answer=answer)))) == ["hello"]


def test_a_page_whose_dates_could_be_read_two_ways_is_refused():
    with pytest.raises(Unreadable, match="ambiguous_date") as raised:
        records_of(takeout_page(takeout_cell("hello", "03/04/2024, 10:00:00 CET")))

    assert "JSON" in raised.value.message


@pytest.mark.parametrize(
    "activity",
    [
        [{"header": "Search", "title": "Searched for gemini", "time": START.isoformat()}],
        takeout_page(takeout_cell("gemini", label="Searched for ", product="Search")),
    ],
)
def test_a_takeout_without_gemini_says_what_to_ask_for(activity):
    with pytest.raises(Unreadable, match="nothing_to_import") as raised:
        records_of(zipped({"Takeout/My Activity/Search/MyActivity": activity}))

    assert "Gemini Apps" in raised.value.message


def test_files_uploaded_to_gemini_are_not_read():
    folder = "Takeout/My Activity/Gemini Apps"
    table = "text,scope\nI am a pilot.,\n"
    files = {"MyActivity.json": [gemini_record("hello")], "a.csv": table, "b.zip": zipped({"b.csv": table})}

    [chat] = records_of(zipped({f"{folder}/{name}": content for name, content in files.items()}))

    assert said_in([chat]) == ["hello"]


def test_a_part_of_a_takeout_with_only_uploads_gives_nothing():
    with pytest.raises(Unreadable, match="nothing_to_import"):
        records_of(zipped({"Takeout/My Activity/Gemini Apps/a.csv": "text,scope\nI am a pilot.,\n"}))


def test_an_ai_studio_chat_gives_only_the_users_chunks():
    chunks = [{"role": "user", "text": "hello"}, {"role": "model", "text": "Hm", "isThought": True}]
    chunks += [{"role": "model", "text": "Hi"}, {"role": "user", "text": "bye"}]

    [chat] = records_of({"systemInstruction": {"text": "Be kind"}, "chunkedPrompt": {"chunks": chunks}})

    assert (said_in([chat]), set(chat.dropped)) == (["hello", "bye"], {"thinking", "assistant", "hidden"})
