import io
import json
import threading
import zlib
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from memory.embedding import chosen, configured
from memory.embedding.download import ModelUnavailable, model_files
from memory.models import EmbedderChoice, Memory
from memory.recall import query, reindex
from tests.cast import run_jobs
from tests.console.visitors import portal_link, signed_in

# The stand-in model knows one thing that the built-in one doesn't.
SYNONYM, QUERY = "oboe", "Zorblat"


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        server, asked = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.texts += asked["input"]
        data = [{"index": n, "embedding": self.vector(text)} for n, text in enumerate(asked["input"])]
        allowed = self.path == "/v1/embeddings" and self.headers["Authorization"] == "Bearer sesame"
        failing = server.down or any(server.chokes_on in text for text in asked["input"])
        too_long = any(len(text) > 300 for text in asked["input"])
        self.send_response(503 if failing else 413 if too_long else 200 if allowed else 401)
        self.end_headers()
        self.wfile.write(server.garbage or json.dumps({"data": data}).encode())

    def do_HEAD(self):
        """As a mirror of the hub that has no such file, or won't say."""
        self.send_response(403 if self.server.down else 404)
        self.end_headers()

    def vector(self, text):
        place = (
            0 if SYNONYM in text or QUERY in text else 1 + zlib.crc32(text.encode()) % (self.server.size - 1)
        )
        return [2.0 * (n == place) for n in range(self.server.size)]

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def _forget_the_choice(monkeypatch):
    monkeypatch.setattr(chosen, "REST_SECONDS", 0)
    yield
    chosen.chosen_embedder.cache_clear()


@pytest.fixture
def endpoint():
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        vars(server).update(size=1536, down=False, garbage=b"", chokes_on="\0", texts=[])
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def use_endpoint(endpoint, settings):
    def use():
        settings.EMBEDDER = f"http://127.0.0.1:{endpoint.server_port}/v1"
        settings.EMBEDDER_MODEL, settings.EMBEDDER_API_KEY = "stand-in", "sesame"
        chosen.chosen_embedder.cache_clear()

    return use


def reembed():
    output = io.StringIO()
    call_command("reembed", stdout=output)
    return output.getvalue()


def recall(person, query=QUERY):
    answer = person.retrieve(query)
    return [item["text"] for item in answer["items"]], answer["degraded"]


def test_a_mismatch_is_refused_until_reembed_changes_over_and_back(owner, use_endpoint, settings):
    owner.remember("I play the oboe")
    assert recall(owner) == ([], None)
    use_endpoint()
    with pytest.raises(ImproperlyConfigured, match="memsteward reembed"):
        chosen.check_embedder()
    assert "1536 dimensions" in reembed()
    assert recall(owner) == (["I play the oboe"], None)

    settings.EMBEDDER = ""
    chosen.chosen_embedder.cache_clear()
    with pytest.raises(ImproperlyConfigured, match="stand-in"):
        chosen.check_embedder()
    reembed()
    with owner.scope():
        assert Memory.objects.get().custom_embedding is None


def test_reembed_goes_on_where_it_stopped(owner, endpoint, use_endpoint, monkeypatch):
    monkeypatch.setattr(reindex, "BATCH", 1)
    for text in ("I grow tomatoes", "I play the oboe", "I own a kayak"):
        owner.remember(text)
    use_endpoint()
    endpoint.chokes_on = "I own"
    with pytest.raises(CommandError, match="Run it again"):
        reembed()
    assert recall(owner, "kayak") == (["I own a kayak"], "reembedding")
    endpoint.chokes_on = "\0"
    reembed()
    assert endpoint.texts.count("I play the oboe") == endpoint.texts.count("I grow tomatoes") == 1
    assert recall(owner) == (["I play the oboe"], None)
    assert EmbedderChoice.objects.count() == 1


