import pytest

from tests.console.conftest import visit  # noqa: F401


@pytest.fixture
def admin(company):
    return company.admin()


@pytest.fixture
def rule(admin):
    """Changes the organisation's rules, or a group's."""

    def change(group=None, **rules):
        return admin.expect(
            200, "PATCH", f"/v1/admin/groups/{group}/policy" if group else "/v1/admin/policy", rules
        )

    return change


@pytest.fixture
def group(admin):
    def make(name, *people):
        made = admin.expect(201, "POST", "/v1/admin/groups", {"name": name})["id"]
        for person in people:
            assert (
                admin.post(f"/v1/admin/groups/{made}/members", {"user_id": person.user_id}).status_code < 300
            )
        return made

    return make
