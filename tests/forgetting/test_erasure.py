import io
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connections
from django.test import Client
from django.utils import timezone

from accounts.models import Principal, Role
from memory.jobs import runner
from memory.lifecycle import erasure
from memory.lifecycle.files import files_of
from memory.lifecycle.stores import STORES
from memory.models import Delivery, Job, Webhook
from tests.cast import Api, reasons, run_jobs, tables_holding
from tests.console.visitors import user_link


def fill(person, word):
    person.forget(person.remember("I like funk"))
    result = person.say(f"I live in {word}. I have asthma.", conversation_id=word)
    person.expect(200, "PATCH", f"/v1/memory/{result['accepted'][0]}", {"text": f"I live near {word}"})
    person.post("/v1/memory", {"text": "I like jazz", "scope": word}, headers={"Idempotency-Key": "k"})
    person.retrieve("where do I live?", conversation_id=word)
    person.change_settings(sealed_scopes=[word])
    person.token(scope=word)
    user_link(person)
    run_jobs()
    person.expect(202, "POST", "/v1/exports")
    run_jobs()


def rows_of(person):
    with person.scope():
        return {store.name: list(store.rows(person.id).order_by("pk").values()) for store in STORES}


def erase(person):
    return f"/v1/erasures/{person.expect(202, 'POST', '/v1/erasures')['id']}"


def test_everything_goes_and_nobody_else_is_touched(company, colleague, outsider):
    person = company.person("quillon@example.com")
    fill(person, "Quillford")
    fill(colleague, "Porto")
    outsider.remember("I live in Faro")
    held, theirs = rows_of(person), rows_of(colleague)

    path = erase(person)
    run_jobs()
    receipt = person.expect(200, "GET", path)
    assert (receipt["status"], receipt["progress"]) == ("done", 100)
    assert {name: receipt["counts"][name] for name in held} == {
        name: len(rows) for name, rows in held.items()
    }
    assert receipt["counts"]["files"] == receipt["counts"]["identity"] == 1
    assert datetime.fromisoformat(receipt["backups_until"]) > timezone.now() + timedelta(days=29)
    assert "quill" not in json.dumps(receipt).lower() and "persona" in " ".join(receipt["out_of_reach"])

    assert tables_holding("quill") == set() and files_of(person.id) == []
    with connections["admin"].cursor() as cursor:
        cursor.execute("SELECT table_name FROM information_schema.columns WHERE column_name = 'owner_id'")
        for (table,) in cursor.fetchall():
            cursor.execute(f"SELECT count(*) FROM {table} WHERE owner_id = %s", [person.id])
            assert cursor.fetchone() == (0,), table
    assert repr(rows_of(colleague)) == repr(theirs) and outsider.texts() == ["I live in Faro"]
    assert default_storage.exists(files_of(colleague.id)[0])


def test_it_hides_everything_and_refuses_writes_before_any_worker_runs(owner):
    fill(owner, "Quillford")
    memory, token = owner.items("/v1/memory")[0], owner.token()
    owner.send("I play the oboe.")
    path = erase(owner)

    assert owner.texts() == owner.recalled("where do I live?") == owner.items("/v1/proposals") == []
    owner.expect(404, "GET", f"/v1/memory/{memory['id']}/history")
    assert owner.expect(409, "POST", "/v1/memory", {"text": "I like tea"})["code"] == "erasing"
    token.expect(401, "GET", "/v1/memory")
    assert rows_of(owner)["settings"] == [], "the fingerprint key"
    assert erase(owner) == path and owner.expect(200, "GET", path)["status"] == "running"
    run_jobs()
    assert tables_holding("oboe") == set()


def test_it_goes_in_batches_and_shows_progress(owner, monkeypatch):
    monkeypatch.setattr(erasure, "BATCH", 2)
    monkeypatch.setattr(erasure, "SHIFT_SECONDS", 0)
    for thing in ("jazz", "tea", "chess", "rowing", "maps"):
        owner.remember(f"I like {thing}")
    path, progress = erase(owner), []
    while job := Job.objects.filter(kind="erase").first():
        runner.run(job.principal_id, job.id)
        progress.append(owner.expect(200, "GET", path)["progress"])
    assert progress == sorted(set(progress)) and len(progress) >= 9 and progress[-1] == 100
    assert owner.expect(200, "GET", path)["counts"]["memories"] == 5


