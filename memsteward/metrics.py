"""/metrics, for Prometheus. Every web process gives the same figures: those of the whole installation."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import accumulate

from django.conf import settings
from django.db import Error as DatabaseError
from django.db.models import Count, Min, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from redis import RedisError

from memory.jobs.queue import QUEUES
from memory.models import Erasure, Job
from memory.webhooks import outbox
from memory.write.decisions import DECISIONS
from memsteward.health import parts_that_work
from memsteward.observing import LATENCY, REQUESTS
from tenancy import meters

Totals = Mapping[meters.Series, float]


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        detail = "Metrics are off. The operator can set MEMSTEWARD_METRICS_TOKEN."
        return JsonResponse({"code": "not_found", "detail": detail}, status=404)
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token.strip(), settings.METRICS_TOKEN):
        body = {"code": "unauthenticated", "detail": "Send the metrics token as a bearer token."}
        return JsonResponse(body, status=401, headers={"WWW-Authenticate": "Bearer"})
    headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4, "Cache-Control": "no-store"}
    return HttpResponse(generate_latest(_Installation()), headers=headers)


class _Installation(Collector):
    def collect(self) -> Iterator[Metric]:
        """What a store that is down would have told is left out. A zero would be a lie."""
        parts = parts_that_work()
        yield _gauge("up", "1 while this part of the installation works.", "part", parts)
        with suppress(RedisError):
            totals = meters.totals()
            yield from (_counter(REQUESTS, totals), _histogram(LATENCY, totals), _counter(DECISIONS, totals))
        if parts["database"]:
            with suppress(DatabaseError):
                yield from _backlog()


def _counter(meter: meters.Counter, totals: Totals) -> Metric:
    family = CounterMetricFamily(meter.name, meter.meaning, labels=meter.labels)
    for values in _labelled(meter.name, totals):
        family.add_metric(values, totals[meter.name, values, None])
    return family


def _histogram(meter: meters.Histogram, totals: Totals) -> Metric:
    family = HistogramMetricFamily(meter.name, meter.meaning, labels=meter.labels)
    edges = [*map(str, meter.bounds), "+Inf"]
    for values in _labelled(meter.name, totals):
        counts = accumulate(totals.get((meter.name, values, bound), 0) for bound in (*meter.bounds, None))
        seconds = totals.get((meter.name, values, meters.SUM), 0)
        family.add_metric(values, list(zip(edges, counts, strict=True)), seconds)
    return family


def _labelled(name: str, totals: Totals) -> list[tuple[str, ...]]:
    return sorted({values for meter, values, _ in totals if meter == name})


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"memsteward_{name}", meaning, labels=[label])
    for key, value in sorted(values.items()):
        family.add_metric([key], value)
    return family


def _backlog() -> list[Metric]:
    now = timezone.now()

    def age(moment: datetime | None) -> float:
        return max(0.0, (now - moment).total_seconds()) if moment else 0.0

    kinds = Job.objects.values("kind").annotate(
        owed=Count("id", filter=Q(parked_at=None)),
        parked=Count("parked_at"),
        due=Min("run_after", filter=Q(parked_at=None, run_after__lte=now)),
        oldest=Min("created_at"),
    )
    owed, parked, lag, oldest = (dict.fromkeys(QUEUES.values(), 0.0) for _ in range(4))
    for row in kinds:
        # During an upgrade, another machine may already queue a kind that this one doesn't know.
        if queue := QUEUES.get(row["kind"]):
            owed[queue] += row["owed"]
            parked[queue] += row["parked"]
            lag[queue] = max(lag[queue], age(row["due"]))
            oldest[queue] = max(oldest[queue], age(row["oldest"]))
    webhooks = outbox.due().aggregate(owed=Count("id"), due=Min("send_after"))
    owed[outbox.QUEUE], lag[outbox.QUEUE] = webhooks["owed"], age(webhooks["due"])
    # An erasure is older than the job of its current shift.
    erasing = Erasure.objects.filter(status=Erasure.Status.RUNNING).aggregate(since=Min("created_at"))
    return [
        _gauge("queue_jobs", "Jobs that wait or run.", "queue", owed),
        _gauge("queue_parked_jobs", "Jobs that kept failing, and wait for an admin.", "queue", parked),
        _gauge("queue_lag_seconds", "How long the longest-due job has waited for a worker.", "queue", lag),
        GaugeMetricFamily(
            "memsteward_oldest_deletion_seconds",
            "The age of the oldest deletion or erasure that has not finished, parked ones included.",
            value=max(oldest["deletions"], age(erasing["since"])),
        ),
    ]
