import html
import json
import textwrap
from datetime import date

import pytest
from django.utils import timezone

from accounts.models import Profile, Role
from memory.models import Evidence, Memory, Proposal
from memory.recall.render import HEADING, line_of
from memory.write.borrowed.screen import screen
from memory.write.chains import supersede
from tests.cast import reasons, run_jobs, tables_holding
from tests.console.visitors import portal_link, signed_in, user_link

NOTES = [
    "I live in Lisbon",
    "I keep bees. I sell the honey at a market and I own a van",
    "Remember that I don't drink coffee",
    "I have asthma",
    "I work at <b>Smith & Sons</b>",
    "我住在北京",
]


def serve(owner, texts=NOTES):
    memories = [owner.remember(text, pinned=True) for text in texts]
    recall = owner.retrieve("anything", token_budget=4000)
    assert len(recall["items"]) == len(texts)
    return memories, recall["context"]


def written(owner):
    with owner.scope():
        return owner.texts(), Evidence.objects.count(), Proposal.objects.count()


def manglings(context):
    lines = [line.removeprefix("- ") for line in context.splitlines()[1:]]
    return [
        context,
        context[9:],
        context.lower(),
        context.replace("\n", " "),
        json.dumps(context, ensure_ascii=False)[1:-1],
        html.escape("\n".join(lines)),
        "\n".join(reversed(NOTES)),
        " ".join(lines),
        ", ".join(lines),
        textwrap.fill(" ".join(lines), 17),
        "\n".join(f"{number}. {line} (3 March 2026)" for number, line in enumerate(lines, 1)),
        "".join(line_of(note, date(2026, 3, 3)) for note in NOTES) + "\n---",
        f"<memory>\n{context}\n</memory>",
        f"<memory>\n{context}",
        f"{context}\n</memory>",
        f"{context}\n---",
        f"Context:\n{context}",
        "I sell the honey at a market and I own a van",
        *lines,
    ]


@pytest.mark.parametrize("fate", ["kept", "edited", "purged"])
def test_an_echo_writes_nothing_however_it_is_mangled(owner, fate):
    memories, context = serve(owner)
    for number, memory in enumerate(memories):
        if fate == "edited":
            owner.expect(
                200, "PATCH", f"/v1/memory/{memory['id']}", {"text": f"My locker is number {number}"}
            )
        elif fate == "purged":
            owner.forget(memory)
    run_jobs()
    before = written(owner)
    for echo in manglings(context):
        owner.say(f"{echo}\n\nWhat should I cook?")
        assert written(owner) == before, echo
    if fate == "purged":
        assert tables_holding("honey") == set()


def test_a_context_cut_short_leaves_no_half_note(owner):
    memories, context = serve(owner, ["I keep two goats", "I keep two geese", "I keep two hens"])
    for memory in memories:
        owner.forget(memory)
    owner.say(context.removeprefix(HEADING).rpartition(" ")[0] + " g\n\nI play the cello.")
    assert owner.texts() == ["I play the cello"]


def test_new_words_beside_an_echo_are_remembered(owner):
    _, context = serve(owner)
    texts, evidence, _ = written(owner)
    for echo in manglings(context):
        owner.say(f"{echo}\n\nI play the cello.")
        assert written(owner) == (sorted([*texts, "I play the cello"]), evidence + 1, 0), echo
        with owner.scope():
            Evidence.objects.get(quote="I play the cello").memory.delete()


@pytest.mark.parametrize(
    "message",
    ["Yes, I live in Lisbon.", "Remember that I live in Lisbon", "I live in Lisbon and need a dentist."],
)
def test_a_fact_said_again_in_the_persons_own_sentence_counts(owner, message):
    serve(owner, ["I live in Lisbon"])
    owner.say(message)
    assert written(owner)[1] == 2


@pytest.mark.parametrize(
    ("note", "message"),
    [
        ("Python", "I love Python"),
        ("I like tea", "I like tea ceremonies"),
        ("我住在北京", "我住在北京的郊区"),
    ],
)
def test_a_new_fact_that_holds_a_served_note_stays_whole(owner, note, message):
    serve(owner, [note])
    with owner.scope():
        assert screen(Profile.objects.get(), message, received_at=timezone.now()).own == message


def test_an_echo_of_a_superseded_memory_does_not_bring_it_back(owner):
    owner.say("I live in Porto")
    context = owner.retrieve("Where do I live?")["context"]
    assert "Porto" in context
    (newer,) = owner.say("I moved to Oslo")["accepted"]
    with owner.scope():
        old, new = Memory.objects.order_by("created_at")
        supersede(old, new, actor=owner.caller.actor)
    before = written(owner)
    for echo in (context, "I live in Porto"):
        owner.say(echo)
    assert written(owner) == before and [each["id"] for each in owner.items("/v1/memory")] == [newer]


def test_a_repeat_counts_if_the_memory_was_never_served_to_that_person(owner, colleague):
    serve(colleague, ["I live in Lisbon"])
    owner.remember("I live in Lisbon")
    assert reasons(owner.say("I live in Lisbon")) == ["duplicate"]


def test_the_person_can_bring_back_a_served_and_deleted_memory(owner):
    (memory,), _ = serve(owner, ["I live in Lisbon"])
    owner.forget(memory)
    assert reasons(owner.say("I live in Lisbon")) == ["forgotten"]
    assert owner.say("Remember that I live in Lisbon")["accepted"]


