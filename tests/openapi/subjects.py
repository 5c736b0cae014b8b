"""Real things for each route to act on, so that a request gets further than a 404."""

import json
import re
import uuid
from functools import cache, cached_property
from io import BytesIO

from accounts.models import Principal
from memory.api.openapi.sections import DESCRIBED
from tests.accounts.matrix import MAKERS
from tests.accounts.servers import CLIENT_ID, CLIENT_SECRET
from tests.cast import Company, run_jobs
from tests.transfer.samples import chatgpt_chat

TEXT = "I live in Lisbon"


def _replaced(stage):
    old = stage.ada.remember(TEXT)["id"]
    stage.ada.remember("I moved to Oslo")
    return [old]


def _conflict(stage):
    conflict_id = MAKERS["conflicts"](stage.ada)
    stage.body["keep"] = stage.ada.items("/v1/conflicts")[0]["memory_ids"][:1]
    return [conflict_id]


def _memory(stage):
    (memory_id,) = stage.ada.say(TEXT)["accepted"]
    stage.ada.retrieve("Where do I live?")
    stage.body |= {"memory_id": memory_id, "memories": [{"memory_id": memory_id}]}
    return [memory_id]


def _batch_update(stage):
    _memory(stage)
    stage.body["memories"][0]["text"] = "I live in Porto"


def _person(stage):
    _memory(stage)
    return [Principal.objects.get(id=stage.ada.id).public_id]


def _member(stage):
    group_id = MAKERS["admin/groups"](stage.ada)
    stage.admin.expect(201, "POST", f"/v1/admin/groups/{group_id}/members", {"user_id": "ada"})
    return [group_id, "ada"]


def _case(stage):
    _memory(stage)
    case = stage.admin.expect(201, "POST", "/v1/admin/cases", {"name": "Case", "custodians": ["ada"]})
    stage.company.admin()
    stage.body["member"] = stage.admin.items("/v1/admin/keys")[0]["id"]
    stage.body["custodian"] = stage.query["custodian"] = case["custodians"][0]["id"]
    return [case["id"]]


def _case_member(stage):
    (case_id,) = _case(stage)
    stage.admin.expect(201, "POST", f"/v1/admin/cases/{case_id}/members", {"member": stage.body["member"]})
    return [case_id, stage.body["member"]]


def _case_export(stage):
    export = stage.admin.expect(202, "POST", f"/v1/admin/cases/{_case(stage)[0]}/exports")
    run_jobs()
    return [export["id"]]


def _incident(stage):
    incident_id = MAKERS["admin/incidents"](stage.ada)
    run_jobs()
    return [incident_id]


def _webhook(stage):
    webhook_id = stage.admin.expect(201, "POST", "/v1/admin/webhooks", {"url": stage.peer})["id"]
    stage.admin.expect(202, "POST", f"/v1/admin/webhooks/{webhook_id}/test")
    return [webhook_id]


def _persona(stage):
    """Ada is its manager, and so is Bo."""
    stage.company.person("bo").remember(TEXT)
    persona_id = stage.ada.expect(201, "POST", "/v1/personas", {"name": "Scribe"})["id"]
    stage.ada.expect(201, "PUT", f"/v1/personas/{persona_id}/files/team.md", {"text": "Stand-up is at nine."})
    stage.body |= {"user_id": "bo", "paths": ["/"]}
    return [persona_id, "team.md"]


def _of_persona(part, body):
    def make(stage):
        persona_id, _ = _persona(stage)
        return [persona_id, stage.ada.expect(201, "POST", f"/v1/personas/{persona_id}/{part}", body)["id"]]

    return make


def _snapshot(stage):
    taken = stage.ada.post(f"/v1/personas/{_persona(stage)[0]}/snapshots", {"paths": ["/"]})
    stage.body["file"] = taken.getvalue()


def _import(stage):
    stage.body["file"] = json.dumps([chatgpt_chat(f"{TEXT}. I have asthma.")]).encode()
    import_id = stage.ada.client.post("/v1/imports", {"file": BytesIO(stage.body["file"])}).json()["id"]
    run_jobs()
    stage.body["ids"] = [each["id"] for each in stage.ada.items("/v1/proposals")]
    return [import_id]


def _someone(stage):
    stage.ada.remember(TEXT)
    stage.body["user_id"] = "ada"


def _event(stage):
    body = {"messages": [{"role": "user", "content": TEXT}], "user_id": "ada", "infer": False}
    return [stage.ada.expect(200, "POST", "/mem0/v3/memories/add/", body)["id"]]


def _as_mem0(stage):
    _event(stage)
    stage.body |= {"user_id": "ada", "filters": {"user_id": "ada"}}
    stage.query["user_id"] = "ada"


