"""Time searching, sealing, verifying and exporting an audit log of 100,000 events and one of 1,000,000."""

import statistics
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from hashlib import md5
from typing import Any
from urllib.parse import urlencode

from benchmarks.organisation import compare, load

RUNS = 15
PAGE = 50
# Both logs hold the same 60 denials, spread evenly, and the same 60 events of a key that was soon revoked.
# These are the needles that a scan would take ten times as long to find.
EVENTS = """
    INSERT INTO audit_event (occurred_at, organisation_id,
        principal_id, action, actor_kind, actor_id, subject_id, reason, details)
    SELECT now() - interval '90 days' * (1 - n::float / %(size)s), %(organisation)s,
        md5(%(size)s || ' ' || n / 7 %% %(people)s)::uuid,
        CASE WHEN rare THEN 'access.denied' ELSE (ARRAY['memory.recalled', 'memory.recalled', 'turn.received',
            'turn.done', 'memory.created', 'candidate.refused'])[1 + n %% 6] END,
        'service_key', md5(CASE WHEN rare THEN 'staff' WHEN n <= 60 THEN 'old' ELSE (n %% 5)::text END)::uuid,
        md5(%(size)s || ' subject ' || n)::uuid,
        CASE WHEN rare THEN 'not_a_member' WHEN n %% 6 = 5 THEN 'low_quality' ELSE '' END,
        jsonb_build_object('items', n %% 9, 'ms', 3 + n %% 97 / 5.0)
    FROM generate_series(1, %(size)s) AS n, LATERAL (SELECT n %% (%(size)s / 60) = 0) AS kind (rare)
    ORDER BY n"""


def _hex(seed: str) -> str:
    return md5(seed.encode(), usedforsecurity=False).hexdigest()


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return (time.perf_counter() - started) * 1000, result


def measure(size: int) -> dict[str, float]:
    # Django can't be set up, nor its models imported, until the temporary database has an address.
    from django.db import connections

    from audit.sealing import seal
    from audit.verification import verify
    from tests.console.visitors import signed_in, user_link

    company = load(size, EVENTS)
    key, browser = company.admin(), signed_in(user_link(company.person("auditor"), roles=["auditor"]))
    sealing, _ = _timed(lambda: seal(company.organisation.id))
    with connections["admin"].cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")

    def median_ms(client: Any, path: str) -> float:
        assert client.get(path).status_code == 200
        return statistics.median(_timed(lambda: client.get(path))[0] for _ in range(RUNS))

    def searching(expected: int = PAGE, **filters: object) -> float:
        path = f"/v1/admin/audit/events?{urlencode(filters | {'limit': PAGE})}"
        assert len(key.items(path)) == expected, filters
        return median_ms(key, path)

    day = datetime.now(UTC) - timedelta(days=80)
    times = {
        "Search: the newest": searching(),
        "Search: a person": searching(person=f"per_{_hex(f'{size} 3')}"),
        "Search: a busy key": searching(actor=f"key_{_hex('1')}"),
        "Search: a key last used 90 days ago": searching(actor=f"key_{_hex('old')}"),
        "Search: an actor with 60 scattered events": searching(actor=f"key_{_hex('staff')}"),
        "Search: a common action": searching(action="memory.created"),
        "Search: denied attempts": searching(denied="true"),
        "Search: a rare reason": searching(reason="not_a_member"),
        "Search: one day, 80 days ago": searching(since=day, until=day + timedelta(days=1)),
        "Search: two common filters that never meet": searching(0, action="turn.done", reason="low_quality"),
        "The console's page": median_ms(browser, "/admin/audit"),
        "Sealing it all at once": sealing,
    }
    times["Verifying"], report = _timed(lambda: verify(company.organisation.id))
    assert report.passed
    assert report.events > size
    chunks = key.get("/v1/admin/audit/export?format=jsonl").streaming_content
    times["Exporting JSON Lines"], lines = _timed(lambda: sum(chunk.count(b"\n") for chunk in chunks))
    assert lines == report.events
    return times


if __name__ == "__main__":
    compare(measure, __doc__, of="events")
