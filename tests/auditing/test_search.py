"""Finding and exporting events, and the denials among them."""

import csv
import io
import json
import random
from datetime import UTC, datetime, timedelta
from itertools import islice
from uuid import uuid4

from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts.credentials import revoke
from accounts.models import Principal
from audit import search as searching
from audit.models import Event, Verification
from audit.sealing import Chain, seal
from audit.search import Filters, search
from memory.auditing import exports
from tests.auditing.conftest import event_ids, tamper
from tests.cast import run_jobs
from tests.console.visitors import portal_link, signed_in, user_link

EVENTS = "/v1/admin/audit/events"
CHECKS = "/v1/admin/audit/verifications"


def test_skipping_checkpoints_never_changes_what_is_found(company, short_checkpoints, monkeypatch):
    monkeypatch.setattr(searching, "_CHECKPOINTS_A_PAGE", 2)
    dice, start, organisation = random.Random(8), datetime(2026, 1, 1, tzinfo=UTC), company.organisation.id
    actors, actions, reasons = (
        [uuid4(), uuid4(), uuid4(), None],
        ["a.a", "a.b", "b.a", "b.b"],
        ["", "", "x", "y"],
    )
    for lot in range(5):
        with transaction.atomic():
            Chain(organisation).declare()
        seal(organisation)
        Event.objects.bulk_create(
            Event(
                organisation_id=organisation,
                occurred_at=start + timedelta(seconds=lot * 10 + dice.uniform(0, 14)),
                actor_id=(actor := dice.choice(actors)),
                actor_kind="user" if actor else "system",
                action=dice.choice(actions),
                reason=dice.choice(reasons),
            )
            for _ in range(15)
        )
    log, sizes = list(Event.objects.order_by("-id")), set()
    for _ in range(80):
        since, until = (dice.choice([None, start + timedelta(seconds=dice.uniform(0, 55))]) for _ in "ab")
        actor = dice.choice([None, "system", *actors])
        asked = Filters(
            None,
            actor,
            tuple(dice.sample(actions, dice.randrange(3))),
            dice.choice(reasons),
            None,
            since,
            until,
        )
        before = dice.choice([None, dice.choice(log).id])
        expected = [
            event
            for event in log
            if actor in (None, event.actor_id or event.actor_kind)
            and event.action in (asked.actions or [event.action])
            and asked.reason in ("", event.reason)
            and (since is None or event.occurred_at >= since)
            and (until is None or event.occurred_at < until)
            and (before is None or event.id < before)
        ]
        assert list(search(organisation, asked, before=before, lot=3)) == expected
        sizes.add(len(expected))
    assert len(sizes) > 10

    with CaptureQueriesContext(connection) as queries:
        assert list(islice(search(organisation, Filters(actor=uuid4()), lot=3), 3)) == []
    assert sum('FROM "audit_event"' in query["sql"] for query in queries) == 1


def test_the_route_filters_pages_and_names_people_until_they_are_erased(owner, colleague, outsider, auditor):
    memory = owner.remember("I live in Lisbon")
    owner.post("/v1/memory", {"text": "My password is hunter2!x9"})
    colleague.remember("I live in Oslo")
    outsider.remember("I live in Rome")
    seal(owner.company.organisation.id)
    owner.forget(memory)

    def actions(query):
        return [event["action"] for event in auditor.items(f"{EVENTS}?{query}")]

    key = owner.company.service_key.credential.public_id
    assert actions("person=ada") == [
        "memory.forgotten",
        "candidate.refused",
        "memory.created",
        "principal.created",
    ]
    assert actions(f"subject={memory['id']}") == ["memory.forgotten", "memory.created"]
    assert actions(f"actor={key}&action=memory.created") == ["memory.created"] * 2
    assert actions("actor=operator&action=memory.created") == actions("until=2020-01-01") == []
    (refusal,) = auditor.items(f"{EVENTS}?reason=secret&since=2020-01-01")
    assert refusal["actor"] == {"kind": "service_key", "id": key, "name": "Test app"}
    assert refusal["person"]["user_id"] == "ada"

    seen, link = [], f"{EVENTS}?limit=2"
    while link:
        page = auditor.expect(200, "GET", link)
        seen, link = seen + [event["id"] for event in page["items"]], page["next"]
    assert seen == event_ids(owner.company)[::-1]

    owner.expect(202, "POST", "/v1/erasures")
    run_jobs()
    assert auditor.items(f"{EVENTS}?person=ada")[0]["person"] == refusal["person"] | {"user_id": None}


