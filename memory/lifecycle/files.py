"""An owner's files in the default storage. They lie under KIND/OWNER/, so none can outlive an erasure."""

from collections.abc import Iterator
from contextlib import suppress
from uuid import UUID

from django.core.files.storage import default_storage
from django.utils import timezone

from memory.models import Export
from memory.models.exports import LIFETIME
from tenancy.scope import current_owner

EXPORTS = "exports"
UPLOADS = "uploads"
OWNER_FOLDERS = (EXPORTS, UPLOADS)


def folder_of(kind: str, owner_id: UUID) -> str:
    return f"{kind}/{owner_id.hex}"


def files_under(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    prefix = f"{folder}/" if folder else ""
    yield from (prefix + name for name in files)
    for name in folders:
        yield from files_under(prefix + name)


def files_of(owner_id: UUID) -> list[str]:
    return [path for kind in OWNER_FOLDERS for path in files_under(folder_of(kind, owner_id))]


def remove_files_of(owner_id: UUID) -> int:
    paths = files_of(owner_id)
    for path in paths:
        default_storage.delete(path)
    for kind in OWNER_FOLDERS:
        # On a disk the empty folder would stay.
        with suppress(OSError):
            default_storage.delete(folder_of(kind, owner_id))
    return len(paths)


def withdraw_exports() -> int:
    """An export holds everything, so any deletion ends them all. The purge then removes their files."""
    return Export.stored.exclude(status=Export.Status.WITHDRAWN).update(status=Export.Status.WITHDRAWN)


def remove_stale_exports() -> None:
    """Goes by the folder, so a file whose row was never committed goes too. Hold the owner's lock."""
    Export.stored.filter(created_at__lte=timezone.now() - LIFETIME).delete()
    live = set(Export.objects.filter(status=Export.Status.DONE).values_list("path", flat=True))
    for path in set(files_under(folder_of(EXPORTS, current_owner()))) - live:
        default_storage.delete(path)
