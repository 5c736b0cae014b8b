import csv
import io
from datetime import UTC, datetime

import pytest

from memory.transfer.readers.records import Fault, Format, Unreadable
from tenancy.spreadsheets import safe_cell
from tests.transfer.samples import START, notes_in, records_of

CLEAN = 'text,scope,pinned,date\n"I like tea, not café.",home,true,2024-03-14\nI run.,,false,2024-02-01\n'
SEMICOLONS = "text;scope;pinned;date\nI like tea, not café.;home;WAHR;14.03.2024\nI run.;;FALSCH;01.02.2024\n"


def test_a_row_gives_its_text_scope_pin_and_date():
    first, second = records_of(CLEAN)

    assert (first.format, first.text, first.scope, first.pinned) == (
        Format.CSV,
        "I like tea, not café.",
        "home",
        True,
    )
    assert (second.scope, second.pinned, second.stated_at) == (None, False, datetime(2024, 2, 1, tzinfo=UTC))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("é", "e\u0301"),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        CLEAN.replace("text,scope,pinned,date", " MEMORY , Project,Pinned,Created At"),
        "Memories,,,\nExported in March\n\n" + CLEAN,
        CLEAN.replace("\n", "\n\n,,,\n"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("2024-03-14", "14/03/2024").replace("2024-02-01", "1/2/2024"),
        CLEAN.replace("2024-03-14", "3/14/24").replace("2024-02-01", "2/1/24"),
        CLEAN.replace("2024-03-14", "45365").replace("2024-02-01", "01-Feb-24"),
        CLEAN.replace("2024-03-14", '"March 14, 2024"').replace("2024-02-01", "1 février 2024"),
    ],
    ids=range(17),
)
def test_a_file_as_people_save_it_gives_the_same_as_a_clean_one(saved):
    assert records_of(saved) == records_of(CLEAN)


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-14T10:30:00+01:00",
        "2024-03-14 09:30",
        "2024/03/14 09:30:00",
        "3/14/2024 9:30 AM",
        "Thu, 14 Mar 2024 04:30:00 -0500",
        "Thu Mar 14 09:30:00 UTC 2024",
        "1710408600",
        "1710408600000",
        "45365,395833333",
    ],
)
def test_a_time_is_read_in_any_usual_spelling(spelling):
    assert records_of(f"text;date\nI run.;{spelling}")[0].stated_at == START


@pytest.mark.parametrize("others", ["", "b,13/01/2024\nc,01/13/2024\n"])
def test_a_date_that_could_be_read_two_ways_stops_the_file_and_is_named(others):
    with pytest.raises(Unreadable, match="ambiguous_date") as raised:
        records_of(f"text,date\na,01/02/2024\n{others}")

    assert "01/02/2024 (line 2)" in raised.value.message


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("I run.,soon,", Fault.BAD_DATE),
        ("I run.,March 2024,", Fault.BAD_DATE),
        ("I run.,,maybe", Fault.BAD_VALUE),
        (",2024-03-14,", Fault.MALFORMED),
        ("I run, swim,,no", Fault.MALFORMED),
    ],
)
def test_a_bad_row_is_skipped_and_its_line_named(row, reason):
    _, skipped = records_of(f'text,date,pinned\n"Two\nlines",,\n{row}\n')

    assert (skipped.place, skipped.reason) == ("line 4", reason)


def test_deleted_and_replaced_rows_are_only_counted():
    records = records_of("text,status\nOne.,active\nTwo.,Deleted\nThree.,superseded\n")

    assert [note.text for note in notes_in(records)] == ["One."]


def test_the_guard_against_formulas_is_taken_off_and_other_apostrophes_stay():
    texts, file = ["=1+1", "-5 is cold", "'Tis so"], io.StringIO()
    csv.writer(file).writerows([["text", "scope"], *([safe_cell(text), ""] for text in texts), ["'Twas", ""]])

    assert [note.text for note in records_of(file.getvalue())] == [*texts, "'Twas"]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("name,city\nSam,Oslo\nKim,Bonn\n", "no_text_column"),
        ("type,scope\nfact,home\nfact,work\n", "no_text_column"),
        ("type,wording\nfact,I run.\nfact,I swim.\n", "no_text_column"),
        ('text,scope\n"I run.,\nI swim.,\n', "damaged"),
        (CLEAN.encode("cp1252"), "encoding"),
        ("text,scope\n", "nothing_to_import"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(content, code):
    with pytest.raises(Unreadable, match=code):
        records_of(content)


def test_a_pasted_list_loses_its_bullets_and_headings_and_keeps_its_dates():
    pasted = "[2024-01-20] - Has a dog.\n# About me\n\n- Likes tea, notes, and cake\n"
    pasted += "2) Runs.\n[unknown] Sings.\n---"

    notes = records_of(pasted)

    assert [note.text for note in notes] == ["Has a dog.", "Likes tea, notes, and cake", "Runs.", "Sings."]
    assert [note.stated_at for note in notes] == [datetime(2024, 1, 20, tzinfo=UTC), None, None, None]


def test_sentences_with_commas_are_a_list_and_not_a_table():
    lines = ["I like tea, not coffee.", "I run, and swim.", "I own 1,000 books."]

    assert [note.text for note in records_of("\n".join(lines))] == lines
