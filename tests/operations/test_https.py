"""What a public https address turns on."""

import runpy
import subprocess

import httpx
import pytest
from django.core.exceptions import ImproperlyConfigured

from memsteward.embedded.processes import python, python_environment
from memsteward.settings import serving
from tests.harness.product import clean_environment

PUBLIC = "https://memory.example.com"


@pytest.fixture
def public(settings, monkeypatch):
    monkeypatch.setenv("MEMSTEWARD_PUBLIC_URL", PUBLIC)
    for name, value in runpy.run_path(serving.__file__).items():
        if name.isupper():
            setattr(settings, name, value)


def test_the_deployment_check_is_clean_with_a_public_https_address_and_not_without():
    def check(**env):
        command = python("memsteward", "check", "--deploy", "--fail-level", "WARNING")
        return subprocess.run(
            command,
            env=python_environment(clean_environment()) | env,
            capture_output=True,
            text=True,
            check=False,
        )

    result = check(MEMSTEWARD_PUBLIC_URL=PUBLIC)
    assert result.returncode == 0, result.stderr
    assert "security.W012" in check().stderr


@pytest.mark.parametrize(
    "url",
    ["example.com", "https://[x", f"{PUBLIC}:port", f"{PUBLIC}/memory", f"{PUBLIC}#top", "https://a:b@c"],
)
def test_a_public_address_that_is_no_origin_stops_the_start(url, monkeypatch):
    monkeypatch.setenv("MEMSTEWARD_PUBLIC_URL", url)
    with pytest.raises(ImproperlyConfigured, match="MEMSTEWARD_PUBLIC_URL must look like"):
        runpy.run_path(serving.__file__)


def test_pages_move_to_the_public_address_and_get_hsts_and_secure_cookies(public, database, client):
    assert client.get("/sign-in?next=/memories").url == f"{PUBLIC}/sign-in?next=/memories"
    page = client.get("/sign-in", secure=True, headers={"Host": "memory.example.com"})
    assert page["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
    assert page.cookies and all(cookie["secure"] for cookie in page.cookies.values())


def test_probes_and_programs_are_not_redirected(public, database, client):
    paths = ("/readyz", "/healthz", "/metrics", "/v1/memory")
    assert [client.get(path).status_code for path in paths] == [200, 503, 404, 401]


def test_only_a_listed_proxy_can_say_that_a_request_came_over_https(site, database):
    def taken_for_https(address):
        """Over https, and only then, Django wants to know which page a form came from."""
        with httpx.Client(transport=httpx.HTTPTransport(local_address=address), base_url=site) as http:
            http.get("/sign-in")
            form = {"csrfmiddlewaretoken": http.cookies["csrftoken"]}
            return http.post("/sign-in", data=form, headers={"X-Forwarded-Proto": "https"}).status_code == 403

    assert taken_for_https("127.0.0.1") and not taken_for_https("127.0.0.2")
