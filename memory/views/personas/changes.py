"""A page of versions: who wrote each, and which lines it changed."""

from difflib import unified_diff
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import QuerySet

from accounts.callers import Caller
from accounts.models import Credential, User
from memory.models import Version
from memory.paging import page_of
from memory.personas.files import File, file_of
from tenancy.actor import ActorKind

SHOWN, MAX_LINES = 20, 40
# Comparing takes time by the square of the lines, if many are alike.
MAX_TO_COMPARE = 1_000
_UNNAMED: dict[str, str] = {
    ActorKind.OPERATOR: "The server’s operator",
    ActorKind.PORTAL: "A manager, through an app’s link",
    ActorKind.USER: "A former manager",
}


class Change(NamedTuple):
    file: File
    who: str
    # Each starts with + or -.
    lines: list[str]
    more_lines: bool


def changes_in(
    versions: QuerySet[Version], viewer: Caller, cursor: str | None, *, with_lines: bool = False
) -> dict[str, Any]:
    """Call it in the persona's scope. `with_lines` is for the versions of one file."""
    page = page_of(versions, size=SHOWN, cursor=cursor)
    among = {"organisation_id": viewer.organisation_id, "id__in": {each.actor_id for each in page.items}}
    names = dict(Credential.objects.filter(**among).values_list("id", "name"))
    names |= {user.id: str(user) for user in User.objects.filter(**among).select_related("principal")}
    numbers = [each.number - 1 for each in page.items]
    before = (
        {each.number + 1: file_of(each).text for each in versions.filter(number__in=numbers)}
        if with_lines
        else {}
    )
    changes = []
    for version in page.items:
        file, kind = file_of(version), version.actor_kind
        named = names.get(version.actor_id) if version.actor_id and kind != ActorKind.PORTAL else None
        lines = _changed_lines(before[version.number], file.text) if version.number in before else []
        changes.append(
            Change(file, named or _UNNAMED.get(kind, "An app"), lines[:MAX_LINES], len(lines) > MAX_LINES)
        )
    return {"changes": changes, "page": page, "cursor": cursor}


def _changed_lines(before: str, after: str) -> list[str]:
    old, new = before.split("\n"), after.split("\n")
    if max(len(old), len(new)) > MAX_TO_COMPARE:
        had, has = set(old), set(new)
        lines = [
            *(f"-{line}" for line in old if line not in has),
            *(f"+{line}" for line in new if line not in had),
        ]
    else:
        # The first two lines name the files.
        lines = list(islice(unified_diff(old, new, n=0, lineterm=""), 2, None))
    return [line for line in lines if line[0] in "+-" and line[1:].strip()]