def test_a_bad_filter_is_named(auditor):
    for query in (
        "action=A b",
        "reason=%27",
        "subject=x",
        "actor=nobody",
        "since=soon",
        "cursor=1e9",
        "denied=?",
    ):
        assert list(auditor.expect(400, "GET", f"{EVENTS}?{query}")["fields"]) == [query.partition("=")[0]]


def test_denials_in_the_api_and_the_console_are_logged_with_their_reason(owner, colleague, auditor):
    company = owner.company
    case = company.admin().expect(201, "POST", "/v1/admin/cases", {"name": "A", "custodians": ["ada"]})["id"]
    assert company.admin().get(f"/v1/admin/cases/{case}").status_code == 403
    assert owner.token(read_only=True).post("/v1/memory", {"text": "I ski"}).status_code == 403
    admin = signed_in(user_link(colleague, roles=["admin"]))
    assert admin.get("/admin/audit").status_code == 403
    own_page = f"/admin/accounts/{Principal.objects.get(id=colleague.id).public_id}"
    assert b"Nobody gives themselves a role" in admin.fill(own_page, roles=["admin", "auditor"]).content
    assert signed_in(portal_link(owner)).get("/account").status_code == 403
    revoke(company.service_key.credential, actor=company.operator)
    assert [owner.get("/v1/memory").status_code for _ in range(3)] == [401] * 3

    denied = auditor.items(f"{EVENTS}?denied=true")[::-1]
    assert [(each["actor"]["kind"], each["reason"], each["details"].get("route")) for each in denied] == [
        ("admin_key", "not_a_member", "case"),
        ("personal_token", "forbidden", "memories"),
        ("user", "forbidden", "staff:audit"),
        ("user", "self_grant", "staff:account"),
        ("portal", "forbidden", "account"),
        ("service_key", "key_revoked", None),
    ]
    assert case.endswith(denied[0]["subject"])
    assert len(auditor.items(f"{EVENTS}?denied=true&actor=bo")) == 2


def test_an_export_streams_the_search_keeps_formulas_as_text_and_is_logged(company, auditor, monkeypatch):
    monkeypatch.setattr(exports, "LOT", 2)
    formula = '=cmd|"/c,calc"!A1'
    for text in ("I live in Lisbon", "I own a boat", "I play the cello"):
        company.person(formula).remember(text)
    listed = auditor.items(f"{EVENTS}?action=memory.created")

    chunks = list(auditor.get("/v1/admin/audit/export?format=jsonl&action=memory.created").streaming_content)
    assert len(chunks) == 2 and [json.loads(line) for line in b"".join(chunks).splitlines()] == listed

    content = auditor.get("/v1/admin/audit/export?format=csv&action=memory.created").getvalue()
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [(int(row["id"]), json.loads(row["details"])) for row in rows] == [
        (e["id"], e["details"]) for e in listed
    ]
    assert {row["person_user_id"] for row in rows} == {f"'{formula}"}

    logged = [event["details"] for event in auditor.items(f"{EVENTS}?action=audit.exported")]
    assert [(each["format"], each["actions"]) for each in logged] == [
        (name, ["memory.created"]) for name in ("csv", "jsonl")
    ]
    auditor.expect(400, "GET", "/v1/admin/audit/export?format=xls")


def test_a_worker_verifies_and_its_result_cannot_be_altered(company, outsider, auditor):
    checkpoint = auditor.expect(200, "GET", "/v1/admin/audit/checkpoint")
    asked = auditor.expect(
        202, "POST", CHECKS, {"checkpoint": checkpoint, "keys": [checkpoint["signature"]["key"]]}
    )
    assert asked["status"] == "running" and auditor.expect(409, "POST", CHECKS)["code"] == "in_progress"
    tamper("DELETE FROM audit_event WHERE id = %s", removed := event_ids(company)[1])
    run_jobs()
    done = auditor.expect(200, "GET", f"{CHECKS}/{asked['id']}")
    assert (done["status"], done["percent"], done["report"]["pinned"]) == ("failed", 100, True)
    assert [(each["fault"], each["event"]) for each in done["report"]["findings"]] == [("removed", removed)]

    Verification.objects.update(report=done["report"] | {"passed": True, "findings": []})
    assert [(each["status"], each["report"]) for each in auditor.items(CHECKS)] == [("unsigned", None)]

    theirs = outsider.company.admin().expect(200, "GET", "/v1/admin/audit/checkpoint")
    for body in (
        {"checkpoint": theirs},
        {"checkpoint": checkpoint | {"total": 1}},
        {"checkpoint": {}},
        {"keys": ["ab"]},
    ):
        assert list(auditor.expect(400, "POST", CHECKS, body)["fields"]) == list(body)
