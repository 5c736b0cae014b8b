"""One memory's story in plain words: why it was kept, how it changed, and where it was used."""

import json
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.db.models import Count, Max

from accounts.callers import Caller
from memory import access
from memory.mem0.finding import metadata_rows
from memory.models import Evidence, Memory, Metadata, Source, Version
from memory.paging import page_of
from memory.templatetags.console import day
from memory.views.wording import Actors, explain

SHOWN = 20
# A space goes with the word after it. On its own it would match any other, and split one change into many.
_WORDS = re.compile(r"\s*(?:\w+|\S)|\s+")
_ORIGINS: dict[str, str] = {
    Source.USER_EXPLICIT: "You asked for this to be remembered.",
    Source.EXTRACTED: "You said this about yourself in a chat, and it read as lasting, not as passing talk.",
    Source.MODEL_PROPOSED: "Your assistant suggested remembering this.",
    Source.IMPORTED: "It was in a chat history or a list of memories that you imported.",
}


class Piece(NamedTuple):
    text: str
    kind: str  # "same", "removed" or "added"


class Step(NamedTuple):
    version: Version
    who: str
    changes: list[str]
    wording: list[Piece]


def differences(before: str, after: str) -> Iterator[Piece]:
    old, new = _WORDS.findall(before), _WORDS.findall(after)
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if tag in ("delete", "replace"):
            yield Piece("".join(old[old_start:old_end]), "removed")
        if tag != "delete":
            yield Piece("".join(new[new_start:new_end]), "same" if tag == "equal" else "added")


def _changes(before: Version, after: Version) -> Iterator[str]:
    if before.text != after.text:
        yield "Reworded"
    if before.type != after.type:
        yield f"Type changed to {after.type}"
    if before.scope != after.scope:
        yield "Taken out of its project" if after.scope is None else f"Moved to the project “{after.scope}”"
    if before.pinned != after.pinned:
        yield "Pinned" if after.pinned else "Unpinned"
    if before.expires_at != after.expires_at:
        yield f"Set to end on {day(after.expires_at)}" if after.expires_at else "End date removed"


def _step(before: Version | None, after: Version, who: str) -> Step:
    if before is None:
        return Step(after, who, ["First remembered"], [Piece(after.text, "same")])
    wording = list(differences(before.text, after.text)) if before.text != after.text else []
    return Step(after, who, list(_changes(before, after)) or ["Saved again"], wording)


def why_kept(caller: Caller, memory: Memory) -> list[str]:
    evidence = access.evidence_of(caller, memory.id)
    reasons = [_ORIGINS.get(memory.source, "It was saved for you.")]
    if held := evidence.filter(outcome=Evidence.Outcome.HELD).first():
        reasons.append(f"{explain(held.reason)} So it waited, and was kept only once you said yes.")
    if not memory.verified:
        sender = "The file had no dated" if memory.source == Source.IMPORTED else "The app sent no"
        reasons.append(f"{sender} message of yours to check it against, so it may be wrong.")
    if repeats := evidence.filter(outcome=Evidence.Outcome.MERGED).count():
        reasons.append(f"It came up again {'once' if repeats == 1 else f'{repeats:,} times'}.")
    reasons.append("It passed the checks for secrets and blocked categories.")
    return reasons


def attachment_of(row: Metadata) -> dict[str, Any]:
    """For parts/attachment.html."""
    labels = {"Agent": row.agent_id, "App": row.app_id, "Session": row.run_id}
    return {
        "data": json.dumps(row.data, indent=2, ensure_ascii=False) if row.data else "",
        "labels": [(name, value) for name, value in labels.items() if value],
        "sent_at": row.created_at,
    }


def story_of(caller: Caller, memory: Memory, cursors: dict[str, str]) -> dict[str, Any]:
    """Call it in the owner's scope. Each of the four lists is paged by the query parameter of its name."""
    sources = access.evidence_of(caller, memory.id).exclude(outcome=Evidence.Outcome.EDITED)
    evidence = page_of(sources, size=SHOWN, cursor=cursors.get("evidence"))
    all_versions = access.versions_of(caller, memory.id)
    versions = page_of(all_versions, size=SHOWN, cursor=cursors.get("versions"))
    earlier = all_versions.filter(number__in=[each.number - 1 for each in versions.items])
    before = {each.number + 1: each for each in earlier}
    conversations = (
        access.uses_of(caller, memory.id)
        .values("conversation_id", "actor_kind", "actor_id")
        .annotate(times=Count("id"), last=Max("created_at"))
        .order_by("-last")
    )
    uses = Paginator(conversations, SHOWN).get_page(cursors.get("uses"))
    attached = page_of(metadata_rows([memory.id]), size=SHOWN, cursor=cursors.get("attached"))
    actor_ids = [each.actor_id for each in evidence.items] + [each.actor_id for each in versions.items]
    actors = Actors(caller, actor_ids + [use["actor_id"] for use in uses])
    return {
        "reasons": why_kept(caller, memory),
        "evidence": [(each, actors.name(each.actor_kind, each.actor_id)) for each in evidence.items],
        "older_evidence": evidence.cursor,
        "steps": [
            _step(before.get(each.number), each, actors.name(each.actor_kind, each.actor_id))
            for each in versions.items
        ],
        "older_versions": versions.cursor,
        "uses": [{**use, "who": actors.name(use["actor_kind"], use["actor_id"])} for use in uses],
        "uses_page": uses,
        "attachments": [attachment_of(row) for row in attached.items],
        "older_attachments": attached.cursor,
    }