def _made(name):
    return lambda stage: [MAKERS[name](stage.ada)]


# By how a route starts, with or without its method; the longest match counts. Each gives the path's ids,
# and may leave values for the body and the query on the stage. A list's maker gives it a row.
SUBJECTS = {
    "/v1/memory": _memory,
    "/v1/memory/{id}/restore": _replaced,
    "/v1/turns/{id}": lambda stage: [stage.ada.say(TEXT)["turn_id"]],
    "/v1/conversations": lambda stage: _memory(stage) and ["chat-1"],
    "/v1/proposals": _made("proposals"),
    "/v1/conflicts": _conflict,
    "/v1/exports": lambda stage: _memory(stage) and [MAKERS["export"](stage.ada)],
    "/v1/erasures/{id}": lambda stage: [stage.ada.expect(202, "POST", "/v1/erasures")["id"]],
    "/v1/imports": _import,
    "/v1/proposals/confirm": _import,
    "/v1/personas": _persona,
    "/v1/personas/imports": _snapshot,
    "/v1/personas/{id}/managers/": _of_persona("managers", {"user_id": "bo"}),
    "/v1/personas/{id}/checkpoints": _of_persona("checkpoints", {"name": "First"}),
    "/mem0/v1/event": _event,
    "/mem0/v1/memories/{id}": _memory,
    "/mem0/v1/memories": _as_mem0,
    "/mem0/v3": _as_mem0,
    "PUT /mem0/v1/batch": _batch_update,
    "DELETE /mem0/v1/batch": _memory,
    "/v1/admin/accounts": _made("admin/accounts"),
    "/v1/admin/audit": _memory,
    "/v1/admin/audit/traces": _made("admin/audit/traces"),
    "/v1/admin/audit/verifications": _made("admin/audit/verifications"),
    "/v1/admin/cases": _case,
    "/v1/admin/exports": _case_export,
    "/v1/admin/incidents": _incident,
    "/v1/notices": lambda stage: _incident(stage) and [stage.ada.items("/v1/notices")[0]["id"]],
    "/v1/admin/cases/{id}/members/": _case_member,
    "/v1/admin/deactivations": _someone,
    "/v1/admin/erasures": _made("admin/erasures"),
    "/v1/admin/groups": _member,
    "/v1/admin/invitations": _made("admin/invitations"),
    "/v1/admin/jobs": _made("admin/jobs"),
    "/v1/admin/keys": _made("admin/keys"),
    "/v1/admin/open-erasures": _made("admin/erasures"),
    "/v1/admin/people": _person,
    "/v1/admin/people/lookup": _someone,
    "/v1/admin/policy/versions": lambda stage: [stage.admin.patch("/v1/admin/policy", {"enabled": False})],
    "/v1/admin/reactivations": _someone,
    "/v1/admin/review": _made("admin/accounts"),
    "/v1/admin/sso": lambda stage: stage.body.update(client_id=CLIENT_ID, client_secret=CLIENT_SECRET),
    "/v1/admin/webhooks": _webhook,
    "POST /v1/admin/webhooks": lambda stage: None,
    "POST /v1/admin/webhooks/": _webhook,
}


def _maker_for(route):
    starts = [start for start in SUBJECTS if route.startswith(start) or route.split()[1].startswith(start)]
    return SUBJECTS[max(starts, key=len)] if starts else None


def stages(peer):
    """Gives a function from a route to its stage. Routes that only read share theirs."""
    shared = cache(lambda make: Stage(make, peer))
    return lambda route: (
        shared(_maker_for(route)) if route.startswith("GET") else Stage(_maker_for(route), peer)
    )


class Stage:
    """An organisation of its own. `peer` is the only address that the server is ever given."""

    def __init__(self, make, peer):
        self.company, self.peer = Company(f"org-{uuid.uuid4().hex}"), peer
        self.ada, self.body, self.query = self.company.person("ada"), {}, {}
        self.ids = make and make(self)

    def ids_for(self, route):
        return dict(zip(re.findall(r"{(\w+)}", route), self.ids or (), strict=False))

    def headers_for(self, route):
        if DESCRIBED[route][1].roles:
            return {"Authorization": f"Bearer {self.admin.key}"}
        return {
            "Authorization": f"Bearer {self.ada.key}",
            **({} if "/mem0/" in route else {"X-User-Id": "ada"}),
        }

    @cached_property
    def admin(self):
        return self.company.admin()

    def addressed(self, body):
        """The server looks these up or calls them, so none may be a made-up host."""
        if not isinstance(body, dict):
            return body
        return body | {name: self.peer for name in ("url", "issuer") if name in body}
