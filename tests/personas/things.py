"""A client for one persona's routes, and the personas that the sweep of pages opens."""

import io
import zipfile
from urllib.parse import quote

from accounts.callers import caller_for_operator
from accounts.credentials import create_token
from tests.cast import Api

DEPLOYS = (
    "# Deploys\n\nWe ship on Tuesdays.\n\n## Rollback\n\nRun the zorblatt script, then tell the channel.\n"
)
HOSTILE = """# <b>Title</b>

<script>alert(1)</script> <img src=x onerror="document.title=1"> <i>raw</i>

![chart](https://tracker.example/pixel.png) [one](javascript:alert(1)) [two](data:text/html,x)
[three](//tracker.example) [four](/sign-out) [five](vbscript:x) [site](https://example.com/a "t")

| Left | Right |
|:--|--:|
| wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww | 2 |
"""


class Bot:
    """`api` is whoever is asking."""

    def __init__(self, api, id):
        self.api, self.id, self.route = api, id, f"/v1/personas/{id}"

    @classmethod
    def made_by(cls, api, name="Helper"):
        return cls(api, api.expect(201, "POST", "/v1/personas", {"name": name})["id"])

    def through(self, api):
        return Bot(api, self.id)

    def with_token(self, company, **options):
        caller = caller_for_operator(company.organisation, self.id)
        return self.through(Api(create_token(caller, name="Bot", **options).secret))

    def url(self, path):
        return f"{self.route}/files/{quote(path)}"

    def put(self, path, text, **fields):
        return self.api.request("PUT", self.url(path), {"text": text, **fields})

    def write(self, path, text, **fields):
        response = self.put(path, text, **fields)
        assert response.status_code in (200, 201), response.content
        return response.json()

    def read(self, path):
        return self.api.expect(200, "GET", self.url(path))

    def delete(self, path):
        self.api.expect(204, "DELETE", self.url(path))

    def paths(self):
        return [entry["path"] for entry in self.api.items(f"{self.route}/files")]

    def post(self, status, tail, **body):
        return self.api.expect(status, "POST", f"{self.route}/{tail}", body)

    def found(self, query):
        return [hit["path"] for hit in self.post(200, "search", query=query)["items"]]

    def recall(self, query, **fields):
        return self.post(200, "retrieve", query=query, **fields)

    def snapshot(self, *paths, **fields):
        response = self.api.post(f"{self.route}/snapshots", {"paths": paths, **fields})
        assert (response.status_code, response["Content-Type"]) == (200, "application/zip")
        return response.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def make_persona(person):
    bot = Bot.made_by(person, "<i>" + "p" * 97)
    bot.write("a.md", HOSTILE, pinned=True)
    bot.write(f"{'f' * 90}/{'w' * 100}.md", "أسكن في القاهرة")
    return bot.id


def first_file(person, persona_id):
    return Bot(person, persona_id).read("a.md")["id"]


def fill_persona(person, persona_id, word):
    bot = Bot(person, persona_id)
    bot.write("a.md", f"{HOSTILE}\nThe boat is called {word}.")
    bot.with_token(person.company).write(f"x{word}/boat.md", "We own a boat.")
    bot.post(201, "checkpoints", name=f"<b>{word * 16}")
    Bot.made_by(person.company.person(f"{word}-manager"), word)
    bot.post(201, "managers", user_id=f"{word}-manager")
