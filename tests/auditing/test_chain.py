"""Each kind of tampering is made and found, and honest changes to the log are not mistaken for one."""

import json
import shutil
from pickle import UnpicklingError
from uuid import uuid4

import pytest
from django.core.cache import cache
from django.core.management import CommandError
from django.db import ProgrammingError, connection, connections, transaction
from django.test import override_settings

from accounts.events import AccountEvent
from audit import horizon, verification
from audit import log as audit
from audit.models import Checkpoint, Event
from audit.sealing import seal, seal_due
from audit.verification import verify
from policies.models import RetentionVersion
from policies.retention.audit_log import trim_audit_log
from tenancy.citus import on_citus
from tenancy.signatures import public_key
from tests.auditing.conftest import event_ids, tamper
from tests.cast import Company, run_jobs
from tests.recovery.conftest import backup, command, stopped, storage  # noqa: F401
from tests.retention.conftest import on_day

pytestmark = pytest.mark.usefixtures("short_checkpoints")

COLUMNS = (
    "occurred_at, organisation_id, principal_id, action, actor_kind, actor_id, subject_id, reason, details"
)
COPY = f"INSERT INTO audit_event (id, {COLUMNS}) SELECT %s, {COLUMNS} FROM audit_event WHERE id = %s"
INSERT = f"""INSERT INTO audit_event ({COLUMNS})
    VALUES (now(), %s, NULL, 'slow.write', 'system', NULL, NULL, '', '{{}}') RETURNING id"""


def write(company, count, **fields):
    """Every other id is left unused, as by a rollback or another organisation."""
    with transaction.atomic(), connection.cursor() as cursor:
        for number in range(count):
            cursor.execute("SELECT nextval('audit_event_id_seq')")
            audit.record(AccountEvent.CREDENTIAL_USED, actor=company.operator, number=number, **fields)


def faults(company, **options):
    return [(finding.fault, finding.event) for finding in verify(company.organisation.id, **options).findings]


@pytest.fixture
def ids(company):
    write(company, 14)
    assert faults(company) == []
    return event_ids(company)


def cut_after(event_id):
    tamper("DELETE FROM audit_event WHERE id > %s", event_id)
    tamper("DELETE FROM audit_checkpoint WHERE through > %s", event_id)


def test_a_change_to_any_column_is_traced_to_its_event(company, ids):
    if on_citus():
        pytest.skip("Citus refuses some of these statements.")
    changes = [
        "occurred_at = occurred_at + interval '1 microsecond'",
        "occurred_at = 'infinity'",
        "principal_id = gen_random_uuid()",
        "action = 'memory.created'",
        "actor_kind = 'system'",
        "actor_id = gen_random_uuid()",
        "subject_id = gen_random_uuid()",
        "reason = 'x'",
        "details = details || '{\"a\": 1}'",
        "organisation_id = gen_random_uuid()",
    ]
    for event_id, change in zip(ids[3:], changes, strict=False):
        tamper(f"UPDATE audit_event SET {change} WHERE id = %s", event_id)
    assert faults(company) == [*(("altered", each) for each in ids[3:12]), ("removed", ids[12])]
    assert {field.column for field in Event._meta.fields} == {"id", *(each.split()[0] for each in changes)}


@pytest.mark.parametrize("place", [0, 6, -1])
def test_a_removed_event_is_found(company, ids, place):
    tamper("DELETE FROM audit_event WHERE id = %s", ids[place])
    assert faults(company) == [("removed", ids[place])]


def test_swapped_and_moved_events_are_found(company, ids):
    for old, new in ((ids[5], -1), (ids[6], ids[5]), (-1, ids[6]), (ids[9], ids[10] + 1)):
        tamper("UPDATE audit_event SET id = %s WHERE id = %s", new, old)
    assert faults(company) == [("reordered", each) for each in (ids[5], ids[6], ids[9], ids[10] + 1)]