def test_only_a_new_write_makes_the_person_again_and_earlier_turns_stay_out(owner):
    owner.say("I live in Quillford.", turn_id="t1")
    old_key = bytes(rows_of(owner)["settings"][0]["fingerprint_key"])
    before = timezone.now().isoformat()
    path = erase(owner)
    run_jobs()

    owner.expect(200, "GET", path)
    owner.retrieve("where do I live?")
    owner.expect(204, "DELETE", "/v1/conversations/chat-1")
    assert owner.say("I live in Quillford.", turn_id="t1", occurred_at=before)["status"] == "skipped"
    assert not Principal.objects.filter(id=owner.id).exists()

    assert len(owner.say("I live in Porto.")["accepted"]) == 1
    assert reasons(owner.propose({"text": "User lives in Quillford"}, turn_id="t1")) != []
    assert bytes(rows_of(owner)["settings"][0]["fingerprint_key"]) != old_key
    assert tables_holding("Quillford") == set() and owner.expect(200, "GET", path)["status"] == "done"


def test_writes_that_race_an_erasure_leave_nothing(company, owner):
    owner.remember("I like jazz")
    started = threading.Barrier(4)

    def keep_writing(number):
        person = company.person("ada")
        started.wait()
        try:
            for attempt in range(200):
                status = person.post("/v1/memory", {"text": f"I own Quillboat {number}{attempt}"}).status_code
                if status != 201:
                    return status
        finally:
            connections.close_all()

    with ThreadPoolExecutor(3) as pool:
        endings = pool.map(keep_writing, range(3))
        started.wait()
        erase(owner)
    assert list(endings) == [409] * 3
    run_jobs()
    assert tables_holding("Quillboat") == set()


def test_a_retry_does_not_erase_what_was_written_since(owner):
    ask = {"headers": {"Idempotency-Key": "once"}}
    first = owner.post("/v1/erasures", **ask).json()
    run_jobs()
    owner.remember("I like jazz")
    assert owner.post("/v1/erasures", **ask).json()["id"] == first["id"] and owner.texts() == ["I like jazz"]


def test_who_may_erase_and_who_may_read_the_receipt(company, owner, colleague, outsider):
    for options in ({"agent": True}, {"read_only": True}, {"scope": "band"}):
        owner.token(**options).expect(403, "POST", "/v1/erasures")
    asker, other = owner.token(), owner.token()
    path = erase(asker)
    run_jobs()
    assert asker.expect(200, "GET", path)["status"] == "done"
    for refused, route in ((asker, "/v1/memory"), (asker, erase(colleague)), (other, path), (Api("x"), path)):
        refused.expect(401, "GET", route)
    colleague.expect(404, "GET", path)
    outsider.expect(404, "GET", path)


def test_an_admin_erases_within_their_organisation(company, owner, outsider):
    owner.remember("I like jazz")
    outsider.remember("I like funk")
    auditor = company.admin([Role.AUDITOR])
    auditor.expect(403, "POST", "/v1/admin/erasures", {"user_id": "ada"})
    company.admin().expect(400, "POST", "/v1/admin/erasures", {"user_id": "*"})
    erasure_id = company.admin().expect(202, "POST", "/v1/admin/erasures", {"user_id": "ada"})["id"]
    run_jobs()
    assert owner.texts() == [] and outsider.texts() == ["I like funk"]
    assert auditor.items("/v1/admin/erasures") == [owner.expect(200, "GET", f"/v1/erasures/{erasure_id}")]
    outsider.company.admin().expect(404, "GET", f"/v1/admin/erasures/{erasure_id}")


def test_the_receipt_shows_whether_other_systems_were_told(company, owner):
    webhook = Webhook.objects.create(organisation_id=company.organisation.id)
    owner.remember("I like jazz")
    path = erase(owner)
    (told,) = owner.expect(200, "GET", path)["webhooks"]
    assert (told["webhook"], told["status"]) == (webhook.public_id, "pending")
    Delivery.objects.update(status=Delivery.Status.DELIVERED, delivered_at=timezone.now())
    assert owner.expect(200, "GET", path)["webhooks"][0]["status"] == "delivered"


def test_a_receipt_verifies_with_the_published_key_and_not_once_altered(owner, tmp_path):
    owner.remember("I like jazz")
    receipt = owner.expect(200, "GET", erase(owner))
    published, file = Client().get("/v1/receipt-key").json()["key"], tmp_path / "receipt.json"

    def verify(text, key=published):
        file.write_text(text)
        call_command("verify_receipt", str(file), f"--key={key}", stdout=(out := io.StringIO()))
        return out.getvalue()

    assert "is running" in verify(json.dumps(receipt, indent=4))
    with pytest.raises(CommandError, match="doesn't match"):
        verify(json.dumps({**receipt, "status": "done"}))
    with pytest.raises(CommandError, match="doesn't match"):
        verify(json.dumps(receipt), key="ab" * 32)
    with pytest.raises(CommandError, match="not a receipt"):
        verify('{"status": "done", ' + json.dumps(receipt)[1:])
