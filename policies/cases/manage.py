"""Opening a case, placing and releasing its hold, and changing its members."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.callers import Staff, check_user_id
from accounts.models import Credential, Organisation, Role, User
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from ledger.models import Entry
from ledger.reader import overtaken
from policies.cases.grants import access_case, as_member, holders_of, members_of, set_holders
from policies.cases.holds import wait_for_deletions
from policies.models import Case
from tenancy.actor import Actor
from tenancy.errors import Forbidden, Invalid, Refused

MAX_CUSTODIANS = 1_000
# The ledger holds no text, so a case that the backup lacks comes back under this name.
RESTORED = "Restored case"


class CaseEvent(StrEnum):
    """None names a custodian as its principal, which would put it in that person's export."""

    OPENED = "case.opened"
    HOLD_PLACED = "case.hold_placed"
    HOLD_RELEASED = "case.hold_released"
    MEMBER_ADDED = "case.member_added"
    MEMBER_REMOVED = "case.member_removed"
    READ = "case.read"
    REPLAYED = "case.replayed"


@transaction.atomic
def open_case(
    staff: Staff,
    *,
    name: str,
    custodians: Sequence[str],
    hold: bool = False,
    starts_on: date | None = None,
    ends_on: date | None = None,
) -> Case:
    """A custodian need not have written anything yet."""
    staff.require(Role.EDISCOVERY)
    if staff.actor.id is None:
        raise Forbidden("A case needs an account or an admin key as its first member.")
    if not 1 <= len(custodians) <= MAX_CUSTODIANS:
        raise Invalid.field("custodians", f"Give 1 to {MAX_CUSTODIANS:,} user ids.")
    if starts_on and ends_on and ends_on < starts_on:
        raise Invalid.field("ends_on", "The last day can't be before the first.")
    organisation = Organisation.objects.get(id=staff.organisation_id)
    ids = [
        organisation.principal_id_of(check_user_id(each, "custodians")) for each in dict.fromkeys(custodians)
    ]
    if hold:
        wait_for_deletions(organisation.id)
    case = Case.objects.create(
        organisation=organisation, name=name, custodians=ids, hold=hold, starts_on=starts_on, ends_on=ends_on
    )
    set_holders(case, [staff.actor.id])
    _record(case, CaseEvent.OPENED, staff.actor, custodians=ids, hold=hold)
    return case


def _locked(staff: Staff, case_id: UUID) -> Case:
    """Access is checked after the wait, in which another member may have removed this one."""
    Case.objects.select_for_update().filter(organisation_id=staff.organisation_id, id=case_id).first()
    return access_case(staff, case_id)


@transaction.atomic
def set_hold(staff: Staff, case_id: UUID, *, hold: bool) -> Case:
    case = _locked(staff, case_id)
    if hold != case.hold:
        if hold:
            wait_for_deletions(case.organisation_id)
        case.hold = hold
        case.grace_until = None if hold else timezone.now() + timedelta(days=settings.HOLD_GRACE_DAYS)
        case.save()
        _record(case, CaseEvent.HOLD_PLACED if hold else CaseEvent.HOLD_RELEASED, staff.actor)
    return case


@transaction.atomic
def add_member(staff: Staff, case_id: UUID, *, member: str) -> Case:
    """Only a member adds one, so nobody adds themselves."""
    return grant(_locked(staff, case_id), member, actor=staff.actor)


def grant(case: Case, member: str, *, actor: Actor) -> Case:
    """`member` is an account's user id or an admin key's id. The caller has locked the case."""
    keys = Credential.objects.filter(organisation_id=case.organisation_id, kind=Credential.Kind.ADMIN)
    holder = next((key for key in keys if key.public_id == member), None) or (
        User.objects.filter(principal_id=case.organisation.principal_id_of(member)).first()
    )
    if holder is None or not as_member(holder).active:
        raise Invalid.field("member", "Name an active account or admin key that has the eDiscovery role.")
    if holder.id not in (holders := holders_of(case)):
        set_holders(case, holders | {holder.id})
        _record(case, CaseEvent.MEMBER_ADDED, actor, member=holder.id)
    return case


@transaction.atomic
def remove_member(staff: Staff, case_id: UUID, member_id: str) -> None:
    case = _locked(staff, case_id)
    members = {member.id: member for member in members_of(case)}
    leaving = members.pop(member_id, None)
    if leaving is None:
        raise Invalid.field("member", "This case has no such member.")
    if not any(member.active for member in members.values()):
        raise Refused("This is the last member. Add another first.", code="last_member")
    set_holders(case, holders_of(case) - {leaving.holder_id})
    _record(case, CaseEvent.MEMBER_REMOVED, staff.actor, member=leaving.holder_id)


def _record(case: Case, event: CaseEvent, actor: Actor, **details: audit.Detail) -> None:
    audit.record(event, actor=actor, principal=None, subject=case.id, reason="", **details)
    ledger.record(
        Kind.CASE_CHANGED,
        organisation=case.organisation_id,
        subject=case.id,
        custodians=case.custodians,
        days=[day.toordinal() if day else None for day in (case.starts_on, case.ends_on)],
        hold=case.hold,
        grace_until=case.grace_until,
        members=sorted(holders_of(case)),
    )


@transaction.atomic
def replay_case(entry: Entry, actor: Actor) -> None:
    if overtaken(entry):
        return
    assert entry.subject_id is not None
    facts = entry.facts
    starts_on, ends_on = (day and date.fromordinal(day) for day in facts["days"])
    state = {
        "organisation_id": entry.organisation_id,
        "custodians": [UUID(each) for each in facts["custodians"]],
        "starts_on": starts_on,
        "ends_on": ends_on,
        "hold": facts["hold"],
        "grace_until": facts["grace_until"] and datetime.fromtimestamp(facts["grace_until"], UTC),
    }
    case, _ = Case.objects.update_or_create(
        id=entry.subject_id,
        defaults=state,
        create_defaults=state | {"name": RESTORED, "created_at": entry.at},
    )
    set_holders(case, {UUID(each) for each in facts["members"]})
    audit.record(CaseEvent.REPLAYED, actor=actor, subject=case.id, hold=case.hold)
