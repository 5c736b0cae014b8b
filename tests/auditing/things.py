"""What the auditor's routes name, for the sweeps over every page."""

from accounts.callers import Staff
from accounts.models import Role
from memory.auditing.verifications import request_verification, run_verification
from memory.models import Job

ODD_NAME = "<i>" + "c" * 190


def make_trail(person):
    person.say("I keep bees.", conversation_id=ODD_NAME, channel="<b>")
    return next(each["id"] for each in person.items("/v1/memory") if "bees" in each["text"])


def make_trace(person):
    make_trail(person)
    return person.retrieve("bees", conversation_id=ODD_NAME)["trace_id"]


def make_verification(person):
    asked = request_verification(Staff(person.company.operator, frozenset(Role)))
    run_verification(Job.objects.get(subject_id=asked.id))
    return asked.public_id
