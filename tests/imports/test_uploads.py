"""Who may send a file, and how its body is read."""

import socket
from urllib.parse import urlsplit

import httpx
import pytest

from memory.lifecycle.files import files_of
from memory.transfer.imports import MOST_OPEN
from tests.cast import run_jobs
from tests.imports.steps import FACTS, history, post_file, send
from tests.transfer.samples import as_bytes, chatgpt_chat, chatgpt_message

MULTIPART = "multipart/form-data; boundary=cut"
OPENING = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
CLOSING = b"\r\n--cut--\r\n"


@pytest.fixture
def client(site, owner):
    headers = {"Authorization": f"Bearer {owner.key}", "X-User-Id": owner.user_id}
    with httpx.Client(base_url=site, headers=headers, trust_env=False, timeout=30) as opened:
        yield opened


def begin_upload(site, path, *headers):
    """Announces 100 MB, and sends a few bytes."""
    line = socket.create_connection(("127.0.0.1", urlsplit(site).port), timeout=30)
    head = [
        f"POST {path} HTTP/1.1",
        "Host: 127.0.0.1",
        f"Content-Type: {MULTIPART}",
        "Content-Length: 100000000",
    ]
    line.sendall("\r\n".join([*head, *headers, "", ""]).encode() + OPENING + b"I like tea")
    return line


def test_an_upload_may_be_larger_than_any_other_body_up_to_its_own_limit(client, owner, settings):
    large = as_bytes([chatgpt_chat(FACTS[0], chatgpt_message("assistant", "word " * 300_000))])

    def chunked():
        body = iter([OPENING, large, CLOSING])
        return client.post("/v1/imports", content=body, headers={"Content-Type": MULTIPART})

    assert client.post("/v1/imports", files={"file": large}).status_code == chunked().status_code == 202
    assert client.post("/v1/memory", files={"file": large}).status_code == 413
    settings.MAX_UPLOAD_BYTES = 1_200_000
    for refused in (client.post("/v1/imports", files={"file": large}), chunked()):
        assert refused.status_code == 413 and "1,200,000" in refused.json()["detail"]
    run_jobs()
    assert [each["user_messages"] for each in owner.items("/v1/imports")] == [1, 1]


@pytest.mark.parametrize(("path", "status"), [("/v1/imports", b"401"), ("/imports/new", b"302")])
def test_a_stranger_is_answered_before_the_body_is_read(site, database, path, status):
    with begin_upload(site, path, f"Cookie: csrftoken={'a' * 32}") as line:
        assert line.recv(12).endswith(status)


def test_an_upload_that_breaks_off_is_not_imported(site, owner, monkeypatch):
    monkeypatch.setattr("memsteward.uploads.SILENCE_SECONDS", 0.05)
    with begin_upload(site, "/v1/imports", f"Authorization: Bearer {owner.key}", "X-User-Id: ada") as line:
        assert line.recv(12).endswith(b"400")
    assert owner.items("/v1/imports") == []


def test_a_body_without_one_file_is_refused(client):
    for options in (
        {"json": {"file": "I like tea"}},
        {"files": {"other": b"I like tea"}},
        {"files": [("file", b"I like tea"), ("file", b"I like jazz")]},
        {"content": b"I like tea", "headers": {"Content-Type": "multipart/form-data"}},
    ):
        assert client.post("/v1/imports", **options).status_code == 400


def test_only_a_credential_that_writes_to_every_scope_may_import(owner):
    path = send(owner.token(), FACTS[0])
    for options in ({"agent": True}, {"read_only": True}, {"scope": "garden"}):
        assert post_file(owner.token(**options), FACTS[0]).status_code == 403
        assert owner.token(**options).post(f"{path}/undo").status_code == 403
    assert owner.token(scope="garden").get(path).status_code == 404


def test_nothing_is_taken_while_paused_or_barred_or_when_too_many_wait(owner, colleague):
    owner.change_settings(paused=True)
    assert post_file(owner, FACTS[0]).json()["code"] == "paused" and files_of(owner.id) == []
    for _ in range(MOST_OPEN):
        send(colleague, FACTS[0])
    assert post_file(colleague, FACTS[0]).json()["code"] == "too_many_imports"
    owner.company.admin().expect(200, "PATCH", "/v1/admin/policy", {"allowed_channels": ["chat"]})
    assert post_file(colleague, FACTS[0]).json()["code"] == "blocked_channel"


def test_a_retry_with_the_same_key_makes_no_second_import(owner):
    once = {"headers": {"Idempotency-Key": "first"}}
    first, again = (post_file(owner, history(*FACTS), **once).json() for _ in range(2))
    assert post_file(owner, FACTS[0], **once).json()["code"] == "idempotency_mismatch"
    assert first == again and len(owner.items("/v1/imports")) == len(files_of(owner.id)) == 1
