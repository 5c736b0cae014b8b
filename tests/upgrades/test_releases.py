"""What each release stored opens in this version. The files in releases/ are never changed to make it so."""

import io
import json
from datetime import datetime
from pathlib import Path

import pytest

from memory.recall.budget import count_tokens
from memsteward.demo.clock import as_of
from tests.cast import Api, reasons, tables_holding
from tests.imports.steps import bring
from tests.personas.things import Bot
from tests.recovery.conftest import command, stopped, storage  # noqa: F401

RELEASES = sorted((Path(__file__).parent / "releases").iterdir())
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@pytest.fixture
def record(release):
    """With the clock put back to when the files were made, so that nothing in them has expired."""
    record = json.loads((release / "record.json").read_text())
    with as_of(datetime.fromisoformat(record["made_at"])):
        yield record


def as_known(now, then):
    """Less the fields that an answer has gained since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_known(value, then[name]) for name, value in now.items() if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_known, now, then))
    return now


def asker(question):
    return Api(question["key"], question["user_id"])


def test_its_backup_restores_and_the_api_answers_as_it_did(release, record, database, settings, tmp_path):
    settings.SECRET_KEY = record["secret_key"]
    output = command("restore", release / "backup.zip", "--ledger", release / "ledger")
    assert "1 memory.deleted" in output and "Warning" not in output

    for question in record["answers"]:
        answer = asker(question).expect(200, "GET", question["path"])
        assert as_known(answer, question["answer"]) == question["answer"], question["path"]
    for question in record["refusals"]:
        asker(question).expect(question["status"], "GET", question["path"])
    for question in record["recalls"]:
        answer = asker(question).retrieve(question["query"])
        assert question["finds"] in answer["context"] and answer["tokens"] == count_tokens(answer["context"])
    assert tables_holding("wombat") == tables_holding("quokka") == tables_holding("numbat") == set()
    assert reasons(asker(record["recalls"][0]).say("I own a quokka.")) == ["forgotten"]

    events = {each["id"]: each for each in Api(record["admin_key"]).items("/v1/admin/audit/events?limit=500")}
    assert [as_known(events.get(each["id"]), each) for each in record["events"]] == record["events"]
    (checkpoint := tmp_path / "checkpoint.json").write_text(json.dumps(record["checkpoint"]))
    assert "The audit log is intact" in command("audit_verify", "--checkpoint", checkpoint)


def test_its_export_imports_with_dates_scopes_pins_and_history(release, record, owner):
    assert bring(owner, (release / "export.json").read_bytes())["format"] == "memsteward"
    if waiting := [proposal["id"] for proposal in owner.items("/v1/proposals")]:
        owner.expect(200, "POST", "/v1/proposals/confirm", {"ids": waiting})
    memories = [
        memory | {"history": [each["text"] for each in owner.items(f"/v1/memory/{memory['id']}/history")]}
        for memory in owner.items("/v1/memory")
    ]
    assert as_known(memories, record["exported"]) == record["exported"]


def test_its_snapshot_of_a_persona_imports(release, record, owner):
    file = io.BytesIO((release / "snapshot.zip").read_bytes())
    response = owner.client.post("/v1/personas/imports", {"file": file})
    assert response.status_code == 201, response.content
    bot = Bot(owner, response.json()["id"])
    files = {path: bot.read(path) for path in bot.paths()}
    assert as_known(files, record["snapshot"]) == record["snapshot"]
