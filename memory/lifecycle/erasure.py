"""Erasing a person: shut every way in at once, then let a worker remove the rows in batches."""

import time
from datetime import datetime, timedelta
from operator import itemgetter
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.callers import Caller, Right, Staff, check_user_id
from accounts.models import Credential, Organisation, Principal, Role, User
from accounts.principals import locked_profile
from accounts.roles import require_admin_remains
from accounts.sessions import remove_sessions
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from ledger.spares import destroy_spares
from memory.events import MemoryEvent
from memory.jobs.queue import JobKind, enqueue
from memory.lifecycle.case_files import drop_case_exports, withdraw_case_exports
from memory.lifecycle.files import remove_files_of
from memory.lifecycle.retention.preserve import keeps_copies_from, name_copies, preserve, preserve_held
from memory.lifecycle.standbys import await_standbys
from memory.lifecycle.stores import FILES_NAME, IDENTITY, SESSIONS, STORES, Store
from memory.models import Erasure, Job, Memory, Proposal
from memory.webhooks.outbox import announce_erasure, user_id_of
from policies.cases.holds import holds_on
from tenancy.actor import Actor
from tenancy.lookups import first_or_not_found
from tenancy.scope import owner_scope

BATCH = 1_000
# Well inside a job's lease. What is left goes to a new job, so other people's deletions get their turn.
SHIFT_SECONDS = 10.0


def erase(caller: Caller, *, erasure_id: UUID | None = None) -> Erasure:
    caller.require(Right.ERASE)
    return _request(caller.principal_id, caller.actor, erasure_id, caller.user_id)


def erase_as_admin(staff: Staff, user_id: str, *, erasure_id: UUID | None = None) -> Erasure:
    return _request(_principal_id_of(staff, user_id), staff.actor, erasure_id, user_id)


def _request(principal_id: UUID, actor: Actor, erasure_id: UUID | None, user_id: str | None) -> Erasure:
    """A request can be refused. A replay of the ledger can't, so it doesn't come this way."""
    with owner_scope(principal_id):
        require_admin_remains(principal_id)
        return begin_erasure(principal_id, actor=actor, erasure_id=erasure_id, user_id=user_id)


def find_person(staff: Staff, user_id: str) -> Principal | None:
    return Principal.objects.filter(id=_principal_id_of(staff, user_id)).first()


def _principal_id_of(staff: Staff, user_id: str) -> UUID:
    staff.require(Role.ADMIN)
    organisation = Organisation.objects.get(id=staff.organisation_id)
    return organisation.principal_id_of(check_user_id(user_id, "user_id"))


def holdings_of(caller: Caller) -> list[tuple[str, int]]:
    """What an erasure would remove now, by the store's label."""
    caller.require(Right.ERASE)
    with owner_scope(caller.principal_id):
        counts = [(store.label, store.rows(caller.principal_id).count()) for store in STORES]
    return sorted(filter(itemgetter(1), counts), key=itemgetter(0))


def begin_erasure(
    principal_id: UUID,
    *,
    actor: Actor,
    erasure_id: UUID | None = None,
    at: datetime | None = None,
    user_id: str | None = None,
) -> Erasure:
    """The one erasure path. While one runs, it is the answer. A retry gives its id, and a replay its time."""
    with owner_scope(principal_id):
        # Also on a retry: the first try may have committed and then failed to reach the file storage.
        transaction.on_commit(lambda: _settle_ledger(principal_id))
        if erasure_id and (
            earlier := Erasure.objects.filter(principal_id=principal_id, id=erasure_id).first()
        ):
            return earlier
        # Other systems may know someone who never wrote here.
        user_id = user_id or user_id_of(principal_id)
        known = _shut_out(principal_id, actor.organisation_id)
        if running := _running(principal_id).first():
            return running
        # Now, while the person's groups are still known.
        preserve(Memory.objects.values_list("id", flat=True), actor.organisation_id)
        preserve_held(Proposal.stored.all(), actor.organisation_id)
        name_copies(user_id)
        withdraw_case_exports(actor.organisation_id)
        asker = Credential.objects.filter(id=actor.id, principal_id=principal_id) if actor.id else None
        erasure = Erasure(
            id=erasure_id or uuid4(),
            organisation_id=actor.organisation_id,
            principal_id=principal_id,
            actor_kind=actor.kind,
            actor_id=actor.id,
            reader=None if asker is None else asker.values_list("digest", flat=True).first(),
            account_id=User.objects.filter(principal_id=principal_id).values_list("id", flat=True).first(),
            counts={IDENTITY.name: int(known)},
            created_at=at or timezone.now(),
            backups_until=_last_backup_expires(),
        )
        for store in STORES:
            if store.at_once:
                erasure.counts[store.name] = _delete(store, store.rows(principal_id))
        erasure.save(force_insert=True)
        audit.record(MemoryEvent.ERASURE_REQUESTED, actor=actor, principal=principal_id, subject=erasure.id)
        ledger.record(
            Kind.PERSON_ERASED, organisation=actor.organisation_id, principal=principal_id, subject=erasure.id
        )
        announce_erasure(erasure, user_id)
        _book_shift(erasure)
    return erasure


def _settle_ledger(principal_id: UUID) -> None:
    ledger.write_owed(principal_id)
    destroy_spares(principal_id)


