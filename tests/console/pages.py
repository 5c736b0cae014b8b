"""Every signed-in page, from the URL conf, and the rows that fill them. A new page is swept as it is added.

A page with an id in its route needs a line in MAKERS, and one that lists a new kind of row a line in FILLERS.
"""

import re
import uuid

from django.urls import URLResolver, get_resolver
from django.utils import timezone

from accounts.callers import Staff
from accounts.credentials import create_token
from accounts.models import Credential, Principal, Role, User
from memory.incidents.manage import open_incident
from memory.incidents.selection import draft_incident
from memory.lifecycle.exports import request_export
from memory.models import CaseExport, Conflict, Job, Memory, Notice, Webhook
from memory.views.base import ConsoleView
from memory.write.conflicts import open_conflict
from policies.cases.grants import set_holders
from policies.models import Case
from tenancy.ids import parse_id
from tests.accounts.things import join, make_account, make_group, make_invitation, make_key
from tests.auditing.things import make_trace, make_trail, make_verification
from tests.cast import run_jobs
from tests.imports.steps import bring
from tests.personas.things import fill_persona, first_file, make_persona
from tests.transfer.samples import chatgpt_chat, chatgpt_saved_memory

PARAMETER = re.compile(r"<[^>]+>")
AWKWARD = [
    'I like <img src=x onerror="document.title=1"> & </textarea><b>bold</b> {{ 7 }}',
    "أسكن في القاهرة وأحب الشاي",
    "w" * 2000,
]
AWKWARD_NAME = "<i>" + "p" * 190
AWKWARD_FILE = [{"id": AWKWARD_NAME, "mapping": 5}, chatgpt_chat(chatgpt_saved_memory(AWKWARD[0]), "I row.")]


def make_conflict(person, *texts, kind=Conflict.Kind.CONTRADICTION):
    ids = [parse_id(Memory.PREFIX, person.remember(text)["id"]) for text in texts]
    with person.scope():
        return open_conflict(kind, list(Memory.objects.filter(id__in=ids)), actor=person.caller.actor)


def make_export(person):
    export = request_export(person.caller)
    run_jobs()
    return export.public_id


def make_case(person):
    """Every account and key so far has a grant, so that only the role can keep one out."""
    custodian, within = person.company.person(AWKWARD_NAME), {"organisation": person.company.organisation}
    custodian.post("/v1/memory", {"text": AWKWARD[0]})
    custodian.remember("I own a boat", scope=uuid.uuid4().hex)
    case = Case.objects.create(name=AWKWARD_NAME, custodians=[custodian.id], hold=True, **within)
    set_holders(case, {row.id for model in (User, Credential) for row in model.objects.filter(**within)})
    CaseExport.objects.create(
        case=case, custodians=case.custodians, state="withdrawn", sha256="0" * 64, expires_at=timezone.now()
    )
    return case.public_id


def make_incident(person):
    """On a memory that was recalled, whose word the matrix looks for on every staff page."""
    word = uuid.uuid4().hex[:6]
    person.propose(
        {"text": f"I feed a quokka called {word}"}, conversation_id=AWKWARD_NAME + word, scope=word
    )
    person.retrieve("what do I feed?", conversation_id=AWKWARD_NAME + word, scope=word)
    staff = Staff(person.company.operator, frozenset(Role))
    draft = draft_incident(staff, conversation_id=AWKWARD_NAME + word, user_id=person.user_id)
    incident = open_incident(staff, draft, name=AWKWARD_NAME)
    assert incident.memories == 1
    return incident.public_id


def make_notice(person):
    make_incident(person)
    run_jobs()
    return Notice.objects.filter(principal_id=person.id).latest("created_at").public_id


