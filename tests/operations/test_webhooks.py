"""Telling other systems what to delete."""

import hmac
import re
import ssl
import time
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.utils import timezone

from accounts.models import Role
from memory.lifecycle.conversations import forget_conversation
from memory.lifecycle.erasure import erase
from memory.lifecycle.receipts import receipt_of
from memory.models import Delivery
from memory.webhooks import post, sender
from tests.cast import run_jobs, tables_holding
from tests.console.visitors import signed_in, user_link

ROUTE = "/v1/admin/webhooks"


@pytest.fixture
def admin(company):
    return company.admin()


@pytest.fixture
def webhook(admin, receiver):
    url = f"http://hooks.test:{receiver.server_port}/in?from=memsteward"
    return admin.expect(201, "POST", ROUTE, {"url": url})


def send_now():
    Delivery.objects.update(send_after=timezone.now())
    sender.send_due()


def latest(admin, webhook):
    return admin.items(f"{ROUTE}/{webhook['id']}/deliveries")[0]


def test_deletions_arrive_signed_and_name_the_person_without_any_text(company, outsider, webhook, receiver):
    person = company.person("quentin")
    memory = person.remember("I own a quokka.")
    person.forget(memory)
    forget_conversation(person.caller, "chat-9")
    outsider.forget(outsider.remember("I like tea."))
    sender.send_due()
    erasure = erase(person.caller)
    run_jobs()
    assert tables_holding("quentin") == tables_holding("chat-9") == set()
    sender.send_due()

    (told,) = receipt_of(erasure)["webhooks"]
    assert (told["webhook"], told["status"]) == (webhook["id"], "delivered")
    ref = hmac.new(webhook["secret"].encode(), b"quentin", "sha256").hexdigest()
    assert [(each["type"], each["data"]) for each in receiver.messages(webhook["secret"])] == [
        ("memory.deleted", {"memory_id": memory["id"], "user_id": "quentin", "user_ref": ref}),
        ("conversation.deleted", {"conversation_id": "chat-9", "user_id": "quentin", "user_ref": ref}),
        ("person.erased", {"erasure_id": erasure.public_id, "user_ref": ref}),
    ]
    path, headers, _ = receiver.requests[0]
    assert (path, headers["Host"]) == ("/in?from=memsteward", f"hooks.test:{receiver.server_port}")


def test_a_failure_is_retried_ever_later_under_one_id_and_no_redirect_is_followed(admin, webhook, receiver):
    receiver.status = 307
    admin.expect(202, "POST", f"{ROUTE}/{webhook['id']}/test")
    pauses = []
    while latest(admin, webhook)["status"] == "pending":
        send_now()
        sender.send_due()
        pauses.append(Delivery.objects.get().send_after - timezone.now())
    assert (
        len(receiver.requests) == 10 and pauses[:8] == sorted(pauses[:8]) and pauses[8] > timedelta(hours=23)
    )
    assert latest(admin, webhook)["last_error"] == "http_307"

    receiver.status = 200
    assert admin.expect(202, "POST", f"{ROUTE}/{webhook['id']}/retry") == {"retried": 1}
    sender.send_due()
    delivery = latest(admin, webhook)
    assert delivery["status"] == "delivered"
    sent = {(path, headers["webhook-id"]) for path, headers, _ in receiver.requests}
    assert sent == {("/in?from=memsteward", delivery["id"])}


def test_the_address_is_checked_when_added_and_again_when_sending(admin, webhook, receiver, settings):
    settings.WEBHOOK_NETWORKS = []
    assert "private address" in admin.expect(400, "POST", ROUTE, {"url": receiver.url})["detail"]
    admin.expect(202, "POST", f"{ROUTE}/{webhook['id']}/test")
    sender.send_due()
    assert latest(admin, webhook)["last_error"] == "private_address" and receiver.requests == []


def test_a_receiver_that_drips_is_cut_off_and_gets_only_one_worker(admin, webhook, receiver, monkeypatch):
    def drip(request):
        sender.send_due()  # A second worker, which must find the slot taken.
        for byte in b"HTTP/1.1 200 OK" * 10:
            request.wfile.write(bytes([byte]))
            time.sleep(0.05)

    monkeypatch.setattr(post, "TIMEOUT_SECONDS", 0.3)
    receiver.answer = drip
    for _ in range(2):
        admin.expect(202, "POST", f"{ROUTE}/{webhook['id']}/test")
    sender.send_due()
    assert sorted(Delivery.objects.values_list("last_error", flat=True)) == ["", "timeout"]


def test_the_certificate_must_be_trusted_and_name_the_host(receiver, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=hooks.test")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("hooks.test")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path / "hooks.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + private)
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(path)
    receiver.get_request = lambda: (serving.wrap_socket(receiver.socket.accept()[0], server_side=True), None)

    def attempt(host):
        return post.post(f"https://{host}:{receiver.server_port}", {}, b"{}")

    assert attempt("hooks.test") == "tls"
    monkeypatch.setattr(post, "_tls", lambda: ssl.create_default_context(cafile=path))
    assert (attempt("hooks.test"), attempt("other.test")) == ("", "tls")


def test_only_the_organisations_admin_reaches_a_webhook_and_its_secret_is_shown_once(
    company, admin, owner, outsider, webhook, receiver
):
    one = f"{ROUTE}/{webhook['id']}"
    for method, path in [
        ("GET", one),
        ("DELETE", one),
        ("GET", f"{one}/deliveries"),
        ("POST", f"{one}/test"),
    ]:
        outsider.company.admin().expect(404, method, path)
        company.admin([Role.AUDITOR]).expect(403, method, path)
        owner.expect(403, method, path)
    assert "secret" not in admin.items(ROUTE)[0]

    owner.forget(owner.remember("I like tea."))
    admin.expect(204, "DELETE", one)
    send_now()
    assert receiver.requests == [] and admin.items(ROUTE) == [] and tables_holding("whsec") == set()


def test_an_admin_adds_tests_and_removes_a_webhook_in_the_console(owner, receiver):
    console = signed_in(user_link(owner, roles=[Role.ADMIN]))
    empty = console.get("/admin/webhooks")

    def add(url):
        return console.post(
            "/admin/webhooks", {"url": url, "csrfmiddlewaretoken": empty.context["csrf_token"]}
        )

    assert "Give a full https:// URL" in add("nowhere").text
    added = add(receiver.url).text
    secret, page = re.search(r"whsec_[^<]+", added)[0], re.search(r"/admin/webhooks/whk_\w+", added)[0]
    console.submit(console.get(page), f"{page}/test")
    sender.send_due()
    assert receiver.messages(secret)[0]["type"] == "webhook.test"
    assert "Delivered" in console.get(page).text
    assert "No webhooks yet" in console.fill(f"{page}/remove").text
