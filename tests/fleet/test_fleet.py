"""Two web servers, two workers and beat, each in its own home, behind PgBouncer."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.harness.client import is_healthy, recall, tell
from tests.harness.fleet import Fleet, Machine, ask, eventually, finished

BACKLOG = 30


@pytest.fixture
def fleet(tmp_path):
    with ExitStack() as stack:
        yield Fleet(stack, tmp_path / "files")


def a_backlog_holds_up_no_other_organisation(fleet):
    turn = {"conversation_id": "c", "messages": [{"role": "user", "content": "I live in Lisbon."}]}
    busy, quiet = fleet.client(fleet.webs[0]), fleet.client(fleet.webs[1], key=fleet.other_key)
    for number in range(BACKLOG):
        busy.post("/v1/turns", json={"turn_id": "t", **turn}, headers={"X-User-Id": f"user-{number}"})
    quiet.post("/v1/turns", json={"turn_id": "t", **turn})
    fleet.machine().become("worker", "--queues", "turns,imports")
    fleet.machine().become("worker", "--queues", "turns,deletions,upkeep,webhooks")
    fleet.machine().become("beat")
    eventually(lambda: not ask(fleet.admin_url, "SELECT 1 FROM memory_job WHERE kind = 'extract'"))
    order = ask(
        fleet.admin_url,
        "SELECT slug FROM audit_event AS event JOIN accounts_organisation AS org ON org.id = organisation_id "
        "WHERE action = 'memory.created' ORDER BY event.id",
    )
    assert len(order) == BACKLOG + 1 and order.index("globex") < BACKLOG * 2 / 3
    assert all(map(is_healthy, fleet.webs))


def any_machine_carries_on_what_another_began(fleet):
    one, two = (fleet.client(web) for web in fleet.webs)
    tell(one, "I work as a nurse.")
    with ThreadPoolExecutor(8) as threads:
        stranger = fleet.client(fleet.webs[0], "stranger")
        contexts = list(threads.map(lambda who: recall(who, "What is my job?"), [one, two, stranger] * 8))
    assert ["nurse" in context for context in contexts] == [True, True, False] * 8

    upload = one.post("/v1/imports", files={"file": ("notes.txt", b"I play the cello.\n")})
    finished(two, f"/v1/imports/{upload.raise_for_status().json()['id']}")
    export = f"/v1/exports/{one.post('/v1/exports', json={}).raise_for_status().json()['id']}"
    finished(two, export)
    assert two.get(f"{export}/file").content == one.get(f"{export}/file").raise_for_status().content
    assert "cello" in two.get("/v1/memory").text
    assert not [path for machine in fleet.machines for path in machine.home.glob("files/*")]


def test_a_fleet_serves_fairly_through_pgbouncer(fleet):
    """One test, since starting the machines takes most of its time."""
    a_backlog_holds_up_no_other_organisation(fleet)
    any_machine_carries_on_what_another_began(fleet)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["web"], "Set DATABASE_URL and REDIS_URL and MEMSTEWARD_SECRET_KEY"),
        (["worker", "--queues", "turns,chores"], "must be some of turns,deletions"),
    ],
)
def test_a_role_says_what_it_lacks(arguments, complaint):
    machine = Machine()
    result = machine.run(*arguments, check=False)
    assert result.returncode and complaint in result.stderr and not machine.home.exists()
    machine.close()
