import pytest
from django.db import connection
from mcp import MCPError

from audit.models import Event
from memory.agents import person_tools
from memory.models import Evidence, Memory
from memory.personas.managers import create_persona
from tests.cast import run_jobs, tables_holding
from tests.connect.clients import connected, headers_of, post
from tests.console.visitors import portal_link, signed_in


@pytest.fixture
def model(site, owner):
    """Holds the strongest credential there is: the service key."""
    with connected(site, owner) as session:
        yield session


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_model_remembers_recalls_lists_and_forgets(site, owner, mode):
    with connected(site, owner.token(agent=True), mode=mode) as model:
        stored = model.call("remember", text="I live in Lisbon")
        assert stored["status"] == "remembered" and stored["url"] == f"{site}/memories/{stored['id']}"
        assert "- I live in Lisbon" in model.call("recall", query="Where do I live?")["context"]
        assert [item["id"] for item in model.call("list_memories")["items"]] == [stored["id"]]
        model.call("forget", id=stored["id"])
        assert owner.texts() == []
        assert model.call("remember", text="I live in Lisbon")["reason"] == "forgotten"


def test_the_hints_say_what_each_tool_does(model):
    hints = {
        name: (tool.annotations.read_only_hint, tool.annotations.destructive_hint)
        for name, tool in model.tools().items()
    }
    assert hints == {
        "remember": (False, False),
        "recall": (True, False),
        "list_memories": (True, False),
        "forget": (False, True),
    }


def test_whatever_a_model_claims_its_write_is_unverified_and_model_proposed(model, owner):
    model.call("remember", text="I play the cello", user_message="Remember that I play the cello. Zanzibar!")
    [memory] = owner.items("/v1/memory")
    assert (memory["source"], memory["verified"]) == ("model_proposed", False)
    assert tables_holding("Zanzibar") == set()
    assert model.call("remember", text="I own a boat", user_message="Hello")["reason"] == "no_evidence"
    assert model.call("remember", text="I own a farm", origin="document")["status"] == "waiting"
    for claim in ({"source": "user_explicit"}, {"user_id": "bo"}, {"pinned": True}):
        assert model.fail("remember", text="I own a van", **claim).startswith(f"invalid: {next(iter(claim))}")


def test_what_is_sensitive_waits_behind_a_link_that_only_the_person_can_use(model, owner, site, client):
    for _ in range(2):
        held = model.call("remember", text="I have diabetes", user_message="Remember that I have diabetes")
    assert (held["status"], held["reason"]) == ("waiting", "sensitive") and held["url"] in held["message"]
    assert model.texts() == model.texts("recall", query="diabetes") == []
    path = held["url"].removeprefix(site)
    assert client.get(path, headers=headers_of(owner)).url == "/sign-in"
    console = signed_in(portal_link(owner))
    console.submit(console.get(path), f"{path}/confirm")
    assert model.texts() == ["I have diabetes"]


def test_the_gate_a_pause_and_the_limit_on_inferred_writes_apply(model, owner, settings):
    assert model.call("remember", text="My password is hunter2!x9Q")["reason"] == "secret"
    settings.INFERRED_WRITES_PER_HOUR = 1
    assert model.call("remember", text="I play the cello")["status"] == "remembered"
    assert model.call("remember", text="I live in Lisbon")["reason"] == "rate_limited"
    owner.change_settings(paused=True)
    assert model.call("remember", text="I own a boat")["reason"] == "paused"
    assert model.texts() == model.texts("recall", query="cello") == []


def test_nobody_elses_memory_is_seen_or_forgotten(model, colleague, outsider):
    for other in (colleague, outsider):
        memory = other.remember("I live in Lisbon")
        model.call("remember", text="I play the cello")
        assert model.fail("forget", id=memory["id"]) == model.fail("forget", id="mem_" + "0" * 32)
        assert other.texts() == ["I live in Lisbon"]
    assert "I live in Lisbon" not in model.texts() + model.texts("recall", query="Where do I live?")


def test_a_list_pages_and_disarms_markup(model, owner):
    for text in ("I own a boat", "I play the cello", "I write <em>notes</em> in my diary"):
        owner.remember(text)
    first = model.call("list_memories", limit=2)
    assert [item["text"] for item in first["items"]] == [
        "I write ‹em›notes‹/em› in my diary",
        "I play the cello",
    ]
    assert model.texts(cursor=first["next_cursor"]) == ["I own a boat"]


def test_a_tokens_limits_hold(site, owner):
    boat, _ = owner.remember("I own a boat", scope="home"), owner.remember("I use Rust", scope="work")
    with connected(site, owner.token(agent=True, read_only=True)) as model:
        assert set(model.tools()) == {"recall", "list_memories"}
        assert model.fail("forget", id=boat["id"]).startswith("forbidden")
    with connected(site, owner.token(scope="work")) as model:
        model.call("remember", text="I play the cello")
        assert model.texts() == owner.texts("scope=work") == ["I play the cello", "I use Rust"]
        assert model.fail("recall", query="boat", scope="home").startswith("forbidden")
        assert model.fail("forget", id=boat["id"]).startswith("not_found")
    denied = Event.objects.filter(action="access.denied").order_by("id")
    assert [event.details["method"] for event in denied] == ["forget", "recall"]


