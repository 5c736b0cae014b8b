"""Reading a snapshot's zip, as it left here or as someone zipped it again from a checkout. No database."""

import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import orjson
from django.conf import settings

from memory.personas.front_matter import with_plain_ends
from memory.personas.paths import SUFFIX, clean_folder, refuse_twins
from memory.personas.snapshots import FACETS, FORMAT, FORMAT_VERSION, MANIFEST, STOCK_HEADER
from memory.personas.writing import Draft, check_size, draft_of
from tenancy.errors import Invalid, Problem, TooLarge

_OURS = {MANIFEST, *(f"{name}.json" for name in FACETS)}
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OverflowError)


class Contents(NamedTuple):
    # From the profile facet, if it came.
    name: str | None
    drafts: list[Draft]
    # Files that are neither Markdown nor the snapshot's own.
    skipped: int


def _bad(why: str) -> Invalid:
    return Invalid(why, code="bad_archive")


@contextmanager
def about_file(name: str) -> Iterator[None]:
    """Says which file a problem is in. Only the uploader reads that, and it is stored nowhere."""
    try:
        yield
    except Problem as problem:
        problem.detail, problem.fields = f"In {name[:200]!r}: {problem.detail}", None
        raise


def read_archive(data: bytes) -> Contents:
    try:
        with ZipFile(BytesIO(data), metadata_encoding="utf-8") as archive:
            return _contents(archive)
    except _DAMAGE:
        raise _bad("This is not a zip that can be read. It may be damaged or encrypted.") from None


def _contents(archive: ZipFile) -> Contents:
    entries = _entries(archive)
    manifest = _object(archive, entries, MANIFEST)
    if (manifest.get("format"), manifest.get("format_version")) != (FORMAT, FORMAT_VERSION):
        raise _bad(f"{MANIFEST} is not that of a persona's snapshot, in a format that this version reads.")
    listed = manifest.get("files")
    if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
        raise _bad(f"{MANIFEST} has no list of files.")
    plain = [each.get("path") for each in listed if each.get("front_matter_added")]
    markdown = {name: entry for name, entry in entries.items() if name.lower().endswith(SUFFIX)}
    if len(markdown) > settings.MAX_FILES:
        raise TooLarge(f"A persona can have at most {settings.MAX_FILES:,} files.", code="archive_too_large")
    drafts: dict[str, Draft] = {}
    for name, entry in sorted(markdown.items()):
        with about_file(name):
            # Room for the stock header, and for a checkout that doubled every line end.
            check_size((entry.file_size - len(STOCK_HEADER)) // 2)
            text = with_plain_ends(_text(archive, entry))
            draft = draft_of(name, text.removeprefix(STOCK_HEADER) if name in plain else text)
            if drafts.setdefault(draft.path, draft) is not draft:
                raise _bad("The zip has this path twice.")
    refuse_twins(drafts)
    called = _object(archive, entries, "profile.json").get("name") if "profile.json" in entries else None
    skipped = len(entries.keys() - markdown.keys() - _OURS)
    return Contents(called if isinstance(called, str) else None, list(drafts.values()), skipped)


def _entries(archive: ZipFile) -> dict[str, ZipInfo]:
    """By their path from the manifest's folder, less what git and file managers add."""
    entries: dict[str, ZipInfo] = {}
    for entry in archive.infolist():
        # Older Windows tools write backslashes, and `zip` can keep a leading ./
        name = entry.orig_filename.replace("\\", "/").removeprefix("./")
        parts = name.split("/")
        hidden = any(part.startswith(".") or part == "__MACOSX" for part in parts)
        if not parts[-1] or (hidden and ".." not in parts):
            continue
        with about_file(name):
            clean_folder(name)
            if stat.S_ISLNK(entry.external_attr >> 16):
                raise _bad("A snapshot can't hold a symbolic link.")
            if entries.setdefault(name, entry) is not entry:
                raise _bad("The zip has this path twice.")
    if sum(entry.file_size for entry in entries.values()) > settings.MAX_SNAPSHOT_BYTES:
        limit = f"A snapshot can unpack to at most {settings.MAX_SNAPSHOT_BYTES:,} bytes."
        raise TooLarge(limit, code="archive_too_large")
    roots = [name.removesuffix(MANIFEST) for name in entries if name.rpartition("/")[2] == MANIFEST]
    if not roots:
        raise _bad(f"This zip has no {MANIFEST}, so it is not a persona's snapshot.")
    root = min(roots, key=len)
    if not all(name.startswith(root) for name in entries if name.endswith((SUFFIX, MANIFEST))):
        raise _bad(f"This zip has Markdown files outside the folder of its {MANIFEST}.")
    return {name.removeprefix(root): entry for name, entry in entries.items()}


def _text(archive: ZipFile, entry: ZipInfo) -> str:
    # Python unpacks other methods without a bound, whatever size the entry claims.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise _bad("Zip it with the usual Deflate method.")
    with archive.open(entry) as file:
        data = file.read(entry.file_size + 1)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise _bad("It is not UTF-8 text. Save it as UTF-8.") from None


def _object(archive: ZipFile, entries: dict[str, ZipInfo], name: str) -> dict[str, Any]:
    with about_file(name):
        try:
            value = orjson.loads(_text(archive, entries[name]))
        except orjson.JSONDecodeError as error:
            raise _bad(f"It is not valid JSON (line {error.lineno}).") from None
        if not isinstance(value, dict):
            raise _bad("It must be a JSON object.")
        return value
