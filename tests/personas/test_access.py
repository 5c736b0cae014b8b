"""Who reaches a persona, and that nothing passes between it and people."""

from tests.cast import Api, run_jobs, tables_holding
from tests.console.visitors import portal_link, signed_in, user_link
from tests.personas.things import DEPLOYS, Bot, unzipped


def test_each_credential_reads_writes_and_shares_only_as_far_as_it_may(
    bot, itself, app, admin, owner, colleague, outsider
):
    bot.write("a.md", "Soup.")
    company = owner.company
    expected = {
        "app": (app, 200, 200, 200),
        "app naming the persona": (Api(app.key, bot.id), 200, 200, 200),
        "manager's token": (owner.token(), 200, 200, 200),
        "manager's read-only token": (owner.token(read_only=True), 200, 403, 200),
        "manager's scoped token": (owner.token(scope="ops"), 403, 403, 403),
        "manager's agent": (owner.token(agent=True), 403, 403, 403),
        "its own token": (itself.api, 200, 200, 403),
        "its read-only token": (bot.with_token(company, read_only=True).api, 200, 403, 403),
        "another persona": (Bot.made_by(owner).with_token(company).api, 404, 404, 404),
        "colleague": (colleague, 404, 404, 404),
        "outsider": (outsider, 404, 404, 404),
        "outsider's app": (Api(outsider.key), 404, 404, 404),
        "admin": (admin, 403, 403, 403),
    }
    for name, (api, *statuses) in expected.items():
        answers = (
            api.get(bot.url("a.md")),
            bot.through(api).put("a.md", "Stew."),
            api.post(f"{bot.route}/snapshots", {"paths": ["/"]}),
        )
        assert [answer.status_code for answer in answers] == statuses, name
    assert itself.api.post("/v1/personas", {"name": "Child"}).status_code == 403
    assert itself.api.delete(bot.route).status_code == 403
    assert [each["id"] for each in itself.api.items("/v1/personas")] == [bot.id]
    assert colleague.items("/v1/personas") == [] and len(app.items("/v1/personas")) == 2


def test_no_persons_memory_reaches_a_persona_nor_its_files_a_person(bot, itself, app, owner):
    owner.remember("I keep a quokka on the roof.")
    owner.say("My quokka is called Biscuit.")
    bot.write("deploy.md", DEPLOYS)
    said = {"role": "user", "content": "I keep a wombat."}
    for api in (itself.api, Api(app.key, bot.id)):
        for route, body in (
            ("/v1/turns", {"turn_id": "t", "conversation_id": "c", "messages": [said]}),
            ("/v1/memory", {"text": said["content"]}),
            ("/v1/memory/propose", {"turn_id": "t", "candidates": [{"text": said["content"]}]}),
            ("/v1/portal-links", {}),
        ):
            assert api.post(route, body).status_code == 403, route
    run_jobs()
    assert tables_holding("wombat") == set()
    assert bot.found("quokka") == [] and bot.recall("my quokka")["items"] == []
    assert "quokka" not in str(unzipped(bot.snapshot("/", facets=["profile", "settings", "usage"])))
    assert owner.recalled("zorblatt") == [] and "zorblatt" not in str(owner.texts())


def test_staff_neither_count_a_persona_as_a_person_nor_make_an_account_of_it(bot, admin, colleague):
    bot.write("deploy.md", DEPLOYS)
    assert [person["user_id"] for person in admin.items("/v1/admin/people")] == ["ada"]
    preview = admin.expect(200, "POST", "/v1/admin/retention/preview", {"rules": [{"delete_after_days": 9}]})
    assert preview["people"] == 1 and sum(preview["deleted"].values()) == 1
    invited = admin.post("/v1/admin/invitations", {"user_id": bot.id, "email": "bot@acme.example"})
    assert (invited.status_code, invited.json()["code"]) == (422, "persona")
    console = signed_in(user_link(colleague, roles=["admin"]))
    listing = console.get("/admin/personas").content.decode()
    assert bot.id in listing and "deploy" not in listing
    assert console.get(f"/personas/{bot.id}").status_code == 404


def test_a_grant_starts_and_ends_at_once_and_the_last_manager_stays(bot, owner, colleague):
    assert bot.api.post(f"{bot.route}/managers", {"user_id": "nobody"}).status_code == 400
    console = signed_in(portal_link(colleague))
    added = bot.post(201, "managers", user_id="bo")
    assert console.get(f"/personas/{bot.id}").status_code == 200
    assert b"Make a token" not in console.get(f"/personas/{bot.id}/settings").content
    owner.expect(204, "DELETE", f"{bot.route}/managers/{added['id']}")
    assert console.get(f"/personas/{bot.id}").status_code == 404
    (last,) = owner.items(f"{bot.route}/managers")
    assert owner.expect(422, "DELETE", f"{bot.route}/managers/{last['id']}")["code"] == "last_manager"


def test_an_erased_manager_comes_back_without_the_grant_and_the_files_stay(bot, owner, app):
    bot.write("deploy.md", DEPLOYS)
    owner.expect(202, "POST", "/v1/erasures")
    run_jobs()
    owner.remember("I am back.")
    assert owner.get(bot.route).status_code == 404 and bot.through(app).paths() == ["deploy.md"]
