import io
import zipfile

import pytest

from tests.cast import run_jobs
from tests.console.conftest import visit  # noqa: F401

TEXT, CASES = "I own a quokka.", "/v1/admin/cases"


@pytest.fixture
def manager(company):
    return company.admin(["ediscovery"])


def open_case(manager, **fields):
    body = {"name": "Tea dispute", "custodians": ["ada"], "hold": True, **fields}
    return f"{CASES}/{manager.expect(201, 'POST', CASES, body)['id']}"


def records(manager, case, query=""):
    return manager.expect(200, "POST", f"{case}/search", {"custodian": "ada", "query": query})["items"]


def found(manager, case, query=""):
    return [(item["text"], item["state"]) for item in records(manager, case, query)]


def erase(person):
    return "/v1/erasures/" + person.expect(202, "POST", "/v1/erasures")["id"]


def ask_for_export(manager, case, body=None):
    return "/v1/admin/exports/" + manager.expect(202, "POST", f"{case}/exports", body)["id"]


def exported(manager, case, body=None):
    export = ask_for_export(manager, case, body)
    run_jobs()
    return export


def download(manager, export):
    answer = manager.get(manager.expect(200, "GET", export)["download_url"])
    assert answer.streaming
    return zipfile.ZipFile(io.BytesIO(answer.getvalue()))
