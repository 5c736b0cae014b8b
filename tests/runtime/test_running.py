"""What holds for a product that is up."""

import os
import re
import stat
import subprocess

import psutil
import psycopg
import pytest
import redis

from tests.harness.client import api, recall, tell
from tests.harness.product import free_port


def test_a_turn_goes_through_the_worker_and_is_recalled(product):
    with api(product, product.create_key("runtime")) as client:
        tell(client, "I'm vegetarian and I live in Lisbon. Any dinner ideas?")
        assert "Lisbon" in recall(client, "where do I live?")


def test_the_first_run_prints_a_sign_in_link_and_a_key_that_works(product):
    assert re.search(rf"Sign in.*{product.url}/\S+", product.output)
    with api(product, product.first_key) as client:
        assert client.get("/v1/settings").status_code == 200


def test_env_survives_a_shell_and_names_the_running_servers(product):
    urls = product.urls()
    assert list(urls) == ["DATABASE_URL", "DATABASE_ADMIN_URL", "REDIS_URL"]
    lines = "\n".join(f"{name}={url}" for name, url in urls.items())
    script = 'eval "$1"; printf "%s\\n" "$DATABASE_URL" "$DATABASE_ADMIN_URL" "$REDIS_URL"'
    assert subprocess.check_output(["sh", "-c", script, "sh", lines], text=True).split() == [*urls.values()]

    with psycopg.connect(urls["DATABASE_URL"]) as database:
        rights = "SELECT rolsuper, rolbypassrls, rolcreaterole FROM pg_roles WHERE rolname = current_user"
        assert database.execute(rights).fetchone() == (False, False, False)
        owned = "SELECT count(*) FROM pg_class WHERE relowner = current_user::regrole"
        assert database.execute(owned).fetchone() == (0,)
        assert database.execute("SELECT current_setting('fsync'), lower('ÉЖ')").fetchone() == ("on", "éж")
    with redis.from_url(urls["REDIS_URL"]) as broker:
        assert broker.config_get("save", "appendonly") == {"save": "", "appendonly": "no"}


def test_only_the_web_server_listens_and_only_on_loopback(product):
    listening = {
        connection.laddr
        for process in product.processes()
        for connection in process.net_connections("inet")
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {("127.0.0.1", product.port)}


def test_secrets_and_sockets_are_private(product):
    secrets = list((product.home / "secrets").iterdir())
    assert product.home / "secrets" / "secret-key" in secrets
    for path in (*secrets, *(product.home / name for name in ("secrets", "run", "logs", "postgres"))):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


@pytest.mark.parametrize("name", ["web", "worker", "beat"])
def test_serving_processes_never_get_the_admin_url(product, name):
    environment = psutil.Process(product.pid(name)).environ()
    assert "DATABASE_URL" in environment
    assert "DATABASE_ADMIN_URL" not in environment


def test_the_worker_gives_way_to_the_web_server(product):
    worker = psutil.Process(product.pid("worker"))
    expected = min(19, psutil.Process(product.pid("web")).nice() + 10)
    assert {process.nice() for process in worker.children()} == {expected}
    assert os.getsid(worker.pid) == os.getsid(product.pid("web"))


def test_a_failing_statement_leaves_no_value_in_the_database_log(product):
    with psycopg.connect(product.urls()["DATABASE_URL"], autocommit=True) as database:
        for statement in ("SELECT 'quokka'::uuid", "SELECT quokka FROM", "SELECT to_tsquery('quokka &')"):
            with pytest.raises(psycopg.Error):
                database.execute(statement)
    log = (product.home / "logs" / "postgres.log").read_text()
    assert "ready to accept connections" in log
    assert "quokka" not in log


def test_a_second_up_on_one_home_is_explained_and_harms_nothing(product):
    web = product.pid("web")
    second = product.run("up", "--port", str(free_port()), check=False)
    assert second.returncode == 1
    assert f"already running from {product.home}, at {product.url}" in second.stderr
    assert psutil.Process(web).is_running()
    assert product.run("sign-in-link").stdout.startswith(product.url)
