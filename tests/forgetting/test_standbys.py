"""With a slot alone. benchmarks/failover.py does this with a real standby."""

from django.db import connections

from memory.lifecycle.standbys import confirm_erasures
from tests.cast import run_jobs


def test_a_receipt_counts_a_disconnected_standby_until_its_slot_is_dropped(owner):
    def receipt():
        confirm_erasures()
        return owner.expect(200, "GET", path)

    owner.remember("I own a quokka")
    with connections["admin"].cursor() as admin:
        admin.execute("SELECT pg_create_physical_replication_slot('away', true, true)")
        try:
            path = f"/v1/erasures/{owner.expect(202, 'POST', '/v1/erasures')['id']}"
            run_jobs()
            during = receipt()
        finally:
            admin.execute("SELECT pg_drop_replication_slot('away')")
    assert (during["status"], during["lagging_standbys"]) == ("done", 1) and "standby" in during["remains"][0]
    assert (receipt()["lagging_standbys"], receipt()["remains"]) == (0, during["remains"][1:])