# How to make the thing that an id names, by the part of the route before the id.
MAKERS = {
    "admin/erasures": lambda person: person.company.person("gone").expect(202, "POST", "/v1/erasures")["id"],
    "memories": lambda person: person.remember("I live in Lisbon")["id"],
    "notices": make_notice,
    "personas": make_persona,
    "export": make_export,
    "apps": lambda person: (
        create_token(person.caller, name=AWKWARD_NAME[:100], agent=True).credential.public_id
    ),
    "imports": lambda person: bring(person, AWKWARD_FILE)["id"],
    "proposals": lambda person: person.propose({"text": "I have diabetes"})["pending"][0],
    "conflicts": lambda person: make_conflict(person, "I drive a van", "I have no car").public_id,
    "try": lambda person: person.say("I play the cello. I have hay fever.", turn_id="tried") and "tried",
    "tokens": lambda person: create_token(person.caller, name=AWKWARD_NAME[:100]).credential.public_id,
    "admin/audit/memories": make_trail,
    "admin/audit/traces": make_trace,
    "admin/audit/verifications": make_verification,
    "admin/accounts": lambda person: Principal.objects.get(id=make_account(person)).public_id,
    "admin/cases": make_case,
    "admin/groups": lambda person: make_group(person).public_id,
    "admin/incidents": make_incident,
    "admin/invitations": lambda person: make_invitation(person).public_id,
    "admin/keys": lambda person: make_key(person).public_id,
    "admin/webhooks": lambda person: (
        Webhook.objects.create(
            organisation_id=person.caller.organisation_id, url=f"https://{AWKWARD_NAME}"
        ).public_id
    ),
}

# Each adds a row to some page, given the person, the ids that MAKERS gave, and a word not used before.
FILLERS = [
    lambda person, ids, word: person.company.person(word).post("/v1/erasures"),
    lambda person, ids, word: person.remember(f"I own a boat called {word}", scope=word),
    lambda person, ids, word: person.propose({"text": f"I take {word} for my asthma"}),
    lambda person, ids, word: person.say("I live in Lisbon.", conversation_id=word),
    lambda person, ids, word: person.retrieve("where do I live?", conversation_id=word),
    lambda person, ids, word: person.token(),
    lambda person, ids, word: person.token(agent=True, scope=AWKWARD_NAME),
    lambda person, ids, word: bring(person, f"I have a goat called {word}"),
    lambda person, ids, word: fill_persona(person, ids["personas"], word),
    lambda person, ids, word: make_case(person),
    lambda person, ids, word: make_incident(person),
    lambda person, ids, word: person.company.admin().patch(
        "/v1/admin/policy", {"blocked_terms": [f"<i>{word * 16}"]}
    ),
    lambda person, ids, word: (make_group(person), make_invitation(person), make_key(person)),
    lambda person, ids, word: join(ids["admin/groups"], make_account(person)),
    lambda person, ids, word: make_conflict(person, f"My cat is {word}", f"My cat is not {word}"),
    lambda person, ids, word: person.patch(
        f"/v1/memory/{ids['memories']}", {"text": f"I live in Lisbon, {word}"}
    ),
    lambda person, ids, word: person.forget(person.remember(f"I own a bicycle called {word}")),
    lambda person, ids, word: Job.objects.filter(kind="purge").update(parked_at=timezone.now(), attempts=6),
]


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route, getattr(pattern.callback, "view_class", None)


PAGES = [route for route, view in routes() if view and issubclass(view, ConsoleView) and hasattr(view, "get")]


def subject_of(route):
    return route.partition("/<")[0].removeprefix("/")


def make_subjects(person):
    ids = {name: make(person) for name, make in MAKERS.items()}
    return ids | {"<file>": first_file(person, ids["personas"])}


def paths_for(ids):
    routes = [route.replace("<file>", ids["<file>"]) for route in PAGES]
    return [PARAMETER.sub(ids[subject_of(route)], route) if "<" in route else route for route in routes]


def add_rows(person, ids):
    word = uuid.uuid4().hex[:6]
    for fill in FILLERS:
        fill(person, ids, word)
