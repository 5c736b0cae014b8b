"""A small fictional company: what it stores, and what the API says of it."""

import io
import json
import shutil
from datetime import UTC, datetime
from itertools import count
from unittest.mock import patch

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from accounts.models import Role
from accounts.organisations import create_user
from audit.sealing import seal
from memsteward.demo.clock import as_of
from tests.cast import Company, run_jobs
from tests.imports.steps import bring, exported, history
from tests.personas.things import DEPLOYS, Bot

# Long past, so that a test which leans on today's date fails now and not in a month.
MOMENT = datetime(2024, 3, 4, 9, tzinfo=UTC)
# Reading with a key changes this.
UNSTEADY = "last_used_at"


def write_release(folder):
    numbers = count(1)
    with as_of(MOMENT), patch("accounts.credentials.secrets") as secrets:
        secrets.token_urlsafe = lambda _: f"only-for-tests-{next(numbers):028}"
        story = Story()
        (folder / "export.json").write_bytes(exported(story.ada))
        (folder / "snapshot.zip").write_bytes(story.bot.snapshot("/", facets=["profile"]))
        record = {
            "secret_key": settings.SECRET_KEY,
            "admin_key": story.admin.key,
            "answers": [*story.answers()],
            "recalls": [*story.recalls()],
            "exported": story.exported_memories(),
            "snapshot": story.persona_files(),
            "events": story.admin.items("/v1/admin/audit/events?limit=500"),
            "checkpoint": seal(story.company.organisation.id),
        }
        call_command("backup", folder / "backup.zip", stdout=io.StringIO())
        record |= {"refusals": story.after_the_backup(), "made_at": timezone.now().isoformat()}
    shutil.copytree(settings.HOME / "files" / "ledger", folder / "ledger")
    (folder / "record.json").write_text(json.dumps(record, ensure_ascii=False, indent=1) + "\n")


def asked(api, path, **more):
    return {"key": api.key, "user_id": api.user_id, "path": path, **more}


def steady(value):
    if isinstance(value, dict):
        return {name: steady(each) for name, each in value.items() if name != UNSTEADY}
    return [steady(each) for each in value] if isinstance(value, list) else value


