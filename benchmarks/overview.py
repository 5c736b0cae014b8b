"""Time the overview and its roll-up for an organisation with 100,000 memories and with 1,000,000."""

import statistics
import time
from typing import Any

from benchmarks.organisation import compare, load

RUNS = 15
# Every memory leaves the event of its write. Around each stands a recall, a turn's two events or a refusal.
EVENTS = """
    INSERT INTO audit_event (occurred_at, organisation_id, principal_id, action, actor_kind, reason, details)
    SELECT now() - interval '1 hour' - interval '90 days' * (1 - n::float / %(size)s), %(organisation)s,
        md5((n %% %(people)s)::text)::uuid, action, 'service_key', reason, details
    FROM generate_series(1, %(size)s) AS n, LATERAL (VALUES
        (n %% 4, 'memory.created', '', '{}'::jsonb),
        (0, 'memory.recalled', '', jsonb_build_object('items', 3, 'ms', 3 + n %% 97 / 5.0)),
        (1, 'turn.received', '', jsonb_build_object('tokens_received', 900, 'tokens_counted', 40)),
        (2, 'turn.done', '', jsonb_build_object('ms', 40 + n %% 991)),
        (3, 'candidate.refused', (ARRAY['secret', 'low_quality', 'blocked_category'])[1 + n %% 3], '{}')
    ) AS event (turn, action, reason, details)
    WHERE turn = n %% 4 ORDER BY n"""


def measure(size: int) -> dict[str, float]:
    # Django can't be set up, nor its models imported, until the temporary database has an address.

    from memory.models import Counter
    from memory.overview.counting import roll_up
    from tests.console.visitors import signed_in, user_link

    company = load(size, EVENTS)
    started = time.perf_counter()
    roll_up()
    rolling = time.perf_counter() - started
    written = Counter.objects.filter(organisation_id=company.organisation.id, metric="writes")
    assert sum(written.values_list("value", flat=True)) == size
    key, browser = company.admin(), signed_in(user_link(company.person("admin"), roles=["admin"]))
    assert key.expect(200, "GET", "/v1/admin/overview?days=92")["totals"]["writes"] == size

    def median_ms(client: Any, path: str) -> float:
        times = []
        for _ in range(RUNS):
            started = time.perf_counter()
            assert client.get(path).status_code == 200
            times.append(time.perf_counter() - started)
        return statistics.median(times) * 1000

    return {
        "The page, 90 days": median_ms(browser, "/admin/overview?days=90"),
        "The route, 90 days": median_ms(key, "/v1/admin/overview?days=90"),
        "Rolling up the whole log once": rolling * 1000,
    }


if __name__ == "__main__":
    compare(measure, __doc__)
