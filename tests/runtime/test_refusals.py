"""A start that can't work says why, and leaves nothing behind."""

import socket
import tempfile
from pathlib import Path

import pytest

from tests.harness.product import free_port


def refusal(product):
    assert product.launch().process.wait(120) == 1, product.output
    assert "Traceback" not in product.output
    assert "Service key" not in product.output
    assert product.processes() == []
    return product.output


def test_a_taken_port(fresh):
    product = fresh()
    with socket.create_server(("127.0.0.1", product.port)):
        assert f"Port {product.port} is already in use" in refusal(product)


def test_a_failed_download_of_the_model(fresh, tmp_path):
    nowhere = f"http://127.0.0.1:{free_port()}"
    output = refusal(
        fresh({"HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": nowhere, "MEMSTEWARD_MODEL_DIR": ""})
    )
    assert "Could not download the embedding model" in output
    assert "MEMSTEWARD_MODEL_DIR" in output


def test_a_model_folder_without_the_model(fresh, tmp_path):
    assert "has no onnx/model_quantized.onnx" in refusal(fresh({"MEMSTEWARD_MODEL_DIR": str(tmp_path)}))


def test_a_failed_download_of_the_servers(fresh):
    with tempfile.TemporaryDirectory(dir="/tmp") as cache:
        Path(cache).chmod(0o755)  # Root passes over a cache that PostgreSQL's user couldn't reach.
        nowhere = f"http://127.0.0.1:{free_port()}/channel"
        output = refusal(fresh({"MEMSTEWARD_CACHE_DIR": cache, "MEMSTEWARD_CONDA_CHANNEL": nowhere}))
    assert "Could not download PostgreSQL and Redis" in output


@pytest.mark.parametrize(
    ("variable", "url", "expected"),
    [
        ("DATABASE_URL", "postgresql://ada:hunter2@127.0.0.1:{port}/db", "Can't reach the PostgreSQL server"),
        ("DATABASE_URL", "postgresql://ada:x@hunter2@127.0.0.1:{port}/db", "not a PostgreSQL URL"),
        ("DATABASE_URL", "mysql://ada:hunter2@127.0.0.1:{port}/db", "not a PostgreSQL URL"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{port}", "Can't reach the Redis server"),
        ("REDIS_URL", "hunter2@127.0.0.1:{port}", "not a Redis URL"),
        ("DATABASE_ADMIN_URL", "postgresql://ada:hunter2@127.0.0.1:{port}/db", "DATABASE_URL is not"),
    ],
)
def test_a_server_that_is_not_there_without_repeating_its_password(fresh, variable, url, expected):
    output = refusal(fresh({variable: url.format(port=free_port())}))
    assert expected in output
    assert "hunter2" not in output


def test_a_setting_that_makes_no_sense(fresh):
    assert "MEMSTEWARD_WEB_WORKERS must be" in refusal(fresh({"MEMSTEWARD_WEB_WORKERS": "many"}))


def test_a_role_that_bypasses_row_level_security_or_pending_migrations_without_an_admin_url(fresh, servers):
    product = fresh(servers | {"DATABASE_URL": servers["DATABASE_ADMIN_URL"]})
    assert "can bypass row-level security" in refusal(product)
    assert "Set DATABASE_ADMIN_URL" in refusal(fresh({"DATABASE_URL": servers["DATABASE_URL"]}))
