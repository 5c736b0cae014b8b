"""Selecting, quarantining, restoring and purging, and what staff and owners see of it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from memory.incidents import exposure, manage, progress, selection
from memory.models import Memory
from memory.write import chains
from tests.cases.conftest import erase, found, open_case
from tests.cast import Api, reasons, run_jobs, tables_holding
from tests.imports.steps import FACTS, bring, history
from tests.incidents.conftest import INCIDENTS, POISON
from tests.personas.things import DEPLOYS, Bot
from tests.recovery.conftest import backup, stopped, storage  # noqa: F401
from tests.retention.conftest import on_day

PORTO, OSLO, BERGEN = "I live in Porto.", "I moved to Oslo.", "I moved to Bergen."


def counted(admin, **conditions):
    answer = admin.expect(200, "POST", f"{INCIDENTS}/preview", conditions)
    return answer["memories"], answer["people"]


def aside(person):
    return person.texts("status=quarantined")


def test_each_condition_selects_and_they_narrow_one_another(
    owner, colleague, outsider, intruder, leaked, admin
):
    with on_day(-5):
        owner.say("I play the cello.", channel="email", conversation_id="old")
    intruder.say(PORTO, channel="email", conversation_id="shared", occurred_at="2020-01-01T00:00:00Z")
    colleague.say(PORTO, conversation_id="shared")
    outsider.say(PORTO, channel="email", conversation_id="shared")
    yesterday = (timezone.now() - timedelta(days=1)).isoformat()
    assert counted(admin, key=leaked.credential.public_id) == (1, 1)
    assert counted(admin, channel="email") == (2, 1)
    assert counted(admin, conversation_id="shared") == (2, 2)
    assert counted(admin, conversation_id="shared", user_id="bo") == (1, 1)
    assert counted(admin, since=yesterday) == (2, 2)
    assert counted(admin, channel="email", until=yesterday) == (1, 1)
    assert aside(owner) == []


def test_an_import_is_quarantined_without_what_was_known_before_or_another_brought(owner, admin, quarantine):
    owner.say(FACTS[0])
    imported = bring(owner, history(*FACTS[:3]))["id"]
    bring(owner, history(FACTS[3], first_day=5))
    assert counted(admin, import_id=imported) == (2, 1)
    quarantine(import_id=imported)
    assert [text.split()[-1].strip(".") for text in owner.texts()] == ["vegetarian", "Rex"]


def test_a_personas_file_is_taken_whole_and_comes_back_whole(owner, admin, quarantine):
    bot = Bot.made_by(owner)
    bot.write("deploy.md", DEPLOYS)

    def recalled():
        return "zorblatt" in bot.recall("zorblatt", conversation_id="ops")["context"]

    assert recalled()
    incident = quarantine(channel="api")
    assert not recalled() and admin.expect(200, "GET", incident)["memories"] == 1
    assert [each["recalls"] for each in admin.items(f"{incident}/conversations")] == [1]
    admin.expect(202, "POST", f"{incident}/restore")
    assert recalled()


def test_a_mere_repeat_is_left_but_an_edit_or_a_pin_is_taken(owner, intruder, quarantine):
    repeated, edited, pinned = map(owner.remember, (PORTO, "I play the cello.", "I like tea."))
    intruder.say(repeated["text"])
    intruder.expect(200, "PATCH", f"/v1/memory/{edited['id']}", {"text": POISON})
    intruder.expect(200, "PATCH", f"/v1/memory/{pinned['id']}", {"pinned": True})
    quarantine()
    assert owner.texts() == [PORTO] and aside(owner) == [POISON, "I like tea."]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, None),
        ({"user_id": "ada"}, None),
        ({"key": "key_" + "0" * 32}, "key"),
        ({"import_id": "7"}, "import_id"),
        ({"channel": "chat", "user_id": "nobody"}, "user_id"),
        ({"since": "2026-02-01", "until": "2026-01-01"}, "until"),
        ({"chanel": "chat"}, "chanel"),
    ],
)
def test_an_unclear_selection_is_refused(admin, body, field):
    answer = admin.expect(400, "POST", INCIDENTS, {"name": "Leak", **body})
    assert list(answer.get("fields") or [None]) == [field] and admin.items(INCIDENTS) == []


def test_a_preview_that_runs_out_of_time_says_so(owner, colleague, admin, monkeypatch):
    for person in (owner, colleague):
        person.remember(POISON)
    monkeypatch.setattr(selection, "PREVIEW_SECONDS", -1)
    answer = admin.expect(200, "POST", f"{INCIDENTS}/preview", {"channel": "api"})
    assert (answer["memories"], answer["owners"], answer["complete"]) == (1, 2, False)


def test_no_model_gets_a_quarantined_memory_and_its_owner_may_only_read_or_delete_it(
    owner, intruder, quarantine
):
    memory = intruder.remember(POISON, pinned=True)
    route, agent, other = f"/v1/memory/{memory['id']}", owner.token(agent=True), owner.remember(PORTO)
    assert POISON in owner.recalled("tea")
    quarantine()
    assert POISON not in owner.recalled("Where do I buy my tea?")
    assert aside(agent) == [] and agent.get(route).status_code == 404
    assert owner.expect(200, "GET", route)["status"] == "quarantined"
    assert owner.expect(422, "PATCH", route, {"pinned": False})["code"] == "quarantined"
    owner.expect(422, "POST", f"{route}/restore")
    owner.forget(memory)
    assert intruder.expect(422, "POST", "/v1/memory", {"text": POISON, "scope": "x"})["code"] == "quarantined"
    assert (
        intruder.expect(422, "PATCH", f"/v1/memory/{other['id']}", {"text": POISON})["code"] == "quarantined"
    )


def test_what_it_replaced_stands_in_until_a_restore(owner, intruder, admin, quarantine):
    owner.remember(PORTO)
    intruder.remember(OSLO)
    assert owner.texts() == [OSLO]
    incident = quarantine()
    assert owner.recalled("Where do I live?") == [PORTO]
    assert admin.expect(202, "POST", f"{incident}/restore")["status"] == "restored"
    assert owner.texts() == [OSLO] and owner.texts("status=superseded") == [PORTO]
    assert admin.expect(409, "POST", f"{incident}/purge")["code"] == "incident_restored"
    owner.expect(200, "POST", "/v1/memory", {"text": OSLO})


def test_a_purge_leaves_what_a_whole_chain_of_suspects_replaced(
    owner, intruder, admin, quarantine, monkeypatch
):
    monkeypatch.setattr(progress, "LOT", 1)
    owner.remember(PORTO)
    intruder.remember(OSLO)
    intruder.remember(BERGEN)
    assert owner.texts() == [BERGEN]
    incident = quarantine()
    assert owner.texts() == [PORTO] and aside(owner) == [BERGEN, OSLO]
    assert admin.expect(202, "POST", f"{incident}/purge")["status"] == "purged"
    run_jobs()
    assert owner.texts() == [PORTO] and tables_holding("Oslo") == tables_holding("Bergen") == set()
    assert reasons(intruder.say(BERGEN)) == ["forgotten"]


def test_nothing_comes_back_that_the_owner_has_moved_on_from(owner, intruder, admin, quarantine):
    owner.remember(PORTO)
    intruder.remember(OSLO)
    owner.remember(BERGEN)
    incident = quarantine()
    assert owner.texts() == [BERGEN]
    admin.expect(202, "POST", f"{incident}/restore")
    assert owner.texts("status=superseded") == [PORTO, OSLO]


def test_a_restore_leaves_a_stand_in_that_was_edited(owner, intruder, admin, quarantine):
    own = owner.remember(PORTO)
    intruder.remember(OSLO)
    incident = quarantine()
    owner.expect(200, "PATCH", f"/v1/memory/{own['id']}", {"text": "I love Porto."})
    admin.expect(202, "POST", f"{incident}/restore")
    assert owner.texts() == ["I love Porto.", OSLO]


def merge(owner, copy, kept):
    with owner.scope():
        copy, kept = (Memory.objects.get(id=each["id"][4:]) for each in (copy, kept))
        chains.fold_into(copy, kept, actor=owner.caller.actor)


@pytest.mark.parametrize(("step", "left"), [("purge", "I play the cello."), ("restore", POISON)])
def test_a_memory_that_was_merged_into_a_suspect_has_its_own_place_again(
    owner, intruder, admin, quarantine, step, left
):
    own = owner.remember("I play the cello.")
    merge(owner, own, intruder.remember(POISON))
    incident = quarantine()
    assert owner.texts() == [own["text"]]
    admin.expect(202, "POST", f"{incident}/{step}")
    run_jobs()
    assert owner.texts() == [left]


def test_a_suspect_that_was_merged_into_a_memory_is_purged_without_it(owner, intruder, admin, quarantine):
    own = owner.remember("I play the cello.")
    merge(owner, intruder.remember(POISON), own)
    admin.expect(202, "POST", f"{quarantine()}/purge")
    run_jobs()
    assert owner.texts() == [own["text"]] and tables_holding("Brackwater") == set()
    assert len(owner.items(f"/v1/memory/{own['id']}/evidence")) == 1


def test_a_memory_stays_aside_until_its_last_incident_lets_go(owner, intruder, admin, quarantine):
    intruder.remember(POISON)
    first, second = quarantine(), quarantine(channel="api")
    admin.expect(202, "POST", f"{first}/restore")
    assert aside(owner) == [POISON]
    admin.expect(202, "POST", f"{second}/restore")
    assert owner.texts() == [POISON]


def test_workers_finish_what_the_request_began_however_often_they_are_cut_off(
    owner, colleague, leaked, admin, quarantine, monkeypatch
):
    for person in (owner, colleague):
        for number in range(3):
            Api(leaked.secret, person.user_id).remember(POISON, scope=str(number))
    for module, name, value in (
        (manage, "AT_ONCE_SECONDS", -1),
        (progress, "SHIFT_SECONDS", -1),
        (progress, "LOT", 2),
    ):
        monkeypatch.setattr(module, name, value)
    incident = quarantine()
    assert admin.expect(200, "GET", incident)["memories"] == 2
    admin.expect(409, "POST", f"{incident}/purge")
    run_jobs()
    assert [admin.expect(200, "GET", incident)[name] for name in ("status", "memories", "people")] == [
        "quarantined",
        6,
        2,
    ]
    assert admin.expect(202, "POST", f"{incident}/restore")["status"] == "restoring"
    run_jobs()
    assert admin.expect(200, "GET", incident)["status"] == "restored"
    assert owner.texts() == colleague.texts() == [POISON] * 3


def test_searching_again_takes_what_the_source_wrote_since(owner, intruder, admin, quarantine):
    intruder.remember(POISON)
    incident = quarantine()
    intruder.remember(OSLO)
    assert admin.expect(202, "POST", f"{incident}/quarantine")["memories"] == 2
    assert owner.texts() == []


def test_the_conversations_that_received_them_are_listed_even_after_a_purge(
    owner, colleague, leaked, admin, quarantine, monkeypatch
):
    owner.remember(PORTO)
    for person in (owner, colleague):
        Api(leaked.secret, person.user_id).remember(POISON)
    for person, conversation in ((owner, "a"), (owner, "a"), (owner, "b"), (colleague, "a")):
        person.retrieve("Where do I buy my tea?", conversation_id=conversation)
    incident = quarantine()
    assert owner.recalled("Where do I live, and where do I buy tea?", conversation_id="later") == [PORTO]
    admin.expect(202, "POST", f"{incident}/purge")
    for owners, limit in ((200, 1), (1, 50)):
        monkeypatch.setattr(exposure, "OWNERS_A_PAGE", owners)
        url, seen = f"{incident}/conversations?limit={limit}", []
        while url:
            page = admin.expect(200, "GET", url)
            url, seen = page["next"], seen + page["items"]
        rows = sorted((each["user_id"], each["conversation_id"], each["recalls"]) for each in seen)
        assert rows == [("ada", "a", 2), ("ada", "b", 1), ("bo", "a", 1)]


def test_owners_are_told_of_the_quarantine_and_of_its_end(owner, colleague, intruder, admin, quarantine):
    intruder.remember(POISON)
    incident = quarantine()
    (notice,) = owner.items("/v1/notices")
    assert (notice["verdict"], notice["memories"]) == ("quarantined", 1) and "Leak" not in str(notice)
    assert colleague.items("/v1/notices") == owner.token(scope="x").items("/v1/notices") == []
    colleague.expect(404, "POST", f"/v1/notices/{notice['id']}/dismiss")
    owner.expect(204, "POST", f"/v1/notices/{notice['id']}/dismiss")
    assert owner.items("/v1/notices") == [] and admin.items(f"{incident}/people")[0]["dismissed_at"]
    admin.expect(202, "POST", f"{incident}/purge")
    assert [each["verdict"] for each in owner.items("/v1/notices")] == ["purged"]


def test_a_purge_respects_a_hold(owner, company, intruder, admin, quarantine):
    intruder.remember(POISON)
    manager = company.admin(["ediscovery"])
    case, incident = open_case(manager), quarantine()
    assert found(manager, case) == [(POISON, "quarantined")]
    admin.expect(202, "POST", f"{incident}/purge")
    run_jobs()
    assert found(manager, case) == [(POISON, "preserved")] and aside(owner) == []


def test_an_erased_owner_leaves_the_incident(owner, intruder, admin, quarantine):
    intruder.remember(POISON)
    incident = quarantine()
    erase(owner)
    assert admin.expect(202, "POST", f"{incident}/restore")["status"] == "restored"
    run_jobs()
    assert admin.items(f"{incident}/people") == []


def test_restoring_a_backup_releases_no_quarantine_and_undoes_no_verdict(
    owner,
    intruder,
    admin,
    quarantine,
    backup,  # noqa: F811
):
    owner.remember(PORTO)
    intruder.say(f"Remember that {OSLO}", conversation_id="kept aside")
    intruder.say("I play the cello.", conversation_id="cleared")
    intruder.say("I own a quokka.", conversation_id="purged")
    cleared = quarantine(conversation_id="cleared")
    unread = intruder.send(POISON, conversation_id="kept aside")
    backup.make()
    run_jobs()
    incident = quarantine(conversation_id="kept aside")
    admin.expect(202, "POST", f"{cleared}/restore")
    admin.expect(202, "POST", f"{quarantine(conversation_id='purged')}/purge")
    assert len(aside(owner)) == 2
    before = owner.texts()

    backup.restore()
    run_jobs()
    assert owner.texts() == before and PORTO in before and tables_holding("quokka") == set()
    assert reasons(owner.turn(unread)) == ["quarantined"]
    assert admin.expect(422, "POST", f"{incident}/quarantine")["code"] == "selection_lost"
    admin.expect(202, "POST", f"{incident}/restore")
    assert aside(owner) == [] and PORTO not in owner.texts()
