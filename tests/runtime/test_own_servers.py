"""With DATABASE_URL and REDIS_URL set, the product uses those."""

import psutil
import redis

from tests.harness.client import api, recall, tell


def test_both_servers_can_be_the_operators(servers, fresh):
    product = fresh(servers).start()
    assert product.pid("postgres") is product.pid("redis") is None
    assert "DATABASE_ADMIN_URL" not in psutil.Process(product.pid("web")).environ()
    assert product.urls() == servers
    with api(product, product.first_key) as client:
        tell(client, "I live in Tromsø.")
        assert "Tromsø" in recall(client, "where do I live?")

    from_another_shell = product.run(
        "create-key", "--org", "acme", env=dict.fromkeys(servers, ""), check=False
    )
    assert from_another_shell.returncode == 1
    assert "running with its own DATABASE_URL" in from_another_shell.stderr

    assert product.stop() == 0
    with redis.from_url(servers["REDIS_URL"]) as broker:
        assert broker.ping()


def test_a_migrated_database_needs_no_admin_url_and_redis_can_stay_embedded(servers, fresh):
    product = fresh({"DATABASE_URL": servers["DATABASE_URL"]})
    product.run("migrate", env={"DATABASE_ADMIN_URL": servers["DATABASE_ADMIN_URL"]})
    product.start()
    assert product.pid("postgres") is None
    assert product.pid("redis")


def test_exporting_env_still_means_the_embedded_servers(fresh):
    product = fresh()
    product.env |= product.urls()
    assert product.create_key()
