import re
import uuid

import pytest
from django.db import DatabaseError, IntegrityError, ProgrammingError, connection, connections

from memory.api.urls import urlpatterns
from memory.models import Conflict, Evidence, Incident, Memory, Notice
from memory.write.conflicts import open_conflict
from tenancy.citus import on_citus
from tenancy.models import OwnedManager
from tenancy.scope import ScopeError
from tests.imports.steps import bring
from tests.isolation.test_schema import OWNER_TABLES


def count(table):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) FROM {table}")
        return cursor.fetchone()[0]


def use_everything(person):
    """Returns an id for each kind of route that takes one."""
    person.forget(person.post("/v1/memory", {"text": "I like funk"}, headers={"Idempotency-Key": "k"}).json())
    result = person.say("I like jazz. I have asthma.")
    person.expect(200, "PATCH", f"/v1/memory/{result['accepted'][0]}", {"text": "I like cool jazz"})
    person.retrieve("jazz")
    with person.scope():
        conflict = open_conflict(Conflict.Kind.FORGET, Memory.objects.all()[:1], actor=person.caller.actor)
    incident = Incident.objects.create(organisation_id=person.caller.organisation_id)
    return {
        "notices": Notice.objects.create(incident=incident, principal_id=person.id).public_id,
        "memory": result["accepted"][0],
        "proposals": result["pending"][0],
        "imports": bring(person, "I like tea")["id"],
        "turns": result["turn_id"],
        "conflicts": conflict.public_id,
    }


def test_without_the_owner_filter_the_database_still_hides_other_rows(owner, colleague, monkeypatch):
    use_everything(owner)
    colleague.remember("I like jazz too")
    monkeypatch.setattr(
        OwnedManager, "get_queryset", lambda manager: super(OwnedManager, manager).get_queryset()
    )

    with colleague.scope():
        assert "owner_id" not in str(Memory.objects.values("text").query)
        assert [memory.text for memory in Memory.objects.all()] == ["I like jazz too"]
    assert colleague.recalled("jazz") == ["I like jazz too"]
    if not on_citus():  # It refuses this list's subquery once that names no owner.
        assert colleague.texts() == ["I like jazz too"]
    for table in OWNER_TABLES:
        with owner.company.person("nobody").scope():
            assert count(table) == 0
        assert count(table) == 0, "the scope outlived its transaction"


def test_every_statement_on_an_owner_table_names_the_owner(owner):
    statements = []
    with connection.execute_wrapper(lambda run, sql, *rest: statements.append(sql) or run(sql, *rest)):
        use_everything(owner)
    on_owner_data = [sql for sql in statements if any(table in sql for table in OWNER_TABLES)]
    assert len(on_owner_data) > 20
    assert [sql for sql in on_owner_data if not re.search(r'^INSERT|owner_id"? = ', sql)] == []


def test_a_row_cannot_be_written_for_or_point_at_someone_else(owner, colleague):
    owner.remember("I like jazz")
    theirs = uuid.UUID(colleague.remember("I like funk")["id"][4:])
    # Citus refuses before row-level security can.
    with pytest.raises(DatabaseError, match=r"row-level security|partition value"), owner.scope():
        Evidence.objects.update(owner_id=colleague.id)
    with pytest.raises(ProgrammingError, match="row-level security"), owner.scope():
        Conflict.objects.create(owner_id=colleague.id, kind=Conflict.Kind.FORGET, members=[])
    with pytest.raises(IntegrityError, match="foreign key"), owner.scope():
        Evidence.objects.update(memory=theirs)


def test_a_query_outside_a_scope_raises(owner, colleague):
    with owner.scope():
        escaped = Memory.objects.all()
    with pytest.raises(ScopeError):
        list(escaped)
    with pytest.raises(ScopeError), owner.scope(), colleague.scope():
        pass


def test_three_memories_are_found_among_five_thousand_like_them(owner, colleague):
    texts = ["I drink green tea", "I drink tea at work", "My favourite tea is sencha"]
    for text in texts:
        owner.remember(text)
    colleague.remember("What tea do I drink? I drink tea")
    columns = ", ".join(
        field.column for field in Memory._meta.concrete_fields if field.name not in ("id", "owner_id")
    )
    with connections["admin"].cursor() as cursor:
        cursor.execute(
            f"""INSERT INTO memory_memory (id, owner_id, {columns})
                SELECT gen_random_uuid(), md5((n %% 100)::text)::uuid, {columns}
                FROM memory_memory, generate_series(1, 5000) AS n WHERE owner_id = %s""",
            [colleague.id],
        )
        assert cursor.rowcount == 5000
    assert sorted(owner.recalled("What tea do I drink?")) == texts


# A conversation's id is the caller's own, and deleting one always answers 204.
# tests/forgetting asks for other people's receipts and exports.
ROUTES_WITH_AN_ID = [
    (method.upper(), str(route.pattern))
    for route in urlpatterns
    if "<" in str(route.pattern)
    and not str(route.pattern).startswith(("admin/", "conversations/", "erasures/", "exports/"))
    for method in route.callback.view_class.http_method_names
    if hasattr(route.callback.view_class, method)
]


@pytest.mark.parametrize(("method", "route"), ROUTES_WITH_AN_ID)
def test_someone_elses_id_is_the_same_as_a_missing_one(owner, colleague, outsider, method, route):
    own_id = use_everything(owner)[route.split("/")[0]]

    def ask(person, row_id):
        body = {"keep": []} if route.endswith("/resolve") else {}
        response = person.request(method, "/v1/" + re.sub("<.*?>", row_id, route), body)
        return response.status_code, response.content

    missing = ask(owner, own_id[:-8] + "0" * 8)
    assert missing[0] == 404
    for stranger in (colleague, outsider, colleague.token()):
        assert ask(stranger, own_id) == missing
    assert ask(owner, own_id)[0] < 300
