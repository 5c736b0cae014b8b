import pytest

from accounts.categories import Category
from tests.console.visitors import signed_in, user_link

POLICY, PAGE = "/v1/admin/policy", "/admin/policy"


@pytest.fixture
def console(colleague):
    return signed_in(user_link(colleague, roles=["admin"], name="Bo Admin"))


def test_each_change_is_a_version_with_its_author_and_differences(owner, admin, rule, group, console):
    rule(blocked_terms=["falcon"])
    team = group("Team")
    rule(team, max_memories=5)
    console.fill(PAGE, blocked_terms="falcon\r\n osprey ")
    assert rule(blocked_terms=["osprey", "falcon"])["version"] == 3

    third, second, _ = admin.items(f"{POLICY}/versions")
    assert third["changed_by"] == {"kind": "user", "name": "Bo Admin"}
    assert third["changes"] == [
        {"field": "blocked_terms", "before": ["falcon"], "after": ["falcon", "osprey"]}
    ]
    assert (second["group"], second["changes"]) == (
        team,
        [{"field": "max_memories", "before": None, "after": 5}],
    )
    (evidence,) = owner.items(f"/v1/memory/{owner.remember('I like jazz')['id']}/evidence")
    assert evidence["decision"]["policy_version"] == 3


def test_only_a_change_to_the_same_rules_makes_a_version_stale(admin, rule, group):
    rule(group("Team"), enabled=False)
    rule(version=0, max_memories=5)
    for version in (1, 3):
        admin.expect(409, "PATCH", POLICY, {"version": version, "max_memories": 9})
    policy = admin.expect(200, "GET", POLICY)
    assert policy["max_memories"] == 5 and rule(**policy) == policy


def test_a_stale_form_keeps_both_admins_changes(admin, rule, console):
    rule(blocked_terms=["falcon", "heron"])
    opened = console.get(PAGE)
    theirs = rule(blocked_terms=["falcon", "heron", "kite"], blocked_categories=["legal"])

    stale = console.submit(opened, PAGE, blocked_terms="falcon\nosprey", health="blocked", max_memories="7")
    assert stale.status_code == 409 and admin.expect(200, "GET", POLICY) == theirs

    console.submit(stale, PAGE)
    assert admin.expect(200, "GET", POLICY) == theirs | {
        "version": 3,
        "blocked_terms": ["falcon", "kite", "osprey"],
        "blocked_categories": ["health", "legal"],
        "max_memories": 7,
    }


def test_an_untouched_form_changes_nothing(admin, rule, console):
    policy = rule(
        blocked_categories=Category.values[:3], allowed_channels=["a b"], inferred_writes_per_hour=0
    )
    assert "Nothing changed" in console.fill(PAGE).text
    assert admin.expect(200, "GET", POLICY) == policy


def test_nonsense_is_refused_with_the_field_named(admin):
    for field, value in [
        ("enabled", "no"),
        ("blocked_categories", ["astrology"]),
        ("confirmed_categories", "health"),
        ("blocked_terms", ["..."]),
        ("blocked_terms", ["a\0b"]),
        ("blocked_terms", ["x" * 101]),
        ("blocked_terms", None),
        ("allowed_channels", [" "]),
        ("max_memories", 0),
        ("max_memories", 10**12),
        ("inferred_writes_per_hour", -1),
        ("group_id", None),
    ]:
        answer = admin.expect(400, "PATCH", POLICY, {"confirm_model_writes": True, field: value})
        assert [name.startswith(field) for name in answer["fields"]] == [True]
    assert admin.expect(200, "GET", POLICY)["version"] == 0


def test_a_bad_form_names_the_field_and_keeps_what_was_typed(admin, console):
    for field, value in [("blocked_terms", "?!"), ("max_memories", "-1"), ("allowed_channels", "chat")]:
        page = console.fill(PAGE, **{field: value, "inferred_writes_per_hour": "13"})
        assert page.status_code == 422 and f"id_{field}_error" in page.text and 'value="13"' in page.text
    assert admin.expect(200, "GET", POLICY)["version"] == 0


def test_a_group_goes_only_after_its_rules_and_its_history_stays(admin, rule, group, console):
    team = group("Team")
    rule(team, enabled=False)
    assert admin.expect(422, "DELETE", f"/v1/admin/groups/{team}")["code"] == "group_in_use"
    admin.expect(204, "DELETE", f"/v1/admin/groups/{team}/policy")
    admin.expect(204, "DELETE", f"/v1/admin/groups/{team}")
    assert console.get(f"{PAGE}/history").text.count("A deleted group") == 2
