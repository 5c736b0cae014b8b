"""Finding the files to read in an upload. All limits on archives are checked before any record is given."""

import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from gzip import GzipFile
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any, cast

from memory.transfer.readers.detection import Plan, detect
from memory.transfer.readers.reading import Reading
from memory.transfer.readers.records import MB, Fault, Format, Skipped, Unreadable
from memory.transfer.readers.sources import UNPACKING_ERRORS, Source, damaged_archive

LIMIT_CODES = ("too_large", "too_many_entries", "too_deep")

_ZIP, _GZIP = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b"
_CHATS = (Format.CHATGPT, Format.CLAUDE, Format.GEMINI)
_MOST_ARCHIVES = 200
_DIRECTORY_BYTES_AN_ENTRY = 500
# Names decide only what is never opened: account details, a system's litter, and what was uploaded to a chat.
_NEVER_OPENED = re.compile(
    r"(?:^|/)(?:(?:users?|login_history)\.json$|chat\.html$|__MACOSX/|\.[^/]*$|textdocs/|file[-_][a-z\d]{12})|\.dat$",
    re.IGNORECASE,
)
# Other names may be someone's own words, and are not repeated.
_VENDORS_NAME = re.compile(r"(?:conversations|memories|projects|My ?Activity)[-\d]*\.(?:json|html|zip)")
# Of several reasons why nothing could be read, the most helpful comes first.
_REASONS = ("claude_manifest", "newer_version", "damaged", "encoding", "nothing_to_import", "no_text_column")


class _Directory:
    """zipfile takes in a whole directory, however large, with one read. This stands in its way."""

    def __init__(self, file: IO[bytes], most: int, refusal: Unreadable) -> None:
        self._file, self._most, self._refusal = file, most, refusal
        self.is_read = False

    def read(self, size: int = -1) -> bytes:
        if self.is_read:
            return self._file.read(size)
        if size > MB + self._most * _DIRECTORY_BYTES_AN_ENTRY:
            raise self._refusal
        data = self._file.read(size)
        if data.count(b"PK\x01\x02") > self._most:
            raise self._refusal
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


@contextmanager
def _rewound(file: IO[bytes]) -> Iterator[IO[bytes]]:
    file.seek(0)
    yield file


@contextmanager
def _gunzipped(source: Source) -> Iterator[IO[bytes]]:
    with source.open() as file, GzipFile(fileobj=file, mode="rb") as unpacked:
        yield cast(IO[bytes], unpacked)