def _shut_out(principal_id: UUID, organisation_id: UUID) -> bool:
    """Wait for writes in flight, and refuse those to come. Says whether the person was known."""
    blank = {"organisation_id": organisation_id, "external_id": "", "erasing": True}
    # For someone unknown there is no profile to lock, and a parallel first write waits on this row instead.
    _, created = Principal.objects.get_or_create(id=principal_id, defaults=blank)
    locked_profile()
    Principal.objects.update_or_create(id=principal_id, defaults=blank)
    return not created


def _running(principal_id: UUID) -> QuerySet[Erasure]:
    return Erasure.objects.filter(principal_id=principal_id, status=Erasure.Status.RUNNING)


def _last_backup_expires() -> datetime:
    return timezone.now() + timedelta(days=settings.BACKUP_DAYS)


def _delete(store: Store, rows: QuerySet) -> int:
    return rows.delete()[1].get(store.model._meta.label, 0)


def _book_shift(erasure: Erasure) -> None:
    # A subject of its own, because the job that books the next shift is still in the table.
    enqueue(
        JobKind.ERASE, uuid4(), organisation_id=erasure.organisation_id, principal_id=erasure.principal_id
    )


def continue_erasure(job: Job) -> None:
    """Each batch commits with its count, so a killed worker loses nothing and counts nothing twice."""
    deadline = time.monotonic() + SHIFT_SECONDS
    served: set[UUID] = set()
    while True:
        with owner_scope(job.principal_id):
            erasure = _running(job.principal_id).select_for_update().first()
            if erasure is None:
                return
            # A hold may be placed between any two batches.
            holds = {case.id for case in holds_on(job.principal_id, job.organisation_id)}
            if holds - served:
                preserve_held(Memory.stored.all(), job.organisation_id)
                preserve_held(Proposal.stored.all(), job.organisation_id)
            served = holds
            if not _remove_batch(erasure):
                _finish(erasure)
            elif time.monotonic() >= deadline:
                _book_shift(erasure)
                return


def _remove_batch(erasure: Erasure) -> bool:
    """False once every store is empty."""
    owner_id, counts = erasure.principal_id, erasure.counts
    if erasure.totals is None:
        erasure.totals = {
            store.name: counts.get(store.name, 0) + store.rows(owner_id).count() for store in STORES
        }
    for store in STORES:
        rows = store.rows(owner_id)
        if batch := list(rows.values_list("pk", flat=True)[:BATCH]):
            counts[store.name] = counts.get(store.name, 0) + _delete(store, rows.filter(pk__in=batch))
            Erasure.objects.filter(principal_id=owner_id, id=erasure.id).update(
                totals=erasure.totals, counts=counts
            )
            return True
        # The database doesn't say how many rows went by its own cascades.
        counts[store.name] = max(counts.get(store.name, 0), erasure.totals.get(store.name, 0))
    return False


def _finish(erasure: Erasure) -> None:
    owner_id = erasure.principal_id
    destroy_spares(owner_id)  # The process that began the erasure may have died before it could.
    erasure.counts[FILES_NAME] = remove_files_of(owner_id)
    # Not counted, since the receipt must not tell of a case.
    drop_case_exports(erasure.organisation_id)
    erasure.counts[SESSIONS.name] = remove_sessions(owner_id, erasure.account_id)
    IDENTITY.rows(owner_id).delete()
    erasure.account_id = None
    if keeps_copies_from(erasure):
        erasure.status, erasure.finished_at = Erasure.Status.RETAINED, timezone.now()
        erasure.retention_at = erasure.finished_at
        await_standbys(erasure)
        _save(erasure)
        actor = Actor.system(erasure.organisation_id)
        audit.record(MemoryEvent.ERASURE_RETAINED, actor=actor, principal=owner_id, subject=erasure.id)
    else:
        complete(erasure)


def _save(erasure: Erasure) -> None:
    """`save()` would set the principal without naming them, which Citus refuses."""
    values = {field.attname: getattr(erasure, field.attname) for field in Erasure._meta.concrete_fields}
    Erasure.objects.filter(principal_id=values.pop("principal_id"), id=values.pop("id")).update(**values)


def complete(erasure: Erasure) -> None:
    """Nothing is left, not even a preserved copy."""
    erasure.status = Erasure.Status.DONE
    # A backup made while the erasure ran still has rows.
    erasure.finished_at, erasure.backups_until = timezone.now(), _last_backup_expires()
    await_standbys(erasure)
    _save(erasure)
    audit.record(
        MemoryEvent.ERASED,
        actor=Actor.system(erasure.organisation_id),
        principal=erasure.principal_id,
        subject=erasure.id,
        rows=sum(erasure.counts.values()),
    )


def erased_at(principal_id: UUID) -> datetime | None:
    """Whatever the person said up to this time is refused."""
    times = Erasure.objects.filter(principal_id=principal_id).values_list("created_at", flat=True)
    return max(times, default=None)


def access_erasure(caller: Caller, erasure_id: UUID) -> Erasure:
    caller.require(Right.ERASE)
    return first_or_not_found(Erasure.objects.filter(principal_id=caller.principal_id, id=erasure_id))


def erasures_of(staff: Staff) -> QuerySet[Erasure]:
    staff.require(Role.ADMIN, Role.AUDITOR)
    return Erasure.objects.filter(organisation_id=staff.organisation_id)


def access_erasure_as_staff(staff: Staff, erasure_id: UUID) -> Erasure:
    return first_or_not_found(erasures_of(staff).filter(id=erasure_id))
