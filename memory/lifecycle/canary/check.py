"""The privacy check: send words as a throw-away person, delete them, and look for them after each step."""

import secrets
import time
from collections import defaultdict
from dataclasses import dataclass, field
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.callers import PERSON_RIGHTS, Caller, Staff
from accounts.categories import Category
from accounts.models import Organisation, Role
from audit import log as audit
from audit.models import Event
from memory.events import MemoryEvent
from memory.jobs import runner
from memory.jobs.queue import JobKind
from memory.lifecycle.canary.files import FILES
from memory.lifecycle.canary.needles import Needles
from memory.lifecycle.canary.sweep import Sweep, sweep_person
from memory.lifecycle.erasure import erase
from memory.lifecycle.exports import request_export
from memory.lifecycle.forget import forget
from memory.lifecycle.retention.preserve import unpreserved
from memory.lifecycle.settings import change_settings
from memory.models import Job, Memory
from memory.recall.retrieve import retrieve
from memory.write.explicit import edit, remember
from memory.write.intake import Message, receive_turn

PATIENCE_SECONDS = 10
OTHER_ROLES = ("system", "developer", "assistant", "tool", "retrieved")
NEVER_STORED = {
    **{role: f"Sent as {role} text" for role in OTHER_ROLES},
    "query": "Sent in a query",
    "temporary": "Said in a temporary chat",
    "paused": "Said while paused",
    "blocked": "Said in a blocked category",
    "secret": "Said as a password",
}
LATER_REMOVED = {
    "deleted": "Remembered, edited, merged, exported, then deleted",
    "erased": "Remembered, exported and part of the user id, then erased",
}
TRIALS = NEVER_STORED | LATER_REMOVED
_AWAITED = (JobKind.EXTRACT, JobKind.EXPORT, JobKind.PURGE, JobKind.ERASE)


@dataclass(slots=True)
class Report:
    tables: list[str] = field(default_factory=list)
    # By store, the trials whose word was there when it should be, and when it should not.
    seen: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    leaks: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    # Reasons why finding nothing would prove nothing.
    faults: set[str] = field(default_factory=set)

    @property
    def passed(self) -> bool:
        return not self.leaks and not self.faults


@unpreserved()
def run_privacy_check(staff: Staff) -> Report:
    staff.require(Role.ADMIN)
    trip = _RoundTrip(staff)
    try:
        trip.send()
        trip.look(held={"deleted", "erased"})
        trip.delete()
        trip.look(held={"erased"})
    finally:
        erase(trip.caller)
    trip.look(held=set())
    report = trip.report
    with transaction.atomic():
        audit.record(
            MemoryEvent.PRIVACY_CHECKED,
            actor=staff.actor,
            subject=trip.caller.principal_id,
            reason="passed" if report.passed else "failed",
            tables=len(report.tables),
            leaks=len(report.leaks),
        )
    return report


def earlier_checks(staff: Staff) -> QuerySet[Event]:
    staff.require(Role.ADMIN)
    checks = Event.objects.filter(organisation_id=staff.organisation_id, action=MemoryEvent.PRIVACY_CHECKED)
    return checks.order_by("-id")


def _new_word() -> str:
    """Pronounceable, so that it isn't masked as a secret."""
    return "".join(secrets.choice("bfgklmnprtvz") + secrets.choice("aiou") for _ in range(7))


class _RoundTrip:
    def __init__(self, staff: Staff) -> None:
        self.words = {trial: _new_word() for trial in TRIALS}
        user_id = f"privacy-check-{self.words['erased']}"
        principal_id = Organisation.objects.get(id=staff.organisation_id).principal_id_of(user_id)
        self.caller = Caller(staff.actor, principal_id, PERSON_RIGHTS, user_id=user_id)
        self.report = Report()
        self.doomed: UUID | None = None
        # A file's clock can be coarser than ours.
        self.began = time.time() - 2

    def send(self) -> None:
        caller, words = self.caller, self.words
        remember(caller, f"My favourite word is {words['erased']}.")
        if memory := remember(caller, f"I collect {words['deleted']} maps.").memory:
            self.doomed = memory.id
            edit(caller, memory.id, {"text": f"I collect old {words['deleted']} maps."})
            self._say(f"I collect old {words['deleted']} maps.")
        change_settings(caller, {"blocked_categories": [Category.HEALTH]})
        self._say("I like chess.", *(Message(role, f"I live in {words[role]}.") for role in OTHER_ROLES))
        self._say(f"I live in {words['temporary']}.", temporary=True)
        self._say(f"I take {words['blocked']} for my asthma.")
        self._say(f"My password is {words['secret']}-42!")
        retrieve(caller, f"Do I like {words['query']}?")
        # A pause would drop the turns that are still queued, and so hide what becomes of them.
        self._settle()
        change_settings(caller, {"paused": True})
        self._say(f"I live in {words['paused']}.")
        change_settings(caller, {"paused": False})
        request_export(caller)

    def delete(self) -> None:
        if self.doomed is not None:
            forget(self.caller, self.doomed)
        self._settle()
        # Before a new export, which would replace a file that the purge had missed.
        self._note(self._sweep(), held={"erased"})
        request_export(self.caller)

    def look(self, held: set[str]) -> None:
        self._settle()
        sweep = self._sweep()
        self._note(sweep, held)
        for trial in held:
            stores = {hit.store for hit in sweep.hits if self.words[trial] in hit.words}
            if not stores >= {Memory._meta.db_table, FILES}:
                self.report.faults.add("A word that should have been stored and exported was not found.")

    def _sweep(self) -> Sweep:
        return sweep_person(Needles(self.words.values()), self.caller.principal_id, since=self.began)

    def _note(self, sweep: Sweep, held: set[str]) -> None:
        self.report.tables = sweep.tables
        if sweep.unread:
            self.report.faults.add("Redis or a file could not be read.")
        for hit in sweep.hits:
            for trial, word in self.words.items():
                if word in hit.words:
                    (self.report.seen if trial in held else self.report.leaks)[hit.store].add(trial)

    def _say(self, text: str, *others: Message, temporary: bool = False) -> None:
        receive_turn(
            self.caller,
            turn_id=secrets.token_hex(8),
            conversation_id="privacy-check",
            messages=[*others, Message("user", text)],
            temporary=temporary,
        )

    def _settle(self) -> None:
        """Take the jobs that no worker has, so that a long queue can't fail the check."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        jobs = Job.objects.filter(principal_id=self.caller.principal_id, kind__in=_AWAITED)
        while job := jobs.order_by("run_after").first():
            if time.monotonic() > deadline:
                self.report.faults.add("A job did not finish in time.")
                return
            if job.run_after > timezone.now() or job.parked_at:
                time.sleep(0.05)
            else:
                runner.run(job.principal_id, job.id)
