"""Two sweeps: of everything, with the role that sees every row, and of what one person touched."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.core.files.storage import FileSystemStorage, storages
from django.db import DEFAULT_DB_ALIAS, connections
from redis import RedisError

from accounts.models import Principal
from memory.lifecycle.canary.files import FileSweep
from memory.lifecycle.canary.keys import REDIS, sweep_redis
from memory.lifecycle.canary.needles import Hit, Needles
from memory.lifecycle.canary.tables import sweep_catalogue, sweep_tables, tables_of
from memory.lifecycle.case_files import case_files_of
from memory.lifecycle.files import files_of, files_under
from tenancy.roles import ADMIN_ALIAS, require_admin_role
from tenancy.scope import owner_scope

# The embedded server's pages and write-ahead log keep deleted rows until they are reused.
POSTGRES_FOLDER = "postgres"


class Sweep(NamedTuple):
    hits: list[Hit]
    # Places that could not be searched.
    unread: list[str]
    tables: list[str]


def sweep_everything(needles: Needles, also: Iterable[Path] = ()) -> Sweep:
    require_admin_role()
    database, files = connections[ADMIN_ALIAS], FileSweep(needles)
    tables = tables_of(database)
    hits = [
        *sweep_tables(database, needles, tables),
        *sweep_catalogue(database, needles),
        *_redis(needles, files.unread),
        *_files(files, files_under("")),
        *(hit for path in also for hit in files.folder(path)),
    ]
    return Sweep(hits, files.unread, list(tables))


def sweep_person(needles: Needles, principal_id: UUID, *, since: float) -> Sweep:
    """With the serving role: the person's own rows, tables that belong to nobody, Redis and changed files."""
    database, files = connections[DEFAULT_DB_ALIAS], FileSweep(needles)
    with owner_scope(principal_id):
        tables = tables_of(database, readable_only=True)
        conditions = {
            table: f"{column} = '{principal_id.hex}'"
            for table, columns in tables.items()
            for column in ("id" if table == Principal._meta.db_table else "principal_id", "owner_id")
            if column in columns
        }
        hits = list(sweep_tables(database, needles, tables, conditions))
    stored = [*files_of(principal_id), *case_files_of(principal_id)]
    hits += [*_redis(needles, files.unread), *_files(files, stored, since)]
    return Sweep(hits, files.unread, list(tables))


def _redis(needles: Needles, unread: list[str]) -> Iterator[Hit]:
    try:
        yield from sweep_redis(needles)
    except RedisError:
        unread.append(REDIS)


def _files(files: FileSweep, stored: Iterable[str], since: float = 0) -> Iterator[Hit]:
    """`stored` is read only from a storage that is not a folder on this machine."""
    home, storage = settings.HOME.resolve(), storages["default"]
    if home.exists():
        yield from files.folder(home, skip={home / POSTGRES_FOLDER}, since=since)
    if not isinstance(storage, FileSystemStorage):
        yield from files.storage(stored)
    elif (folder := Path(storage.location).resolve()).exists() and not folder.is_relative_to(home):
        yield from files.folder(folder, since=since)
