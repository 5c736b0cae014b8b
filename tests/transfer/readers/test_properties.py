import csv
import io
import json
import re
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from memory.recall.budget import count_tokens
from memory.transfer.readers import sources
from memory.transfer.readers.reading import Reading
from memory.transfer.readers.records import Limits
from tenancy.spreadsheets import safe_cell
from tests.transfer import samples
from tests.transfer.invariants import check_reading
from tests.transfer.samples import as_bytes, chatgpt_chat, chatgpt_message, claude_chat, records_of, said_in

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)

AWKWARD = [
    '"',
    "\\",
    "\\u",
    "d83d",
    "\0",
    "\ud83d",
    "\ude00",
    "😀",
    " ",
    "\n",
    "NaN",
    "é",
    "a",
    "B",
    "1",
    "}",
]
awkward_text = st.lists(st.sampled_from(AWKWARD), max_size=25).map("".join)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | awkward_text,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["text", "type"]), inner),
    max_leaves=3,
)
EXPORTS = [
    samples.chatgpt_with_canaries(),
    [chatgpt_chat(samples.chatgpt_instructions("A nurse."), samples.chatgpt_saved_memory("Likes tea."))],
    samples.claude_with_canaries(),
    samples.gemini_with_canaries(),
    samples.mem0_with_canaries(),
    samples.own_export(["One.", "Two."]),
]
FILES = [build() for build in samples.WITH_CANARIES.values()] + [b'text,date\n"a, b",14/03/2024\nc,\n']


@seeded
@given(st.text() | awkward_text)
def test_tokens_are_counted_exactly_as_in_a_live_turn(text):
    assert Reading(Limits()).tokens(text) == count_tokens(text)


@seeded
@given(st.lists(awkward_text, max_size=4), st.integers(1, 40), st.sampled_from([chatgpt_chat, claude_chat]))
def test_text_is_read_as_a_whole_file_parser_reads_it_wherever_the_chunks_end(texts, chunk, chat):
    parsed = [
        re.sub("[\ud800-\udfff]", "\ufffd", text).replace("\0", "") for text in json.loads(json.dumps(texts))
    ]

    with patch.object(sources, "CHUNK", chunk):
        records = records_of([chat(*texts, weight=float("-inf"))])

    assert said_in(records) == [text for text in parsed if text.strip()]


@seeded
@given(st.data())
def test_in_any_tree_just_the_users_messages_above_the_current_node_are_read(data):
    roles = data.draw(st.lists(st.sampled_from(["user", "assistant", "tool"]), min_size=1, max_size=10))
    mapping, paths = {}, {None: []}
    for number, role in enumerate(roles):
        parent, node = data.draw(st.sampled_from(list(paths))), f"node {number}"
        mapping[node] = {"parent": parent, "message": chatgpt_message(role, node)}
        paths[node] = paths[parent] + [node] * (role == "user")
    leaf = data.draw(st.sampled_from(list(mapping)))
    shuffled = dict(data.draw(st.permutations(list(mapping.items()))))

    [chat] = records_of([{"mapping": shuffled, "current_node": leaf}])

    assert said_in([chat]) == paths[leaf]
    assert chat.received == sum(map(count_tokens, mapping))


@seeded
@given(
    st.lists(st.text("ab é,;\"'=\n\t|", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_survives_a_csv(texts, delimiter, encoding):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([["Text", "Scope"], *([safe_cell(t), ""] for t in texts)])

    assert [note.text for note in records_of(file.getvalue().encode(encoding))] == texts


def slots_of(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots_of(value[key])


@settings(seeded, max_examples=400)
@given(st.sampled_from(range(len(EXPORTS))), st.randoms(use_true_random=False), json_values)
def test_any_value_in_any_place_gives_sound_records_or_a_refusal(which, random, value):
    export = json.loads(json.dumps(EXPORTS[which]))
    container, key = random.choice(list(slots_of(export)))
    container[key] = value

    check_reading(as_bytes(export))


@settings(seeded, max_examples=300)
@given(st.sampled_from(range(len(FILES))), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=6))
def test_a_damaged_file_gives_the_same_sound_records_each_time_or_a_refusal(which, share, removed, added):
    at = int(share * len(FILES[which]))
    data = FILES[which][:at] + added + FILES[which][at + removed :]

    assert check_reading(data) == check_reading(data)
