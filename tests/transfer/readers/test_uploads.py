import gzip
import io
import json
import struct
import tracemalloc
import zipfile

import pytest

from memory.transfer.readers import read
from memory.transfer.readers.records import MB, Fault, Limits, Unreadable
from tests.transfer.samples import (
    OWN_WORDS,
    WITH_CANARIES,
    as_bytes,
    chatgpt_chat,
    chatgpt_message,
    claude_chat,
    notes_in,
    records_of,
    said_in,
    zipped,
)

CHAT = as_bytes([chatgpt_chat("hello")])


def refusal(content, limits=None):
    """Of a file that is refused before it gives any record."""
    with pytest.raises(Unreadable) as raised:
        next(read(io.BytesIO(as_bytes(content)), limits))
    return raised.value


def nested(content, depth):
    return nested(zipped({"inner": content}), depth - 1) if depth else content


@pytest.mark.parametrize("name", WITH_CANARIES)
def test_only_the_users_own_words_come_out(name):
    records = records_of(WITH_CANARIES[name]())

    assert said_in(records) + [note.text for note in notes_in(records)] == OWN_WORDS
    assert "Canary" not in repr(records)


def test_shards_in_nested_zips_are_read_in_order_and_known_by_content():
    shards = {"conversations-001.json": [claude_chat("two")], "conversations-000.json": [chatgpt_chat("one")]}

    records = records_of(zipped({"Activity/part-1.zip": zipped(shards), "__MACOSX/._part-1.zip": b"\0\5"}))

    assert [(r.format, said_in([r])) for r in records] == [("chatgpt", ["one"]), ("claude", ["two"])]
    assert 0 < records[0].progress < records[1].progress == 1


def test_an_export_that_was_uploaded_to_a_chat_is_not_the_users_own():
    theirs = [chatgpt_chat("I am a pilot.", id="theirs")]
    files = {
        "conversations.json": CHAT,
        "file-A1b2C3d4E5f6G7h8-c.json": theirs,
        "x.dat": zipped({"c": theirs}),
    }

    assert said_in(records_of(zipped(files))) == ["hello"]


def test_a_table_among_conversations_is_named_as_passed_over():
    _, skipped = records_of(zipped({"conversations.json": CHAT, "my diagnosis.csv": "text,scope\nI run.,"}))

    assert (skipped.reason, skipped.place) == (Fault.UNSUPPORTED, "file 2 of the archive")


@pytest.mark.parametrize("end", [10, -30])
def test_one_damaged_shard_is_named_and_loses_no_other(end):
    records = records_of(zipped({"conversations-000.json": CHAT[:end], "conversations-001.json": CHAT}))

    assert said_in(records) == ["hello"]
    assert [each.place for each in records if hasattr(each, "place")] == ["conversations-000.json"]


def test_a_file_cut_short_gives_what_came_before_and_then_says_where_it_stopped():
    records = read(io.BytesIO(as_bytes([chatgpt_chat("one"), chatgpt_chat("my secret", id="b")])[:-150]))

    assert said_in([next(records)]) == ["one"]
    with pytest.raises(Unreadable, match="damaged") as raised:
        next(records)
    assert "after conversation 1" in raised.value.message and "secret" not in raised.value.message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_json_is_read_in_any_unicode_encoding(encoding):
    text = json.dumps([chatgpt_chat("Zürich 😀")], indent=1, ensure_ascii=False).replace("\n", "\r\n")

    assert said_in(records_of(text.encode(encoding))) == ["Zürich 😀"]


def test_nuls_lone_surrogates_and_impossible_numbers_do_not_stop_the_file():
    chat = chatgpt_chat("a\0b \ud83d c \ude00 \\ud83d 😀", weight=float("nan"), size=10**400)

    assert said_in(records_of([chat])) == ["ab \ufffd c \ufffd \\ud83d 😀"]


@pytest.mark.parametrize(
    ("content", "code", "words"),
    [
        (b"", "empty", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty", "empty"),
        (b"[]", "nothing_to_import", "no conversations"),
        ({"conversations": []}, "nothing_to_import", "no conversations"),
        ([{"email": "a@example.com"}], "unknown_format", "no conversations"),
        (b"```json\n" + CHAT + b"\n```", "damaged", "code fence"),
        (b"<!DOCTYPE html><p>Hello", "unknown_format", "chat.html"),
        (b"%PDF-1.7", "unknown_format", "PDF"),
        (bytes(range(1, 256)), "unknown_format", "not text"),
        (gzip.compress(b"a".ljust(257, b"\0") + b"ustar\0"), "unknown_format", "tar"),
        (zipped({"[Content_Types].xml": "<a/>"}), "unknown_format", "CSV"),
        (zipped({}), "nothing_to_import", "conversations.json"),
        (zipped({"a.txt": "Hello", "b.txt": "There"}), "nothing_to_import", "conversations.json"),
        (zipped({"c.json": CHAT})[:-30], "damaged", "incomplete"),
        (zipped({"c.json": CHAT}, zipfile.ZIP_BZIP2), "damaged", "compression"),
        (b"[" * 100_000, "too_deep", "200"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_nothing_to_import_says_why(content, code, words):
    error = refusal(content)

    assert error.code == code and words in error.message


def test_a_zip_with_a_password_says_so():
    upload = bytearray(zipped({"c.json": CHAT}))
    upload[upload.index(b"PK\x01\x02") + 8] |= 1

    assert refusal(bytes(upload)).code == "encrypted"


@pytest.mark.parametrize(
    "pack",
    [
        lambda data: data,
        gzip.compress,
        lambda data: zipped({"a.json": CHAT, "b.json": data}),
        lambda data: zipped({"a.json": CHAT, "b.zip": zipped({"b.gz": gzip.compress(data)})}),
    ],
)
def test_the_limit_on_size_holds_through_any_packing(pack):
    upload = pack(CHAT + b" " * 50_000)

    assert said_in(records_of(upload, Limits(unpacked_bytes=60_000)))
    assert refusal(upload, Limits(unpacked_bytes=40_000)).code == "too_large"


def test_a_zip_that_understates_a_size_is_not_unpacked_past_it():
    upload = bytearray(zipped({"c.json": CHAT + b" " * (2 * MB)}))
    struct.pack_into("<I", upload, upload.index(b"PK\x01\x02") + 24, len(CHAT))

    assert refusal(bytes(upload), Limits(unpacked_bytes=MB)).code == "damaged"


def test_entries_are_counted_across_nested_archives():
    upload = zipped({"c.json": CHAT, "more.zip": zipped({f"{n}.png": b"\x89PNG" for n in range(20)})})

    assert said_in(records_of(upload, Limits(entries=22))) == ["hello"]
    assert refusal(upload, Limits(entries=21)).code == "too_many_entries"


def test_archives_may_be_nested_three_deep_and_no_deeper():
    assert said_in(records_of(nested(CHAT, 3))) == ["hello"]
    assert refusal(nested(CHAT, 4)).code == "too_deep"


@pytest.mark.parametrize(
    "build",
    [
        lambda: [chatgpt_chat("hello", "word " * 4_000_000)],
        lambda: [chatgpt_chat("hello", *[chatgpt_message("assistant", "understanding " * 6_000)] * 150)],
    ],
    ids=["one string", "one conversation"],
)
def test_a_large_file_is_never_held_whole(build):
    upload = as_bytes(build())
    records_of(CHAT)
    tracemalloc.start()
    try:
        records = records_of(upload)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert said_in(records) == ["hello"]
    assert peak < len(upload) / 2