def test_an_event_put_into_the_sealed_range_is_found(company, ids):
    forged = [-5, ids[5] + 1, ids[7] + 1]
    for event_id in forged:
        tamper(COPY, event_id, ids[5])
    assert faults(company) == [("inserted", each) for each in forged]


def test_events_removed_with_their_checkpoint_break_the_chain(company, ids):
    for first, last, next_event in ((4, 7, 8), (0, 3, 8)):
        tamper("DELETE FROM audit_event WHERE id BETWEEN %s AND %s", ids[first], ids[last])
        tamper("DELETE FROM audit_checkpoint WHERE through = %s", ids[last])
        assert faults(company) == [("broken", ids[next_event])]


@pytest.mark.parametrize(
    "change",
    ["terms = '{}'", "latest = 0", "leaves = substr(leaves, 41)", "statement = '[]'", "after = after + 1"],
)
def test_a_checkpoint_cannot_be_changed_to_hide_events(company, ids, change):
    tamper(f"UPDATE audit_checkpoint SET {change} WHERE number = 2")
    assert faults(company) == [("forged", ids[4])]


def test_the_ledger_shows_a_cut_off_tail_and_sealing_on_does_not_heal_it(company, ids):
    cut_after(ids[7])
    write(company, 3)
    seal_due([company.organisation.id])
    (finding,) = verify(company.organisation.id).findings
    assert (
        finding.fault == "cut" and f"after event {ids[7]}" in finding.detail and "8 sealed" in finding.detail
    )
    assert Event.objects.get(action="audit.gap").reason == "cut"

    tamper("DELETE FROM audit_checkpoint WHERE statement->>'gap' = 'cut'")
    assert [fault for fault, _ in faults(company)] == ["broken"]


def test_an_exported_checkpoint_shows_a_cut_that_took_the_ledgers_copy_too(company, ids, storage):  # noqa: F811
    exported = seal(company.organisation.id)
    assert faults(company, exported=exported) == []
    cut_after(ids[7])
    shutil.rmtree(storage / "ledger" / "seals")
    assert faults(company) == []
    assert faults(company, exported=exported) == [("cut", None)]
    write(company, 12)
    assert faults(company, exported=exported) == [("cut", None)]


def test_a_chain_rewritten_without_the_key_is_found(company, ids, tmp_path, settings):
    tamper("UPDATE audit_event SET reason = 'x' WHERE id = %s", ids[5])
    tamper("DELETE FROM audit_checkpoint")
    theirs = {**settings.STORAGES["default"], "OPTIONS": {"location": tmp_path / "theirs"}}
    with override_settings(SECRET_KEY="a guess", STORAGES={**settings.STORAGES, "default": theirs}):
        seal(company.organisation.id)
    report = verify(company.organisation.id)
    assert [finding[:2] for finding in report.findings] == [("forged", ids[0]), ("cut", None)]
    assert "untrusted key" in report.findings[0].detail and report.keys == [public_key()]


def test_the_worker_cannot_be_made_to_seal_altered_events_again(company, ids):
    tamper("UPDATE audit_event SET reason = 'x' WHERE id = %s", ids[5])
    tamper("DELETE FROM audit_checkpoint")
    tamper("UPDATE ledger_installation SET name = gen_random_uuid()")
    seal_due([company.organisation.id])
    assert faults(company) == [("cut", None)]


def test_a_new_secret_key_carries_the_chain_on_unless_the_auditor_pins_one(company, ids):
    old = public_key()
    with override_settings(SECRET_KEY="the next one"):
        write(company, 2)
        report = verify(company.organisation.id)
        assert report.passed and report.keys == [public_key()] and any(old in note for note in report.notes)
        assert faults(company, keys=[public_key()]) == [("forged", ids[0])]
        assert faults(company, keys=[old])[0][0] == "forged"
        assert faults(company, keys=[old, public_key()]) == []


def test_each_organisation_has_its_own_chain(company, ids, outsider):
    seal_due([company.organisation.id, outsider.company.organisation.id])
    assert Checkpoint.objects.filter(organisation_id=outsider.company.organisation.id).count() == 1
    tamper("DELETE FROM audit_event WHERE id = %s", ids[5])
    assert faults(outsider.company) == []


