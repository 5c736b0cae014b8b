"""An erasure's receipt: what went, what is left and for how long, and what is out of reach."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.utils.crypto import constant_time_compare

from accounts.credentials import digest_of
from accounts.models import Principal
from memory.lifecycle.stores import LABELS
from memory.models import Delivery, Erasure
from tenancy.errors import NotFound
from tenancy.ids import public_id
from tenancy.secret_keys import digests
from tenancy.signatures import sign

FORMAT = "memsteward-receipt/1"
REMAINS = (
    "This receipt, and the time of the erasure, so that older chats are refused.",
    "Entries in the audit log and the deletion ledger. They hold ids, times and counts, and no text.",
    "Backups and ledger copies made before the erasure, until they expire. A restore repeats the erasure.",
    "Traces in the database's freed pages and write-ahead log, until it reuses them.",
)
PRESERVED = (
    "Copies that the organisation must keep for now. Reading them takes a special grant, and is logged. "
    "They go by themselves."
)
ON_A_STANDBY = (
    "Copies on a standby database that has not yet confirmed the erasure. They go when it catches up."
)
OUT_OF_REACH = (
    "Files that were already downloaded.",
    "A persona's own notes, unless it is that persona that was erased.",
    "Chats, and copies of memories, that an app or a model's provider keeps.",
)


def receipt_of(erasure: Erasure) -> dict[str, Any]:
    """Whole numbers and strings only, which every language writes alike when it checks the signature."""
    deliveries = Delivery.objects.filter(principal_id=erasure.principal_id, subject_id=erasure.id)
    return sign(
        {
            "format": FORMAT,
            "issuer": settings.SITE_URL,
            "id": erasure.public_id,
            "person": public_id(Principal.PREFIX, erasure.principal_id),
            "status": erasure.status,
            "progress": progress_of(erasure),
            "requested_by": erasure.actor_kind,
            "requested_at": _time(erasure.created_at),
            "finished_at": _time(erasure.finished_at),
            "counts": dict.fromkeys(LABELS, 0) | erasure.counts,
            "backups_until": _time(erasure.backups_until),
            "lagging_standbys": erasure.lagging_standbys,
            "webhooks": [
                {
                    "webhook": delivery.webhook.public_id,
                    "status": delivery.status,
                    "attempts": delivery.attempts,
                    "delivered_at": _time(delivery.delivered_at),
                }
                for delivery in deliveries.select_related("webhook").order_by("created_at", "id")
            ],
            "remains": [
                *([PRESERVED] if erasure.status == Erasure.Status.RETAINED else []),
                *([ON_A_STANDBY] if erasure.lagging_standbys else []),
                *REMAINS,
            ],
            "out_of_reach": list(OUT_OF_REACH),
        }
    )


def progress_of(erasure: Erasure) -> int:
    """In per cent. It reaches 100 only when the erasure has ended."""
    if erasure.status != Erasure.Status.RUNNING:
        return 100
    totals = erasure.totals or {}
    return min(99, 100 * sum(erasure.counts.get(name, 0) for name in totals) // max(1, sum(totals.values())))


def _time(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z") if moment else None


def pass_for(erasure: Erasure) -> str:
    """Opens this receipt in a browser, now that its person has no way to sign in."""
    return _passes(erasure)[0]


def _passes(erasure: Erasure) -> list[str]:
    return [digest.hex()[:32] for digest in digests("receipt-pass", erasure.id.bytes)]


def access_by_pass(erasure_id: UUID, given: str) -> Erasure:
    erasure = Erasure.objects.filter(id=erasure_id).first()
    if erasure is None or not any(constant_time_compare(given, each) for each in _passes(erasure)):
        raise NotFound
    return erasure


def asked_for_by(secret: str, erasure_id: UUID) -> Erasure | None:
    """The erasure that this token asked for, and that ended it."""
    return Erasure.objects.filter(id=erasure_id, reader=digest_of(secret)).first()
