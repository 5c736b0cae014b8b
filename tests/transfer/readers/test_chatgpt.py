from datetime import timedelta

import pytest

from memory.recall.budget import count_tokens
from memory.transfer.readers.records import Fault, Limits, Origin, Skipped
from tests.transfer.samples import (
    CANARIES,
    OWN_WORDS,
    START,
    chatgpt_chat,
    chatgpt_instructions,
    chatgpt_message,
    chatgpt_saved_memory,
    chatgpt_with_canaries,
    notes_in,
    records_of,
    said_in,
)


def test_each_dropped_kind_is_counted_as_a_live_turn_would_count_it():
    chat, unremembered = records_of(chatgpt_with_canaries())

    times = {"hidden": 2, "tools": 2, "attachments": 1, "thinking": 1, "artifacts": 1}
    times |= {"other": 1, "assistant": 1, "branches": 1}
    assert chat.dropped == {kind: n * count_tokens(CANARIES[kind]) for kind, n in times.items()}
    assert chat.counted == sum(map(count_tokens, OWN_WORDS))
    assert chat.received == chat.counted + sum(chat.dropped.values())
    assert (unremembered.do_not_remember, unremembered.messages, unremembered.counted) == (True, (), 0)


def test_messages_keep_their_ids_and_dates_and_an_undated_one_takes_the_date_before_it():
    [chat] = records_of([chatgpt_chat("one", "two", chatgpt_message("user", "three", create_time=None))])

    later = START + timedelta(minutes=1)
    assert [(m.id, m.said_at) for m in chat.messages] == [
        ("chat-1-0", START),
        ("chat-1-1", later),
        ("chat-1-2", later),
    ]


@pytest.mark.parametrize("wrap", [lambda c: c, lambda c: [c], lambda c: {"count": 1, "conversations": [c]}])
def test_a_conversation_is_found_alone_in_a_list_or_under_a_key(wrap):
    assert said_in(records_of(wrap(chatgpt_chat("hello")))) == ["hello"]


@pytest.mark.parametrize("current_node", [None, "gone"])
def test_without_a_current_node_the_newest_branch_is_live(current_node):
    chat = chatgpt_chat("first", "older", current_node=current_node)
    newer = chatgpt_message("user", "newer", create_time=START.timestamp() + 500)
    chat["mapping"] = {
        "undated": {"parent": "edit", "message": chatgpt_message("user", "last")},
        "edit": {"parent": "chat-1-0", "message": newer},
        **chat["mapping"],
    }

    assert said_in(records_of([chat])) == ["first", "newer", "last"]


@pytest.mark.parametrize("parent", ["chat-1-1", "gone"])
@pytest.mark.parametrize("current_node", ["chat-1-1", None])
def test_a_loop_or_a_missing_parent_ends_the_branch(parent, current_node):
    chat = chatgpt_chat("one", "two", current_node=current_node)
    chat["mapping"]["chat-1-0"]["parent"] = parent

    assert said_in(records_of([chat])) == ["one", "two"]


@pytest.mark.parametrize(
    ("fields", "scope"),
    [
        ({"memory_scope": "global_enabled"}, None),
        ({"gizmo_id": "g-helper", "gizmo_type": "gpt"}, None),
        ({"gizmo_id": "g-p-1", "memory_scope": "global_enabled"}, "g-p-1"),
        ({"conversation_template_id": "g-p-2"}, "g-p-2"),
        ({"memory_scope": "something_new"}, "chatgpt-chat-1"),
    ],
)
def test_a_project_or_an_unknown_memory_scope_is_never_widened(fields, scope):
    chat, saved = records_of([chatgpt_chat("hello", chatgpt_saved_memory("Likes tea."), **fields)])

    assert chat.scope == saved.scope == scope


def test_custom_instructions_arrive_once_and_without_the_vendors_wrapping():
    instructions = chatgpt_instructions("I am a nurse.", "Be brief.\nUse metric units.")
    records = records_of([chatgpt_chat(instructions, id="a"), chatgpt_chat(instructions, id="b")])

    assert [(n.text, n.type, n.origin) for n in notes_in(records)] == [
        ("I am a nurse.", None, Origin.CUSTOM_INSTRUCTION),
        ("Be brief.", "instruction", Origin.CUSTOM_INSTRUCTION),
        ("Use metric units.", "instruction", Origin.CUSTOM_INSTRUCTION),
    ]
    assert said_in(records) == []


def test_a_memory_snapshot_gives_a_dated_note_for_each_line():
    lines = "1. [2024-01-20]. Has a dog.\n\n2. Likes tea."
    snapshot = {"content_type": "model_editable_context", "model_set_context": lines}

    notes = notes_in(records_of([chatgpt_chat(chatgpt_message("assistant", content=snapshot))]))

    assert [(n.text, str(n.stated_at.date())) for n in notes] == [
        ("Has a dog.", "2024-01-20"),
        ("Likes tea.", "2024-03-14"),
    ]


def test_a_chat_that_is_not_to_be_remembered_gives_no_notes_either():
    chat = chatgpt_chat(
        chatgpt_instructions("A nurse."), chatgpt_saved_memory("Tea."), is_do_not_remember=True
    )

    assert notes_in(records_of([chat])) == []


def test_speech_is_kept_and_citation_marks_are_not():
    marked = (
        'I like \ue200entity\ue202["city", "Oslo", 0]\ue201.\ue200cite\ue202turn0search3\ue201【1†source】'
    )
    parts = [{"content_type": "audio_transcription", "text": "I sing."}, marked]
    message = chatgpt_message("user", content={"content_type": "multimodal_text", "parts": parts})

    assert said_in(records_of([chatgpt_chat(message)])) == ["I sing.\nI like Oslo."]


@pytest.mark.parametrize("mapping", [None, "text", [], {"a": 7}, {"a": {"message": {"author": "user"}}}])
def test_a_bad_conversation_is_skipped_and_named(mapping):
    records = records_of([chatgpt_chat(id="bad", mapping=mapping), "stray", chatgpt_chat("hello")])

    skipped = [(each.id, each.place, each.reason) for each in records if isinstance(each, Skipped)]
    assert skipped == [("bad", "conversation 1", Fault.MALFORMED), ("", "conversation 2", Fault.MALFORMED)]
    assert said_in(records) == ["hello"]


def test_a_conversation_too_large_to_hold_is_skipped():
    chats = [chatgpt_chat(*["word " * 100] * 30, id="huge"), chatgpt_chat("hello")]

    skipped, read = records_of(chats, Limits(conversation_bytes=10_000))

    assert (skipped.id, skipped.reason, len(read.messages)) == ("huge", Fault.TOO_LARGE, 1)


@pytest.mark.parametrize("words", [300, 200_000])
def test_a_message_too_long_to_have_been_typed_is_dropped_and_counted(words):
    [chat] = records_of([chatgpt_chat("word " * words, "hello")], Limits(message_characters=1_000))

    assert said_in([chat]) == ["hello"]
    assert chat.dropped == {"too_long": pytest.approx(words, rel=0.01)}