class Story:
    def __init__(self):
        self.company = Company("larkspur")
        self.admin = self.company.admin()
        self.ada, self.bo, self.cy = map(self.company.person, ("ada", "bo@larkspur.example", "cy"))
        self.govern()
        self.remember()
        self.hold()
        self.quarantine()
        self.teach_a_persona()
        self.keys_and_leavers()
        run_jobs()

    def govern(self):
        admin = self.admin
        create_user(self.ada.caller, roles=[Role.ADMIN])
        admin.expect(200, "PATCH", "/v1/admin/policy", {"blocked_terms": ["Project Heron"]})
        self.group = (
            f"/v1/admin/groups/{admin.expect(201, 'POST', '/v1/admin/groups', {'name': 'Légal'})['id']}"
        )
        assert admin.post(f"{self.group}/members", {"user_id": self.bo.user_id}).status_code < 300
        admin.expect(200, "PATCH", f"{self.group}/policy", {"blocked_categories": ["health"]})
        rules = [{"category": "health", "delete_after_days": 365}]
        admin.expect(200, "PATCH", "/v1/admin/retention", {"version": 0, "rules": rules})

    def remember(self):
        ada = self.ada
        ada.say("I live in Tromsø.", occurred_at="2022-01-10T10:00:00Z")
        ada.say("I moved to Porto.", conversation_id="chat-2")
        assert ada.texts("status=superseded")
        ada.say("I'm vegetarian. Any dinner ideas?")
        ada.remember("Always answer in British English", pinned=True)
        ada.remember('Blue folder,\tthird shelf: "C:\\N"\nsecond line', scope="archive")
        ada.remember("أحب الشاي بالنعناع 🍵")
        ada.remember("I am training for a marathon", expires_at="2999-01-01T00:00:00Z")
        cat = ada.remember("I have a cat")
        ada.expect(200, "PATCH", f"/v1/memory/{cat['id']}", {"text": "I have two cats"})
        bring(ada, history("I play the cello."))
        assert ada.say("I have asthma.")["pending"]
        ada.remember("I row on Mondays")
        ada.remember("I row a wooden boat")
        ada.say("Forget that I row.")
        assert ada.items("/v1/conflicts")
        self.forgotten = ada.remember("I own a quokka")
        ada.forget(self.forgotten)
        ada.change_settings(blocked_categories=["religion"], sealed_scopes=["archive"])
        ada.retrieve("what should I cook for dinner?", conversation_id="chat-3")
        self.doomed = self.cy.remember("I own a wombat")
        self.cy.remember("I keep bees")
        self.cy.change_settings(paused=True)

    def hold(self):
        self.bo.remember("I work in purchasing")
        supplier = self.bo.remember("I buy our tea from Brackwater")
        body = {"name": "Brackwater", "custodians": [self.bo.user_id], "hold": True}
        self.case = f"/v1/admin/cases/{self.admin.expect(201, 'POST', '/v1/admin/cases', body)['id']}"
        self.bo.forget(supplier)

    def quarantine(self):
        self.bo.say("I collect stamps.", conversation_id="tampered")
        body = {"name": "Odd chat", "conversation_id": "tampered", "user_id": self.bo.user_id}
        self.incident = (
            f"/v1/admin/incidents/{self.admin.expect(201, 'POST', '/v1/admin/incidents', body)['id']}"
        )
        run_jobs()
        assert self.bo.texts("status=quarantined")

    def teach_a_persona(self):
        self.bot = Bot.made_by(self.ada, "Runbook")
        self.bot.write("runbooks/deploys.md", DEPLOYS)
        self.bot.post(201, "checkpoints", name="First")
        self.bot.write("runbooks/deploys.md", DEPLOYS.replace("Tuesdays", "Thursdays"))
        self.bot.write("café.md", "# Café\n\nThe kettle is on the second floor.\n", pinned=True)

    def keys_and_leavers(self):
        self.token = self.ada.token(read_only=True)
        self.revoked = self.company.admin([Role.AUDITOR])
        (key,) = [each for each in self.admin.items("/v1/admin/keys") if each.get("roles") == ["auditor"]]
        self.admin.expect(204, "DELETE", f"/v1/admin/keys/{key['id']}")
        leaver = self.company.person("di")
        leaver.remember("I own a numbat")
        leaver.expect(202, "POST", "/v1/erasures")

    def answers(self):
        pages = [(self.token, "/v1/memory"), (self.ada, "/v1/imports"), (self.ada, "/v1/personas")]
        for person in (self.ada, self.bo):
            pages += [(person, f"/v1/{name}") for name in ("proposals", "conflicts", "notices", "settings")]
            for path in ("/v1/memory", "/v1/memory?status=superseded", "/v1/memory?status=quarantined"):
                pages.append((person, path))
                for memory in person.items(path):
                    pages += [
                        (person, f"/v1/memory/{memory['id']}/{part}") for part in ("history", "evidence")
                    ]
        pages += [(self.cy, "/v1/settings"), (self.ada, "/v1/receipt-key")]
        pages += [(self.ada, f"{self.bot.route}/{part}") for part in ("files", "checkpoints", "managers")]
        pages += [(self.ada, self.bot.url(path)) for path in self.bot.paths()]
        lists = ("policy", "policy/versions", "retention", "accounts", "groups", "keys", "erasures")
        pages += [(self.admin, f"/v1/admin/{name}") for name in lists]
        pages += [(self.admin, f"{self.group}/{part}") for part in ("members", "policy")]
        pages += [(self.admin, self.case), (self.admin, self.incident)]
        pages += [(self.admin, f"{self.case}/memories?custodian=per_{self.bo.id.hex}")]
        for api, path in pages:
            yield asked(api, path, answer=steady(api.expect(200, "GET", path)))

    def recalls(self):
        for person, query, text in (
            (self.ada, "where do I live?", "Porto"),
            (self.ada, "do I have cats?", "two cats"),
            (self.bo, "where do I work?", "purchasing"),
        ):
            assert text in person.retrieve(query)["context"]
            yield asked(person, "/v1/memory/retrieve", query=query, finds=text)

    def exported_memories(self):
        """What an import of the export must bring back."""
        kept = ("text", "type", "scope", "pinned", "expires_at", "created_at")
        return [
            {name: memory[name] for name in kept}
            | {"history": [each["text"] for each in self.ada.items(f"/v1/memory/{memory['id']}/history")]}
            for memory in self.ada.items("/v1/memory")
        ]

    def persona_files(self):
        files = map(self.bot.read, self.bot.paths())
        return {file["path"]: {"text": file["text"], "pinned": file["pinned"]} for file in files}

    def after_the_backup(self):
        """One deletion that only the ledger knows of. Gives all that must stay refused."""
        self.cy.forget(self.doomed)
        return [
            asked(self.cy, f"/v1/memory/{self.doomed['id']}", status=404),
            asked(self.ada, f"/v1/memory/{self.forgotten['id']}", status=404),
            asked(self.revoked, "/v1/admin/audit/events", status=401),
        ]
