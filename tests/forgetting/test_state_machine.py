"""Random sequences of writes, edits, pauses, deletions and erasures, checked against a simple model."""

import uuid
from dataclasses import dataclass, field

from django.utils import timezone
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.cast import Company, Person, run_jobs

# Each fact, and how a model would word it. No two are alike, so none replaces another.
FACTS = {
    "I collect stamps": "User collects stamps",
    "I play the oboe": "The user plays the oboe",
    "I speak Basque": "User speaks Basque",
    "I own a kayak": "User owns a kayak",
}
facts, scopes = st.sampled_from(sorted(FACTS)), st.sampled_from([None, "work", "band"])
anyone, picks = st.integers(0, 2), st.integers(0, 99)


@dataclass
class Note:
    text: str
    scope: str | None
    wordings: set


@dataclass
class Model:
    person: Person
    notes: dict = field(default_factory=dict)
    forgotten: set = field(default_factory=set)
    sealed: set = field(default_factory=set)
    paused: bool = False
    erasing: bool = False

    def holds(self, text, scope):
        return any((note.text, note.scope) == (text, scope) for note in self.notes.values())


class Memories(RuleBasedStateMachine):
    def __init__(self, companies):
        super().__init__()
        ada, bo = uuid.uuid4().hex, uuid.uuid4().hex
        people = [companies[0].person(ada), companies[0].person(bo), companies[1].person(ada)]
        self.models = [Model(person) for person in people]

    def pick(self, number):
        owned = [(model, key) for model in self.models for key in model.notes]
        return owned[number % len(owned)]

    def has_notes(self):
        return any(model.notes for model in self.models)

    @initialize(text=facts)
    def everyone_says_the_same(self, text):
        for who in range(len(self.models)):
            self.write(who, text, None)

    @rule(who=anyone, text=facts, scope=scopes)
    def write(self, who, text, scope):
        model = self.models[who]
        status = 409 if model.paused or model.erasing else 200 if model.holds(text, scope) else 201
        # Pinned, so that what a recall returns doesn't depend on ranking.
        answer = model.person.expect(
            status, "POST", "/v1/memory", {"text": text, "scope": scope, "pinned": True}
        )
        if status == 201:
            model.notes[answer["id"]] = Note(text, scope, {text})

    @precondition(has_notes)
    @rule(number=picks, text=facts, scope=scopes)
    def edit(self, number, text, scope):
        model, key = self.pick(number)
        note = model.notes[key]
        clashes = (text, scope) != (note.text, note.scope) and model.holds(text, scope)
        model.person.expect(
            422 if clashes else 200, "PATCH", f"/v1/memory/{key}", {"text": text, "scope": scope}
        )
        if not clashes:
            model.notes[key] = Note(text, scope, note.wordings | {text})

    @precondition(has_notes)
    @rule(number=picks)
    def forget(self, number):
        model, key = self.pick(number)
        for other in self.models:
            if other is not model:
                assert other.person.delete(f"/v1/memory/{key}").status_code in (404, 409)
        model.person.forget({"id": key})
        model.forgotten |= model.notes.pop(key).wordings

    @precondition(lambda self: any(model.forgotten for model in self.models))
    @rule(number=picks, scope=scopes)
    def repeat_what_was_forgotten(self, number, scope):
        gone = [(model, text) for model in self.models for text in sorted(model.forgotten)]
        model, text = gone[number % len(gone)]
        assert model.person.propose({"text": FACTS[text]}, scope=scope)["accepted"] == []
        model.person.send(f"{text}.", scope=scope)

    @rule(who=anyone, paused=st.booleans(), sealed=st.sets(st.sampled_from(["work", "band"])))
    def change_settings(self, who, paused, sealed):
        model, body = self.models[who], {"paused": paused, "sealed_scopes": sorted(sealed)}
        model.person.expect(409 if model.erasing else 200, "PATCH", "/v1/settings", body)
        if not model.erasing:
            model.paused, model.sealed = paused, sealed

    @rule(who=anyone, text=facts, at_once=st.booleans())
    def erase(self, who, text, at_once):
        person, before = self.models[who].person, timezone.now().isoformat()
        person.expect(202, "POST", "/v1/erasures")
        self.models[who] = Model(person, erasing=True)
        if at_once:
            self.work()
            assert person.say(f"{text}.", occurred_at=before)["status"] == "skipped"

    @rule()
    def work(self):
        run_jobs()
        for model in self.models:
            model.erasing = False

    @rule(scope=scopes)
    def recall(self, scope):
        for model in self.models:
            reached = {scope} if scope in model.sealed else {scope, None}
            expected = {
                note.text for note in model.notes.values() if note.scope in reached and not model.paused
            }
            assert set(model.person.recalled("Tell me about myself", scope=scope)) == expected

    @invariant()
    def everyone_sees_exactly_their_own(self):
        for model in self.models:
            listed = {item["id"]: (item["text"], item["scope"]) for item in model.person.items("/v1/memory")}
            assert listed == {key: (note.text, note.scope) for key, note in model.notes.items()}

    def teardown(self):
        self.work()
        self.everyone_sees_exactly_their_own()


def test_the_product_agrees_with_the_model(database):
    companies = Company("acme"), Company("globex")
    run_state_machine_as_test(
        seed(6)(lambda: Memories(companies)),
        settings=settings(
            max_examples=8,
            stateful_step_count=20,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
