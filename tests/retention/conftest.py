from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.lifecycle.retention.enforce import enqueue_due_retention
from memory.lifecycle.tidy import enqueue_due_tidying
from memsteward.demo.clock import as_of
from tests.cast import run_jobs
from tests.console.conftest import visit  # noqa: F401

ROUTE = "/v1/admin/retention"


@pytest.fixture
def admin(owner):
    return owner.company.admin()


def schedule(admin, *rules, **periods):
    version = admin.expect(200, "GET", ROUTE)["version"]
    return admin.expect(200, "PATCH", ROUTE, {"version": version, "rules": rules, **periods})


def group_of(admin, *people):
    group = admin.expect(201, "POST", "/v1/admin/groups", {"name": "Traders"})["id"]
    for person in people:
        admin.expect(201, "POST", f"/v1/admin/groups/{group}/members", {"user_id": person.user_id})
    return group


@contextmanager
def on_day(day):
    with as_of(timezone.now() + timedelta(days=day)):
        yield


def beat(day):
    with on_day(day):
        enqueue_due_retention()
        run_jobs()
        enqueue_due_tidying()
        run_jobs()
