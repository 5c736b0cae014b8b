import pytest
from django.db import ProgrammingError, connection, transaction

from audit import log as audit
from audit.models import Event
from memory.events import MemoryEvent
from tests.cast import run_jobs, tables_holding


def test_every_step_leaves_an_event_with_its_actor_and_no_text(owner):
    (memory_id,) = owner.say("I own a quokka")["accepted"]
    owner.expect(200, "PATCH", f"/v1/memory/{memory_id}", {"text": "I own two quokkas"})
    owner.retrieve("quokka")
    owner.change_settings(paused=True)
    owner.forget({"id": memory_id})
    owner.expect(409, "POST", "/v1/memory", {"text": "I own a quokka"})
    assert "audit_event" not in tables_holding("quokka")
    run_jobs()

    *by_key, purge = Event.objects.filter(principal_id=owner.id).order_by("id")
    assert [event.action for event in by_key] == [
        "principal.created",
        "turn.received",
        "memory.created",
        "turn.done",
        "credential.used",
        "memory.edited",
        "memory.recalled",
        "settings.paused",
        "memory.forgotten",
        "candidate.refused",
    ]
    assert {event.actor_id for event in by_key} == {owner.company.service_key.credential.id}
    assert (purge.action, purge.actor_kind) == ("memory.purged", "system")


def test_a_denied_request_is_logged(owner):
    owner.token(agent=True).expect(403, "PATCH", "/v1/settings", {"paused": False})
    assert Event.objects.get(action="access.denied").details == {"route": "settings", "method": "patch"}


def test_a_change_is_undone_if_its_event_cannot_be_written(owner, monkeypatch):
    memory = owner.remember("I like jazz")
    with monkeypatch.context() as patch:
        patch.setattr("audit.log.insert", lambda *_, **__: 1 / 0)
        owner.expect(500, "POST", "/v1/memory", {"text": "I own a quokka"})
        owner.expect(500, "DELETE", f"/v1/memory/{memory['id']}")
    assert owner.texts() == ["I like jazz"]


@pytest.mark.parametrize(
    "sql", ["UPDATE audit_event SET reason = ''", "DELETE FROM audit_event", "TRUNCATE audit_event"]
)
def test_the_serving_role_can_only_append(company, sql):
    with pytest.raises(ProgrammingError, match="permission denied"), connection.cursor() as cursor:
        cursor.execute(sql)


def test_prose_is_refused(company):
    with pytest.raises(ValueError, match="never text"), transaction.atomic():
        audit.record(MemoryEvent.CREATED, actor=company.operator, note=["I like jazz"])
