"""The stdio command, the example and the Connect page's snippets, against a whole `memsteward up`."""

import html
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from mcp import StdioServerParameters

from memory.views.connect import FOR_ASSISTANTS, WAYS, snippet
from memsteward.embedded.processes import wait_until
from tests.connect.clients import session
from tests.console.visitors import signed_in, user_link
from tests.harness.client import api, recall

ASSISTANT = Path(__file__).parents[2] / "examples" / "assistant.py"


@pytest.fixture(scope="module")
def key(product):
    return product.create_key("connect")


@pytest.fixture
def dead_url():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def run(key, *command, typed="", **env):
    env = {**os.environ, "MEMSTEWARD_KEY": key, "no_proxy": "*", **env}
    done = subprocess.run(
        command, input=typed, env=env, capture_output=True, text=True, timeout=120, check=False
    )
    assert done.returncode == 0, done.stderr
    return done


def over_stdio(product, key, *arguments, **options):
    command, *rest = product.command
    env = {**product.env, "MEMSTEWARD_KEY": key}
    return session(StdioServerParameters(command=command, args=[*rest, *arguments], env=env), **options)


def test_the_desktop_snippet_serves_the_tools_over_stdio(product, key):
    token = product.run("create-token", "--org", "connect", "--user", "dee", "--agent").stdout.split()[-1]
    config = json.loads(snippet("stdio", product.url, "dee"))["mcpServers"]["memsteward"]
    assert (config["command"], list(config["env"])) == ("memsteward", ["MEMSTEWARD_KEY"])
    with over_stdio(product, token, *config["args"], mode="legacy") as model:
        assert model.tools()["forget"].annotations.destructive_hint and "recall" in model.client.instructions
        model.call("remember", text="I live in Lisbon")
        assert model.call("remember", text="I have diabetes")["url"].startswith(f"{product.url}/proposals/")
    with over_stdio(product, key, "mcp", "--user", "dee") as model:
        assert model.texts("recall", query="Where do I live?") == ["I live in Lisbon"]
        assert model.fail("forget", id="mem_1").startswith("not_found")


def test_stdio_explains_a_bad_key_and_outlasts_a_server_that_is_down(product, dead_url):
    refused = product.run("mcp", check=False, env={"MEMSTEWARD_KEY": "msa_wrong"})
    assert (refused.returncode, refused.stdout) == (1, "") and "MEMSTEWARD_KEY is wrong" in refused.stderr
    with over_stdio(product, "msa_any", "mcp", "--url", dead_url) as model:
        assert "Is it running?" in model.fail("recall", query="tea")


@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("curl", ["sh", "-ec"]),
        ("python", [sys.executable, "-c"]),
        ("javascript", ["node", "--input-type=module", "-e"]),
        ("mem0", [sys.executable, "-c"]),
    ],
)
def test_a_snippet_stores_a_fact_and_prints_it(product, key, name, program, tmp_path):
    if not shutil.which(needed := "curl" if name == "curl" else program[0]):
        pytest.skip(f"{needed} is not installed")
    code = snippet(name, product.url, user_id := f"{name}'\"$HOME`\\&")
    # On a busy machine the worker may need longer than the snippet waits.
    assert any("I play the cello" in run(key, *program, code, MEM0_DIR=tmp_path).stdout for _ in range(5))
    with api(product, key, user_id) as client:
        assert "cello" in recall(client, "Which instrument do I play?")


def test_each_assistants_snippet_is_well_formed_and_names_the_endpoint():
    site = "https://memory.example"
    text = {way.name: snippet(way.name, site, "ada") for way in FOR_ASSISTANTS}
    assert {
        text["hosted"],
        shlex.split(text["claude-code"])[-1],
        json.loads(text["cursor"])["mcpServers"]["memsteward"]["url"],
        json.loads(text["vscode"])["servers"]["memsteward"]["url"],
        tomllib.loads(text["codex"])["mcp_servers"]["memsteward"]["url"],
    } == {f"{site}/mcp"}


def test_the_page_shows_each_snippet_with_the_public_address(owner, settings):
    console, settings.PUBLIC_URL = signed_in(user_link(owner)), "https://memory.example"
    for name, way in WAYS.items():
        page = console.get("/connect", {"assistant" if way in FOR_ASSISTANTS else "code": name})
        assert snippet(name, settings.PUBLIC_URL, "ada") in html.unescape(page.text)
    assert console.get("/connect?code=../page").status_code == 404


@pytest.fixture
def model():
    """An OpenAI-compatible endpoint that keeps its prompts, and says something worth remembering."""
    prompts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            assert self.path == "/v1/chat/completions"
            prompts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                b'{"choices": [{"message": {"role": "assistant", "content": "I own a yacht."}}]}'
            )

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        server.prompts = prompts
        yield server
        server.shutdown()


def talk(model, url, key, channel, typed):
    options = ["--user", "eve", "--model", "any", "--channel", channel, "--memory", url]
    endpoint = f"http://127.0.0.1:{model.server_port}/v1"
    return run(key, sys.executable, ASSISTANT, "--endpoint", endpoint, *options, typed=typed)


def test_a_fact_told_over_voice_is_recalled_over_chat_and_email(product, key, model):
    talk(model, product.url, key, "voice", "I'm vegetarian.\n")
    with api(product, key, "eve") as client:
        wait_until(lambda: client.get("/v1/memory").json()["items"], 60)
        for channel in ("chat", "email"):
            talk(model, product.url, key, channel, question := "What food should I cook tonight?")
            prompt = model.prompts[-1][-1]["content"]
            assert "- I'm vegetarian" in prompt and prompt.endswith(question)
        [memory] = client.get("/v1/memory").json()["items"]
        evidence = client.get(f"/v1/memory/{memory['id']}/evidence").json()["items"]
        assert [each["channel"] for each in evidence] == ["voice"]
        uses = client.get(f"/v1/memory/{memory['id']}/uses").json()["items"]
        sent = [client.get(f"/v1/turns/{use['turn_id']}").json()["tokens"] for use in uses]
        assert len(sent) == 2 and all(0 < tokens["received"] < 12 for tokens in sent)


def test_the_assistant_carries_on_while_memory_is_down(model, dead_url):
    done = talk(model, dead_url, "msk_any", "chat", "Hello\nStill there?\n")
    assert done.stdout == "I own a yacht.\n" * 2 and "2 turn(s) never reached memory" in done.stderr
    assert [message["role"] for message in model.prompts[-1]] == ["system", "user", "assistant", "user"]
