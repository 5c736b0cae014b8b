from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.links import use_link
from tests.cast import Api


def run(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output, stderr=StringIO())
    return output.getvalue()


def test_a_key_can_be_made_listed_and_revoked(database):
    app = Api(run("create_key", "--org", "initech", "--name", "Helpdesk").strip(), "ada")
    app.remember("I like jazz")
    key_id, *_, state, name = run("list_keys", "--org", "initech").split()
    assert (state, name) == ("live", "Helpdesk")
    run("revoke_key", key_id)
    app.expect(401, "GET", "/v1/memory")


def test_an_admin_key_reaches_the_policy(database):
    Api(run("create_key", "--org", "initech", "--admin").strip()).expect(200, "GET", "/v1/admin/policy")


def test_a_token_acts_as_its_person(owner):
    owner.remember("I like jazz")
    token = Api(run("create_token", "--org", "acme", "--user", "ada", "--read-only").strip())
    assert token.texts() == ["I like jazz"]
    token.expect(403, "POST", "/v1/memory", {"text": "I like funk"})


def test_only_the_first_run_prints_a_link_and_a_key(database):
    link, key = (line.split()[-1] for line in run("first_run").splitlines()[:2])
    assert run("first_run") == ""
    user = use_link(link.rsplit("/", 1)[1]).user
    assert not user.has_usable_password()
    assert use_link(run("sign_in_link").strip().rsplit("/", 1)[1]).user == user
    Api(key, user.principal.external_id).remember("I like jazz")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["create_key", "--org", "two words"], "--org"),
        (["create_token", "--org", "nowhere", "--user", "ada"], "no organisation"),
        (["create_token", "--org", "acme", "--user", "*"], "--user"),
        (["revoke_key", "key_1"], "no key"),
    ],
)
def test_a_bad_argument_is_explained(company, arguments, named):
    with pytest.raises(CommandError, match=named):
        run(*arguments)