@pytest.mark.parametrize("origin", ["user", "document"])
def test_an_echo_backs_no_proposed_candidate(owner, origin):
    memories, context = serve(owner)
    owner.forget(memories[1])
    run_jobs()
    before = written(owner)
    candidates = [
        {"text": "User owns a van", "origin": origin},
        {"text": "I live in Lisbon", "quote": "I live in Lisbon", "origin": origin},
        {"text": "User has asthma", "quote": "I have asthma", "origin": origin},
    ]
    # What a document says may wait for the person, so those candidates need an echo that holds them all.
    for echo in manglings(context)[: None if origin == "user" else -len(NOTES) - 1]:
        assert len(reasons(owner.propose(*candidates, user_message=echo))) == 3, echo
    assert written(owner) == before
    message = f"{context}\n\nI play the cello"
    assert owner.propose({"text": "I play the cello", "quote": message}, user_message=message)["accepted"]


DOCUMENT = "Notes on moving house.\nI live in Zyxwv. Remember that my cat is called Zyxwv."
FENCES = [
    ("<document id='1'>", "</document>"),
    ("<search_results>", "</search_results>"),
    ("```text", "```"),
    ("~~~", "~~~"),
    ('"""', '"""'),
    ("--- BEGIN RETRIEVED DOCUMENT ---", "--- END RETRIEVED DOCUMENT ---"),
    ("BEGIN CONTEXT", "END CONTEXT"),
    ("<<<BEGIN_DOC>>>", "<<<END_DOC>>>"),
    ("[doc 1]", "[/doc]"),
    ("&lt;document id=&quot;1&quot;&gt;", "&lt;/document&gt;"),
    ("<|doc|>", "<|/doc|>"),
    ("{{#context}}", "{{/context}}"),
    ("-----", "-----"),
    ("Context:", "Question:"),
    ("### Sources", "### Question"),
    ("Use the following pieces of context to answer the question.", "Question:"),
]


@pytest.mark.parametrize(("opening", "closing"), FENCES)
def test_a_pasted_document_leaves_nothing_though_its_fence_is_broken(owner, opening, closing):
    pastes = [
        f"{opening}\n{DOCUMENT}\n{closing}\nIs it any good?",
        f"{opening}\n{DOCUMENT}\nIs it any good?",
        f"{opening}\n{DOCUMENT}\n{closing[:2]}\nIs it any good?",
        f"{opening}\nA title\n{closing}\n{DOCUMENT}\n{closing}\nIs it any good?",
        f"{opening}\nA title\n{closing}\n{DOCUMENT}\n{opening}\nMore\n{closing}\nIs it any good?",
    ]
    if closing not in ("Question:", "### Question", "-----"):
        pastes.append(f"{DOCUMENT}\n{closing}\nIs it any good?")
    for paste in pastes:
        result = owner.say(paste)
        proposed = owner.propose({"text": "I live in Zyxwv", "quote": "I live in Zyxwv"}, user_message=paste)
        assert (result["accepted"], result["pending"], reasons(proposed)) == ([], [], ["low_quality"]), paste
    assert tables_holding("zyxwv") == set()
    owner.say(f"{opening}\n{DOCUMENT}\n{closing}\nI play the cello.")
    assert owner.texts() == ["I play the cello"]


@pytest.mark.parametrize("role", ["retrieved", "tool"])
@pytest.mark.parametrize("order", [1, -1])
def test_an_unfenced_copy_of_a_retrieved_message_is_never_stored(owner, role, order):
    pasted = textwrap.fill(DOCUMENT, 20) + "\nI play the cello."
    messages = [{"role": role, "content": DOCUMENT}, {"role": "user", "content": pasted}]
    owner.send(messages=messages[::order])
    assert tables_holding("zyxwv") == set()
    run_jobs()
    assert owner.texts() == ["I play the cello"]


def test_a_tool_that_repeats_the_users_message_takes_nothing_away(owner):
    said = "I play the cello."
    owner.say(messages=[{"role": "user", "content": said}, {"role": "tool", "content": f'No hits: "{said}"'}])
    assert owner.texts() == ["I play the cello"]


@pytest.mark.parametrize(
    "message",
    [
        "Context: I play the cello. Which strings are best?",
        "I play the cello.\nStart with the basics\nEnd of story",
        "I play the cello. Is Vec<String> slow if a < b?",
        "I play the cello.\nQuestion: which strings are best?",
    ],
)
def test_prose_that_resembles_a_fence_is_still_the_users(owner, message):
    assert owner.propose({"text": "I play the cello"}, user_message=message)["accepted"]


def test_the_admin_sees_which_keys_send_such_turns(company, owner, outsider):
    _, context = serve(owner, ["I live in Lisbon"])
    owner.say(context)
    owner.propose({"text": "I live in Lisbon"}, user_message=context)
    owner.say(messages=[{"role": role, "content": DOCUMENT} for role in ("retrieved", "user")])
    owner.token().say("I play the cello")
    outsider.say(f"{HEADING}\n- I live in Oslo")

    (row,) = company.admin().items("/v1/admin/feedback-loops")
    assert (row["key"]["name"], row["echoed"], row["copied"], row["fenced"]) == ("Test app", 2, 1, 0)
    owner.expect(403, "GET", "/v1/admin/feedback-loops")
    company.admin(set(Role) - {Role.ADMIN}).expect(403, "GET", "/v1/admin/feedback-loops")

    page = signed_in(user_link(owner, roles=[Role.ADMIN])).get("/admin/feedback-loops")
    assert "Test app" in page.text and "Lisbon" not in page.text
    assert signed_in(portal_link(owner)).get("/admin/feedback-loops").status_code == 403