class Survey:
    def __init__(self, reading: Reading, open_files: ExitStack) -> None:
        self._reading, self._limits, self._open_files = reading, reading.limits, open_files
        self._unpacked = self._copied = self._entries = self._archives = 0
        self._reasons: list[Unreadable] = []
        # Files that look like part of an export, and can't be read or won't be.
        self.passed_over: list[tuple[str, Fault, str]] = []

    def plans(self, file: IO[bytes]) -> list[Plan]:
        upload = Source("", file.seek(0, 2), partial(_rewound, file))
        if not upload.head().startswith(_ZIP):
            self._count(upload.size)
            return [detect(self._unwrapped(upload), self._reading)]
        if plans := self._archive(file, 1):
            return sorted(plans, key=lambda plan: not plan.comes_first)
        for code in _REASONS:
            if reason := next((reason for reason in self._reasons if reason.code == code), None):
                raise reason
        raise Unreadable(
            "nothing_to_import",
            "The archive has no conversations or memories. Import the zip that holds conversations.json, or "
            "from Takeout the one with My Activity.",
        )

    def skipped(self, format: Format) -> Iterator[Skipped]:
        for place, reason, detail in self.passed_over:
            yield Skipped(format=format, id="", place=place, reason=reason, detail=detail)

    def _archive(self, file: IO[bytes], depth: int) -> list[Plan]:
        archive = self._open(file, depth)
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        self._count(sum(entry.file_size for entry in entries))
        entries = sorted(
            (e for e in entries if not _NEVER_OPENED.search(e.filename)), key=lambda e: e.filename
        )
        found: list[tuple[PurePosixPath, Plan]] = []
        inner: list[tuple[PurePosixPath, Source]] = []
        for number, entry in enumerate(entries, 1):
            path = PurePosixPath(entry.filename)
            label = path.name if _VENDORS_NAME.fullmatch(path.name) else f"file {number} of the archive"
            source = Source(label, entry.file_size, partial(_member, archive, entry))
            with self._noting(source):
                if source.head().startswith(_ZIP):
                    inner.append((path.parent, source))
                else:
                    found.append((path.parent, detect(self._unwrapped(source), self._reading)))

        # Takeout puts what was uploaded to Gemini beside the activity, and may hold a whole Drive as well.
        uploads = {at for at, plan in found if plan.format == Format.GEMINI and "gemini" in at.name.lower()}
        uploads |= {at for at, _ in [*found, *inner] if "Takeout" in at.parts[:-1]}
        plans = self._chosen(
            [p for at, p in found if at not in uploads or p.format == Format.GEMINI], len(entries)
        )
        for folder, source in inner:
            if folder not in uploads:
                with self._noting(source):
                    plans += self._archive(self._copy(source), depth + 1)
        return plans

    def _chosen(self, plans: list[Plan], files: int) -> list[Plan]:
        # Any text at all is a list, so it is read only if it is all there is.
        plans = [plan for plan in plans if plan.format != Format.LIST or files == 1]
        if not any(plan.format in _CHATS for plan in plans):
            highest = max((plan.rank for plan in plans), default=0)
            return [plan for plan in plans if plan.rank == highest]
        detail = "It lies among conversations, so it may be an attachment. If it isn't, import it by itself."
        self.passed_over += [
            (p.source.label, Fault.UNSUPPORTED, detail) for p in plans if p.format not in _CHATS
        ]
        return [plan for plan in plans if plan.format in _CHATS]

    @contextmanager
    def _noting(self, source: Source) -> Iterator[None]:
        try:
            yield
        except Unreadable as reason:
            if reason.code in (*LIMIT_CODES, "encrypted"):
                raise
            if all(reason.code != earlier.code for earlier in self._reasons):
                self._reasons.append(reason.with_traceback(None))
            if reason.code in ("damaged", "encoding") and _VENDORS_NAME.fullmatch(source.label):
                self.passed_over.append((source.label, Fault.MALFORMED, reason.message))

    def _open(self, file: IO[bytes], depth: int) -> zipfile.ZipFile:
        if depth > self._limits.archive_depth:
            raise Unreadable(
                "too_deep", f"The archives are nested more than {self._limits.archive_depth} deep."
            )
        refusal = Unreadable(
            "too_many_entries", f"The archive has more than {self._limits.entries:,} entries."
        )
        directory = _Directory(file, self._limits.entries - self._entries, refusal)
        try:
            archive = self._open_files.enter_context(zipfile.ZipFile(cast(IO[bytes], directory)))
        except (*UNPACKING_ERRORS, ValueError, OverflowError):
            raise damaged_archive() from None
        directory.is_read = True
        self._entries += len(archive.infolist())
        if "[Content_Types].xml" in archive.namelist() or "mimetype" in archive.namelist():
            raise Unreadable(
                "unknown_format", "This is a spreadsheet or a document. Save it as CSV or plain text."
            )
        return archive

    def _copy(self, source: Source) -> IO[bytes]:
        """A zip is read from its end, which a compressed stream can't give. The copy has no name on disk."""
        self._archives += 1
        if self._archives > _MOST_ARCHIVES:
            raise Unreadable(
                "too_many_entries", f"The archive holds more than {_MOST_ARCHIVES} other archives."
            )
        # What it holds is counted in its place, and the copies have the same limit to themselves.
        self._unpacked, self._copied = self._unpacked - source.size, self._copied + source.size
        self._count(0)
        copy = self._open_files.enter_context(SpooledTemporaryFile(MB // 8))  # noqa: SIM115
        try:
            with source.open() as file:
                shutil.copyfileobj(file, copy)
        except UNPACKING_ERRORS:
            raise damaged_archive() from None
        return copy

    def _unwrapped(self, source: Source) -> Source:
        """A gzip declares no size that can be relied on, so it is unpacked once just to measure it."""
        if not source.head().startswith(_GZIP):
            return source
        unpacked = Source(source.label, 0, partial(_gunzipped, source))
        self._unpacked -= source.size
        for block in unpacked.blocks():
            unpacked.size += len(block)
            self._count(len(block))
        return unpacked

    def _count(self, size: int) -> None:
        """A declared size will do: zipfile gives no more than that, and then fails the checksum."""
        self._unpacked += size
        if max(self._unpacked, self._copied) > (limit := self._limits.unpacked_bytes):
            size_text = f"{limit / MB:,.0f} MB" if limit >= MB else f"{limit:,} bytes"
            raise Unreadable(
                "too_large", f"The file is too large: more than the limit of {size_text} unpacked."
            )


def _member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise Unreadable("encrypted", "The archive is protected by a password. Pack it again without one.")
    # zipfile would unpack bzip2 and LZMA without a bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable(
            "damaged", "The archive uses an unusual compression. Pack it again as an ordinary zip."
        )
    if not 0 <= entry.header_offset < archive.start_dir:
        raise damaged_archive()
    return archive.open(entry)
