"""Time the overview and its roll-up for an organisation with 100,000 memories and with 1,000,000."""

import argparse
import os
import statistics
import time
from datetime import timedelta
from typing import Any

import django

from memsteward.embedded.stores import Stores
from tests.harness.plugin import temporary_home
from tests.harness.product import clean_environment

RUNS = 15
MEMORIES_A_PERSON = 200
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
PEOPLE = """
    INSERT INTO accounts_principal (id, organisation_id, kind, external_id, created_at, tidy_at)
    SELECT gen_random_uuid(), %(organisation)s, 'person', n::text, now(), now() + interval '1 day'
    FROM generate_series(1, %(people)s) AS n"""


def measure(size: int) -> dict[str, float]:
    # Django can't be set up, nor its models imported, until the temporary database has an address.
    from django.db import connections
    from django.utils import timezone

    from memory.models import Counter
    from memory.overview.counting import roll_up
    from memsteward.demo.clock import as_of
    from tests.cast import Company
    from tests.console.visitors import signed_in, user_link

    with as_of(timezone.now() - timedelta(days=91)):
        company = Company(f"of-{size}")
    values = {"size": size, "people": size // MEMORIES_A_PERSON, "organisation": company.organisation.id}
    with connections["admin"].cursor() as cursor:
        cursor.execute(PEOPLE, values)
        cursor.execute(EVENTS, values)
        cursor.execute("ANALYZE")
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=100_000, help="the larger size is ten times this")
    small = parser.parse_args().small
    with temporary_home() as home:
        stores = Stores(home, clean_environment(), durable=False)
        environment = stores.environment()
        os.environ.clear()
        os.environ.update(environment, DJANGO_SETTINGS_MODULE="memsteward.settings")
        with stores.running():
            django.setup()
            from django.core.management import call_command
            from django.test.utils import setup_test_environment

            setup_test_environment(debug=False)
            call_command("migrate", verbosity=0)
            few, many = measure(small), measure(small * 10)
    print(f"| | {small:,} memories | {small * 10:,} | Ratio |\n|---|---|---|---|")
    for name, before in few.items():
        print(f"| {name} | {before:,.0f} ms | {many[name]:,.0f} ms | {many[name] / before:.1f} |")


if __name__ == "__main__":
    main()