@pytest.mark.parametrize(
    "fault", [{"down": True}, {"garbage": b"<html>"}, {"garbage": b'{"data": [{"embedding": [0]}]}'}]
)
def test_an_outage_loses_no_write_and_recall_says_so(owner, endpoint, use_endpoint, fault):
    use_endpoint()
    chosen.check_embedder()
    vars(endpoint).update(fault)
    owner.remember("I play the oboe")
    assert recall(owner, "oboe") == (["I play the oboe"], "embedder_down")
    vars(endpoint).update(down=False, garbage=b"")
    run_jobs()
    assert recall(owner) == (["I play the oboe"], None)


def test_try_it_says_when_the_embedder_is_down(owner, endpoint, use_endpoint):
    use_endpoint()
    chosen.check_embedder()
    owner.remember("I play the oboe")
    console = signed_in(portal_link(owner))
    for endpoint.down in (False, True):
        answer = console.submit(console.get("/try"), "/try/ask", question="oboe").text
        assert "I play the oboe" in answer
        assert ("The search model isn’t answering" in answer) == endpoint.down


def test_a_process_left_behind_by_a_return_to_the_built_in_model_says_so(
    owner, use_endpoint, settings, monkeypatch
):
    use_endpoint()
    chosen.check_embedder()
    owner.remember("I play the oboe")
    earlier, settings.EMBEDDER = chosen.chosen_embedder(), ""
    reembed()
    monkeypatch.setattr(query, "chosen_embedder", lambda: earlier)
    assert recall(owner, "oboe") == (["I play the oboe"], "embedder_changed")


def test_a_text_that_is_too_long_for_the_model_is_cut_short(owner, use_endpoint):
    owner.remember("I grow tomatoes")
    long = owner.remember("I play the oboe" + " in the park" * 40)["text"]
    use_endpoint()
    reembed()
    assert recall(owner) == ([long], None)


def test_another_model_behind_the_same_name_is_noticed(owner, endpoint, use_endpoint):
    use_endpoint()
    chosen.check_embedder()
    owner.remember("I play the oboe")
    endpoint.size = 64
    assert recall(owner, "oboe") == (["I play the oboe"], "embedder_mismatch")
    with pytest.raises(ImproperlyConfigured, match="not the model"):
        chosen.check_embedder()
    assert "64 dimensions" in reembed()
    assert recall(owner) == (["I play the oboe"], None)


def test_a_paused_or_temporary_query_reaches_no_endpoint(owner, endpoint, use_endpoint):
    use_endpoint()
    chosen.check_embedder()
    owner.remember("I play the oboe")
    owner.retrieve(QUERY, temporary=True)
    owner.change_settings(paused=True)
    owner.retrieve(QUERY)
    assert QUERY not in endpoint.texts


def test_an_onnx_model_is_read_from_a_folder(owner, settings, tmp_path):
    owner.remember("I play the oboe")
    settings.EMBEDDER = str(tmp_path)
    with pytest.raises(CommandError, match="needs tokenizer"):
        reembed()
    (tmp_path / "tokenizer.json").symlink_to(model_files().tokenizer)
    (tmp_path / "model.onnx").write_bytes(b"not a model")
    with pytest.raises(CommandError, match="Could not load"):
        reembed()
    assert not EmbedderChoice.objects.exists()
    (tmp_path / "model.onnx").write_bytes(model_files().onnx.read_bytes())
    assert "384 dimensions" in reembed()
    assert recall(owner, "musical instruments") == (["I play the oboe"], None)


def test_a_mirrors_404_is_a_missing_file_and_its_refusal_is_not(endpoint, settings, monkeypatch, tmp_path):
    mirror = {"endpoint": f"http://127.0.0.1:{endpoint.server_port}", "cache_dir": tmp_path, "token": False}
    download = partial(huggingface_hub.hf_hub_download, **mirror)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    settings.EMBEDDER = "acme/embedder"
    for endpoint.down, message in ((False, "needs tokenizer"), (True, "Could not load")):
        with pytest.raises(ModelUnavailable, match=message):
            configured.load_configured()
