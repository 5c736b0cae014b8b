"""The people in the tests, each with an API client, and a stand-in for waiting on the worker."""

import json
import shutil
import uuid

from django.conf import settings
from django.db import connections, transaction
from django.test import Client
from django.utils import timezone

from accounts.callers import caller_for_operator
from accounts.credentials import create_admin_key, create_service_key, create_token
from accounts.models import Role
from accounts.organisations import ensure_organisation
from memory.jobs import runner
from memory.lifecycle.canary.needles import Needles
from memory.lifecycle.canary.tables import sweep_tables, tables_of
from memory.models import Job
from tenancy import redis
from tenancy.actor import Actor
from tenancy.scope import owner_scope

KEPT_TABLES = {"django_migrations", "django_content_type", "auth_permission"}


def empty_stores():
    admin = connections["admin"]
    deletes = "".join(
        f'DELETE FROM "{name}";' for name in set(admin.introspection.table_names()) - KEPT_TABLES
    )
    with transaction.atomic(using="admin"), admin.cursor() as cursor:
        # By itself, because Citus sends workers the whole string that holds a SET.
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute(deletes)
    redis.client().flushdb()
    # In the run's temporary home. A canary sweep would find an earlier test's export there.
    shutil.rmtree(settings.HOME / "files", ignore_errors=True)


def run_jobs():
    """Do what a worker would, in this process, until nothing is due."""
    while (
        job := Job.objects.filter(parked_at=None, run_after__lte=timezone.now()).order_by("run_after").first()
    ):
        runner.run(job.principal_id, job.id)


def tables_holding(word):
    """Where a word is stored, as the role that sees every row finds it."""
    admin = connections["admin"]
    tables = tables_of(admin)
    with admin.cursor() as cursor:
        # Most are empty, and one round trip shows which.
        cursor.execute("".join(f"SELECT 1 FROM {name} LIMIT 1;" for name in tables))
        filled = [name for name, rows in zip(tables, cursor.results(), strict=True) if rows.rowcount]
    return {
        hit.store for hit in sweep_tables(admin, Needles([word]), {name: tables[name] for name in filled})
    }


class Api:
    def __init__(self, key, user_id=None):
        self.key, self.user_id = key, user_id
        headers = {
            "Authorization": f"Bearer {key}",
            **({"X-User-Id": user_id} if user_id is not None else {}),
        }
        self.client = Client(headers=headers)

    def request(self, method, path, body=None, headers=None):
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        return self.client.generic(method, path, data, content_type="application/json", headers=headers)

    def get(self, path):
        return self.request("GET", path)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def patch(self, path, body=None, **options):
        return self.request("PATCH", path, body, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def expect(self, status, method, path, body=None):
        response = self.request(method, path, body)
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    def items(self, path):
        return self.expect(200, "GET", path)["items"]

    def texts(self, query=""):
        return sorted(memory["text"] for memory in self.items(f"/v1/memory?{query}"))

    def remember(self, text, **fields):
        return self.expect(201, "POST", "/v1/memory", {"text": text, **fields})

    def forget(self, memory):
        self.expect(204, "DELETE", f"/v1/memory/{memory['id']}")

    def retrieve(self, query, **fields):
        return self.expect(200, "POST", "/v1/memory/retrieve", {"query": query, **fields})

    def recalled(self, query, **fields):
        return [item["text"] for item in self.retrieve(query, **fields)["items"]]

    def change_settings(self, **fields):
        return self.expect(200, "PATCH", "/v1/settings", fields)

    def propose(self, *candidates, **fields):
        body = {"turn_id": uuid.uuid4().hex, "candidates": candidates, **fields}
        return self.expect(200, "POST", "/v1/memory/propose", body)

    def send(self, text=None, **fields):
        """Queue a turn and return its id."""
        messages = [{"role": "user", "content": text}]
        body = {"turn_id": uuid.uuid4().hex, "conversation_id": "chat-1", "messages": messages, **fields}
        return self.expect(202, "POST", "/v1/turns", body)["turn_id"]

    def turn(self, turn_id):
        return self.expect(200, "GET", f"/v1/turns/{turn_id}")

    def say(self, text=None, **fields):
        """Send a turn, let it be worked, and return its result."""
        turn_id = self.send(text, **fields)
        run_jobs()
        return self.turn(turn_id)


class Person(Api):
    """Acts through the organisation's service key. `caller` is for calling actions directly."""

    def __init__(self, company, user_id):
        super().__init__(company.service_key.secret, user_id)
        self.company = company
        self.caller = caller_for_operator(company.organisation, user_id)
        self.id = self.caller.principal_id

    def scope(self):
        return owner_scope(self.id)

    def token(self, **options):
        return Api(create_token(self.caller, name="Test", **options).secret)


class Company:
    def __init__(self, slug):
        self.organisation = ensure_organisation(slug)
        self.operator = Actor.operator(self.organisation.id)
        self.service_key = create_service_key(actor=self.operator, name="Test app")

    def person(self, user_id):
        return Person(self, user_id)

    def admin(self, roles=Role):
        return Api(create_admin_key(actor=self.operator, name="Test", roles=roles).secret)


def reasons(result):
    return [rejection["reason"] for rejection in result["rejected"]]
