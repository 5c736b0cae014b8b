"""Stopping, crashing and starting again."""

import os
import signal

import pytest

from memsteward.embedded.processes import wait_until
from tests.harness.client import api, is_healthy, recall, tell
from tests.harness.product import free_port


def without_network():
    nowhere = f"http://127.0.0.1:{free_port()}"
    return {"HF_ENDPOINT": nowhere, "MEMSTEWARD_CONDA_CHANNEL": nowhere}


def test_data_and_keys_outlive_kill_9_and_the_next_start_needs_no_network(fresh, tmp_path):
    product = fresh(home=tmp_path / ("a long name, with spaces & more " * 4) / "home").start()
    key = product.first_key
    with api(product, key) as client:
        tell(client, "I live in Porto.")
    secret_key = (product.home / "secrets" / "secret-key").read_text()

    # The janitor dies too, so the next start finds every process still there.
    for process in product.processes():
        if "memsteward.embedded.janitor" in process.cmdline():
            process.kill()
    product.stop(signal.SIGKILL)
    assert is_healthy(product)

    product.env |= without_network()
    product.start()
    assert "Service key" not in product.output
    assert (product.home / "secrets" / "secret-key").read_text() == secret_key
    with api(product, key) as client:
        assert "Porto" in recall(client, "where do I live?")

    product.stop(signal.SIGKILL)
    assert wait_until(lambda: not product.processes(), 30), product.processes()


def test_each_process_comes_back_after_kill_9_and_ctrl_c_stops_them_all(fresh):
    product = fresh().start()
    for name in ("postgres", "redis", "web", "worker", "beat"):
        killed = product.pid(name)
        os.kill(killed, signal.SIGKILL)
        assert wait_until(lambda: product.pid(name) not in (killed, None), 30), product.output  # noqa: B023
        assert f"{name} stopped; restarting it" in product.output
    assert wait_until(lambda: is_healthy(product), 60), product.output
    with api(product, product.first_key) as client:
        tell(client, "I work as a beekeeper.")
        assert "beekeeper" in recall(client, "what is my job?")

    os.killpg(product.process.pid, signal.SIGINT)
    assert product.process.wait(60) == 0
    assert product.processes() == []


@pytest.mark.parametrize(
    "moment", ["Creating the database", "Preparing the database", "Starting the web server"]
)
def test_sigterm_during_the_start_leaves_no_process_and_a_usable_home(fresh, moment):
    product = fresh().launch().wait_for(moment)
    assert product.stop(signal.SIGTERM) == 0
    assert product.processes() == []
    assert "Traceback" not in product.output
    assert product.create_key()
