"""Sending a file, and watching it go through."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile

from memory.jobs import runner
from memory.models import Evidence, Job, Memory, Proposal, Version
from tests.cast import run_jobs
from tests.transfer.samples import START, as_bytes, chatgpt_chat

FACTS = ["I am vegetarian.", "I work as a nurse.", "I play the cello.", "I have a dog called Rex."]


def history(*messages, first_day=0):
    """A chat a day with one message each, newest first as in a real export."""
    chats = [
        chatgpt_chat(text, id=f"chat-{day}", at=START + timedelta(days=day))
        for day, text in enumerate(messages, first_day)
    ]
    return chats[::-1]


def post_file(person, content, **options):
    file = SimpleUploadedFile("export", as_bytes(content))
    return person.client.post("/v1/imports", {"file": file}, **options)


def send(person, content):
    """Returns the import's path."""
    response = post_file(person, content)
    assert response.status_code == 202, response.content
    return f"/v1/imports/{response.json()['id']}"


def report(person, path):
    return person.expect(200, "GET", path)


def bring(person, content):
    path = send(person, content)
    run_jobs()
    return report(person, path)


def one_shift():
    job = Job.objects.get(kind="import")
    runner.run(job.principal_id, job.id)


def undo(person, imported):
    person.expect(202, "POST", f"/v1/imports/{imported['id']}/undo")
    run_jobs()


def waiting(person):
    return sorted(proposal["text"] for proposal in person.items("/v1/proposals"))


def rows_of(person):
    with person.scope():
        return [
            list(rows.order_by("id").values())
            for rows in (Proposal.objects, Evidence.objects, Version.objects)
        ], list(Memory.objects.order_by("id").values("id", "state", "version", "stated_at", "updated_at"))


def exported(person, **body):
    path = f"/v1/exports/{person.expect(202, 'POST', '/v1/exports', body)['id']}"
    run_jobs()
    return person.get(urlsplit(person.expect(200, "GET", path)["download_url"]).path).getvalue()
