import gzip
import io
import json
from datetime import UTC, datetime
from uuid import UUID

import pytest

from memory.models import Export
from memory.transfer.readers.records import Fault, Format, LeftOut, Unreadable
from memory.transfer.writers import WRITERS, Section
from tests.transfer.samples import START, claude_chat, mem0_row, notes_in, own_export, records_of, zipped


@pytest.mark.parametrize(
    "wrap", [lambda r: [r], lambda r: {"results": [r]}, lambda r: f"{json.dumps(r)}\n" * 2]
)
def test_a_mem0_row_keeps_its_id_date_scope_and_expiry(wrap):
    row = mem0_row("Likes tea.", expiration_date="2031-01-20", metadata={"project": "garden"})

    [note] = records_of(wrap(row))

    assert (note.format, note.id, note.text, note.scope) == (Format.MEM0, "m1", "Likes tea.", "garden")
    assert (note.stated_at, note.expires_at) == (START, datetime(2031, 1, 20, tzinfo=UTC))


def test_openmemory_gives_each_active_row_once():
    states = ("active", "paused", "archived", "deleted")
    rows = [{"id": state, "content": f"Is {state}.", "state": state} for state in states]
    lines = gzip.compress("\n".join(map(json.dumps, rows)).encode())

    records = records_of(
        zipped({"memories.json": {"user": {}, "memories": rows}, "memories.jsonl.gz": lines})
    )

    assert [note.text for note in notes_in(records)] == ["Is active."]
    assert [list(each.dropped) for each in records[1:]] == [["deleted"]] * 3


@pytest.mark.parametrize(
    "file_of",
    [
        lambda a, b: [mem0_row("Runs.", "a", user_id=a), mem0_row("Swims.", "b", user_id=b)],
        lambda a, b: zipped({f"{n}.json": [mem0_row("Runs.", n, user_id=p)] for n, p in enumerate((a, b))}),
        lambda a, b: f"User ID,Memory\n{a},Runs.\n{b},Swims.\n",
        lambda a, b: [claude_chat("Hi.", id=str(n), account={"uuid": p}) for n, p in enumerate((a, b))],
        lambda a, b: [{"conversations_memory": "Runs.", "account_uuid": each} for each in (a, b)],
    ],
    ids=["mem0", "mem0 in two files", "table", "claude chats", "claude memory"],
)
def test_a_file_of_several_people_is_refused_and_one_persons_is_read(file_of):
    ada, bo = str(UUID(int=1)), str(UUID(int=2))

    assert len(records_of(file_of(ada, ada))) == 2
    with pytest.raises(Unreadable, match="several_people"):
        records_of(file_of(ada, bo))


def test_a_row_in_an_unknown_state_is_not_taken_for_active():
    skipped, _ = records_of([mem0_row("Likes tea.", state="binned"), mem0_row("Runs.", "m2")])

    assert (skipped.id, skipped.reason) == ("m1", Fault.BAD_VALUE)


@pytest.mark.parametrize("line_end", ["\n", " \r\n"])
def test_the_plugins_markdown_gives_a_note_for_each_block(line_end):
    text = f"---\nid: a\ncreated_at: {START.isoformat()}\ntype: \n---\nLikes tea.\n\n---\nid: b\n---\nRuns.\n"

    notes = records_of(text.replace("\n", line_end))

    assert [(n.id, n.text, n.stated_at) for n in notes] == [("a", "Likes tea.", START), ("b", "Runs.", None)]


@pytest.mark.parametrize("sort_keys", [False, True])
def test_our_own_export_gives_memories_with_their_history(sort_keys):
    export = own_export(["I live in Oslo.", "I live in Bonn."], activity=[{"action": "memory.created"}])

    [memory] = records_of(json.dumps(export, sort_keys=sort_keys))

    assert (memory.text, memory.scope, memory.pinned) == ("I live in Bonn.", "garden", True)
    assert (memory.stated_at, memory.confidence) == (START, 0.9)
    assert [(v.number, v.text) for v in memory.versions] == [(1, "I live in Oslo."), (2, "I live in Bonn.")]


def test_a_forgotten_quarantined_or_broken_memory_of_our_own_is_not_restored():
    export = own_export(["One."], ["Two."], ["Three."], ["Four."])
    export["memories"][3]["state"] = "quarantined"
    export["memories"][0]["forgotten_at"] = START.isoformat()
    export["versions"][1]["text"] = None

    forgotten, broken, kept, quarantined = records_of(export)

    assert isinstance(quarantined, LeftOut)
    assert (type(forgotten), broken.id, broken.reason, kept.text) == (
        LeftOut,
        "m1",
        Fault.MALFORMED,
        "Three.",
    )


def test_beside_our_json_its_csv_and_markdown_are_not_read_again():
    files = {"a.csv": "text,scope\nOne.,\n", "a.json": own_export(["One."]), "a.md": "- One."}

    assert [record.format for record in records_of(zipped(files))] == [Format.MEMSTEWARD]


def written(format):
    """By the product's own writer."""
    memory = {"id": "m", "text": "=1 is my shirt", "type": "fact", "category": "other", "scope": "NA"}
    memory |= {"pinned": True, "state": "active", "vouched": True, "stated_at": START, "expires_at": None}
    tables = {
        "memories": [memory, memory | {"id": "n", "text": "Old.", "state": "superseded"}],
        "proposals": [memory | {"text": "Never confirmed."}] * 2,
        "imports": [{"id": "i", "notes": 3, "created_at": START}],
    }
    file = io.BytesIO()
    WRITERS[format]([Section(name, name, list(rows[0]), rows.copy) for name, rows in tables.items()], file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("format", "texts"), [("json", ["=1 is my shirt", "Old."]), ("csv", ["=1 is my shirt"])]
)
def test_of_all_that_the_product_exports_only_the_memories_are_read(format, texts):
    records = [record for record in records_of(written(format)) if not isinstance(record, LeftOut)]

    assert [record.text for record in records] == texts
    assert (records[0].scope, records[0].pinned, records[0].stated_at) == ("NA", True, START)


def test_our_markdown_is_not_taken_for_a_list():
    with pytest.raises(Unreadable, match="unknown_format"):
        records_of(written(Export.Format.MARKDOWN))


def test_an_export_from_a_newer_release_is_refused():
    with pytest.raises(Unreadable, match="newer_version"):
        records_of(own_export(["One."], version=2))
