"""Giving a memory from another installation the dates, earlier versions and successor that it had there."""

from dataclasses import replace
from datetime import datetime
from typing import Any, TypedDict

from django.utils import timezone

from memory.models import Evidence, Memory, Status, Version
from memory.write import chains
from memory.write.candidates import Candidate
from memory.write.desk import Desk, Judged
from memory.write.gate import Verdict


class PastVersion(TypedDict):
    text: str
    type: str | None
    scope: str | None
    pinned: bool
    expires_at: str | None
    created_at: str | None


class Past(TypedDict):
    """As JSON, with times in ISO 8601, because a proposal keeps it until the person answers."""

    created_at: str | None
    updated_at: str | None
    vouched: bool
    superseded: bool
    superseded_at: str | None
    # The turn id under which the same import brought the memory that took its place.
    successor: str | None
    merged: bool
    # Oldest first, without the current one.
    versions: list[PastVersion]


def time_of(written: str | None) -> datetime | None:
    return datetime.fromisoformat(written) if written else None


def _judge(desk: Desk, candidate: Candidate, version: PastVersion) -> Judged:
    """An earlier wording is text like any other."""
    return desk.judge(replace(candidate, text=version["text"], type=version["type"], scope=version["scope"]))


def without_refused_versions(desk: Desk, candidate: Candidate, past: Past) -> Past:
    kept = [
        each for each in past["versions"] if _judge(desk, candidate, each).decision.verdict < Verdict.REFUSE
    ]
    return {**past, "versions": kept}


def restore_past(desk: Desk, memory: Memory, candidate: Candidate, past: Past) -> int:
    """For a memory that was made from the candidate just now. Returns how many earlier versions it got."""
    created_at = time_of(past["created_at"]) or memory.stated_at
    updated_at = max(time_of(past["updated_at"]) or created_at, created_at)
    earlier: list[Version] = []
    for version in past["versions"]:
        judged = _judge(desk, candidate, version)
        if judged.decision.verdict == Verdict.STORE:
            earlier.append(_version_of(desk, memory, judged, version, len(earlier) + 1, created_at))
    # The write may have made a second version, by taking a pin over from a twin.
    for own in memory.versions.order_by("-number"):
        Version.objects.filter(id=own.id).update(
            number=own.number + len(earlier), created_at=updated_at if earlier else created_at
        )
    Version.objects.bulk_create(earlier)
    if past["superseded"] and memory.state == Status.ACTIVE:
        _retire(desk, memory, past)
    restored: dict[str, Any] = {
        "created_at": created_at,
        "updated_at": updated_at,
        "version": memory.version + len(earlier),
        "vouched": memory.vouched or past["vouched"],
        # The curator would reopen what was settled there.
        "curated_at": timezone.now(),
    }
    Memory.objects.filter(id=memory.id).update(**restored)
    return len(earlier)


def _version_of(
    desk: Desk, memory: Memory, judged: Judged, version: PastVersion, number: int, undated: datetime
) -> Version:
    return Version(
        memory=memory,
        number=number,
        text=version["text"],
        fingerprint=judged.fingerprint,
        type=judged.facts.type,
        category=judged.facts.reading.category,
        scope=version["scope"],
        pinned=version["pinned"],
        expires_at=time_of(version["expires_at"]),
        created_at=time_of(version["created_at"]) or undated,
        actor_kind=desk.actor.kind,
        actor_id=desk.actor.id,
    )


def _retire(desk: Desk, memory: Memory, past: Past) -> None:
    """It stays out of use even if its successor was refused, or still waits."""
    backed = Evidence.objects.filter(turn_id=past["successor"] or "").values("memory")
    others = Memory.objects.filter(id__in=backed, scope=memory.scope, merged_into=None).exclude(id=memory.id)
    successor = others.first()
    if successor is None:
        since = time_of(past["superseded_at"]) or memory.stated_at
        Memory.objects.filter(id=memory.id).update(state=Status.SUPERSEDED, superseded_at=since)
    elif past["merged"] and successor.state == Status.ACTIVE:
        chains.fold_into(memory, successor, actor=desk.actor, reason="imported")
    else:
        chains.supersede(memory, successor, actor=desk.actor, reason="imported")
