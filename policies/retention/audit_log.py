"""Removing an organisation's oldest audit events, so that the chain still verifies."""

import logging
from datetime import timedelta
from itertools import takewhile
from uuid import UUID

from django.contrib.postgres.functions import TransactionNow
from django.db import connection, transaction
from django.db.models import F

from audit.models import Event
from audit.sealing import Chain, Unsealable, seal
from audit.verification import Walk
from ledger.writer import LedgerUnavailable
from policies.cases.holds import holds_in
from policies.retention.schedule import schedule_of

logger = logging.getLogger(__name__)

MIN_DAYS = 90
BATCH = 20_000


def trim_audit_log(organisation_id: UUID) -> int:
    """Remove one batch: an unbroken run of the oldest events, which ends at the first that a hold covers."""
    days = schedule_of(organisation_id).audit_days
    # A day's worth at a time, or the log would fill with its own trims.
    if days is None or not _lapsed(organisation_id, max(days, MIN_DAYS) + 1, size=1):
        return 0
    try:
        seal(organisation_id)
        return _trim(organisation_id, max(days, MIN_DAYS))
    except (Unsealable, LedgerUnavailable) as problem:
        logger.error("The audit log of organisation %s was not trimmed: %s", organisation_id, problem.code)
        return 0


@transaction.atomic
def _trim(organisation_id: UUID, days: int) -> int:
    chain = Chain(organisation_id)
    sealed = [key for key in _lapsed(organisation_id, days, size=BATCH) if key <= chain.head["through"]]
    if not sealed:
        return 0
    # Otherwise an event could be backdated, and the signed trim would cover up its removal.
    if finding := next(Walk(chain.trust).findings(through=sealed[-1]), None):
        logger.error("The audit log of organisation %s was not trimmed: %s", organisation_id, finding.detail)
        return 0
    with connection.cursor() as cursor:
        # This role can't delete an event. The function checks the period again, and logs the trim.
        cursor.execute("SELECT trim_audit_log(%s, %s)", [organisation_id, sealed[-1]])
        removed = int(cursor.fetchone()[0])
    if removed:
        chain.declare_trim(sealed[-1])
    return removed


def _lapsed(organisation_id: UUID, days: int, *, size: int) -> list[int]:
    holds = [(case, set(case.custodians)) for case in holds_in(organisation_id)]

    def may_go(event: Event) -> bool:
        return vars(event)["age"] > timedelta(days=days) and not any(
            event.subject_id == case.id or (event.principal_id in people and case.covers(event.occurred_at))
            for case, people in holds
        )

    oldest = Event.objects.filter(organisation_id=organisation_id).order_by("id")
    aged = oldest.defer("details").annotate(age=TransactionNow() - F("occurred_at"))
    return [event.id for event in takewhile(may_go, aged[:size])]
