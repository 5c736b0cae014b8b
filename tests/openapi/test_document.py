import copy
import json
from pathlib import Path

import httpx
import pytest
from django.core.management import CommandError, call_command
from drf_spectacular.validation import validate_schema

from memory.api import shapes
from memory.api.openapi.compatibility import breaking_changes
from memory.api.openapi.document import document, resolved
from memory.api.openapi.operations import JSON
from memory.api.openapi.reference import entries_of
from memory.api.openapi.sections import DESCRIBED, SECTIONS
from tests.accounts.matrix import ROUTES
from tests.console.looks import faults_of
from tests.console.pages import routes
from tests.openapi.subjects import stages
from tests.openapi.watch import faults_in, template_of

CHECKED_IN = Path(__file__).parents[2] / "docs" / "openapi.json"
METHODS = ("get", "post", "put", "patch", "delete")


def test_every_route_has_a_description():
    """Add an Operation to memory/api/openapi/sections."""
    served = {
        f"{method.upper()} {template_of(route)}"
        for route, view in routes()
        for method in METHODS
        if route.startswith(("/v1/", "/mem0/")) and hasattr(view, method)
    }
    assert served == DESCRIBED.keys()


def test_it_is_valid_openapi_and_names_each_operation_once():
    validate_schema(document())
    assert len({operation.name for _, operation in DESCRIBED.values()}) == len(DESCRIBED)


def test_the_roles_are_those_that_the_permission_matrix_proves():
    proved = {
        f"{method.upper()} {template_of(route)}": getattr(roles, method)
        for route, roles in ROUTES.items()
        for method in METHODS
        if route.startswith("/v1/") and getattr(roles, method)
    }
    assert {route: set(each.roles) for route, (_, each) in DESCRIBED.items() if each.roles} == proved


def test_all_that_a_request_takes_is_explained():
    entries = [entry for section in SECTIONS for entry in entries_of(section.name, "")]
    fields = [(entry.name, field) for entry in entries for field in entry.parameters + entry.body]
    assert [(name, field.name) for name, field in fields if not field.about and "[]." not in field.name] == []


def test_every_example_fits_its_schema():
    for path, methods in document()["paths"].items():
        for operation in methods.values():
            for part in (operation.get("requestBody", {}), *operation["responses"].values()):
                content = resolved(part, document()).get("content", {}).get(JSON)
                if content and content["schema"]:
                    assert faults_in(content["example"], content["schema"]) == [], path


def test_every_example_request_succeeds(site, peer):
    """A route with an id needs a line in tests/openapi/subjects.py."""
    failed, stage_for = [], stages(peer)
    with httpx.Client(base_url=site, trust_env=False, timeout=60) as client:
        for route, (_, operation) in DESCRIBED.items():
            (method, path), stage = route.split(), stage_for(route)
            body = operation.example and {
                name: stage.body.get(name, each) for name, each in operation.example.items()
            }
            response = client.request(
                method,
                path.format_map(stage.ids_for(route)),
                params={name: stage.query[name] for name in operation.query_example},
                headers=stage.headers_for(route),
                **{"json" if operation.media_type == JSON else "files": stage.addressed(body)},
            )
            if response.status_code not in operation.answers:
                failed.append((route, response.text))
    assert failed == []


@pytest.mark.parametrize(
    ("change", "fault"),
    [({"mood": "good"}, "mood"), ({"paused": "no"}, "boolean"), ({"blocked_categories": ["pets"]}, "pets")],
)
def test_an_answer_that_drifts_is_noticed(owner, monkeypatch, schema_faults, change, fault):
    real = shapes.settings_shape
    monkeypatch.setattr(shapes, "settings_shape", lambda profile: real(profile) | change)
    owner.expect(200, "GET", "/v1/settings")
    assert fault in schema_faults.pop()


def test_nothing_breaks_the_clients_of_the_checked_in_document():
    """If it must: `memsteward openapi docs/openapi.json --allow-breaking`."""
    assert breaking_changes(json.loads(CHECKED_IN.read_bytes()), document()) == []


def test_the_checked_in_document_is_up_to_date():
    is_current = json.loads(CHECKED_IN.read_bytes()) == json.loads(json.dumps(document()))
    assert is_current, "Run `memsteward openapi docs/openapi.json`."


def new_memory(made):
    return made["paths"]["/v1/memory"]["post"]["requestBody"]["content"][JSON]["schema"]


def memory(made):
    return made["components"]["schemas"]["Memory"]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda made: made["paths"]["/v1/memory"].pop("get"), "GET /v1/memory: the route is gone"),
        (lambda made: made["paths"]["/v1/memory"]["post"]["responses"].pop("202"), "answer 202 is gone"),
        (lambda made: made["paths"]["/v1/memory"]["get"]["parameters"].pop(0), "query limit is gone"),
        (
            lambda made: made["paths"]["/v1/memory"]["get"]["parameters"][0].update(required=True),
            "now required",
        ),
        (lambda made: memory(made)["properties"].pop("pinned"), "200.items[].pinned is gone"),
        (lambda made: memory(made)["required"].remove("text"), "text may now be absent"),
        (lambda made: memory(made)["properties"]["type"]["enum"].remove("fact"), "lost the value fact"),
        (lambda made: memory(made)["properties"]["text"].update(type=["string", "null"]), "changed its type"),
        (lambda made: new_memory(made)["required"].append("type"), "type is now required"),
        (lambda made: new_memory(made)["properties"]["scope"].update(type="string"), "changed its type"),
        (lambda made: new_memory(made)["properties"]["text"].update(maxLength=9), "text accepts less"),
        (lambda made: memory(made)["properties"].update(mood={"type": "string"}), None),
        (lambda made: memory(made)["properties"]["type"]["enum"].append("wish"), None),
        (lambda made: new_memory(made)["properties"].update(mood={"type": "string"}), None),
        (lambda made: new_memory(made)["required"].clear(), None),
    ],
)
def test_a_breaking_change_is_told_from_an_addition(change, complaint):
    changed = json.loads(json.dumps(document()))
    change(changed)
    found = "\n".join(breaking_changes(document(), changed))
    assert complaint in found if complaint else not found


def test_the_command_writes_a_breaking_change_only_when_told_to(tmp_path):
    file, older = tmp_path / "openapi.json", copy.deepcopy(document())
    older["paths"]["/v1/gone"] = older["paths"]["/v1/memory"]
    for content, complaint in (
        (json.dumps(older), "/v1/gone: the route is gone"),
        ("notes", "left as it is"),
    ):
        file.write_text(content)
        with pytest.raises(CommandError, match=complaint):
            call_command("openapi", file)
        assert file.read_text() == content
    call_command("openapi", file, "--allow-breaking")
    assert json.loads(file.read_bytes())["paths"].keys() == document()["paths"].keys()


def test_the_reference_needs_no_sign_in_and_no_other_origin(visit, site, database):
    with visit() as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        assert "default-src 'none'" in page.goto("/reference").headers["content-security-policy"]
        assert page.locator(".routes a").count() == len(DESCRIBED)
        page.get_by_role("link", name="Send a turn").click()
        operation = page.locator(":target")
        assert f"curl -X POST {site}/v1/turns" in operation.inner_text()
        operation.get_by_text("Errors:").click()
        assert "rate_limited" in operation.inner_text() and "messages[].role" in operation.inner_text()
        assert faults_of(page) == [] and all(url.startswith(site) for url in asked)
        assert page.request.get("/openapi.json").json()["servers"] == [{"url": site}]
        assert page.request.get("/reference/nothing").status == 404
