"""Stopping, crashing and starting again."""

import signal
from concurrent.futures import ThreadPoolExecutor

from memsteward.embedded.processes import wait_until
from tests.harness.client import api, is_healthy, recall, tell
from tests.harness.product import free_port


def without_network():
    nowhere = f"http://127.0.0.1:{free_port()}"
    return {"HF_ENDPOINT": nowhere, "MEMSTEWARD_CONDA_CHANNEL": nowhere}


def test_data_and_keys_outlive_kill_9_and_the_next_start_needs_no_network(fresh, tmp_path):
    product = fresh(home=tmp_path / ("a long name, with spaces & more " * 4) / "home")
    with ThreadPoolExecutor() as pool:  # Commands and `up` race for the new home.
        keys = pool.map(product.create_key, ["one", "two"])
        product.start()
    key, other_key = keys
    assert "restarting" not in product.output, product.output
    with api(product, other_key) as client:
        assert client.get("/v1/settings").status_code == 200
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


def test_sigterm_during_the_start_leaves_no_process_and_a_usable_home(fresh):
    product = fresh()
    for moment in ("Creating the database", "Preparing the database", "Starting the web server"):
        assert product.launch().wait_for(moment).stop(signal.SIGTERM) == 0
        assert product.processes() == []
        assert "Traceback" not in product.output

    # These name the embedded servers, so a command still starts them, and stops them again.
    product.env |= product.urls()
    assert len(product.run("create-key", "--org", "acme").stdout.splitlines()) == 1
    assert product.processes() == []