def test_an_event_that_commits_late_is_neither_skipped_nor_called_tampering(company, ids, monkeypatch):
    monkeypatch.setattr(horizon, "PATIENCE_SECONDS", 0.05)
    with transaction.atomic(using="admin"), connections["admin"].cursor() as cursor:
        cursor.execute(INSERT, [company.organisation.id])
        (late,) = cursor.fetchone()
        write(company, 2)
        report = verify(company.organisation.id)
        assert report.passed and report.unsealed == 2
    # Another slow writer, which must not keep the first from being sealed.
    with transaction.atomic(using="admin"), connections["admin"].cursor() as cursor:
        cursor.execute(INSERT, [company.organisation.id])
        assert verify(company.organisation.id).events == len(ids) + 3
    assert faults(company) == []
    tamper("DELETE FROM audit_event WHERE id = %s", late)
    assert faults(company) == [("removed", late)]


def test_the_serving_role_cannot_change_a_checkpoint(ids):
    for statement in ("DELETE FROM audit_checkpoint", "UPDATE audit_checkpoint SET latest = 0"):
        with pytest.raises(ProgrammingError), connection.cursor() as cursor:
            cursor.execute(statement)


def test_the_command_names_the_first_bad_event_and_reads_an_exported_checkpoint(company, ids, tmp_path):
    file, exported = tmp_path / "checkpoint.json", seal(company.organisation.id)
    file.write_text(json.dumps(exported))
    output = command("audit_verify", "--checkpoint", file, "--key", public_key().upper())
    assert f"{public_key()} (pinned)" in output and "exported checkpoint, number 4, is in the chain" in output
    for content in (json.dumps(exported | {"through": 1}), "[1", '{"signature": 1}'):
        file.write_text(content)
        with pytest.raises(CommandError, match="not a checkpoint") as refusal:
            command("audit_verify", "--checkpoint", file)
        assert refusal.value.returncode == 2
    tamper("UPDATE audit_event SET reason = 'x' WHERE id >= %s", ids[5])
    with pytest.raises(CommandError, match=f"acme: Event {ids[5]} was altered") as failure:
        command("audit_verify")
    assert failure.value.returncode == 1


def test_the_command_says_what_it_took_on_trust_and_leaves_nothing_unsealed(company, ids):
    write(company, 3)
    assert "newest 3 event(s) were sealed only now" in command("audit_verify")
    assert "only now" not in command("audit_verify")
    last = event_ids(company)[-1]
    tamper("DELETE FROM audit_event WHERE id = %s", last)
    with pytest.raises(CommandError, match=f"Event {last} was removed"):
        command("audit_verify")


def test_verification_passes_after_an_erasure(company, owner):
    owner.remember("I live in Lisbon")
    seal(company.organisation.id)
    owner.expect(202, "POST", "/v1/erasures")
    run_jobs()
    report = verify(company.organisation.id)
    assert report.passed and report.events == len(event_ids(company))
    assert Event.objects.filter(action="erasure.finished").exists()


def test_verification_passes_after_a_restore_and_says_what_it_lost(company, ids, backup, storage, tmp_path):  # noqa: F811
    write(company, 2)  # In the backup, but sealed only after it.
    backup.make()
    made = Event.objects.filter(action="backup.made").count()
    write(company, 9)
    exported = seal(company.organisation.id)
    shutil.move(storage, tmp_path / "old machine")
    with override_settings(SECRET_KEY="the new machine's"):
        backup.restore("--ledger", tmp_path / "old machine")
        write(company, 3)
        report = verify(company.organisation.id, exported=exported)
        assert report.passed and report.events == len(event_ids(company))
        assert (
            f"lost at least {9 + made} sealed" in report.notes[0] and "lost in the restore" in report.notes[1]
        )

        cut_after(event_ids(company)[-5])
        assert [fault for fault, _ in faults(company)] == ["cut"]


