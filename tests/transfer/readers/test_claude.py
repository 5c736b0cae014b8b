import pytest

from memory.transfer.readers.records import Origin, Unreadable
from tests.transfer.samples import (
    START,
    claude_chat,
    claude_manifest,
    claude_message,
    notes_in,
    records_of,
    said_in,
    zipped,
)

PROJECT = {
    "uuid": "p1",
    "name": "Garden",
    "prompt_template": "Use Latin names.",
    "docs": [{"content": "Doc"}],
}
MEMORY = {
    "conversations_memory": "**Work**\n\nSam is a nurse.\n\n*Earlier*\n- Sam lived in Oslo.",
    "project_memories": {"p1": "Grows beans.", "p2": "Writes a novel."},
    "memory_files": [{"path": "/food.md", "content": "---\nname: food\n---\nLikes tea."}],
}


def test_an_older_export_without_blocks_or_parents_is_one_branch():
    placeholder = "```\nThis block is not supported on your current device yet.\n```"
    messages = [{"sender": "human", "text": text} for text in ("one", "", f"two{placeholder}")]

    [chat] = records_of([{"uuid": "c", "created_at": START.isoformat(), "chat_messages": messages}])

    assert [(m.text, m.said_at) for m in chat.messages] == [("one", START), ("two", START)]


def test_of_two_edits_the_newer_is_live():
    edit = claude_message("human", "new", parent_message_uuid="chat-1-0")

    assert said_in(records_of([claude_chat("first", "old", edit, "last")])) == ["first", "new", "last"]


def test_a_voice_note_is_the_users_own_and_an_inline_artifact_is_not():
    voice = {"type": "voice_note", "transcript": "I sing."}
    message = claude_message("human", voice, 'See<antArtifact title="x">I am a pilot.</antArtifact>')

    [chat] = records_of([claude_chat(message)])

    assert (said_in([chat]), list(chat.dropped)) == (["I sing.\nSee"], ["artifacts"])


def test_a_design_chat_is_read():
    blocks = {"contentBlocks": [{"type": "text", "text": "I like green."}]}
    messages = [{"role": "user", "content": blocks}, {"role": "assistant", "content": {"content": "Fine."}}]

    assert said_in(records_of({"uuid": "d", "messages": messages})) == ["I like green."]


def test_memory_and_project_instructions_become_notes_in_their_projects_scope():
    parts = {
        "memories-000.zip": zipped({"memories/a.json": MEMORY}),
        "projects-000.zip": zipped({"p": PROJECT}),
    }

    notes = notes_in(records_of(zipped(parts)))

    assert [(note.text, note.scope, note.origin) for note in notes] == [
        ("Use Latin names.", "Garden", Origin.CUSTOM_INSTRUCTION),
        ("Sam is a nurse.", None, Origin.SAVED_MEMORY),
        ("Sam lived in Oslo.", None, Origin.SAVED_MEMORY),
        ("Grows beans.", "Garden", Origin.SAVED_MEMORY),
        ("Writes a novel.", "claude-project-p2", Origin.SAVED_MEMORY),
        ("Likes tea.", None, Origin.SAVED_MEMORY),
    ]


def test_a_long_paragraph_of_memory_is_offered_a_sentence_at_a_time():
    sentences = [f"Sam visits Dr. Lee in city number {n}00." for n in range(1, 12)]

    notes = notes_in(records_of([{"conversations_memory": " ".join(sentences)}]))

    assert [note.text for note in notes] == sentences


def test_the_starter_project_gives_nothing():
    with pytest.raises(Unreadable, match="nothing_to_import"):
        records_of([PROJECT | {"is_starter_project": True}])


@pytest.mark.parametrize("pack", [lambda manifest: manifest, lambda manifest: zipped({"m.json": manifest})])
def test_the_manifest_is_explained_without_repeating_its_links(pack):
    with pytest.raises(Unreadable, match="claude_manifest") as raised:
        records_of(pack(claude_manifest()))

    assert "conversations-000.zip" in raised.value.message and "claude.example" not in raised.value.message


def test_a_manifest_beside_the_conversations_is_passed_over():
    upload = zipped({"manifest.json": claude_manifest(), "conversations.json": [claude_chat("hello")]})

    assert len(records_of(upload)) == 1
