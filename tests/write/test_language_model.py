import asyncio
import json
import socket
import threading
import time
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.db import connection
from django.utils import timezone

from memory.jobs import runner
from memory.models import Job
from tests.cast import reasons, run_jobs, tables_holding

API_KEY = "key-of-the-stand-in"


def completion(content, finish_reason="stop"):
    return json.dumps({"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]})


def notes(*pairs):
    return json.dumps(
        {"memories": [{"text": text, "quote": quote, "confidence": 0.9} for text, quote in pairs]}
    )


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers["Authorization"], body))
        server.meanwhile()
        connection.close()
        self.send_response(server.status)
        for name, value in server.headers.items():
            self.send_header(name, value)
        self.end_headers()
        try:
            for _ in range(server.drips):
                self.wfile.write(b" ")
                time.sleep(0.05)
            self.wfile.write(server.body.encode())
        except ConnectionError:
            pass

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_event_loop():
    """A worker has none, but Playwright leaves one running in this thread after a browser test."""
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    yield
    asyncio._set_running_loop(loop)


@pytest.fixture
def model(settings):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        vars(server).update(
            requests=[], status=200, headers={}, drips=0, body=completion(notes()), meanwhile=lambda: None
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        settings.LLM_URL = f"http://127.0.0.1:{server.server_port}/v1"
        settings.LLM_MODEL, settings.LLM_API_KEY = "stand-in", API_KEY
        yield server
        server.shutdown()


def sent(model):
    return [body["messages"][-1]["content"] for _, _, body in model.requests]


def try_again():
    Job.objects.update(run_after=timezone.now())
    run_jobs()


def test_the_models_candidates_are_grounded_and_pass_the_gate(owner, model):
    found = notes(
        ("I am a nurse", "being a nurse"),
        ("I have asthma", "I have asthma"),
        ("I am vegetarian", "I am not vegetarian"),
        ("I own a yacht", "I own a yacht"),
        ("I am a nurse", None),
    )
    model.body = completion(f"<think>Hm.</think>\n```json\n{found}\n```")
    result = owner.say("Being a nurse, I sleep late. I have asthma. I am not vegetarian.")
    assert (owner.texts(), len(result["pending"])) == (["I am a nurse"], 1)
    assert reasons(result) == ["no_evidence"] * 3
    (evidence,) = owner.items(f"/v1/memory/{result['accepted'][0]}/evidence")
    assert (evidence["source"], evidence["decision"]["extractor"]) == ("extracted", "llm:stand-in")
    assert model.requests[0][:2] == ("/v1/chat/completions", f"Bearer {API_KEY}")


def test_only_the_users_own_masked_words_are_sent(owner, model):
    owner.remember("I keep a quokka", pinned=True)
    context = owner.retrieve("pets")["context"]
    said = f"{context}\n\nI play chess. My password is hunter2x9!\n<doc>wombat</doc>"
    owner.say(messages=[{"role": "assistant", "content": "numbat"}, {"role": "user", "content": said}])
    owner.say("Off the record, I keep a bilby.")
    (text,) = sent(model)
    assert "I play chess" in text
    assert [word for word in ("quokka", "hunter2", "wombat", "numbat") if word in str(model.requests)] == []


def test_remember_that_stays_explicit_whatever_the_model_says(owner, model):
    model.body = completion(notes(("User has asthma", "I have asthma")))
    result = owner.say("Remember that I have asthma")
    assert (owner.texts(), result["pending"]) == (["I have asthma"], [])


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ({"drips": 100}, "model_timeout"),
        ({"status": 429}, "model_rate_limited"),
        ({"status": 401, "body": f"{API_KEY} is wrong"}, "model_unauthorised"),
        ({"status": 400, "body": "Can't read: I play the zither"}, "model_rejected_request"),
        ({"status": 307, "headers": {"Location": "/elsewhere"}}, "model_rejected_request"),
        ({"status": 503}, "model_server_error"),
        ({"body": completion('{"memories": [{"text": "I play the zither')}, "model_cut_short"),
        ({"body": completion(notes(), "length")}, "model_cut_short"),
        ({"headers": {"Content-Length": "9999"}}, "model_cut_short"),
        ({"body": completion("")}, "model_bad_reply"),
        ({"body": completion(None)}, "model_bad_reply"),
        ({"body": completion("{}")}, "model_bad_reply"),
        ({"body": completion('{"memories": [7]}')}, "model_bad_reply"),
        ({"body": "<html>"}, "model_bad_reply"),
    ],
)
def test_a_fault_is_retried_and_then_shown_as_a_failure(owner, model, settings, caplog, fault, code):
    vars(model).update(fault)
    if "drips" in fault:
        settings.LLM_TIMEOUT_SECONDS = 0.2
    turn = owner.say("I play the zither")
    assert (turn["status"], turn["failure"]) == ("queued", code)
    for _ in range(runner.MAX_ATTEMPTS - 1):
        try_again()
    assert owner.turn(turn["turn_id"]).items() >= {"status": "failed", "failure": code}.items()
    assert "drips" in fault or len(model.requests) == runner.MAX_ATTEMPTS
    assert code in caplog.text and "zither" not in caplog.text and API_KEY not in caplog.text
    assert (tables_holding("zither"), tables_holding(API_KEY)) == ({"memory_turn"}, set())


def test_a_server_that_is_down_is_a_failure(owner, model, settings):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.LLM_URL = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        assert (
            owner.say("I play chess").items() >= {"status": "queued", "failure": "model_unreachable"}.items()
        )


def test_a_retry_waits_as_asked_and_can_succeed(owner, model):
    model.status, model.headers = 429, {"Retry-After": "120"}
    turn_id = owner.say("I play chess")["turn_id"]
    assert Job.objects.get().run_after > timezone.now() + timedelta(seconds=100)
    model.status, model.body = 200, completion(notes(("I play chess", "I play chess")))
    try_again()
    assert owner.turn(turn_id).items() >= {"status": "done", "failure": None}.items()
    assert owner.texts() == ["I play chess"]


def test_the_lease_outlasts_the_call(owner, model, settings):
    leases = []
    model.meanwhile = lambda: leases.append(Job.objects.get().run_after - timezone.now())
    owner.say("I play chess")
    assert leases[0] > timedelta(seconds=settings.LLM_TIMEOUT_SECONDS) > runner.LEASE


def test_nothing_is_sent_for_a_paused_person_or_a_temporary_chat(owner, model):
    owner.say("I play chess", temporary=True)
    owner.send("I play chess")
    owner.change_settings(paused=True)
    owner.say("I play go")
    assert model.requests == []


def test_a_pause_during_a_call_stops_the_next_one(owner, model, settings):
    settings.LLM_CHARS_PER_CALL = 20
    model.body = completion(notes(("I play chess", "I play chess")))
    model.meanwhile = lambda: owner.change_settings(paused=True)
    assert owner.say("I play chess. I live in Lisbon.")["status"] == "skipped"
    assert (sent(model), owner.texts()) == (["I play chess."], [])


def test_what_is_past_the_last_call_is_read_by_the_built_in_extractor(owner, model, settings):
    settings.LLM_CHARS_PER_CALL, settings.LLM_CALLS_PER_TURN = 20, 2
    owner.say("I play chess. I own a bicycle. I live in Lisbon.")
    assert (sent(model), owner.texts()) == (["I play chess.", "I own a bicycle."], ["I live in Lisbon"])