def test_checkpoints_lost_in_a_failover_count_as_a_restore(company, ids, monkeypatch):
    cut_after(ids[7])
    monkeypatch.setattr("audit.sealing.lineage", lambda: "a/new/timeline")
    report = verify(company.organisation.id)
    assert report.passed and "lost at least 8 sealed" in report.notes[0]


@pytest.fixture
def aged(database):
    """Ten events past a period of 100 days, the seventh about Ada, and six within it."""
    with on_day(-200):
        company = Company("old")
        write(company, 4)
        write(company, 1, principal=company.person("ada").id, subject=uuid4())
        write(company, 3)
    write(company, 6)
    RetentionVersion.objects.create(organisation=company.organisation, version=1, rules=[], audit_days=100)
    return company


def test_verification_passes_after_trimming_and_still_guards_what_is_left(aged):
    before = event_ids(aged)
    first = seal(aged.organisation.id) and Checkpoint.objects.earliest("number").statement
    assert trim_audit_log(aged.organisation.id) == 10
    report = verify(aged.organisation.id, exported=first)
    assert report.passed and report.events == 7 and "retention has since removed" in report.notes[0]
    assert Checkpoint.objects.earliest("number").number == 3

    tamper(COPY, before[9], before[11])
    tamper("DELETE FROM audit_event WHERE id = %s", before[10])
    assert faults(aged) == [("inserted", before[9]), ("removed", before[10])]


def test_a_trim_during_a_verification_is_no_fault(aged, monkeypatch):
    monkeypatch.setattr(verification, "CHECKPOINTS_A_PAGE", 1)
    monkeypatch.setattr("audit.leaves.PAGE", 2)
    removed = []
    assert faults(aged, progress=lambda _: removed.append(trim_audit_log(aged.organisation.id))) == []
    assert removed[0] == 10


def test_a_trim_cannot_be_faked_without_the_key(aged):
    before = event_ids(aged)
    seal(aged.organisation.id)
    with connection.cursor() as cursor:
        cursor.execute("SELECT trim_audit_log(%s, %s)", [aged.organisation.id, before[10]])
        assert cursor.fetchone() == (0,)
        cursor.execute("SELECT trim_audit_log(%s, %s)", [aged.organisation.id, before[9]])
    assert faults(aged) == [("broken", before[10]), ("removed", before[8]), ("removed", before[9])]

    claim = json.dumps({"trimmed_through": before[9]})
    tamper("UPDATE audit_checkpoint SET statement = statement || %s::jsonb WHERE number = 5", claim)
    assert ("removed", before[9]) in faults(aged)
    assert seal(aged.organisation.id)["trimmed_through"] == 0


def test_a_backdated_event_is_not_trimmed_away(aged):
    before = event_ids(aged)
    seal(aged.organisation.id)
    tamper("UPDATE audit_event SET occurred_at = now() - interval '150 days' WHERE id = %s", before[10])
    assert trim_audit_log(aged.organisation.id) == 0
    assert faults(aged) == [("altered", before[10])]


def test_trimming_stops_at_what_a_hold_covers_until_its_grace_ends(aged, settings):
    lawyer = aged.admin(["ediscovery"])
    case = lawyer.expect(201, "POST", "/v1/admin/cases", {"name": "A", "custodians": ["ada"], "hold": True})
    assert trim_audit_log(aged.organisation.id) == 6
    assert trim_audit_log(aged.organisation.id) == 0
    assert Event.objects.earliest("id").principal_id == aged.person("ada").id
    settings.HOLD_GRACE_DAYS = 0
    lawyer.expect(200, "PATCH", f"/v1/admin/cases/{case['id']}", {"hold": False})
    assert trim_audit_log(aged.organisation.id) == 4
    assert faults(aged) == []


def test_a_row_in_the_cache_cannot_make_the_server_run_code(database):
    cache.set("attempts", [1.5, {"a": True}])
    assert cache.get("attempts") == [1.5, {"a": True}]
    cache.set("attempts", uuid4())
    with pytest.raises(UnpicklingError):
        cache.get("attempts")
