"""With DATABASE_URL and REDIS_URL set, the product uses those."""

import redis

from memsteward.embedded.processes import wait_until
from tests.harness.client import api, recall, tell
from tests.harness.receiver import Receiver


def test_it_serves_from_the_operators_servers_with_no_admin_url_and_restores_them(servers, fresh, tmp_path):
    as_admin, backup = {"DATABASE_ADMIN_URL": servers["DATABASE_ADMIN_URL"]}, str(tmp_path / "backup.zip")
    product = fresh({**servers, "DATABASE_ADMIN_URL": "", "MEMSTEWARD_WEBHOOK_NETWORKS": "127.0.0.1"})
    admin_key = product.run("create-key", "--org", "default", "--admin", env=as_admin).stdout.split()[-1]
    product.start()
    assert product.pid("postgres") is product.pid("redis") is None
    assert product.urls() == servers | {"DATABASE_ADMIN_URL": ""}
    with api(product, product.first_key) as client, api(product, admin_key) as admin, Receiver() as receiver:
        secret = admin.post("/v1/admin/webhooks", json={"url": receiver.url}).json()["secret"]
        tell(client, "I live in Tromsø.")
        assert "Tromsø" in recall(client, "where do I live?")
        product.run("backup", backup, env=as_admin)
        (memory,) = client.get("/v1/memory").json()["items"]
        client.delete(f"/v1/memory/{memory['id']}").raise_for_status()
        assert wait_until(lambda: receiver.requests, 30)
        assert receiver.messages(secret)[0]["data"]["memory_id"] == memory["id"]

    from_another_shell = product.run(
        "create-key", "--org", "acme", env=dict.fromkeys(servers, ""), check=False
    )
    assert from_another_shell.returncode == 1
    assert "running with its own DATABASE_URL" in from_another_shell.stderr

    assert product.stop() == 0
    with redis.from_url(servers["REDIS_URL"]) as broker:
        assert broker.ping()
    assert "1 memory.deleted" in product.run("restore", backup, env=as_admin).stdout
