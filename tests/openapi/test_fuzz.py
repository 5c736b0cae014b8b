"""Schemathesis against the web application. FUZZ_EXAMPLES and FUZZ_SEED make a longer or another run."""

import os
from collections import Counter

import httpx
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed
from hypothesis import settings as bounds
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from memory.api.openapi.document import document
from memory.api.openapi.sections import DESCRIBED
from memory.models import Job
from tests.cast import run_jobs
from tests.openapi.subjects import stages

EXAMPLES, SEED = int(os.environ.get("FUZZ_EXAMPLES", "4")), int(os.environ.get("FUZZ_SEED", "1"))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


def drawn(operation, mode, count):
    cases = []

    @seed(SEED)
    @bounds(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    collect()
    return cases


def made_real(generated, real):
    if not isinstance(generated, dict):
        return generated
    return generated | {name: value for name, value in real.items() if name in generated}


def aim(case, route, stage, *, real):
    """Most cases get real ids in place of generated ones. All get a real key and only our own address."""
    generated = {name: value for name, value in (case.headers or {}).items() if name == "Idempotency-Key"}
    case.headers = {**generated, **stage.headers_for(route)}
    if real:
        case.path_parameters = {**(case.path_parameters or {}), **stage.ids_for(route)}
        case.query, case.body = made_real(case.query, stage.query), made_real(case.body, stage.body)
    case.body = stage.addressed(case.body)


def test_no_request_gets_a_500_or_an_answer_off_the_schema(site, peer):
    schema = schemathesis.openapi.from_dict(httpx.get(f"{site}/openapi.json", trust_env=False).json())
    schema.config.generation.update(with_security_parameters=False)
    failures, statuses, reached = [], Counter(), set()
    stage_for = stages(peer)
    with requests.Session() as session:
        session.trust_env = False
        for route in DESCRIBED:
            method, path = route.split()
            operation, stage = schema[path][method], stage_for(route)
            cases = drawn(operation, GenerationMode.POSITIVE, EXAMPLES)
            if "requestBody" in document()["paths"][path][method.lower()] or DESCRIBED[route][1].query:
                cases += drawn(operation, GenerationMode.NEGATIVE, EXAMPLES // 2)
            for number, case in enumerate(cases, 1):
                aim(case, route, stage, real=number % 4)
                response = case.call(base_url=site, session=session, allow_redirects=False, timeout=60)
                statuses[response.status_code] += 1
                reached |= {route} if response.status_code < 300 else set()
                try:
                    case.validate_response(response, checks=CHECKS)
                except FailureGroup as group:
                    failures.append(f"{route}: {group.exceptions[0]}\n{case.query!r:.300} {case.body!r:.600}")
                if number % 12 == 0:
                    stage = stage_for(route)
    # What was accepted must not trip a worker either.
    run_jobs()
    print(sorted(statuses.items()), sorted(DESCRIBED.keys() - reached))
    assert not failures, "\n\n".join(failures)
    assert list(Job.objects.exclude(last_error="").values_list("kind", "last_error")) == []
    assert len(reached) > 0.8 * len(DESCRIBED)
