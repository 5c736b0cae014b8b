import json
from datetime import timedelta
from urllib.parse import urlsplit

from django.utils import timezone

from accounts.models import Principal
from memory.lifecycle.files import files_of
from memory.lifecycle.tidy import enqueue_due_tidying
from memory.models import Export
from tests.cast import run_jobs
from tests.console.visitors import user_link


def export(person):
    path = f"/v1/exports/{person.expect(202, 'POST', '/v1/exports')['id']}"
    run_jobs()
    return path


def download(person, path):
    response = person.get(urlsplit(person.expect(200, "GET", path)["download_url"]).path)
    return json.loads(response.getvalue())


def test_an_export_holds_all_that_is_the_persons_and_no_key(owner, colleague):
    colleague.remember("I like funk")
    owner.forget(owner.remember("I own a Quillboat"))
    memory_id = owner.say("I live in Lisbon. I have asthma.")["accepted"][0]
    owner.expect(200, "PATCH", f"/v1/memory/{memory_id}", {"text": "I live in Évora"})
    user_link(owner)
    token = owner.token(read_only=True)
    data = download(token, export(token))

    assert (data["format"], data["version"], data["identity"][0]["external_id"]) == (
        "memsteward-export",
        1,
        "ada",
    )
    assert [memory["text"] for memory in data["memories"]] == ["I live in Évora"]
    assert "Lisbon" in data["versions"][0]["text"] and "asthma" in data["proposals"][0]["text"]
    assert data["evidence"] and data["turns"] and data["activity"] and data["tokens"] and data["account"]
    for absent in ("funk", "Quillboat", '"fingerprint', '"digest"', '"password"', '"embedding"'):
        assert absent not in json.dumps(data)


def test_only_its_owner_gets_it(company, owner, colleague, outsider):
    owner.remember("I like jazz")
    path = export(owner)
    for route in (path, f"{path}/file"):
        colleague.expect(404, "GET", route)
        outsider.expect(404, "GET", route)
        owner.token(agent=True).expect(403, "GET", route)
        owner.token(scope="band").expect(403, "GET", route)
    colleague.expect(404, "POST", "/v1/exports")
    assert not Principal.objects.filter(id=colleague.id).exists()


def test_a_deletion_withdraws_it_at_once_and_the_purge_removes_the_file(owner):
    memory = owner.remember("I like jazz")
    path = export(owner)
    owner.forget(memory)
    assert owner.expect(409, "GET", f"{path}/file")["code"] == "export_withdrawn"
    run_jobs()
    assert files_of(owner.id) == [] and owner.expect(200, "GET", path)["download_url"] is None


def test_a_new_export_replaces_the_old_and_lapses_after_a_day(owner):
    owner.remember("I like jazz")
    first, second = export(owner), export(owner)
    owner.expect(404, "GET", first)
    assert len(files_of(owner.id)) == 1
    with owner.scope():
        Export.objects.update(created_at=timezone.now() - timedelta(days=1))
    owner.expect(404, "GET", f"{second}/file")
    Principal.objects.update(tidy_at=timezone.now())
    enqueue_due_tidying()
    run_jobs()
    assert files_of(owner.id) == []
