"""An import's files: the upload, then the user's own words from it, in parts. None outlives the import."""

from typing import IO
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage

from memory.lifecycle.files import UPLOADS, files_under, folder_of
from memory.models import Import
from memory.models.imports import OPEN
from tenancy.scope import current_owner


def upload_path(imported: Import) -> str:
    return f"{folder_of(UPLOADS, imported.owner_id)}/{imported.id.hex}.upload"


def part_path(imported: Import, number: int) -> str:
    return f"{folder_of(UPLOADS, imported.owner_id)}/{imported.id.hex}.{number}.jsonl"


def save(path: str, content: IO[bytes]) -> None:
    # A storage would pick another name rather than replace what an earlier try left.
    default_storage.delete(path)
    default_storage.save(path, File(content))


def remove_files(owner_id: UUID, import_id: UUID) -> None:
    for path in list(files_under(folder_of(UPLOADS, owner_id))):
        if _import_of(path) == import_id.hex:
            default_storage.delete(path)


def remove_stale_uploads() -> None:
    """Goes by the folder, so a file whose row a restore took away goes too."""
    # Listed first: a file is saved only after its row has been committed.
    paths = list(files_under(folder_of(UPLOADS, current_owner())))
    live = {key.hex for key in Import.objects.filter(status__in=OPEN).values_list("id", flat=True)}
    for path in paths:
        if _import_of(path) not in live:
            default_storage.delete(path)


def _import_of(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
