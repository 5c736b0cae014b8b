from datetime import UTC, datetime

from memory.lifecycle.oversight import deadline_of
from memory.models import Erasure
from tests.cast import run_jobs
from tests.console.visitors import portal_link, signed_in


def path_of(admin, person):
    found = admin.expect(200, "POST", "/v1/admin/people/lookup", {"user_id": person.user_id})
    return f"/v1/admin/people/{found['id']}"


def test_only_an_admin_lifts_an_admins_pause_and_the_persons_own_stays(owner, admin):
    owner.remember("I own a quokka.")
    path = path_of(admin, owner)
    admin.expect(200, "PATCH", path, {"paused_by_admin": True})
    owner.expect(409, "PATCH", "/v1/settings", {"paused": False})
    assert owner.change_settings(paused_until=None)["paused"]
    assert owner.recalled("my quokka") == []
    owner.change_settings(paused=True)
    assert admin.expect(200, "PATCH", path, {"paused_by_admin": False})["paused"]
    owner.change_settings(paused=False)
    assert owner.recalled("my quokka") == ["I own a quokka."]


def test_settings_do_not_offer_to_change_an_admins_pause(owner, admin):
    owner.remember("I own a quokka.")
    admin.expect(200, "PATCH", path_of(admin, owner), {"paused_by_admin": True})
    page = signed_in(portal_link(owner)).get("/settings").text
    assert "only an admin can lift that" in page and "Change the pause" not in page


def test_erasing_oneself_does_not_lift_an_admins_pause(owner, admin):
    owner.remember("I own a quokka.")
    admin.expect(200, "PATCH", path_of(admin, owner), {"paused_by_admin": True})
    owner.expect(202, "POST", "/v1/erasures")
    run_jobs()
    owner.expect(409, "POST", "/v1/memory", {"text": "I play the cello."})


def test_an_admin_deletes_by_id_only_what_that_person_has(owner, colleague, admin):
    own, other = owner.remember("I own a quokka."), colleague.remember("I play the cello.")
    path = path_of(admin, owner)
    assert admin.get(path).json()["memories"] == 1
    admin.expect(404, "POST", f"{path}/deletions", {"memory_id": other["id"]})
    admin.expect(204, "POST", f"{path}/deletions", {"memory_id": own["id"]})
    assert sorted(person["memories"] for person in admin.items("/v1/admin/people")) == [0, 1]


def test_an_erasure_is_due_in_a_calendar_month():
    erasure = Erasure(created_at=datetime(2025, 1, 31, tzinfo=UTC))
    assert deadline_of(erasure) == (datetime(2025, 2, 28, tzinfo=UTC), True)
