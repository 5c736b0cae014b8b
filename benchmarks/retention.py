"""Time retention's preview and enforcement for an organisation with 100,000 memories and with 1,000,000."""

import time
from collections.abc import Callable

from benchmarks.organisation import compare, load

MEMORIES_A_PERSON = 1_000
# One person in ten has 50 memories that are past the period.
ONE_IN, DUE = 10, 50

PROFILES = """
    INSERT INTO accounts_profile
        (id, owner_id, fingerprint_key, paused, pauses, blocked_categories, sealed_scopes, time_zone)
    SELECT id, id, uuid_send(gen_random_uuid()), false, '[]', '{}', '{}', ''
    FROM accounts_principal WHERE organisation_id = %(organisation)s"""
# Retention reads no vector, so those are short.
MEMORIES = f"""
    INSERT INTO memory_memory (id, owner_id, text, fingerprint, type, category, categories, pinned, state,
        source, confidence, vouched, verified, channel, version, created_at, stated_at, updated_at,
        embedding, terms)
    SELECT gen_random_uuid(), id, 'I own teapot ' || n, int4send(n), 'fact', 'home', '{{home}}', false,
        'active', 'user_explicit', 1, true, true, 'api', 1,
        now() - interval '1 day'
            * CASE WHEN external_id::int %% {ONE_IN} = 0 AND n <= {DUE} THEN 400 ELSE n %% 200 END,
        now(), now(), '[1]', '{{}}'
    FROM (SELECT * FROM accounts_principal WHERE organisation_id = %(organisation)s ORDER BY id) AS person,
        LATERAL (SELECT generate_series(1, {MEMORIES_A_PERSON}) AS n WHERE person.id IS NOT NULL) AS own"""
RULES = [
    {"delete_after_days": 365},
    {"category": "travel", "counted_from": "last_use", "delete_after_days": 90},
]


def _ms(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def measure(size: int) -> dict[str, float]:
    from audit.models import Event
    from memory.lifecycle.retention.enforce import enqueue_due_retention
    from memory.models import Job
    from tests.cast import run_jobs

    def enforce_all() -> None:
        enqueue_due_retention()
        while Job.objects.exists():
            run_jobs()
            if failed := Job.objects.exclude(last_error="").first():
                raise SystemExit(f"A {failed.kind} job failed with {failed.last_error}.")
            enqueue_due_retention()

    company = load(size, PROFILES, MEMORIES, each=MEMORIES_A_PERSON)
    key, route, draft = company.admin(), "/v1/admin/retention", {"version": 0, "rules": RULES}
    key.expect(200, "GET", route)
    times = {
        "The preview": _ms(lambda: key.expect(200, "POST", f"{route}/preview", draft)),
        "Saving a schedule": _ms(lambda: key.expect(200, "PATCH", route, draft)),
        "Enforcing it on everyone, with purges": _ms(enforce_all),
        "A round with nobody due": _ms(enforce_all),
    }
    purged = Event.objects.filter(organisation_id=company.organisation.id, action="memory.purged")
    assert purged.count() == size // MEMORIES_A_PERSON // ONE_IN * DUE
    return times


if __name__ == "__main__":
    compare(measure, __doc__)