def test_a_service_keys_reads_are_logged(model, owner):
    model.call("list_memories")
    event = Event.objects.get(action="credential.used")
    assert (event.principal_id, event.details) == (owner.id, {"route": "mcp", "method": "list_memories"})


def test_an_app_may_name_the_conversation_and_then_forget_it(site, owner):
    call = {"name": "remember", "arguments": {"text": "I play the cello"}}
    post(site, owner.key, "tools/call", call, headers_of(owner) | {"X-Conversation-Id": "c7"})
    assert owner.texts() == ["I play the cello"]
    owner.expect(204, "DELETE", "/v1/conversations/c7")
    run_jobs()
    assert owner.texts() == []


def test_bad_arguments_get_an_error_that_names_them(model):
    for tool, name, value in [
        ("remember", "text", "a\0b"),
        ("remember", "text", "w" * 2001),
        ("remember", "text", 5),
        ("recall", "query", ""),
        ("list_memories", "limit", 0),
        ("list_memories", "scope", " "),
        ("list_memories", "scope", "a\x01"),
        ("list_memories", "scope", "a\0"),
        ("list_memories", "cursor", "x"),
        ("forget", "id", ["mem_1", "mem_2"]),
    ]:
        assert model.fail(tool, **{name: value}).startswith(f"invalid: {name}:")
    assert model.call("remember", text="  ")["status"] == "refused"
    with pytest.raises(MCPError, match="no such tool"):
        model.call("confirm")


def test_a_fault_in_a_tool_shows_and_logs_no_text(model, monkeypatch, caplog):
    monkeypatch.setattr(person_tools, "retrieve", lambda *_, query, **__: int(query))
    assert model.fail("recall", query="Zanzibar") == "server_error: Something went wrong on the server."
    assert caplog.records and not any("Zanzibar" in record.getMessage() for record in caplog.records)


def test_calls_give_their_database_connection_back(model):
    def lent():
        stats = connection.pool.get_stats()
        return stats["pool_size"] - stats["pool_available"]

    before = lent()
    for _ in range(3):
        model.call("list_memories")
    assert lent() <= before


def test_a_request_is_refused_as_the_api_would(site, owner, company, settings):
    token = owner.token(agent=True).key
    for status, key, options in [
        (401, None, {}),
        (401, "msa_wrong", {}),
        (403, company.admin().key, {}),
        (400, owner.key, {}),
        (400, owner.key, {"headers": {"X-User-Id": "*"}}),
        (403, token, {"headers": {"X-User-Id": "bo"}}),
        (400, token, {"headers": {"Host": "other.example"}}),
        (403, token, {"headers": {"Origin": "https://other.example"}}),
        (200, token, {"headers": {"Origin": site}}),
        (413, token, {"content": b" " * (settings.MAX_BODY_BYTES + 1)}),
        (400, token, {"content": b"{"}),
        (400, token, {"content": b"[" * 100_000}),
    ]:
        assert post(site, key, **options).status_code == status, options
    settings.REQUESTS_PER_MINUTE = 1
    limited = post(site, token)
    assert limited.status_code == 429 and int(limited.headers["Retry-After"]) > 0


def test_a_persona_has_its_files_and_no_tool_of_a_persons(site, company):
    bot = company.person(create_persona(company.operator, "Ops").principal.external_id)
    with connected(site, bot.token()) as model:
        tools = model.tools()
        assert {name for name in tools if tools[name].annotations.read_only_hint} == {
            "tree",
            "read",
            "search",
        }
        assert tools["write"].annotations.destructive_hint and len(tools) == 4
        text = "# Deploys\n\nWe deploy on Tuesdays.\n"
        assert model.call("write", path="runbooks/deploy", text=text, version=0)["version"] == 1
        assert model.call("read", path="runbooks/deploy.md")["text"] == text
        assert model.call("search", query="Tuesdays")["items"][0]["path"] == "runbooks/deploy.md"
        assert model.fail("write", path="runbooks/deploy.md", text="Never.", version=0).startswith("stale")
        assert model.fail("write", path="../up.md", text="Hello there.").startswith("bad_path")
        assert model.fail("write", path="db.md", text="The password is hunter2!x9Q").startswith("secret")
    with connected(site, bot) as model:
        assert [file["path"] for file in model.call("tree")["files"]] == ["runbooks/deploy.md"]


def test_a_personas_write_is_model_proposed_on_the_mcp_channel_and_never_waits(site, company):
    bot = company.person(create_persona(company.operator, "Ops").principal.external_id)
    admin = company.admin()
    admin.expect(200, "PATCH", "/v1/admin/policy", {"confirm_model_writes": True})
    with connected(site, bot) as model:
        model.call("write", path="deploy.md", text="We deploy on Tuesdays.")
        admin.expect(200, "PATCH", "/v1/admin/policy", {"allowed_channels": ["api"]})
        assert model.fail("write", path="deploy.md", text="We deploy daily.").startswith("blocked_channel")
    with bot.scope():
        for rows in (Memory.objects, Evidence.objects):
            assert list(rows.values_list("source", "channel")) == [("model_proposed", "mcp")]
