"""Daily counters, rolled up from the audit log by a worker. No request ever writes one."""

from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from math import exp
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Count
from django.db.models.functions import TruncDate
from django.utils import timezone

from accounts.models import Organisation, Principal
from audit.models import Event
from memory.events import MemoryEvent
from memory.models import Counter, CounterMark
from memory.reasons import Reason
from tenancy.statements import run

# Events can commit out of the order of their ids, so the newest are left for the reader to add.
SETTLING = timedelta(minutes=5)
BATCH = 50_000
# Refusals of a blocked category are counted only for a day on which this many people had one.
CROWD = 5
# Durations are counted in buckets that each span a tenth more than the last.
_STEPS_PER_E = 10


class Metric(StrEnum):
    WRITES = "writes"
    REFUSALS = "refusals"
    RECALLS = "recalls"
    RECALL_MS = "recall_ms"
    LAG_MS = "lag_ms"
    TOKENS = "tokens"


def milliseconds(bucket: str) -> float:
    return exp(int(bucket) / _STEPS_PER_E)


def _sql(*codes: str) -> str:
    return ", ".join(f"'{code}'" for code in codes)


# Proposals are left out: nearly all are about a sensitive subject, so their count would say as much.
_WRITES = _sql(MemoryEvent.CREATED, MemoryEvent.EDITED)
_TURNS = _sql(MemoryEvent.TURN_RECEIVED, MemoryEvent.TURN_SKIPPED)
_BARRED = _sql(Reason.MEMORY_OFF, Reason.BLOCKED_CHANNEL)
_TELLING = _sql(Reason.BLOCKED_CATEGORY, Reason.BLOCKED_TERM, Reason.SENSITIVE)
_BUCKET = f"round(ln(greatest((details->>'ms')::float, 0.1)) * {_STEPS_PER_E})::int::text"


def _tally(ids: str) -> str:
    return f"""
    SELECT (occurred_at AT TIME ZONE 'UTC')::date AS day, metric, label, sum(value)::bigint AS value
    FROM audit_event, LATERAL (
        SELECT '{Metric.WRITES}', '', 1::bigint WHERE action IN ({_WRITES})
        UNION ALL SELECT '{Metric.REFUSALS}', reason, 1
            WHERE action = '{MemoryEvent.REFUSED}' AND reason NOT IN ({_TELLING})
            OR action = '{MemoryEvent.TURN_SKIPPED}' AND reason IN ({_BARRED})
        UNION ALL SELECT '{Metric.RECALLS}', '', 1 WHERE action = '{MemoryEvent.RECALLED}'
        UNION ALL SELECT '{Metric.RECALL_MS}', {_BUCKET}, 1
            WHERE action = '{MemoryEvent.RECALLED}' AND reason = '' AND details ? 'ms'
        UNION ALL SELECT '{Metric.LAG_MS}', {_BUCKET}, 1
            WHERE action = '{MemoryEvent.TURN_DONE}' AND details ? 'ms'
        UNION ALL SELECT '{Metric.TOKENS}', 'received', (details->>'tokens_received')::bigint
            WHERE action IN ({_TURNS}) AND details ? 'tokens_received'
        UNION ALL SELECT '{Metric.TOKENS}', 'counted', (details->>'tokens_counted')::bigint
            WHERE action IN ({_TURNS}) AND details ? 'tokens_counted'
    ) AS figure (metric, label, value)
    WHERE organisation_id = %(organisation)s AND {ids}
    GROUP BY 1, 2, 3"""  # noqa: S608


_BATCH_END = """
    SELECT max(id) FROM (
        SELECT id, bool_and(occurred_at <= %(settled)s) OVER (ORDER BY id) AS settled FROM audit_event
        WHERE organisation_id = %(organisation)s AND id > %(after)s ORDER BY id LIMIT %(size)s::int
    ) AS batch WHERE settled"""
_ADD = f"""
    INSERT INTO memory_counter (id, organisation_id, day, metric, label, value)
    SELECT gen_random_uuid(), %(organisation)s, * FROM ({_tally("id > %(after)s AND id <= %(through)s")}) AS t
    ON CONFLICT (organisation_id, day, metric, label)
    DO UPDATE SET value = memory_counter.value + excluded.value
"""  # noqa: S608
_MARK = "(SELECT max(last_event_id) FROM memory_countermark WHERE organisation_id = %(organisation)s)"
# One statement sees one state, so a roll-up at the same moment neither drops nor doubles an event.
_READ = f"""
    SELECT day, metric, label, sum(value)::bigint FROM (
        SELECT day, metric, label, value FROM memory_counter WHERE organisation_id = %(organisation)s
        UNION ALL {_tally(f"id > %(after)s AND id > coalesce({_MARK}, 0)")}
    ) AS t WHERE day >= %(since)s GROUP BY 1, 2, 3
"""  # noqa: S608


def counts_since(organisation_id: UUID, since: date) -> list[tuple[date, str, str, int]]:
    """(day, metric, label, value), up to this moment."""
    # Told the mark as a value, the planner sees that few events follow it, and doesn't scan the log.
    mark = CounterMark.objects.filter(pk=organisation_id).values_list("last_event_id", flat=True).first()
    return run(_READ, {"organisation": organisation_id, "since": since, "after": mark or 0})


def roll_up() -> None:
    # One cut-off for the whole run, or under steady traffic there would always be a few more to count.
    settled = timezone.now() - SETTLING
    for organisation_id in Organisation.objects.values_list("id", flat=True):
        while _count_a_batch(organisation_id, settled):
            pass


@transaction.atomic
def _count_a_batch(organisation_id: UUID, settled: datetime) -> bool:
    CounterMark.objects.get_or_create(organisation_id=organisation_id)
    mark = CounterMark.objects.select_for_update(skip_locked=True).filter(pk=organisation_id).first()
    if mark is None:
        return False
    with connection.cursor() as cursor:
        # A plan that is made without the batch's bounds can read the rest of the log for each batch.
        cursor.execute("SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL enable_seqscan = off")
    values = {"organisation": organisation_id, "after": mark.last_event_id}
    ((through,),) = run(_BATCH_END, values | {"settled": settled, "size": BATCH})
    moved = through is not None
    if moved:
        run(_ADD, values | {"through": through})
        mark.last_event_id = through
    today = settled.astimezone(UTC).date()
    if moved or mark.closed_before != today:
        _close_days(mark, today)
        mark.save()
    return moved


def _close_days(mark: CounterMark, today: date) -> None:
    """A count that moved as one person spoke, or that covered most people, would tell on them."""
    if mark.closed_before is not None and mark.closed_before >= today:
        return
    refusals = Event.objects.filter(
        organisation_id=mark.organisation_id,
        action=MemoryEvent.REFUSED,
        reason=Reason.BLOCKED_CATEGORY,
        occurred_at__gte=datetime.combine(mark.closed_before or date(1970, 1, 1), time(), UTC),
        occurred_at__lt=datetime.combine(today, time(), UTC),
    )
    everyone = Principal.objects.filter(organisation_id=mark.organisation_id, kind=Principal.Kind.PERSON)
    days = (
        refusals.values_list(TruncDate("occurred_at", tzinfo=UTC))
        .annotate(count=Count("id"), people=Count("principal_id", distinct=True))
        .filter(people__gte=CROWD, people__lte=everyone.count() // 2)
    )
    Counter.objects.bulk_create(
        Counter(
            organisation_id=mark.organisation_id,
            day=day,
            metric=Metric.REFUSALS,
            label=Reason.BLOCKED_CATEGORY,
            value=count,
        )
        for day, count, _ in days
    )
    mark.closed_before = today
