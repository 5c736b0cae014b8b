import pytest

from accounts.credentials import revoke
from accounts.models import Credential, Role
from tests.cast import Api, tables_holding

# Each route with the holders who may call it.
ALLOWED = {
    "GET memory": "service personal read_only scoped agent",
    "GET memory/x": "service personal read_only scoped agent",
    "POST memory/retrieve": "service personal read_only scoped agent",
    "POST memory/propose": "service personal scoped agent",
    "DELETE memory/x": "service personal scoped agent",
    "GET memory/x/history": "service personal read_only scoped",
    "GET memory/x/evidence": "service personal read_only scoped",
    "GET memory/x/uses": "service personal read_only scoped",
    "GET proposals": "service personal read_only scoped",
    "GET turns/x": "service personal read_only scoped",
    "POST memory": "service personal scoped",
    "PATCH memory/x": "service personal scoped",
    "POST turns": "service personal scoped",
    "POST proposals/x/confirm": "service personal scoped",
    "POST proposals/x/reject": "service personal scoped",
    "GET settings": "service personal read_only",
    "PATCH settings": "service personal",
    "POST portal-links": "service",
    "GET admin/policy": "admin auditor",
    "PATCH admin/policy": "admin",
}


@pytest.mark.parametrize("route", ALLOWED)
def test_each_credential_reaches_only_its_routes(owner, route):
    holders = {
        "service": owner,
        "personal": owner.token(),
        "read_only": owner.token(read_only=True),
        "scoped": owner.token(scope="atlas"),
        "agent": owner.token(agent=True),
        "admin": owner.company.admin(),
        "auditor": owner.company.admin([Role.AUDITOR]),
    }
    method, path = route.split()
    statuses = {name: api.request(method, f"/v1/{path}", {}).status_code for name, api in holders.items()}
    assert {name for name, status in statuses.items() if status != 403} == set(ALLOWED[route].split())
    assert max(statuses.values()) < 500
    Api("msk_wrong", "ada").expect(401, method, f"/v1/{path}", {})


def test_a_key_is_kept_hashed_and_stops_when_revoked(owner):
    owner.remember("I like jazz")
    assert tables_holding(owner.key[8:]) == tables_holding(owner.key.encode().hex()) == set()
    revoke(Credential.objects.get(), actor=owner.company.operator)
    assert owner.get("/v1/memory")["WWW-Authenticate"] == "Bearer"
    owner.expect(401, "GET", "/v1/memory")


def test_a_token_cannot_be_pointed_at_someone_else(owner, colleague):
    colleague.remember("I like jazz")
    Api(owner.token().key, colleague.user_id).expect(403, "GET", "/v1/memory")


def test_user_ids_are_compared_exactly(owner):
    owner.remember("I like jazz")
    assert owner.company.person("Ada").texts() == []


def test_a_scoped_token_stays_in_its_scope(owner):
    other = owner.remember("Borea is a tea blog", scope="borea")
    owner.say("I have asthma", scope="borea", turn_id="t1")
    token = owner.token(scope="atlas")

    own = token.remember("Atlas is a tea shop")
    assert (own["scope"], token.texts(), token.recalled("tea")) == ("atlas", [own["text"]], [own["text"]])
    assert token.items("/v1/proposals") == []
    token.expect(404, "GET", "/v1/turns/t1")
    token.expect(404, "DELETE", f"/v1/memory/{other['id']}")
    token.expect(403, "POST", "/v1/memory/retrieve", {"query": "tea", "scope": "borea"})
    token.expect(403, "PATCH", f"/v1/memory/{own['id']}", {"scope": "borea"})
    assert token.expect(200, "PATCH", f"/v1/memory/{own['id']}", {"scope": None})["scope"] == "atlas"


def test_a_moved_memory_does_not_show_its_earlier_scopes_quotes(owner):
    path = f"/v1/memory/{owner.say('I like jazz', scope='borea')['accepted'][0]}"
    owner.expect(200, "PATCH", path, {"scope": "atlas"})
    assert owner.items(f"{path}/evidence")
    assert owner.token(scope="atlas").items(f"{path}/evidence") == []
